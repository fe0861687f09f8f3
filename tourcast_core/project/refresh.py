"""Putting a later download in place of a source, and saying what that changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.importing import ImportChoices, preview
from tourcast_core.progress import Progress
from tourcast_core.project.continuing import (
    continued,
    names_of,
    other_meaning,
    other_scale,
    same_calendar,
    side_by_side,
)
from tourcast_core.project.data import Data
from tourcast_core.project.parts import Source
from tourcast_core.project.project import SHARED, Project
from tourcast_core.result import PERIOD, SERIES, Column, Format, Note, Result, Table
from tourcast_core.series import Kind, Series
from tourcast_core.wording import listed


class Change(Enum):
    GONE = "Series gone"
    CAME = "New series"
    LOST = "Figure gone"
    REVISED = "Revised"
    NEW = "New figure"


_COLUMNS = (
    Column("change", "Change"),
    SERIES,
    PERIOD,
    Column("before", "Before", Format.AMOUNT),
    Column("after", "Now", Format.AMOUNT),
    Column("difference", "Difference", Format.PERCENT),
)
Row = tuple[Change, str, str, float, float]


@dataclass(frozen=True)
class Refresh:
    """The project as it would be. It is `doubtful` if figures would go, or change their meaning.

    It is `spliced` if it keeps periods that the new file lacks. The result's first note sums it up.
    """

    project: Project
    result: Result
    doubtful: bool
    spliced: bool


def successor(source: Source, path: Path) -> Source:
    """A later file, to be read as this source was. A year that was given belongs to one file."""
    choices = source.choices
    if choices and choices.year != "name":
        choices = replace(choices, year=None)
    return Source(source.title, path=path.resolve(), choices=choices or ImportChoices())


def likeliest_source(data: Data, path: Path, progress: Progress) -> int:
    """The number of the source whose series the file has, when it is read in that source's way."""
    if len(data.sources) == 1:
        return 0
    likeness = []
    for source in data.sources:
        imported = preview(path, successor(source, path).choices, progress).imported
        had, has = names_of(source.series), names_of(imported.series if imported else ())
        likeness.append(len(had & has) / len(had | has))
    if likeness.count(max(likeness)) > 1:
        titles = listed([source.title for source in data.sources])
        raise TourCastError(
            f"It is not clear which of {titles} is updated by {path.name}. Name it with --source."
        )
    return likeness.index(max(likeness))


def refreshed(project: Project, number: int, new: Source, keep_history: bool = True) -> Refresh:
    """With `keep_history`, the periods before the new file's first stay as they were."""
    old = project.data.sources[number]
    series, notes, spliced = continued(old.series, new.series, keep_history)
    series = _of_known_kinds(old, new, series)
    if names_of(series).isdisjoint(names_of(old.used)):
        raise TourCastError(
            f"{new.path.name if new.path else new.title} has none of the series of "
            f"“{old.title}”, such as {listed([one.name for one in old.used[:3]])}. "
            "Choose a later download of the same table."
        )
    earlier, guesses = names_of(old.series), [note for note in new.notes if note not in old.notes]
    new = replace(new, notes=(*new.notes, *notes), continues=tuple(series) if notes else ())
    picked = old.picked if new.picked is None else new.picked
    new = replace(new, series=tuple(series), picked=picked)
    after = project.with_data(project.data.with_source(new, number))
    if not after.series:
        raise TourCastError("The new file has only series that you removed.")
    shown = {
        key.partition("/")[2]: name
        for key, name in (project.data.names | after.data.names).items()
        if key.startswith(f"{number}/")
    }
    rows, doubts = _compared(old, new, shown)
    if unticked := [s.name for s in series if s.name not in earlier and s.name not in shown]:
        notes.append(Note(f"New, but not among the series that you ticked: {listed(unticked)}."))
    if until := project.settings.get(SHARED, {}).get("until"):
        unseen = f"“Until” is set to {until.value}, so analyses will not see later figures."
        notes.append(Note(unseen, warning=True))
    said = set(project.data.notes)
    notes += [note for note in after.data.notes if note.warning and note not in said]
    cells = ((c.value, s, p, a, b, b / a - 1 if a else np.nan) for c, s, p, a, b in rows)
    table = Table.of_rows("changes", "Changes", _COLUMNS, cells)
    warnings = [Note(text, warning=True) for text in doubts]
    summary = Note(_summary(rows))
    result = Result("Refresh", (table,), (), (summary, *warnings, *guesses, *notes))
    return Refresh(
        after, result, bool(doubts or project.data.names.keys() - after.data.names.keys()), spliced
    )


