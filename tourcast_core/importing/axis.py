"""Finding the line of periods in a grid, whether it runs down or across."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.dates import Part, read_part, read_period
from tourcast_core.importing.grid import Grid
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.periods import Frequency
from tourcast_core.series import Integers

_SEARCHED_LINES = 100
_SAMPLED_CELLS = 2000
_SAMPLED_CONTENTS = 60
SERIAL_DAYS = range(20_000, 60_000)  # Excel's day numbers from 1954 to 2064


@dataclass(frozen=True, eq=False)
class Axis:
    """Where the periods are, in a grid that is turned so that they run down.

    `column` has whole periods, or years when `part` has the month or quarter, and `day` perhaps
    the day. `part_frequency` says what a bare number in `part` counts. `serial` periods are
    Excel's day numbers.
    """

    grid: Grid
    column: int
    single_period: bool
    serial: bool = False
    part: int | None = None
    part_frequency: Frequency = Frequency.MONTHLY
    day: int | None = None

    @property
    def columns(self) -> list[int]:
        return [column for column in (self.column, self.part, self.day) if column is not None]


@dataclass(frozen=True)
class Probe:
    """What the start of one column shows of the periods in it."""

    column: int
    distinct: int
    yearly: bool
    spelled: bool
    headed: bool
    serial: bool


def find_axis(grid: Grid, numbers: Numbers) -> Axis | None:
    found = []
    for view in (grid, grid.turn()):
        for column in range(min(view.cells.shape[1], _SEARCHED_LINES)):
            if (seen := probe(view, numbers, column)) and (seen.distinct > 1 or not view.turned):
                heading = words.fold(heading_of(view, numbers, column))
                rank = (
                    seen.distinct > 1 or seen.headed,
                    not words.REMARK.search(heading),
                    not seen.yearly,
                    seen.headed,
                    seen.distinct if seen.spelled else min(seen.distinct, 3),
                )
                found.append((rank, view, seen))
    if not found:
        return None
    _, view, best = max(found, key=lambda candidate: candidate[0])
    if best.yearly and (axis := _with_parts(view, numbers, best)):
        return axis
    return Axis(view, best.column, best.distinct == 1, best.serial)


def _sample(grid: Grid, column: int) -> Integers:
    contents = grid.distinct(grid.cells[:_SAMPLED_CELLS, column])
    if len(contents) < _SAMPLED_CONTENTS and len(grid.cells) > _SAMPLED_CELLS:
        stride = len(grid.cells) // _SAMPLED_CELLS
        contents = grid.distinct(np.concatenate([contents, grid.cells[::stride, column]]))
    return contents[:_SAMPLED_CONTENTS]


def heading_of(grid: Grid, numbers: Numbers, column: int) -> str:
    """The last text above the column's first number or period."""
    heading = ""
    for content in _sample(grid, column):
        text = grid.word(content)
        if numbers.sorts[content] == Sort.NUMBER or read_period(text):
            break
        heading = text
    return heading


def probe(grid: Grid, numbers: Numbers, column: int) -> Probe | None:
    """None unless the column holds periods. Plain numbers must also look like a calendar."""
    contents = _sample(grid, column)
    numeric = numbers.sorts[contents] == Sort.NUMBER
    headed = words.names_time(heading_of(grid, numbers, column))
    amounts = numbers.with_point[contents[numeric]]
    if headed and len(amounts) > 1 and all(amount // 1 in SERIAL_DAYS for amount in amounts[:3]):
        steps = np.abs(np.diff(amounts))
        if (np.isin(steps, (1, 7, 28, 29, 30, 31, 90, 91, 92, 365, 366))).mean() > 0.8:
            return Probe(column, len(amounts), False, False, True, True)
    readings = [read_period(grid.word(content)) for content in contents]
    dated = np.array([bool(reading) for reading in readings])
    if not dated.any() or (numeric & ~dated).sum() > dated.sum() / (2 if headed else 4):
        return None
    periods = [next(iter(reading.values())) for reading in readings if reading]
    spelled = bool((dated & ~numeric).sum() * 2 > dated.sum())
    if len(periods) == 1 and not headed:
        return None
    if len(periods) > 1 and not spelled:
        steps = np.abs([b.since(a) for a, b in pairwise(periods)])
        usual = (1, 3, 7, 28, 29, 30, 31) if periods[0].frequency.per_year > 1 else (1,)
        if not headed and np.isin(steps, usual).mean() < 0.6 and not (steps == 5).all():
            return None
    if dated.sum() < 3 and not headed and dated.mean() < 0.25:
        return None
    yearly = all(period.frequency is Frequency.YEARLY for period in periods)
    return Probe(column, len(periods), yearly, spelled, headed, False)


def are_parts(texts: list[str]) -> bool:
    """Whether these distinct labels are mostly months, quarters or weeks without a year."""
    parts: set[Part] = {part for text in texts if (part := read_part(text))}
    return len(parts) >= 2 and len(parts) * 2 >= min(len(texts), 24)


def _with_parts(grid: Grid, numbers: Numbers, years: Probe) -> Axis | None:
    """The axis of a table that has the month, quarter or day in a column beside the year."""
    part, day, frequency = None, None, Frequency.MONTHLY
    for column in range(min(grid.cells.shape[1], _SEARCHED_LINES)):
        contents = _sample(grid, column)
        if column == years.column or not len(contents):
            continue
        heading = words.fold(heading_of(grid, numbers, column))
        counts = numbers.with_point[contents[numbers.sorts[contents] == Sort.NUMBER]]
        if len(counts) * 2 < len(contents):
            if are_parts([grid.word(content) for content in contents]):
                texts = (read_part(grid.word(content)) for content in contents)
                finest = max(found[0].per_year for found in texts if found)
                if part is None or finest > frequency.per_year:
                    part, frequency = column, next(f for f in Frequency if f.per_year == finest)
        elif words.names_time(heading) and counts.max() <= 31:
            if words.MONTH.search(heading) and (part is None or frequency.per_year < 12):
                part, frequency = column, Frequency.MONTHLY
            elif words.QUARTER.search(heading) and part is None:
                part, frequency = column, Frequency.QUARTERLY
            elif words.DAY.search(heading) and not words.WEEK.search(heading):
                day = column
    if part is None:
        return None
    monthly = frequency is Frequency.MONTHLY
    return Axis(grid, years.column, False, False, part, frequency, day if monthly else None)
