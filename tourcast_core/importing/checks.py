"""Signs that a table is not what it seems, which stop it from being misread."""

from __future__ import annotations

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.importing import words
from tourcast_core.importing.axis import Axis, are_parts, probe
from tourcast_core.importing.dates import read_part
from tourcast_core.importing.grid import Grid
from tourcast_core.importing.numbers import Numbers
from tourcast_core.importing.timeline import NO_PERIOD, Timeline
from tourcast_core.periods import Frequency
from tourcast_core.series import Flags, Integers


def check_one_table(
    axis: Axis,
    numbers: Numbers,
    timeline: Timeline,
    heading_rows: list[int],
    values: Integers,
) -> None:
    """Refuse layouts in which a figure's period is not simply that of its row."""
    grid = axis.grid
    rows = np.flatnonzero(timeline.of_row != NO_PERIOD)
    yearly = all(period.frequency is Frequency.YEARLY for period in timeline.periods)
    for row in heading_rows:
        headings = [grid.word(content) for content in grid.distinct(grid.cells[row, values])]
        counted = [int(text) for text in headings if text.isdecimal() and len(text) < 3]
        if are_parts(headings) or (yearly and counted in (list(range(1, 5)), list(range(1, 13)))):
            raise grid.error(
                row,
                values[0],
                "the years run one way and the months or quarters the other, which TourCast "
                "cannot read. Put each period, such as 2024-07, on a row of its own.",
            )
    amounts = numbers.with_point[grid.cells[np.ix_(rows[:500], values)]]
    yearlike = ((amounts >= 1800) & (amounts < 2200)).sum(axis=0) * 2 > (amounts >= 0).sum(axis=0)
    # Any other line of periods with figures on both sides of it heads a table of its own.
    for column in np.setdiff1d(np.arange(values[0], values[-1]), values[~yearlike]).tolist():
        seen = probe(grid, numbers, column) if column not in axis.columns else None
        if seen and seen.distinct > 1:
            raise second_table(grid, heading_rows[-1] if heading_rows else 0, column)


def check_undated(
    axis: Axis, undated: Integers, rows: Integers, heading_rows: list[int]
) -> list[str]:
    """Figures without a period are totals or footers, which are left out, or else a mistake."""
    grid, left_out = axis.grid, []
    for row in undated[undated > min((row for row in heading_rows if row < rows[0]), default=-1)]:
        column = axis.columns[-1]
        text = words.fold(" ".join(grid.text(row, column) for column in axis.columns))
        total = words.DERIVED.search(text)
        mistyped = any(character.isdecimal() for character in text) and len(text) < 25
        lacks_year = axis.part is None and read_part(text)
        if not total and (mistyped or lacks_year or rows[0] < row < rows[-1]):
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
    return [f"Left out, as totals or for having no period: {words.listed(left_out)}."]


def check_second_header(
    axis: Axis,
    is_text: Flags,
    of_row: Integers,
    rows: Integers,
    values: Integers,
) -> None:
    """Other headings part-way down would give the figures under them the wrong names."""
    grid = axis.grid
    if grid.turned:
        return
    known = {row.tobytes() for row in grid.cells[: rows[0]]}
    for row in np.flatnonzero(is_text.all(axis=1) & (of_row == NO_PERIOD)).tolist():
        if not rows[0] < row < rows[-1]:
            continue
        # A page break repeats the title and the headings; another table changes one of them.
        above = next(line for line in range(row - 1, -1, -1) if grid.cells[line].any())
        is_title = of_row[above] == NO_PERIOD and not grid.cells[above, values].any()
        if any(grid.cells[line].tobytes() not in known for line in [row, above][: 1 + is_title]):
            raise second_table(grid, row, values[0])


def second_table(grid: Grid, row: int, column: int) -> TourCastError:
    return grid.error(
        row,
        column,
        "a second table starts here, with periods or headings of its own. "
        "Put each table on its own sheet or in its own file.",
    )


def check_weeks(axis: Axis, rows: Integers, column: int, heading: str) -> None:
    """Beside bare years, week 1 may be the calendar's, the fiscal year's or a season's."""
    bare_years = axis.day is None and len(axis.grid.text(rows[0], axis.column)) == 4
    if bare_years and words.WEEK.search(heading):
        raise axis.grid.error(
            rows[0],
            column,
            "week numbers do not say on which days the weeks fall. "
            "Add a column with each week's first day, such as 2024-07-15.",
        )


def check_unheaded(axis: Axis, rows: Integers, columns: list[int]) -> list[str]:
    """Figures with no heading are left out, unless a comma may have cut them off a number."""
    grid = axis.grid
    for column in columns:
        if grid.separator == "," and not grid.turned and column > axis.column:
            row = rows[np.flatnonzero(grid.cells[rows, column])[0]]
            raise grid.error(
                row,
                column,
                f"{grid.quote(row, column)} has no heading. Give the column one, or if a comma "
                "has cut a number in two, put that number in quotation marks.",
            )
    places = words.listed([grid.column_name(column) for column in columns])
    return [f"Left out, as figures with no heading: {places}."] if columns else []
