"""Finding the line of periods in a grid, whether it runs down or across."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.choices import ImportChoices
from tourcast_core.importing.dates import is_year, read_part, read_period
from tourcast_core.importing.grid import Grid, letters
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.importing.probes import Probe, probe
from tourcast_core.periods import Frequency

_SEARCHED_LINES = 100
_COUNTS = {
    4: Frequency.QUARTERLY,
    12: Frequency.MONTHLY,
    52: Frequency.WEEKLY,
    53: Frequency.WEEKLY,
}


@dataclass(frozen=True, eq=False)
class Axis:
    """Where the periods are, in a grid that is turned so that they run down.

    `column` has whole periods, or years when `part` has the month or quarter, and `day` perhaps
    the day; they may be the same column. `frequency` says what a bare number in `part` counts.
    The year or month that the rows `lack` comes from each series' headings, or from the title.
    """

    grid: Grid
    column: int
    frequency: Frequency
    single_period: bool = False
    serial: bool = False
    part: int | None = None
    day: int | None = None
    lacks: Frequency | None = None

    @property
    def columns(self) -> list[int]:
        named = dict.fromkeys((self.column, self.part, self.day))
        return [column for column in named if column is not None]


def find_axis(grid: Grid, numbers: Numbers, choices: ImportChoices) -> Axis | None:
    views = {"down": [grid], "across": [grid.turn()], None: [grid, grid.turn()]}[
        choices.orientation
    ]
    seen = {
        view: [
            found
            for column in range(min(view.cells.shape[1], _SEARCHED_LINES))
            if (found := probe(view, numbers, column))
        ]
        for view in views
    }
    if choices.period_column:
        place = _chosen(views, choices.period_column.strip())
        best = probe(place[0], numbers, place[1], chosen=True) if place else None
        return _beside(place[0], best, seen[place[0]]) if place and best else None
    candidates = [
        (view, found)
        for view in views
        for found in seen[view]
        if found.distinct > 1 or not view.turned or found.headed
    ]
    if not candidates:
        return None
    view, best = max(candidates, key=lambda candidate: _rank(*candidate))
    axis = _beside(view, best, seen[view])
    return (None if choices.orientation else _crossing(axis, numbers)) or axis


def _rank(view: Grid, seen: Probe) -> tuple[object, ...]:
    return (
        seen.distinct > 1 or (seen.headed and not view.turned),
        not words.REMARK.search(seen.heading),
        not seen.yearly,
        seen.whole,
        not (seen.counted and seen.frequency.in_days),
        0 if seen.whole else seen.frequency.per_year,
        seen.headed,
        seen.distinct if seen.spelled else min(seen.distinct, 3),
    )


def _chosen(views: list[Grid], wanted: str) -> tuple[Grid, int] | None:
    for view in views:
        for column in range(min(view.cells.shape[1], 1000)):
            number = str(view.left + column + 1)
            if wanted.upper() == (number if view.turned else letters(view.left + column)):
                return view, column
    # A heading in the corner has periods on only one side of it.
    headed = [
        (view, column)
        for view in views
        for column in range(min(view.cells.shape[1], _SEARCHED_LINES))
        if words.fold(wanted) in (words.fold(view.word(cell)) for cell in view.sample(column))
    ]
    return max(headed, key=lambda place: _dated(*place), default=None)


def _dated(view: Grid, column: int) -> int:
    texts = map(view.word, view.sample(column))
    return sum(bool(read_period(text) or read_part(text)) for text in texts)


def _beside(view: Grid, best: Probe, seen: list[Probe]) -> Axis:
    """The best line, joined with those beside it that hold the rest of each period."""
    near = sorted(seen, key=lambda other: abs(other.column - best.column + 0.1))
    near = [
        one for one in near if one.column != best.column and not words.REMARK.search(one.heading)
    ]
    days = next(
        (one.column for one in near if one.counted and one.frequency is Frequency.DAILY), None
    )
    day = days if best.frequency is Frequency.MONTHLY else None
    parts = [one for one in near if not one.whole and one.column != days]
    if best.yearly and parts:
        return _beside(view, parts[0], [best, *near])
    if not best.parts:
        single = best.distinct == 1 and day is None
        return Axis(view, best.column, best.frequency, single, best.serial, day=day)
    axis = Axis(view, best.column, best.frequency, part=best.column, day=day)
    if best.whole:
        return axis
    if best.counted and best.frequency is Frequency.DAILY:
        return replace(axis, part=None, day=best.column, lacks=Frequency.MONTHLY)
    years = next((one.column for one in near if one.yearly and one.headed), None)
    if years is None:
        years = next((one.column for one in near if one.yearly), _lone_year(view, best.column))
    return replace(axis, lacks=Frequency.YEARLY) if years is None else replace(axis, column=years)


def _lone_year(view: Grid, parts: int) -> int | None:
    """The line next to the months, if it has few years but has them beside those months."""
    for line in (parts - 1, parts + 1):
        if 0 <= line < view.cells.shape[1]:
            pairs = view.cells[:2000, [line, parts]]
            beside = [view.word(one) for one, part in pairs if one and read_part(view.word(part))]
            years = [text for text in beside if is_year(text)]
            # After the months, figures could pass for years, but they vary or have a heading.
            same = len(years) > 2 and len(view.distinct(pairs[:, 0])) == 1
            if same or (line < parts and years and len(years) * 2 >= len(beside)):
                return line
    return None


def _crossing(axis: Axis, numbers: Numbers) -> Axis | None:
    """Bare numbers that cross the years are months or quarters; crossing months, they are days."""
    grid = axis.grid
    if axis.day is not None or axis.frequency not in (Frequency.YEARLY, Frequency.MONTHLY):
        return None
    texts = map(grid.word, grid.cells[:_SEARCHED_LINES, axis.columns[-1]])
    top = next(
        (
            row
            for row, text in enumerate(texts)
            if read_period(text) or read_part(text) or text.isdecimal()
        ),
        0,
    )
    for row in range(top):
        columns = np.flatnonzero(numbers.sorts[grid.cells[row]] == Sort.NUMBER)
        counts = numbers.with_point[grid.cells[row, columns]]
        most = len(np.unique(counts))
        if most < 4 or (counts != np.arange(len(counts)) % most + 1).any():
            continue
        others = (grid.cells[other, columns[:most]] for other in range(top) if other != row)
        if any(
            (numbers.sorts[grid.distinct(line)] == Sort.TEXT).sum() > max(most / 2, 7 * (most > 27))
            for line in others
        ):
            continue  # they only count named rows
        if axis.frequency is Frequency.MONTHLY and 28 <= most <= 31:
            return Axis(grid.turn(), row, Frequency.DAILY, day=row, lacks=Frequency.MONTHLY)
        if axis.frequency is Frequency.YEARLY and most in _COUNTS:
            return Axis(grid.turn(), row, _COUNTS[most], part=row, lacks=Frequency.YEARLY)
    return None
