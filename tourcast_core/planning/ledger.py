"""The forecasts that a planner works on: series side by side over the same periods."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tourcast_core.periods import Period
from tourcast_core.planning.tree import Tree
from tourcast_core.series import Floats, Integers, Kind, Series


def shares_of(edges: Floats, start: float, stop: float) -> Floats:
    """How much of each period, given by the days at its edges, lies in a stretch of days."""
    return np.diff(np.clip(edges, start, stop)) / np.diff(edges)


@dataclass(frozen=True, eq=False)
class Ledger:
    """`model` has a row for each series from `first` on, and adds up as `tree` says.

    `history` is the periods before `first`, with NaN for no figure. `no_shock` spans both, and is
    NaN before a series' shock, or throughout if it had none.
    """

    series: tuple[Series, ...]
    first: Period
    history: Floats
    model: Floats
    no_shock: Floats
    tree: Tree
    measures: Integers  # each series' Measure

    @cached_property
    def rows(self) -> dict[str, int]:
        return {one.name: row for row, one in enumerate(self.series)}

    @property
    def past(self) -> int:
        """How many periods come before `first`."""
        return int(self.history.shape[1])

    @cached_property
    def edges(self) -> Floats:
        """The day on which each period starts, past and to come, and the day after the last."""
        return (self.first + -self.past).days(self.past + self.model.shape[1] + 1).astype(float)

    def shares(self, start: float, stop: float) -> Floats:
        """How much of each period, past and to come, lies in a stretch of days."""
        return shares_of(self.edges, start, stop)

    def weights(self, row: int, period: Period) -> Floats:
        """What each period, past and to come, adds to a series' figure for a longer period."""
        shares = self.shares(period.day, (period + 1).day)
        return shares if self.series[row].kind is Kind.COUNT else shares / (shares.sum() or 1.0)

    def figure(self, values: Floats, row: int, weights: Floats) -> float:
        used = weights > 0
        return float(np.append(self.history[row], values[row])[used] @ weights[used])
