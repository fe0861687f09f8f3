"""Known influences on a series, as numbers for any stretch of its calendar."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tourcast_core.periods import Period
from tourcast_core.series import Floats, Series


class Regressor(Protocol):
    @property
    def name(self) -> str: ...

    def along(self, history: Series, horizon: int) -> Floats:
        """A value for each period of `history` and the `horizon` after it."""


@dataclass(frozen=True)
class Occasion:
    """Stretches of days, each from its first day to the day after its last.

    Its value in a period is the share of the period's days that it covers.
    """

    name: str
    stretches: tuple[tuple[int, int], ...]

    def along(self, history: Series, horizon: int) -> Floats:
        return self.shares(history.first, len(history) + horizon)

    def largest_share(self, series: Series) -> float:
        return float(self.along(series, 0).max())

    def shares(self, first: Period, length: int) -> Floats:
        edges = first.days(length + 1)
        starts, stops = np.array(self.stretches).reshape(-1, 2).T
        covered = (np.clip(edges[:, None], starts, stops) - starts).sum(axis=1)
        return np.asarray(np.diff(covered) / np.diff(edges))


def design(regressors: Sequence[Regressor], history: Series, horizon: int) -> Floats:
    """One row for each regressor."""
    rows = [regressor.along(history, horizon) for regressor in regressors]
    return np.array(rows, dtype=np.float64).reshape(len(rows), len(history) + horizon)
