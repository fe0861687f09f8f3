"""The four measures behind one call. On a coarsened series each is its multiscale form."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum

from tourcast_core.entropy import ordinal
from tourcast_core.entropy.fano import fano_bound
from tourcast_core.entropy.sample import sample_entropy
from tourcast_core.entropy.shannon import shannon_entropy, sturges_bins
from tourcast_core.progress import Progress
from tourcast_core.series import Floats


class Measure(Enum):
    WPE = "wpe"
    SAMPLE = "sample"
    PERMUTATION = "permutation"
    SHANNON = "shannon"


@dataclass(frozen=True, eq=False)
class Reading:
    """A value for each window.

    Sample entropy has no maximum, so it stays in nats and its predictivity is Fano's bound.
    The others run from 0 to 1, and their predictivity is one minus the entropy.
    """

    entropy: Floats
    predictivity: Floats
    fano: Floats


def read(
    measure: Measure,
    values: Floats,
    window: int,
    dimension: int,
    delay: int,
    step: int = 1,
    progress: Progress | None = None,
) -> Reading:
    """Measure windows `step` apart. `dimension` and `delay` are those of the ordinal measures."""
    if measure is Measure.SAMPLE:
        entropy = sample_entropy(values, window, step=step, progress=progress)
        bound = fano_bound(entropy, window)
        return Reading(entropy, bound, bound)
    if measure is Measure.SHANNON:
        entropy, most = shannon_entropy(values, window), math.log(sturges_bins(window))
    else:
        weighted = measure is Measure.WPE
        ranked = ordinal.weighted_permutation_entropy if weighted else ordinal.permutation_entropy
        entropy, most = ranked(values, dimension, delay, window), ordinal.most_entropy(dimension)
    entropy = entropy[::step]
    return Reading(entropy, 1 - entropy, fano_bound(entropy * most, window))
