"""What each row and column of a grid is for, once its periods are known."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tourcast_core.importing import words
from tourcast_core.importing.axis import Axis
from tourcast_core.importing.checks import (
    check_one_table,
    check_second_header,
    check_undated,
    check_unheaded,
    check_weeks,
    second_table,
)
from tourcast_core.importing.grid import BLANK, Grid, fill_down
from tourcast_core.importing.grouping import group_rows
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.importing.timeline import NO_PERIOD, Timeline
from tourcast_core.series import Floats, Integers

_FLAG = re.compile(r"[(\[]?[a-z*]{1,2}[)\]]?")
_AMOUNT = re.compile(r"[~<>≈]? ?\d[\d.,]* ?[^\d\s]{0,10}")


@dataclass(frozen=True, eq=False)
class Layout:
    """Periods run down `rows`. A series is one value column, within one group of rows.

    `periods` and `groups` have an entry for each of `rows`. `labels` holds, for each column that
    tells groups apart or describes them, its content in each group.
    """

    axis: Axis
    heading_rows: list[int]
    rows: Integers
    periods: Integers
    value_columns: Integers
    groups: Integers
    labels: dict[int, Integers]
    notes: list[str]


def find_layout(axis: Axis, numbers: Numbers, timeline: Timeline) -> Layout | None:
    """None if no figures stand beside the periods."""
    grid, of_row = axis.grid, timeline.of_row
    sorts = numbers.sorts[grid.cells]
    sorts[:, axis.columns] = Sort.EMPTY
    rows = np.flatnonzero((of_row != NO_PERIOD) & (sorts == Sort.NUMBER).any(axis=1))
    if not len(rows):
        return None
    counts = (sorts == Sort.NUMBER)[rows].sum(axis=0)
    numeric = (counts > 0) & (counts >= (sorts == Sort.TEXT)[rows].sum(axis=0))
    for column in np.setdiff1d(np.flatnonzero(~numeric), axis.columns):
        numeric[column] = _meant_as_figures(grid, numbers, grid.cells[rows[:500], column])
    top = _top(axis, of_row, int(rows[0]))
    heading_rows = _heading_rows(axis, top, np.flatnonzero(numeric))
    if grid.turned and not heading_rows:
        # Labels may stand to the right of the figures.
        labelled = (sorts[rows[-1] + 1 :, numeric] == Sort.TEXT).all(axis=1)
        heading_rows = (rows[-1] + 1 + np.flatnonzero(labelled)).tolist()
    values, texts, unheaded = _sort_columns(
        axis,
        numbers,
        heading_rows,
        rows,
        numeric.tolist(),
        len(rows) / len(pd.unique(of_row[rows])),
    )
    notes = check_unheaded(axis, rows, unheaded)
    if not len(values):
        return None
    check_one_table(axis, numbers, timeline, heading_rows, values)
    has_figures = (sorts[:, values] == Sort.NUMBER).any(axis=1)
    undated = np.flatnonzero(has_figures & (of_row == NO_PERIOD))
    if texts and not grid.turned and axis.part is None:
        # A pivot table writes each period once, beside the first of its labels.
        inner = undated[(undated > top) & (grid.cells[undated, axis.column] == BLANK)]
        labelled = (sorts[np.ix_(inner, texts)] == Sort.TEXT).any(axis=1)
        if labelled.sum() * 2 >= len(rows) and len(pd.unique(of_row[rows])) == len(rows):
            of_row = of_row.copy()
            of_row[inner[labelled]] = fill_down(of_row + 1)[inner[labelled]] - 1
            undated = np.setdiff1d(undated, inner[labelled])
    rows = np.flatnonzero((of_row != NO_PERIOD) & (sorts[:, values] != Sort.EMPTY).any(axis=1))
    rows = (
        np.union1d(rows, _dashed(grid, numbers, of_row, values)) if numbers.dashes.any() else rows
    )
    notes += check_undated(axis, undated, rows, heading_rows)
    check_second_header(axis, sorts[:, values] == Sort.TEXT, of_row, rows, values)
    groups, labels = _group(grid, heading_rows, rows, of_row[rows], texts, values[0], notes)
    return Layout(axis, heading_rows, rows, of_row[rows], values, groups, labels, notes)


def _meant_as_figures(grid: Grid, numbers: Numbers, cells: Integers) -> bool:
    """Whether a column that is mostly text ("closed", "12k") must not pass for labels."""
    contents = grid.distinct(cells)
    contents = contents[numbers.sorts[contents] != Sort.EMPTY]
    plain = numbers.sorts[contents] == Sort.NUMBER
    amounts = sum(bool(_AMOUNT.fullmatch(grid.word(content))) for content in contents[~plain])
    varied = len(contents) * 3 > np.count_nonzero(cells)
    return bool(plain.sum() * 2 >= len(contents) > 0 or (varied and amounts * 2 > len(contents)))


def _dashed(grid: Grid, numbers: Numbers, of_row: Integers, values: Integers) -> Integers:
    return np.flatnonzero((of_row != NO_PERIOD) & numbers.dashes[grid.cells[:, values]].any(axis=1))


def _top(axis: Axis, of_row: Integers, first_figures: int) -> int:
    """The first dated row of the table. A date that stands apart above it is part of the title."""
    filled = axis.grid.cells[:first_figures].any(axis=1)
    other = np.flatnonzero(filled & (of_row[:first_figures] == NO_PERIOD))
    return int(other[-1]) + 1 if len(other) else 0


def _heading_rows(axis: Axis, top: int, columns: Integers) -> list[int]:
    """The block of rows above the data that has something over the figures."""
    grid = axis.grid
    found: list[int] = []
    for row in range(top - 1, -1, -1):
        over = grid.cells[row, columns] != BLANK
        if not over.any():
            if found and not grid.turned:
                break
            continue
        # A title that a separator cut in two starts in the corner and ends early.
        title = grid.cells[row, 0] != BLANK and (0 in columns or not over.all())
        complete = found and len(grid.distinct(grid.cells[found[0], columns])) == len(columns)
        if title and complete and not grid.turned and not grid.cells[row].all():
            break
        found.insert(0, row)
    return found


def column_heading(grid: Grid, heading_rows: list[int], column: int) -> str:
    """The lowest heading of a column."""
    return next((text for row in reversed(heading_rows) if (text := grid.text(row, column))), "")


def _sort_columns(
    axis: Axis,
    numbers: Numbers,
    heading_rows: list[int],
    rows: Integers,
    numeric: list[bool],
    rows_per_period: float,
) -> tuple[Integers, list[int], list[int]]:
    """The columns of figures, those of labels or codes, and those of figures with no heading."""
    grid, values, texts, unheaded = axis.grid, list[int](), list[int](), list[int]()
    for column, is_numeric in enumerate(numeric):
        cells = grid.cells[rows, column]
        if column in axis.columns or not cells.any():
            continue
        if not is_numeric:
            contents = grid.distinct(cells)
            contents = contents[numbers.sorts[contents] == Sort.TEXT][:20]
            flags = all(_FLAG.fullmatch(grid.word(content)) for content in contents)
            if len(contents) and not (flags and values and values[-1] == column - 1):
                texts.append(column)
            continue
        heading = words.fold(column_heading(grid, heading_rows, column))
        amounts = numbers.with_point[cells]
        before, coded = column < axis.column, words.CODE.search(heading)
        counts_rows = len(rows) > 2 and (np.diff(amounts) == 1).all()
        if words.names_time(heading) and _is_calendar(amounts):
            check_weeks(axis, rows, column, heading)
        elif counts_rows and (coded or (before and amounts[0] <= 1)):
            continue
        elif grid.turned and (before or words.FOOTER.match(heading)):
            if before and heading and np.count_nonzero(cells) * 2 > len(rows):
                raise second_table(grid, rows[0], axis.column)
        # A code stays the same within a series, unlike figures headed ID for Indonesia.
        elif coded and not grid.turned and len(grid.distinct(cells)) <= 1.5 * rows_per_period:
            texts.append(column)
        elif heading or not heading_rows:
            values.append(column)
        else:
            unheaded.append(column)
    return np.array(values, np.int64), texts, unheaded


def _is_calendar(amounts: Floats) -> bool:
    """Whether these could be the years, months, weeks or days of the dates beside them."""
    amounts = amounts[~np.isnan(amounts)]
    small, years = (amounts >= 0) & (amounts <= 53), (amounts >= 1800) & (amounts < 2200)
    return bool((amounts % 1 == 0).all() and (small.all() or years.all()))


def _group(
    grid: Grid,
    heading_rows: list[int],
    rows: Integers,
    periods: Integers,
    texts: list[int],
    first_value: int,
    notes: list[str],
) -> tuple[Integers, dict[int, Integers]]:
    headings = {column: column_heading(grid, heading_rows, column) for column in texts}
    remarks = {
        column
        for column, heading in headings.items()
        if column > first_value
        or words.REMARK.search(words.fold(heading))
        or words.STATUS.fullmatch(words.fold(grid.text(rows[-1], column)))
    }
    columns = {column: _one_spelling(grid, grid.cells[rows, column]) for column in texts}
    groups, labels = group_rows(columns, periods, remarks)
    dropped = [heading for column, heading in headings.items() if heading and column not in labels]
    if dropped and not grid.turned:
        notes.append(f"Left out, as neither figures nor names of series: {words.listed(dropped)}.")
    return groups, labels


def _one_spelling(grid: Grid, cells: Integers) -> Integers:
    """Labels that differ only in case, width or a full stop take their commonest spelling."""
    counts = np.bincount(cells)
    spellings, chosen = np.arange(len(counts)), dict[str, int]()
    for content in sorted(np.flatnonzero(counts).tolist(), key=lambda content: -counts[content]):
        plain = unicodedata.normalize("NFKC", grid.word(content)).casefold().removesuffix(".")
        spellings[content] = chosen.setdefault(plain, content)
    return spellings[cells]
