"""The methods ranked against each other, with each series and horizon as one case."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from tourcast_core.analyses.combine.study import NAIVE, Case
from tourcast_core.evaluation.ranking import Ranking, friedman
from tourcast_core.progress import Progress

LEVELS = (0.01, 0.05, 0.10)
# The paper's two groups, which it ranks for each number of members.
_GROUPS = {
    "Linear": ("vaco", "dmsfe", "qp", "sa", "gfcm"),
    "Nonlinear": ("mlp", "rbfn", "svr", "na-fcm", "gfcm"),
}


@dataclass(frozen=True, eq=False)
class Standing:
    """All that a comparison across cases needs of one.

    `together` has each method's error with all `size` models, and `errors` with each set of them.
    `means` are over a method's sets of one size: MAPE, WAPE, MAPE on logs, and the error.
    """

    step: int
    size: int
    naive: float
    together: dict[str, float]
    errors: dict[tuple[str, tuple[str, ...]], float]
    means: dict[tuple[str, int], tuple[float, ...]]

    @staticmethod
    def of(case: Case) -> Standing:
        figures = {
            key: zip(*((t.mape, t.wape, t.log_mape, t.error) for t in trials), strict=True)
            for key, trials in case.groups.items()
        }
        return Standing(
            case.step,
            len(case.team),
            case.naive.error,
            {trial.method: trial.error for trial in case.together},
            {(t.method, t.members): t.error for t in case.trials if t.size > 1},
            {key: tuple(map(fmean, own)) for key, own in figures.items()},
        )


@dataclass(frozen=True, eq=False)
class Contest:
    group: str
    size: int
    methods: tuple[str, ...]
    ranking: Ranking

    @property
    def ranks(self) -> dict[str, float]:
        """Best first."""
        pairs = zip(self.methods, self.ranking.ranks.tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: pair[1]))


def contests(cases: Sequence[Standing], progress: Progress) -> list[Contest]:
    """Every method with all its models and the naive forecast, then the paper's groups."""
    largest = max(case.size for case in cases)
    overall = [{NAIVE: case.naive} | case.together for case in cases]
    held = [_contest("All methods", largest, overall)]
    for group, ids in _GROUPS.items():
        for size in range(2, largest + 1):
            progress.check()
            errors = [
                {id: case.means[id, size][-1] for id in ids if (id, size) in case.means}
                for case in cases
            ]
            held.append(_contest(group, size, [each for each in errors if each]))
    return [contest for contest in held if contest]


def _contest(group: str, size: int, errors: Sequence[Mapping[str, float]]) -> Contest | None:
    if len(errors) < 2 or len(errors[0]) < 2:
        return None
    # Errors that differ only by rounding are ties.
    table = np.array([[*each.values()] for each in errors]).round(6)
    return Contest(group, size, tuple(errors[0]), friedman(table))
