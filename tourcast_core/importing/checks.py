"""Signs that a table is not what it seems, which stop it from being misread."""

from __future__ import annotations

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.axis import Axis
from tourcast_core.importing.dates import is_span, read_part
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.grid import fill_down
from tourcast_core.importing.stamps import YEARLY_TOTALS
from tourcast_core.series import Integers


def check_undated(
    axis: Axis, undated: Integers, rows: Integers, heading_rows: list[int], findings: Findings
) -> None:
    """Figures without a period are totals or footers, which are left out, or else a mistake."""
    grid, column = axis.grid, axis.columns[-1]
    years = fill_down(grid.cells[:, axis.column]) if len(undated) else undated
    top = min((row for row in heading_rows if row < rows[0]), default=-1)
    for row in undated[undated > top].tolist():
        own = grid.text(row, column)
        text = words.fold(f"{grid.word(years[row]) if axis.column != column else ''} {own}")
        beside = [words.fold(grid.word(cell)) for cell in grid.cells[row, : column + 3]]
        total = is_span(own) or any(map(words.DERIVED.search, [text, *(beside * (not own))]))
        total = total or bool(words.DERIVED.search(words.fold(own))) or findings.drops(own)
        mistyped = any(character.isdecimal() for character in own) and len(own) < 25
        mistyped = mistyped or bool(words.SPREADSHEET_ERROR.fullmatch(own.casefold()))
        inside = rows[0] < row < rows[-1]
        if not total and (mistyped or read_part(own) or inside):
            problem = (
                f"{grid.quote(row, column)} is not a period" if own else "the period is missing"
            )
            problem += ", but there are figures for it. Write it like the others, or leave it out."
            if not own:
                raise grid.error(row, column, problem)
            answers = {"Leave it out": {"exclude": (*findings.choices.exclude, own)}}
            raise grid.ask(row, column, problem, "exclude", answers)
        heads = row < rows[0] and (own or row < rows[0] - 1 or row not in heading_rows)
        if heads or findings.drops(own):
            continue
        if axis.part is not None and words.TOTAL.search(words.fold(own)):
            findings.switch_off(YEARLY_TOTALS, "totals for longer periods")
        else:
            name = f"{grid.row_name(row)}, “{own}”" if own else grid.row_name(row)
            findings.leave_out(name, "totals, changes, or figures with no period")


def check_unheaded(axis: Axis, rows: Integers, column: int) -> None:
    """A comma may have cut figures with no heading off a number."""
    grid = axis.grid
    if grid.separator == "," and not grid.turned and column > axis.column:
        row = rows[np.flatnonzero(grid.cells[rows, column])[0]]
        raise grid.error(
            row,
            column,
            f"{grid.quote(row, column)} has no heading. Give the column one, or if a comma "
            "has cut a number in two, put that number in quotation marks.",
        )
