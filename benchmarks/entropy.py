"""Sliding entropies beside loops over ordpy and antropy, with their values checked equal."""

from collections.abc import Callable

import antropy
import numpy as np
import ordpy
from numpy.lib.stride_tricks import sliding_window_view

from benchmarks.harness import best_time, panel, report
from tourcast_core.entropy.ordinal import weighted_permutation_entropy
from tourcast_core.entropy.sample import sample_entropy
from tourcast_core.series import Floats


def _compare(
    work: str, ours: Callable[[Floats, int], Floats], peer: str, theirs: Callable[[Floats], float]
) -> None:
    generator = np.random.default_rng(0)
    # Less than half a person of noise breaks the ties, which the peers order in their own way.
    data = [one.values + generator.uniform(0, 0.4, len(one)) for one in panel("australia_states")]
    for window in (144, 288):

        def sliding(window: int = window) -> Floats:
            return np.concatenate([ours(values, window) for values in data])

        def looping(window: int = window) -> list[float]:
            return [theirs(w.copy()) for v in data for w in sliding_window_view(v, window)]

        np.testing.assert_allclose(sliding(), looping(), atol=1e-9)
        report(f"{work}, {window} months", best_time(sliding, 10), peer, best_time(looping))


def speed() -> None:
    _compare(
        "Sliding WPE",
        lambda values, window: weighted_permutation_entropy(values, 3, 12, window),
        "a loop over ordpy",
        lambda values: ordpy.weighted_permutation_entropy(values, dx=3, taux=12),
    )
    _compare(
        "Sliding sample entropy",
        sample_entropy,
        "a loop over antropy",
        lambda values: antropy.sample_entropy(values, 2, tolerance=0.65 * values.std()),
    )


if __name__ == "__main__":
    speed()
