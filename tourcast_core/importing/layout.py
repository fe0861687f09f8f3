"""What each row and column of a grid is for, once its periods are known."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.axis import Axis, are_parts, probe
from tourcast_core.importing.grid import BLANK, Grid, fill_down
from tourcast_core.importing.grouping import group_rows
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.importing.timeline import NO_PERIOD, Timeline
from tourcast_core.series import Flags, Floats, Integers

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
    notes: list[str] = []
    values, texts = _sort_columns(axis, numbers, heading_rows, rows, numeric.tolist(), notes)
    if not len(values):
        return None
    _check_one_table(axis, numbers, heading_rows, values, texts)
    has_figures = (sorts[:, values] == Sort.NUMBER).any(axis=1)
    undated = np.flatnonzero(has_figures & (of_row == NO_PERIOD))
    if texts and not grid.turned and axis.part is None:
        # A pivot table writes each period once, beside the first of its labels.
        inner = undated[(undated > top) & (grid.cells[undated, axis.column] == BLANK)]
        labelled = (sorts[np.ix_(inner, texts)] == Sort.TEXT).any(axis=1)
        if labelled.sum() * 2 >= len(rows):
            of_row = of_row.copy()
            of_row[inner[labelled]] = fill_down(of_row + 1)[inner[labelled]] - 1
            undated = np.setdiff1d(undated, inner[labelled])
    rows = np.flatnonzero((of_row != NO_PERIOD) & (sorts[:, values] != Sort.EMPTY).any(axis=1))
    rows = (
        np.union1d(rows, _dashed(grid, numbers, of_row, values)) if numbers.dashes.any() else rows
    )
    notes += _check_undated(axis, undated, rows, heading_rows)
    _check_second_header(axis, sorts[:, values] == Sort.TEXT, of_row, rows, heading_rows, values)
    groups, labels = _group(grid, heading_rows, rows, of_row[rows], texts, values[0], notes)
    return Layout(axis, heading_rows, rows, of_row[rows], values, groups, labels, notes)


def _meant_as_figures(grid: Grid, numbers: Numbers, cells: Integers) -> bool:
    """Whether a column that is mostly text ("closed", "12k") must not pass for labels."""
    contents = grid.distinct(cells)
    contents = contents[numbers.sorts[contents] != Sort.EMPTY]
    plain = numbers.sorts[contents] == Sort.NUMBER
    amounts = sum(bool(_AMOUNT.fullmatch(grid.word(content))) for content in contents[~plain])
    varied = len(contents) * 3 > np.count_nonzero(cells)
    return bool(plain.sum() > len(contents) * 0.7 or (varied and amounts * 2 > len(contents)))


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
    notes: list[str],
) -> tuple[Integers, list[int]]:
    """The columns of figures, and those of text or codes."""
    grid, values, texts = axis.grid, [], []
    for column, is_numeric in enumerate(numeric):
        cells = grid.cells[rows, column]
        if column in axis.columns or not cells.any():
            continue
        heading = column_heading(grid, heading_rows, column)
        folded = words.fold(heading)
        if not is_numeric:
            contents = grid.distinct(cells)
            contents = contents[numbers.sorts[contents] == Sort.TEXT][:20]
            flags = all(_FLAG.fullmatch(grid.word(content)) for content in contents)
            if len(contents) and not (flags and values and values[-1] == column - 1):
                texts.append(column)
            continue
        amounts = numbers.with_point[cells]
        counter = len(rows) > 2 and amounts[0] <= 1 and (np.diff(amounts) == 1).all()
        before = column < axis.column
        calendar = words.names_time(heading) and _is_calendar(amounts)
        if calendar and words.WEEK.search(folded) and _repeats(grid, rows, axis):
            raise grid.error(
                rows[0],
                column,
                "week numbers do not say on which days the weeks fall. "
                "Add a column with each week's first day, such as 2024-07-15.",
            )
        if not grid.turned and words.CODE.search(folded):
            texts.append(column)
        elif calendar or (before and (counter or grid.turned)):
            continue
        elif heading or not heading_rows:
            values.append(column)
        elif grid.separator == "," and not grid.turned and not before:
            row = rows[np.flatnonzero(cells)[0]]
            raise grid.error(
                row,
                column,
                f"{grid.quote(row, column)} has no heading. Give the column one, or if a comma "
                "has cut a number in two, put that number in quotation marks.",
            )
        else:
            notes.append(f"The figures in {grid.column_name(column)} have no heading: left out.")
    return np.array(values, np.int64), texts


def _is_calendar(amounts: Floats) -> bool:
    """Whether these could be the years, months, weeks or days of the dates beside them."""
    amounts = amounts[~np.isnan(amounts)]
    small, years = (amounts >= 0) & (amounts <= 53), (amounts >= 1800) & (amounts < 2200)
    return bool((amounts % 1 == 0).all() and (small.all() or years.all()))


def _repeats(grid: Grid, rows: Integers, axis: Axis) -> bool:
    """Whether the axis holds bare years that each stand on several rows."""
    years = grid.distinct(grid.cells[rows, axis.column])
    return axis.day is None and len(years) < len(rows) and len(grid.word(years[0])) == 4


def _check_one_table(
    axis: Axis, numbers: Numbers, heading_rows: list[int], values: Integers, texts: list[int]
) -> None:
    """Refuse layouts in which a figure's period is not simply that of its row."""
    grid = axis.grid
    for row in heading_rows:
        if are_parts([grid.word(content) for content in grid.distinct(grid.cells[row, values])]):
            raise grid.error(
                row,
                values[0],
                "the years run one way and the months or quarters the other, which TourCast "
                "cannot read. Put each period, such as 2024-07, on a row of its own.",
            )
    amounts = numbers.with_point[grid.cells[:, values]]
    yearlike = ((amounts >= 1800) & (amounts < 2200)).sum(axis=0) * 2 > (amounts >= 0).sum(axis=0)
    for column in sorted([*texts, *values[yearlike]]):
        between = values[0] < column < values[-1] and column > axis.column
        if between and (seen := probe(grid, numbers, column)) and seen.distinct > 1:
            raise grid.error(
                heading_rows[-1] if heading_rows else 0,
                column,
                "a second table starts here, with periods of its own. "
                "Put each table on its own sheet or in its own file.",
            )


