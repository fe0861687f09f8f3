"""What the planner aims for, and what a visitor is worth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.periods import Period
from tourcast_core.planning.ledger import Ledger
from tourcast_core.planning.measures import Measure
from tourcast_core.series import Floats
from tourcast_core.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Target(Settings):
    series: str = setting("", "Series", "The series that has it.", unset="", editor="series")
    year: str = setting("", "Year", "Such as 2027, or 2026/27.", unset="", editor="period")
    value: float | None = setting(None, "Target", "In the unit of the series.", unset="")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.series or self.value is None:
            raise TourCastError("A target needs a series, a year and a figure.")


@dataclass(frozen=True, kw_only=True)
class Visit(Settings):
    nights: float | None = setting(
        None, "Nights a visitor", "The average length of stay.", minimum=0, unset=""
    )
    spend: float | None = setting(
        None, "Spend a visitor", "For the whole trip, in any currency.", minimum=0, unset=""
    )
    series: str | None = setting(
        None, "Series", "A total's figures hold for its parts.", unset="All", editor="series"
    )
    since: str | None = setting(
        None, "From", "When these figures take over.", unset="Always", editor="period"
    )


def per_visitor(ledger: Ledger, visits: Sequence[Visit], measure: str, year_start: int) -> Floats:
    """Nights or spend a visitor, for each series and period, past and to come; NaN if not given.

    A market's own row beats its total's, which beats one for all.
    """
    tree, given = ledger.tree, np.full(ledger.no_shock.shape, np.nan)
    counts = np.flatnonzero(np.isin(ledger.measures, (Measure.VISITORS, Measure.UNNAMED)))
    rules = []
    for visit in visits:
        if (figure := getattr(visit, measure)) is None:
            continue
        start = Period.parse(visit.since, year_start).day if visit.since else -np.inf
        if not visit.series:
            rules.append((-np.inf, start, counts, figure))
        elif (row := ledger.rows.get(visit.series)) is not None:
            rules.append((-tree.ranks[row], start, np.append(tree.leaves(row), row), figure))
    for _, start, rows, figure in sorted(rules, key=lambda rule: rule[:2]):
        given[rows, np.searchsorted(ledger.edges[:-1], start) :] = figure
    return given


def derived(ledger: Ledger, visitors: Floats, each: Floats) -> Floats:
    """Visitors times a figure for each. A total is the sum of its parts, where all have one."""
    amounts = np.where(visitors == 0, 0.0, visitors * each)
    amounts[np.isnan(each).all(axis=1)] = np.nan
    for total, split in ledger.tree.leading.items():
        empty = ~np.nan_to_num(visitors[split.parts]).any(axis=1)
        summed = amounts[split.parts[~empty]].sum(axis=0) if not empty.all() else np.nan
        amounts[total] = np.where(np.isnan(summed), amounts[total], summed)
    return amounts