def _of_known_kinds(old: Source, new: Source, series: list[Series]) -> list[Series]:
    """A download of a few months may not show what the whole series did."""
    rates = {one.name: one for one in old.series if one.kind is Kind.RATE}
    if new.choices and new.choices.counts != (old.choices or ImportChoices()).counts:
        return series
    return [
        replace(one, kind=Kind.RATE)
        if one.kind is Kind.COUNT
        and (was := rates.get(one.name))
        and same_calendar(was, one)
        and not other_meaning(was, one)
        else one
        for one in series
    ]


def _compared(old: Source, new: Source, shown: dict[str, str]) -> tuple[list[Row], list[str]]:
    """The changes to the series that are listed, under the names that the planner sees."""
    had, has = ({one.name: one for one in source.used} for source in (old, new))
    rows: list[Row] = []
    altered, rescaled = list[str](), list[str]()
    for key, name in shown.items():
        before, after = had.get(key), has.get(key)
        if before and after and same_calendar(before, after):
            rows += _figures(name, before, after)
            if other_meaning(before, after):
                altered.append(name)
            elif other_scale(before, after):
                rescaled.append(name)
            continue
        for change, one in ((Change.GONE, before), (Change.CAME, after)):
            if one:
                rows.append((change, name, f"{one.first} to {one.last}", np.nan, np.nan))
    order = list(Change)
    rows.sort(key=lambda row: order.index(row[0]))
    gone, lost = (
        list(dict.fromkeys(row[1] for row in rows if row[0] is change))
        for change in (Change.GONE, Change.LOST)
    )
    doubts = (
        (gone, "Gone from the new file: {}. Their settings and overrides wait for their return."),
        (lost, "The new file lacks figures that you have for {}. Is it an older download?"),
        (altered, "The unit is another, or most figures differ greatly, for {}."),
        (rescaled, "New figures are hundreds of times off the last for {}. Check their unit."),
    )
    return rows, [text.format(listed(names)) for names, text in doubts if names]


def _figures(name: str, old: Series, new: Series) -> Iterator[Row]:
    before, after = side_by_side(old, new)
    for place in np.flatnonzero(~np.isclose(before.values, after, 1e-12, 0, True)).tolist():
        was, now = float(before.values[place]), float(after[place])
        change = Change.NEW if np.isnan(was) else Change.LOST if np.isnan(now) else Change.REVISED
        yield change, name, str(before.first + place), was, now


def _summary(rows: Sequence[Row]) -> str:
    counts, parts = Counter(row[0] for row in rows), []
    if periods := sorted({row[2] for row in rows if row[0] is Change.NEW}):
        span = periods[0] if len(periods) == 1 else f"{periods[0]} to {periods[-1]}"
        parts.append(f"{len(periods):,} new period{'s' * (len(periods) > 1)} ({span})")
    for change, one, several in (
        (Change.REVISED, "revised figure", "revised figures"),
        (Change.LOST, "figure gone", "figures gone"),
        (Change.CAME, "new series", "new series"),
        (Change.GONE, "series gone", "series gone"),
    ):
        if count := counts[change]:
            parts.append(f"{count:,} {one if count == 1 else several}")
    return f"{listed(parts)}." if parts else "Nothing has changed."
