"""From a workbook to one grid for each sheet."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date
from functools import partial
from itertools import islice
from typing import TypeVar

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tourcast_core.errors import TourCastError
from tourcast_core.importing.grid import Book, Grid
from tourcast_core.importing.interning import GridBuilder
from tourcast_core.importing.limits import MAX_CELLS, check_bytes, check_cells
from tourcast_core.progress import Progress

T = TypeVar("T")

_DECLARED_SPAN = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*><(?!/)')
_BLOCK_CELLS, _BLOCK_BYTES = 20_000, 2**20


def is_workbook(archive: zipfile.ZipFile) -> bool:
    """Excel's and LibreOffice's files are zip archives too."""
    return any(name.startswith(("xl/", "content.xml")) for name in archive.namelist())


def check_size(file: str, archive: zipfile.ZipFile, progress: Progress) -> None:
    """The reader makes room for every cell up to the farthest, so that is looked for first."""
    check_bytes(file, sum(member.file_size for member in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as sheet:
                text = sheet.read(4000)
                height, width = _extent(_DECLARED_SPAN.findall(text))
                if 0 < height * width <= MAX_CELLS:
                    continue
                # Formatting alone can stretch the declared span, so the filled cells decide.
                height = width = 0
                while text:
                    progress.check()
                    height, width = map(max, (height, width), _extent(_FILLED_CELL.findall(text)))
                    check_cells(file, height * width)
                    more = sheet.read(_BLOCK_BYTES)
                    text = more and text[-200:] + more


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    """The farthest row and column of these cells, each given as letters and a number."""
    widest = max((column.rjust(3, b"@") for column, _ in cells), default=b"")
    width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(widest[::-1]))
    return max((int(row) for _, row in cells), default=0), width


def read_workbook(file: str, data: bytes, wanted: tuple[str, ...], progress: Progress) -> Book:
    """The `wanted` sheets, or else all that are visible."""
    book = _call(file, partial(CalamineWorkbook.from_filelike, io.BytesIO(data)), progress)
    check_sheets(file, wanted, book.sheet_names)
    names = list(dict.fromkeys(wanted)) or [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    progress.begin(f"Opening {file}", len(names))
    grids, cells = [], 0
    for name in names:
        sheet = _call(
            file, partial(book.get_sheet_by_name, name, load_merged_cells=False), progress
        )
        if sheet.end is not None:
            cells += (sheet.end[0] + 1) * (sheet.end[1] + 1)
            check_cells(file, cells)
            grids.append(_grid(file, sheet, sheet.end[1] + 1, progress))
        progress.advance()
    return Book(file, grids, tuple(book.sheet_names))


def check_sheets(file: str, wanted: tuple[str, ...], names: list[str]) -> None:
    for name in wanted:
        if name not in names:
            raise TourCastError(f"{file} has no sheet “{name}”. Choose from: {', '.join(names)}.")


def _call(file: str, work: Callable[[], T], progress: Progress) -> T:
    """The reader cannot be stopped, so it has a thread of its own, which a cancellation leaves."""
    pool = ThreadPoolExecutor(1, "tourcast")
    future = pool.submit(work)
    pool.shutdown(wait=False)
    while not wait([future], 0.05).done:
        progress.check()
    problem = future.exception()
    if isinstance(problem, PasswordError):
        raise TourCastError(f"{file} has a password. Save a copy of it without one.")
    # A panic in the reader is a BaseException, whose class cannot be imported.
    if isinstance(problem, CalamineError | OSError) or type(problem).__name__ == "PanicException":
        raise TourCastError(
            f"{file} cannot be read as a workbook: it is damaged, has a password, or is another "
            "kind of file. Save it again as xlsx or CSV, without a password."
        )
    return future.result()


def _grid(file: str, sheet: CalamineSheet, width: int, progress: Progress) -> Grid:
    builder, rows = GridBuilder(file, progress), sheet.iter_rows()
    while block := list(islice(rows, _BLOCK_CELLS // width + 1)):
        # The reader gives the empty rows above the first cell, but not the columns before it.
        builder.add_rows([[*[""] * (width - len(row)), *map(_content, row)] for row in block])
    return builder.grid(sheet.name, "")


def _content(cell: object) -> str | float:
    if type(cell) is str or type(cell) is float:
        return cell
    if isinstance(cell, date):
        return cell.isoformat()
    return float(cell) if type(cell) is int else str(cell)
