"""A file's cells with the part that each plays, whether or not it could be read."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.importing.choices import ImportChoices
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.grid import Book, Grid
from tourcast_core.importing.loading import load, split_text
from tourcast_core.importing.reader import PASTED, Imported, read_book
from tourcast_core.progress import Progress

MAX_ROWS, MAX_COLUMNS = 200, 60


class Role(Enum):
    UNUSED = "unused"
    PERIOD = "period"
    LABEL = "label"
    VALUE = "value"


@dataclass(frozen=True)
class SheetPreview:
    """The top left corner of a sheet, row by row. `size` is the whole sheet's rows and columns."""

    name: str
    cells: tuple[tuple[str, ...], ...]
    roles: tuple[tuple[Role, ...], ...]
    size: tuple[int, int]


@dataclass(frozen=True)
class Preview:
    """Either `imported` or `error` is set. `sheet_names` includes sheets that were not read."""

    sheets: tuple[SheetPreview, ...]
    sheet_names: tuple[str, ...]
    imported: Imported | None
    error: TourCastError | None


def preview(
    source: Path | str,
    choices: ImportChoices | None = None,
    progress: Progress | None = None,
    name: str = PASTED,
) -> Preview:
    """Read a Path, or a str that holds the table called `name`. Only Cancelled is raised."""
    findings, book = Findings(choices, progress), Book(name, [], ())
    imported, error = None, None
    try:
        if isinstance(source, Path):
            book = load(source, findings)
        else:
            book = split_text(name, source, findings.progress)
        imported = read_book(book, findings)
    except TourCastError as problem:
        error = problem
    sheets = tuple(_sheet(grid, findings) for grid in book.grids)
    return Preview(sheets, book.sheet_names, imported, error)


def _sheet(sheet: Grid, findings: Findings) -> SheetPreview:
    corner = sheet.cells[:MAX_ROWS, :MAX_COLUMNS]
    roles = np.full(corner.shape, Role.UNUSED, object)

    def paint(grid: Grid, rows: object, columns: object, role: Role) -> None:
        if grid.sheet == sheet.sheet:
            view = (roles.T if grid.turned else roles)[grid.top :, grid.left :]
            down, across = np.array(rows, np.int64), np.array(columns, np.int64)
            view[np.ix_(down[down < view.shape[0]], across[across < view.shape[1]])] = role

    for axis in findings.axes:
        if not any(layout.axis is axis for layout in findings.layouts):
            paint(axis.grid, range(min(len(axis.grid.cells), MAX_ROWS)), axis.columns, Role.PERIOD)
    for layout in findings.layouts:
        grid = layout.axis.grid
        paint(grid, layout.heading_rows, layout.value_columns, Role.LABEL)
        paint(grid, layout.rows, list(layout.labels), Role.LABEL)
        paint(grid, layout.rows, layout.axis.columns, Role.PERIOD)
        paint(grid, layout.rows, layout.value_columns, Role.VALUE)
    roles[corner == 0] = Role.UNUSED
    cells = tuple(tuple(sheet.word(content) for content in row) for row in corner)
    rows, columns = sheet.cells.shape
    return SheetPreview(sheet.sheet, cells, tuple(map(tuple, roles)), (rows, columns))
