"""The quick half of the outlook: the baseline with the planner's overrides and scenarios."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from tourcast_core.analyses.base import Panel, find_names, in_years_of
from tourcast_core.analyses.outlook.baseline import Baseline, Sheet, baseline_of
from tourcast_core.analyses.outlook.blocks import Blocks, typed_year
from tourcast_core.analyses.outlook.choosing import scoped
from tourcast_core.analyses.outlook.ranges import Ranges
from tourcast_core.analyses.outlook.settings import OutlookSettings
from tourcast_core.errors import TourCastError
from tourcast_core.evaluation.ranges import LEVELS
from tourcast_core.periods import Frequency, Period
from tourcast_core.planning.ledger import Ledger
from tourcast_core.planning.overrides import Outcome, Override, overridden
from tourcast_core.planning.scenarios import RecoveryPath, WhatIf, scenario, title_of
from tourcast_core.planning.targets import Target, Visit
from tourcast_core.planning.totals import is_remainder
from tourcast_core.progress import Progress
from tourcast_core.result import Note
from tourcast_core.series import Floats, Series

Row = TypeVar("Row", Override, RecoveryPath, WhatIf, Target, Visit)
_TABLES = ("overrides", "recoveries", "what_ifs", "targets", "visits")


@dataclass(frozen=True)
class Aim:
    """A target beside the outlook. Both figures are NaN for a year outside the table."""

    row: int
    year: Period
    target: float
    outlook: float
    chance: float


@dataclass(frozen=True, eq=False)
class Page:
    """A sheet as the planner has it. In `settings`, rows call series by their exact names."""

    sheet: Sheet
    settings: OutlookSettings
    base_year: Period
    final: Floats
    outcomes: list[Outcome]
    scenarios: dict[str, Floats]
    ranges: Ranges
    yearly_ranges: Ranges

    @property
    def ledger(self) -> Ledger:
        return self.sheet.ledger

    @cached_property
    def shown(self) -> set[int]:
        return set(self.sheet.shown.tolist())

    @cached_property
    def remainders(self) -> dict[int, list[int]]:
        """Those that are shown, by the row of their total."""
        found: dict[int, list[int]] = {}
        for split in self.ledger.tree.splits:
            if (rest := int(split.parts[-1])) in self.shown:
                found.setdefault(split.total, []).append(rest)
        return found

    @property
    def blocks(self) -> Blocks:
        return self.ranges.blocks

    @property
    def years(self) -> Blocks:
        return self.yearly_ranges.blocks

    @cached_property
    def yearly(self) -> Floats:
        return self.years.figures(self.final)

    @cached_property
    def yearly_bounds(self) -> Floats:
        return self.yearly_ranges.bounds(self.yearly)

    @cached_property
    def aims(self) -> list[Aim]:
        aims = []
        for target in self.settings.targets:
            year = typed_year(target.year, self.settings.year_start, "A target's period")
            if (row := self.ledger.rows.get(target.series, -1)) in self.shown:
                place, value = self.years.place(year), target.value or 0.0
                outlook = chance = np.nan
                if place is not None and not np.isnan(outlook := self.yearly[row, place]):
                    chance = self.yearly_ranges.chance(row, place, value - outlook)
                aims.append(Aim(row, year, value, outlook, chance))
        return aims

    def bounds(self, row: int) -> list[Floats]:
        """Low and high at each of LEVELS, for the periods that the series has forecasts for."""
        forecast = self.sheet.forecasts[row]
        shift = self.final[row, -forecast.values.size :] - forecast.values
        return [
            np.maximum(bound + shift, self.ledger.tree.floors[row])
            for level in LEVELS
            for bound in forecast.calibration.spread.interval(level)
        ]


@dataclass(frozen=True, eq=False)
class Outlook:
    baseline: Baseline
    pages: list[Page]
    notes: list[Note]

    @property
    def listed(self) -> list[tuple[Page, int]]:
        """Each series that is shown, in order."""
        rows = [
            (place, page, row)
            for page in self.pages
            for place, row in zip(page.sheet.places, page.sheet.shown.tolist(), strict=True)
        ]
        return [(page, row) for _, page, row in sorted(rows, key=lambda item: item[0])]


def _check_typing(panel: Panel, settings: OutlookSettings) -> None:
    """So that a slip is refused before the forecasts are made, and not after."""
    typed = {row.series for table in _TABLES for row in getattr(settings, table) if row.series}
    typed -= {one.name for one in panel.everything}
    find_names(panel.everything, sorted(n for n in typed if not is_remainder(n.capitalize())))
    if settings.base_year:
        typed_year(settings.base_year, settings.year_start, "The base year")


def outlook_of(panel: Panel, settings: OutlookSettings, progress: Progress) -> Outlook:
    _check_typing(panel, settings)
    baseline, start = baseline_of(panel, settings, progress), settings.year_start
    series = [*panel.everything, *(one for s in baseline.sheets for one in s.ledger.series)]
    names, notes = {one.name for one in series}, list[Note]()

    def named(rows: Sequence[Row]) -> tuple[Row, ...]:
        kept = []
        for row in rows:
            try:
                exact = not row.series or row.series in names
                kept.append(
                    row if exact else replace(row, series=find_names(series, [row.series or ""])[0])
                )
            except TourCastError:
                # A remainder exists only while its total is being forecast.
                if not is_remainder(row.series or ""):
                    raise
                if not settings.series:
                    notes.append(
                        Note(
                            f"There is now no “{row.series}”, so its rows are passed over.",
                            warning=True,
                        )
                    )
        return tuple(kept)

    changes: dict[str, Any] = {name: named(getattr(settings, name)) for name in _TABLES}
    settings = replace(settings, **changes)
    base = baseline.base_year
    if settings.base_year:
        base = typed_year(settings.base_year, start, "The base year")
    titles: dict[str, str] = {}
    scenarios: dict[str, list[RecoveryPath | WhatIf]] = {}
    rows: tuple[RecoveryPath | WhatIf, ...] = (*settings.recoveries, *settings.what_ifs)
    for row in rows:
        title = titles.setdefault(title_of(row).casefold(), title_of(row))
        scenarios.setdefault(title, []).append(row)
    pages = []
    for sheet in baseline.sheets:
        progress.check()
        ledger = sheet.ledger
        typed = [one for one in settings.overrides if one.series in ledger.rows]
        final, outcomes = overridden(ledger, typed, start)
        others = {name: scenario(ledger, final, rows, start) for name, rows in scenarios.items()}
        sheet = sheet.showing_remainders([final, *others.values()])
        ranges = (sheet.ranges(by, progress) for by in (Frequency(settings.by), Frequency.YEARLY))
        pages.append(Page(sheet, settings, base, final, outcomes, others, *ranges))
    return Outlook(baseline, pages, notes)


@dataclass(frozen=True, eq=False)
class Planned:
    """One series' forecast from `first` on: the `model`'s, and the `final` one after overrides.

    The bounds are around the final figures. `series` has the actuals, a remainder's included.
    """

    series: Series
    first: Period
    model: Floats
    final: Floats
    lo80: Floats
    hi80: Floats
    lo95: Floats
    hi95: Floats

    @property
    def name(self) -> str:
        return self.series.name


def planned(
    series: Sequence[Series], settings: OutlookSettings, progress: Progress | None = None
) -> list[Planned]:
    """The outlook of each chosen series and remainder, at the scale of the data."""
    found, progress = [], progress or Progress()
    panel, _ = scoped(series, settings, progress)
    outlook = outlook_of(panel, in_years_of(panel, settings), progress)
    for page, row in outlook.listed:
        one, model = page.ledger.series[row], page.sheet.forecasts[row].values
        final = page.final[row, -model.size :]
        found.append(Planned(one, one.last + 1, model, final, *page.bounds(row)))
    return found
