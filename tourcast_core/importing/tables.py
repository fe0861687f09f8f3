"""Cutting a sheet into its tables, stacked or side by side."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.axis import Axis, find_axis
from tourcast_core.importing.choices import ImportChoices
from tourcast_core.importing.dates import read_day, read_part, read_period
from tourcast_core.importing.grid import BLANK, Grid
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.importing.probes import probe
from tourcast_core.series import Flags, Floats, Integers

_SAMPLED_ROWS = 120


def find_tables(grid: Grid, numbers: Numbers, choices: ImportChoices, depth: int = 3) -> list[Axis]:
    axis = find_axis(grid, numbers, choices)
    if axis is None or not depth:
        return [axis] if axis else []
    dated = _dated(axis, numbers)
    view, cuts = axis.grid.turn(), _other_axes(axis, numbers, dated)
    if not cuts:
        view, cuts = axis.grid, _other_headers(axis, numbers, dated)
    if not cuts:
        return [axis]
    pieces = (view.cut(start, stop) for start, stop in pairwise([0, *cuts, len(view.cells)]))
    upright = (piece.turn() if piece.turned else piece for piece in pieces)
    return [table for piece in upright for table in find_tables(piece, numbers, choices, depth - 1)]


def _dated(axis: Axis, numbers: Numbers) -> Flags:
    """The rows that seem to have a period, before any has been read with care."""
    grid = axis.grid
    cells = grid.cells[:, axis.columns[-1]]
    dated = numbers.sorts == Sort.NUMBER
    for content in grid.occurring(cells).tolist():
        if not dated[content]:
            text = grid.word(content)
            dated[content] = bool(read_period(text) or read_part(text) or read_day(text))
    return np.asarray(dated[cells])


def _yearlike(amounts: Floats) -> Flags:
    years = np.floor(amounts / np.where(amounts > 1e7, 10_000, np.where(amounts > 1e5, 100, 1)))
    whole = amounts == np.floor(amounts)
    return np.asarray(whole & (abs(years - 2000) < 100) | (abs(amounts - 2550) < 50))


def _other_axes(axis: Axis, numbers: Numbers, dated: Flags) -> list[int]:
    """Where a table starts that has a line of periods of its own, parallel to this one."""
    grid = axis.grid
    cells = grid.cells[np.flatnonzero(dated)[:_SAMPLED_ROWS]]
    sorts = numbers.sorts[cells]
    counts, texts = (sorts == Sort.NUMBER).sum(axis=0), (sorts == Sort.TEXT).sum(axis=0)
    years = _yearlike(numbers.with_point[cells]).sum(axis=0)
    figures = (counts > years) | (years * 2 > len(cells))
    own = probe(grid, numbers, axis.columns[-1], chosen=True)
    lines = {axis.columns[-1]}
    figures[axis.columns] = False
    counted = (counts > 1) & bool(own and own.counted)
    for column in np.flatnonzero(((texts + years) * 2 > counts) | counted).tolist():
        seen = probe(grid, numbers, column) if column not in axis.columns else None
        if not seen or words.REMARK.search(seen.heading):
            continue
        alike = bool(own and seen.frequency is own.frequency and seen.whole == own.whole)
        # Figures can look like years, so bare numbers need a heading or a space before them.
        apart = column > 0 and not (counts[column - 1] or texts[column - 1])
        same = bool(own and alike and not own.spelled and (apart or seen.heading == own.heading))
        if seen.spelled or seen.headed or same:
            figures[column] = False
            if seen.distinct > 1 and (alike or grid.turned):
                lines.add(column)
    cuts, filled = [], np.flatnonzero(figures)
    for earlier, later in pairwise(sorted(lines)):
        before = np.searchsorted(filled, later) - 1
        if 0 <= before < len(filled) - 1 and filled[before] > earlier:
            cuts.append(int(filled[before]) + 1)
    return cuts


def _other_headers(axis: Axis, numbers: Numbers, dated: Flags) -> list[int]:
    """Where headings part-way down start another table. A page break only repeats them."""
    grid, rows = axis.grid, np.flatnonzero(dated)
    if axis.part == axis.column and not grid.turned:
        # A year on a row of its own is the title of what follows.
        alone = np.count_nonzero(grid.cells[rows], axis=1) == 1
        rows = rows[~(alone & (numbers.sorts[grid.cells[rows, axis.column]] == Sort.NUMBER))]
    if not len(rows) or len(rows) == rows[-1] - rows[0] + 1:
        return []
    sample = numbers.sorts[grid.cells[rows[:_SAMPLED_ROWS]]]
    values = np.flatnonzero((sample == Sort.NUMBER).sum(axis=0) > (sample == Sort.TEXT).sum(axis=0))
    values = np.setdiff1d(values, axis.columns)
    # Across, only the names count, since the corner may hold each block's year.
    compared = values if grid.turned else slice(None)
    known = {row.tobytes() for row in grid.cells[: rows[0], compared]}
    cuts = []
    for gap in np.flatnonzero(np.diff(rows) > 1).tolist():
        between = range(rows[gap] + 1, rows[gap + 1])
        headers = [row for row in between if _is_header(axis, numbers, grid.cells[row, values])]
        if not headers:
            continue
        start = headers[0]
        while start > between[0] and not (numbers.sorts[grid.cells[start - 1, values]]).any():
            start -= 1
        lines = (grid.cells[row, compared] for row in range(start, headers[-1] + 1))
        if any(line.any() and line.tobytes() not in known for line in lines):
            cuts.append(int(start))
    return cuts


def _is_header(axis: Axis, numbers: Numbers, cells: Integers) -> bool:
    filled = cells[cells != BLANK]
    worded = numbers.sorts[filled] == Sort.TEXT
    if axis.lacks:
        worded |= _yearlike(numbers.with_point[filled]) & (len(filled) > 1)
    if not len(filled) or not worded.all():
        return False
    if axis.grid.turned:
        names = [text for text in map(axis.grid.word, axis.grid.distinct(filled)) if len(text) > 3]
        return len(names) * 2 > len(cells)
    return len(filled) * 2 >= len(cells)
