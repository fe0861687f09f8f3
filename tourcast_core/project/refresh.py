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
from tourcast_core.project.data import Data
from tourcast_core.project.editing import listed
from tourcast_core.project.parts import Source
from tourcast_core.project.project import SHARED, Project
from tourcast_core.result import PERIOD, SERIES, Column, Format, Note, Result, Table
from tourcast_core.series import Floats, Series

# A series under a new name is known by its figures: this share of at least so many, unchanged.
_SAME_SHARE, _FEWEST_FIGURES = 0.8, 8
_MOST_PAIRS = 40_000
_LARGE_REVISION = 0.25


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
        had, has = _names(source.series), _names(imported.series if imported else ())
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
    series, notes = _under_known_names(old.series, new.series)
    earlier = {one.name: one for one in old.series}
    if _names(series).isdisjoint(_names(old.used)):
        raise TourCastError(
            f"{new.path.name if new.path else new.title} has none of the series of "
            f"“{old.title}”, such as {listed([one.name for one in old.used[:3]])}. "
            "Choose a later download of the same table."
        )
    longer: list[str] = []
    if keep_history:
        whole = [_with_history(earlier.get(one.name), one) for one in series]
        if longer := [a.name for a, b in zip(whole, series, strict=True) if a is not b]:
            kept = Note(f"Periods before the new file's first are kept for {listed(longer)}.")
            notes, new = [*notes, kept], replace(new, notes=(*new.notes, kept))
        series = whole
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
    result = Result("Refresh", (table,), (), (summary, *warnings, *notes))
    return Refresh(after, result, bool(doubts), bool(longer))


def _names(series: Sequence[Series]) -> set[str]:
    return {one.name for one in series}


def _same_calendar(old: Series, new: Series) -> bool:
    return old.frequency is new.frequency and old.first + new.first.since(old.first) == new.first


def _side_by_side(old: Series, new: Series) -> tuple[Series, Floats]:
    """The old series and the new values, both over every period that either has."""
    shift = new.first.since(old.first)
    start = min(shift, 0)
    both = np.full((2, max(len(old), shift + len(new)) - start), np.nan)
    both[0, -start : len(old) - start] = old.values
    both[1, shift - start : shift - start + len(new)] = new.values
    return old.with_values(both[0], old.first + start), both[1]


def _under_known_names(
    old: Sequence[Series], new: Sequence[Series]
) -> tuple[list[Series], list[Note]]:
    """Publishers reword their headings, and settings must not be cut off by that."""
    had, has = _names(old), _names(new)
    gone, came = [s for s in old if s.name not in has], [s for s in new if s.name not in had]
    if len(gone) * len(came) > _MOST_PAIRS:
        return list(new), []
    pairs = [(a.name, b.name) for a in gone for b in came if _same_figures(a, b)]
    claims = Counter(name for pair in pairs for name in pair)
    known = {now: was for was, now in pairs if claims[was] == claims[now] == 1}
    said = "“{}” has the figures of “{}”, so it keeps that name."
    notes = [Note(said.format(*pair)) for pair in known.items()]
    return [replace(s, name=known[s.name]) if s.name in known else s for s in new], notes


def _same_figures(old: Series, new: Series) -> bool:
    if not _same_calendar(old, new):
        return False
    before, after = _side_by_side(old, new)
    shared = ~np.isnan(before.values + after)
    same = after[before.values == after]
    return bool(np.unique(same).size >= _FEWEST_FIGURES and same.size >= _SAME_SHARE * shared.sum())


def _with_history(old: Series | None, new: Series) -> Series:
    if old is None or not _same_calendar(old, new) or new.first.since(old.first) <= 0:
        return new
    if _other_meaning(old, new):
        return new
    before, after = _side_by_side(old, new)
    start = new.first.since(old.first)
    values = np.append(before.values[:start], after[start : start + len(new)])
    return new.with_values(values, old.first)


def _other_meaning(old: Series, new: Series) -> bool:
    """Whether the unit is another, or most figures have moved too far to be mere revisions."""
    before, after = _side_by_side(old, new)
    shared = ~np.isnan(before.values + after)
    far = np.abs(after - before.values) > _LARGE_REVISION * np.abs(before.values)
    units = {one.unit.casefold() for one in (old, new) if one.unit}
    return len(units) > 1 or bool(far.sum() > max(shared.sum() / 2, 2))


def _compared(old: Source, new: Source, shown: dict[str, str]) -> tuple[list[Row], list[str]]:
    """The changes to the series that are listed, under the names that the planner sees."""
    had, has = ({one.name: one for one in source.used} for source in (old, new))
    rows: list[Row] = []
    altered = []
    for key, name in shown.items():
        before, after = had.get(key), has.get(key)
        if before and after and _same_calendar(before, after):
            rows += _figures(name, before, after)
            altered += [name] * _other_meaning(before, after)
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
    )
    return rows, [text.format(listed(names)) for names, text in doubts if names]


def _figures(name: str, old: Series, new: Series) -> Iterator[Row]:
    before, after = _side_by_side(old, new)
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
