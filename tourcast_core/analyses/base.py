"""What every analysis shares: the choice of series and periods, and the record of a run."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from tourcast_core import __version__
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency, Period, stretch_of_days
from tourcast_core.progress import Progress
from tourcast_core.result import Note, Provenance, Result
from tourcast_core.series import Mark, Series, fingerprint
from tourcast_core.settings import Settings, fields_of, setting

_MONTHS = (
    "January February March April May June July August September October November December"
).split()
_SCALES = {f.value: f.value.capitalize() for f in Frequency if f is not Frequency.DAILY}


@dataclass(frozen=True, kw_only=True)
class ShockDates(Settings):
    since: str = setting("", "From", "The first period of the shock.", editor="period")
    until: str | None = setting(
        None, "Until", "Its last period.", unset="Not over", editor="period"
    )
    series: str | None = setting(
        None, "Series", "The series that it hit.", unset="All", editor="series"
    )
    shock: bool = setting(True, "Was a shock", "Untick to have these periods treated as normal.")

    def mark(self, year_start: int) -> Mark:
        start, stop = stretch_of_days(self.since, self.until or self.since, year_start)
        return Mark(start, stop if self.until else None, self.shock)


@dataclass(frozen=True, kw_only=True)
class Scope(Settings):
    """Base of every analysis's settings."""

    series: tuple[str, ...] = setting(
        (), "Series", "The series to report on.", unset="All", editor="series", advanced=True
    )
    since: str | None = setting(
        None,
        "From",
        "Ignore data before this period.",
        unset="The start",
        editor="period",
        option="from",
        advanced=True,
    )
    until: str | None = setting(
        None,
        "Until",
        "Ignore data after this period.",
        unset="The end",
        editor="period",
        advanced=True,
    )
    scale: str | None = setting(
        None,
        "Scale",
        "Sum counts, and average rates, into longer periods.",
        choices=_SCALES,
        unset="As in the data",
        advanced=True,
    )
    year_start: int = setting(
        1,
        "Year starts in",
        "The first month of a year, and so of its quarters and halves.",
        choices=dict(enumerate(_MONTHS, start=1)),
        advanced=True,
    )
    shocks: tuple[ShockDates, ...] = setting(
        (),
        "Shocks",
        "Your own dates, which replace those of any shock found in the same periods.",
        unset="As found",
        option="shock",
        advanced=True,
    )


@dataclass(frozen=True)
class Panel:
    """The data within a scope.

    `chosen` are the series to report on. A step that draws on other series uses `everything`,
    so that choosing what to show never changes a figure.
    """

    everything: tuple[Series, ...]
    chosen: tuple[Series, ...]


S = TypeVar("S", bound=Scope)
_PREPARING, _LONGEST_CLOSURE_YEARS = "Preparing the series", 3


@dataclass(frozen=True)
class Analysis(Generic[S]):
    id: str
    settings: type[S]
    compute: Callable[[Panel, S, Progress], Result]

    def run(
        self, series: Sequence[Series], settings: S | None = None, progress: Progress | None = None
    ) -> Result:
        settings, progress = settings or self.settings(), progress or Progress()
        data = fingerprint(progress.each(_PREPARING, series))
        panel, notes = self.scoped(series, settings, progress)
        result = self.compute(panel, in_years_of(panel, settings), progress)
        provenance = Provenance(self.id, settings, data, __version__)
        return replace(result, notes=(*notes, *result.notes), provenance=provenance)

    def scoped(
        self, series: Sequence[Series], settings: S, progress: Progress
    ) -> tuple[Panel, list[Note]]:
        return apply_scope(series, settings, progress)