def _check_undated(
    axis: Axis, undated: Integers, rows: Integers, heading_rows: list[int]
) -> list[str]:
    """Figures without a period are totals or footers, which are left out, or else a mistake."""
    grid, left_out = axis.grid, []
    for row in undated[undated >= (heading_rows[0] + 1 if heading_rows else 0)]:
        column = axis.columns[-1]
        text = words.fold(" ".join(grid.text(row, column) for column in axis.columns))
        total = words.DERIVED.search(text)
        mistyped = any(character.isdecimal() for character in text) and len(text) < 25
        if not total and (mistyped or rows[0] < row < rows[-1]):
            problem = f"{grid.quote(row, column)} is not a period"
            raise grid.error(
                row,
                column,
                f"{problem if grid.text(row, column) else 'the period is missing'}, but there "
                "are figures for it. Write it like the others, or remove those figures.",
            )
        if row > rows[0]:
            left_out.append(grid.row_name(row))
    if not left_out:
        return []
    return [f"Left out, as totals or for having no period: {_list(left_out)}."]


def _check_second_header(
    axis: Axis,
    is_text: Flags,
    of_row: Integers,
    rows: Integers,
    heading_rows: list[int],
    values: Integers,
) -> None:
    """Other headings part-way down would give the figures under them the wrong names."""
    grid = axis.grid
    if grid.turned:
        return
    known = {grid.cells[row, values].tobytes() for row in heading_rows}
    for row in np.flatnonzero(is_text.all(axis=1) & (of_row == NO_PERIOD)):
        if rows[0] < row < rows[-1] and grid.cells[row, values].tobytes() not in known:
            raise grid.error(
                row,
                values[0],
                "a second table starts here, with other headings. "
                "Put each table on its own sheet or in its own file.",
            )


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
        if column > first_value or words.REMARK.search(words.fold(heading))
    }
    groups, labels = group_rows({key: grid.cells[rows, key] for key in texts}, periods, remarks)
    dropped = [heading for column, heading in headings.items() if heading and column not in labels]
    if dropped and not grid.turned:
        notes.append(f"Left out, as neither figures nor names of series: {_list(dropped)}.")
    return groups, labels


def _list(items: list[str]) -> str:
    return ", ".join(items[:3]) + (f" and {len(items) - 3} more" if len(items) > 3 else "")
