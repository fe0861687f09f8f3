"""The planner's own figures in place of the model's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.periods import Period
from tourcast_core.planning.ledger import Ledger
from tourcast_core.planning.tree import is_shut
from tourcast_core.series import Flags, Floats
from tourcast_core.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Override(Settings):
    series: str = setting("", "Series", "The series to change.", unset="", editor="series")
    period: str = setting("", "Period", "A year, quarter or month.", unset="", editor="period")
    value: float | None = setting(
        None, "Figure", "For the whole period, with any actuals in it.", unset=""
    )
    percent: float | None = setting(
        None, "Or change (%)", "On the model's forecast. Actuals stay.", minimum=-100, unset=""
    )
    reason: str = setting("", "Reason", "Why the model's figure will not do.", unset="")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.series or (self.value is None) == (self.percent is None):
            raise TourCastError("An override needs a series, and either a figure or a change.")


@dataclass(frozen=True, eq=False)
class Outcome:
    """What came of an override. `problem` says why its figure does not stand, if it does not."""

    override: Override
    row: int
    period: Period
    model: float
    final: float
    problem: str


def overridden(
    ledger: Ledger, overrides: Sequence[Override], year_start: int
) -> tuple[Floats, list[Outcome]]:
    """The figures after overrides, whose series must be in the ledger.

    Parts go before totals and months before years, and each is then held. So a later one is met
    by what is left, and the order of typing does not matter. Of two alike, the later counts.
    """
    tree, values, past = ledger.tree, ledger.model.copy(), ledger.past
    held = tree.known.copy()
    for total in tree.leading:
        held[tree.leaves(total)] |= tree.known[total]
    latest = {(ledger.rows[o.series], Period.parse(o.period, year_start)): o for o in overrides}
    tried = []
    for row, period in sorted(
        latest, key=lambda key: (tree.ranks[key[0]], -key[1].frequency.per_year, key[0], key[1].day)
    ):
        override, weights = latest[row, period], ledger.weights(row, period)
        ahead = weights[past:] * ~tree.known[row]
        wanted = model = ledger.figure(ledger.model, row, weights)
        wanted += (override.percent or 0.0) / 100 * float(ledger.model[row] @ ahead)
        wanted = wanted if override.value is None else override.value
        if not (problem := _unusable(ledger, row, period, ahead, model)):
            if tree.ranks[row] or tree.crossed:
                tree.settle(values, held)
            _meet(ledger, values, row, ahead, wanted - ledger.figure(values, row, weights), held)
        tried.append((override, row, period, weights, model, wanted, problem))
    tree.settle(values, held)
    outcomes = []
    for override, row, period, weights, model, wanted, problem in tried:
        final = ledger.figure(values, row, weights)
        if not problem and abs(final - wanted) > 1e-7 * max(abs(wanted), abs(model)):
            problem = "actuals and other overrides do not leave room for it"
        outcomes.append(Outcome(override, row, period, model, final, problem))
    return values, outcomes


def _unusable(ledger: Ledger, row: int, period: Period, ahead: Floats, model: float) -> str:
    frequency, edges = ledger.first.frequency, ledger.edges
    start, stop = period.day, (period + 1).day
    if stop > edges[-1]:
        return "it lies beyond the forecast"
    if not ahead.any():
        return "the actual figure is now known"
    if not frequency.in_days and not (start in edges and stop in edges):
        return f"it is not made of whole {frequency.noun}s of the data"
    if np.isnan(model) or start < edges[0]:
        return "some of its actuals are missing"
    return ""


def _meet(ledger: Ledger, values: Floats, row: int, ahead: Floats, gap: float, held: Flags) -> None:
    """Close a gap in proportion to the figures under it, which keeps their seasons and shares."""
    tree, leaves = ledger.tree, ledger.tree.leaves(row)
    free = ~held[leaves] * ahead
    sizes, shape = np.maximum(values[leaves], 0.0) * free, tree.shape[leaves] * free
    room = shape if is_shut(sizes.sum(), shape.sum(), gap) else sizes
    if (mass := float(room.sum(axis=0) @ ahead)) > 0:
        values[leaves] = np.maximum(values[leaves] + gap / mass * room, tree.floors[leaves, None])
    held[leaves] |= ahead > 0