def apply_scope(
    series: Sequence[Series], scope: Scope, progress: Progress | None = None
) -> tuple[Panel, list[Note]]:
    """Cut every series to the scope's periods, then coarsen it."""
    find = name_finder(series)
    wanted = set(map(find, scope.series)) or {one.name for one in series}
    opens = _typed_year_start(series, scope.year_start)
    _check_periods(scope, opens)
    since, until = (
        Period.parse(bound, opens) if bound else None for bound in (scope.since, scope.until)
    )
    marks = [(find(row.series) if row.series else None, row.mark(opens)) for row in scope.shocks]
    kept: list[Series] = []
    notes: list[Note] = []
    for one in (progress or Progress()).each(_PREPARING, series):
        if own := tuple(mark for name, mark in marks if name in (None, one.name)):
            one = replace(one, marks=own)
        try:
            counted, late = _once_counted(one.between(since, until).trimmed())
            scoped, remark = _scoped(counted, scope)
            kept.append(scoped)
            note = Note(f"{late} {remark}".strip(), one.name)
        except TourCastError as problem:
            note = Note(f"Left out. {problem}", one.name, warning=True)
        if note.text and one.name in wanted:
            notes.append(note)
    chosen = tuple(one for one in kept if one.name in wanted)
    if not chosen:
        raise TourCastError(f"There is nothing to analyse. {notes[0] if notes else ''}".strip())
    return Panel(tuple(kept), chosen), notes


def _check_periods(settings: Settings, year_start: int, under: str = "") -> None:
    """Refuse a slip in any typed period before the work starts, and name its setting."""
    for field in fields_of(type(settings)):
        value = getattr(settings, field.name)
        for number, row in enumerate(value if issubclass(field.type, Settings) else (), start=1):
            _check_periods(row, year_start, f" in row {number:,} of “{field.label}”")
        if field.editor != "period" or (field.optional and not value):
            continue
        if not value:
            raise TourCastError(f"Fill in “{field.label}”{under}.")
        since = getattr(settings, "since", None) if field.name == "until" else None
        try:
            stretch_of_days(since or value, value, year_start)
        except TourCastError as problem:
            raise TourCastError(f"Check “{field.label}”{under}: {problem}") from None


def in_years_of(panel: Panel, settings: S) -> S:
    """With the year start of the data, if they are all in one fiscal year and none is chosen."""
    own = {one.first.year_start for one in panel.everything}
    if settings.year_start == 1 and len(own) == 1:
        return replace(settings, year_start=own.pop())
    return settings


def _typed_year_start(series: Sequence[Series], chosen: int) -> int:
    """The month that opens a year typed as 2024/25: that of fiscal data, unless one is chosen."""
    fiscal = {one.first.year_start for one in series} - {1}
    return fiscal.pop() if chosen == 1 and len(fiscal) == 1 else chosen


def _once_counted(series: Series) -> tuple[Series, str]:
    """Offices print 0 for the years before a market had a row of its own."""
    start = int((series.values > 0).argmax()) if len(series) and series.values[0] == 0 else 0
    if start < _LONGEST_CLOSURE_YEARS * series.frequency.per_year or (series.values < 0).any():
        return series, ""
    first = series.first + start
    return series.part(start, len(series)), f"It is 0 until {first}, so its history starts there."


def _scoped(series: Series, scope: Scope) -> tuple[Series, str]:
    if not len(series):
        raise TourCastError("It has no values in the chosen periods.")
    if scope.scale is None:
        return series, ""
    scale = Frequency(scope.scale)
    own = series.first.year_start
    straddles_new_year = scope.year_start == 1 and (own - 1) % series.frequency.step
    coarse = series.coarsened(scale, own if straddles_new_year else scope.year_start).trimmed()
    if not len(coarse):
        raise TourCastError(f"It does not cover one whole {scale.noun}.")
    if (coarse.last + 1).day < (series.last + 1).day:
        return coarse, f"{coarse.last + 1} is only partly counted, so it is left out."
    return coarse, ""


def name_finder(series: Sequence[Series]) -> Callable[[str], str]:
    """A function that gives a series' own name for a typed one, in any letter case."""
    names = {one.name.casefold(): one.name for one in series} | {s.name: s.name for s in series}

    def find(text: str) -> str:
        if name := names.get(text) or names.get(text.strip().casefold()):
            return name
        close = difflib.get_close_matches(text.casefold(), names, 5, 0.5)
        hints = list(dict.fromkeys(names[key] for key in close)) or [s.name for s in series[:8]]
        raise TourCastError(f"There is no series “{text}”. Try: {', '.join(hints)}.")

    return find


def find_names(series: Sequence[Series], typed: Sequence[str]) -> list[str]:
    return list(map(name_finder(series), typed)) if typed else []
