"""What each row and column of a grid is for, once its periods are known."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tourcast_core.importing import words
from tourcast_core.importing.axis import Axis
from tourcast_core.importing.checks import check_undated
from tourcast_core.importing.columns import Sorter, column_heading, meant_as_figures
from tourcast_core.importing.dates import is_year, read_period
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.grid import BLANK, Grid, fill_down, take
from tourcast_core.importing.grouping import group_rows
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.importing.timeline import NO_PERIOD, Timeline
from tourcast_core.series import Integers

_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")


@dataclass(frozen=True, eq=False)
class Layout:
    """Periods run down `rows`. A series is one value column, within one group of rows.

    `groups` has an entry for each of `rows`. `labels` holds, for each column that
    tells groups apart or describes them, its content in each group. Headings that stand
    on rows of their own are filed under the period column.
    """

    axis: Axis
    timeline: Timeline
    heading_rows: list[int]
    rows: Integers
    value_columns: Integers
    groups: Integers
    labels: dict[int, Integers]


def find_layout(
    axis: Axis, numbers: Numbers, timeline: Timeline, findings: Findings
) -> Layout | None:
    """None if no figures stand beside the periods."""
    grid, of_row = axis.grid, timeline.of_row
    sorts = numbers.sorts[grid.cells]
    sorts[:, axis.columns] = Sort.EMPTY
    is_number, dated = sorts == Sort.NUMBER, of_row != NO_PERIOD
    figured = dated & is_number.any(axis=1)
    rows = np.flatnonzero(figured)
    if not len(rows):
        return None
    counts = np.count_nonzero(is_number & figured[:, None], axis=0)
    worded = np.count_nonzero((sorts == Sort.TEXT) & figured[:, None], axis=0)
    numeric = (counts > 0) & (counts >= worded)
    for column in np.setdiff1d(np.flatnonzero(~numeric), axis.columns):
        numeric[column] = meant_as_figures(grid, numbers, grid.cells[rows[:500], column])
    top = _top(axis, of_row, int(rows[0]))
    heading_rows = _heading_rows(axis, numbers, top, np.flatnonzero(numeric))
    if (wanted := findings.choices.header_rows) is not None:
        filled = np.flatnonzero(grid.cells[:top].any(axis=1)).tolist()
        heading_rows = filled[max(len(filled) - wanted, 0) :]
    elif grid.turned and not heading_rows:
        # Labels may stand to the right of the figures.
        labelled = (sorts[rows[-1] + 1 :, numeric] == Sort.TEXT).all(axis=1)
        heading_rows = (rows[-1] + 1 + np.flatnonzero(labelled)).tolist()
    if axis.lacks and grid.turned:
        heading_rows += _year_lines(axis, numbers, rows)
    per_period = len(rows) / np.count_nonzero(np.bincount(take(of_row, rows)))
    sorter = Sorter(axis, numbers, heading_rows, rows, per_period, findings)
    values, texts = sorter.sort(numeric.tolist())
    if not len(values):
        return None
    has_figures = is_number[:, values].any(axis=1)
    undated = np.flatnonzero(has_figures & ~dated)
    if axis.lacks or wanted is not None:
        undated = np.setdiff1d(undated, heading_rows)
    if texts and len(undated) and axis.part in (None, axis.column):
        # A pivot table writes each period once, beside the first of its labels.
        inner = undated[(undated > top) & (grid.cells[undated, axis.column] == BLANK)]
        labelled = (sorts[np.ix_(inner, texts)] == Sort.TEXT).any(axis=1)
        if labelled.sum() * 2 >= len(rows) and per_period == 1:
            of_row = of_row.copy()
            of_row[inner[labelled]] = fill_down(of_row + 1)[inner[labelled]] - 1
            undated = np.setdiff1d(undated, inner[labelled])
    rows = np.flatnonzero((of_row != NO_PERIOD) & (sorts[:, values] != Sort.EMPTY).any(axis=1))
    rows = (
        np.union1d(rows, _dashed(grid, numbers, of_row, values)) if numbers.dashes.any() else rows
    )
    check_undated(axis, undated, rows, heading_rows, findings)
    columns = {column: _one_spelling(grid, take(grid.cells[:, column], rows)) for column in texts}
    remarks = _remarks(grid, heading_rows, rows, texts, values[0])
    if (sections := _sections(axis, of_row, rows, sorts)) is not None:
        columns = {axis.column: sections, **columns}
        remarks.add(axis.column)
    groups, labels = group_rows(columns, take(of_row, rows), remarks)
    for column in texts:
        heading = column_heading(grid, heading_rows, column)
        if heading and column not in labels and not grid.turned and not numeric[column]:
            findings.leave_out(heading, "neither figures nor names of series")
    return Layout(
        axis, Timeline(timeline.periods, of_row), heading_rows, rows, values, groups, labels
    )


def _dashed(grid: Grid, numbers: Numbers, of_row: Integers, values: Integers) -> Integers:
    return np.flatnonzero((of_row != NO_PERIOD) & numbers.dashes[grid.cells[:, values]].any(axis=1))


def _top(axis: Axis, of_row: Integers, first_figures: int) -> int:
    """The first dated row of the table. A date that stands apart above it is part of the title."""
    filled = axis.grid.cells[:first_figures].any(axis=1)
    other = np.flatnonzero(filled & (of_row[:first_figures] == NO_PERIOD))
    return int(other[-1]) + 1 if len(other) else 0


def _year_lines(axis: Axis, numbers: Numbers, rows: Integers) -> list[int]:
    """The lines after the last month that are headed "Year" and hold years, not yearly totals."""
    grid, found = axis.grid, []
    for row in range(rows[-1] + 1, len(grid.cells)):
        heading = words.fold(grid.text(row, axis.column))
        if words.YEAR.search(heading) and words.names_time(heading):
            texts = [grid.word(cell) for cell in grid.distinct(grid.cells[row, axis.column + 1 :])]
            sums = np.nansum(numbers.with_point[grid.cells[rows]], axis=0)
            totals = (sums == numbers.with_point[grid.cells[row]]).any()
            found += [row] if texts and all(map(is_year, texts)) and not totals else []
    return found


def _is_total(axis: Axis, numbers: Numbers, row: int, columns: Integers) -> bool:
    """Whether a row above the first period holds the figures for a longer one."""
    grid = axis.grid
    name, cells = grid.text(row, axis.columns[-1]), grid.distinct(grid.cells[row, columns])
    return bool(
        words.TOTAL.search(words.fold(name))
        and not words.names_time(name)
        and not (numbers.sorts[cells] == Sort.TEXT).any()
        and not all(is_year(grid.word(cell)) for cell in cells)
    )


def _heading_rows(axis: Axis, numbers: Numbers, top: int, columns: Integers) -> list[int]:
    """The block of rows above the data that has something over the figures."""
    grid = axis.grid
    found: list[int] = []
    for row in range(top - 1, -1, -1):
        over = grid.cells[row, columns] != BLANK
        if not over.any():
            # A list of facts about each series, such as its release date, may leave some blank.
            facts = (words.ABOUT_THE_FILE.search(words.fold(grid.text(at, 0))) for at in found)
            if found and not grid.turned and not (grid.cells[row, 0] and any(facts)):
                break
            continue
        if not found and _is_total(axis, numbers, row, columns):
            continue
        # A title that a separator cut in two starts in the corner and ends early.
        title = grid.cells[row, 0] != BLANK and (0 in columns or not over.all())
        complete = found and len(grid.distinct(grid.cells[found[0], columns])) == len(columns)
        if title and complete and not grid.turned and not grid.cells[row].all():
            break
        found.insert(0, row)
    return found


def _remarks(
    grid: Grid, heading_rows: list[int], rows: Integers, texts: list[int], first_value: int
) -> set[int]:
    """The label columns that are likelier to describe single figures than to name series."""
    return {
        column
        for column in texts
        if column > first_value
        or words.REMARK.search(words.fold(column_heading(grid, heading_rows, column)))
        or words.STATUS.fullmatch(words.fold(last := grid.text(rows[-1], column)))
        or read_period(last)
    }


def _sections(
    axis: Axis, of_row: Integers, rows: Integers, sorts: NDArray[np.int8]
) -> Integers | None:
    """For each row of figures, the heading above it that has a row to itself, if there are such."""
    cells = axis.grid.cells
    undated = np.flatnonzero(of_row[: rows[-1]] == NO_PERIOD)
    alone = undated[np.count_nonzero(cells[undated], axis=1) == 1]
    alone = alone[~(sorts[alone] == Sort.NUMBER).any(axis=1)]
    if axis.grid.turned or not (alone > rows[0]).any():
        return None
    headings = np.zeros(len(cells), np.int64)
    headings[alone] = cells[alone].max(axis=1)
    return fill_down(headings)[rows]


def _one_spelling(grid: Grid, cells: Integers) -> Integers:
    """Labels that differ only in case, width or punctuation take their commonest spelling."""
    counts = np.bincount(cells)
    spellings, chosen = np.arange(len(counts)), dict[str, int]()
    used = np.flatnonzero(counts)
    used = used[np.argsort(-counts[used], kind="stable")]
    plain = (
        text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS)
        for text in grid.words(used)
    )
    keys = [text.casefold().removesuffix(".") for text in plain]
    spellings[used] = [*map(chosen.setdefault, keys, used.tolist())]
    return cells if len(chosen) == len(used) else spellings[cells]
