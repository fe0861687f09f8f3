"""The methods ranked against each other, with each series and horizon as one case."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from tourcast_core.analyses.combine.study import Case
from tourcast_core.evaluation.ranking import Ranking, friedman

LEVELS = (0.01, 0.05, 0.10)
# The paper's two groups, which it ranks for each number of members.
_GROUPS = {
    "Linear": ("vaco", "dmsfe", "qp", "sa", "gfcm"),
    "Nonlinear": ("mlp", "rbfn", "svr", "na-fcm", "gfcm"),
}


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


def contests(cases: Sequence[Case]) -> list[Contest]:
    """Every method with all its models and the naive forecast, then the paper's groups."""
    largest, groups = max(len(case.team) for case in cases), [case.groups for case in cases]
    overall = [{t.method: t.error for t in (case.naive, *case.together)} for case in cases]
    held = [_contest("All methods", largest, overall)]
    for group, ids in _GROUPS.items():
        for size in range(2, largest + 1):
            errors = [
                {id: fmean(t.error for t in each[id, size]) for id in ids if (id, size) in each}
                for each in groups
            ]
            held.append(_contest(group, size, [each for each in errors if each]))
    return [contest for contest in held if contest]


def _contest(group: str, size: int, errors: Sequence[Mapping[str, float]]) -> Contest | None:
    if len(errors) < 2 or len(errors[0]) < 2:
        return None
    # Errors that differ only by rounding are ties.
    table = np.array([[*each.values()] for each in errors]).round(6)
    return Contest(group, size, tuple(errors[0]), friedman(table))
