"""From a workbook to one grid for each sheet."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date
from functools import partial
from itertools import islice
from typing import TypeVar

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tourcast_core.errors import TourCastError
from tourcast_core.importing.grid import Book, Grid
from tourcast_core.importing.interning import GridBuilder
from tourcast_core.importing.limits import check_cells
from tourcast_core.importing.percentages import MARK, unmarked
from tourcast_core.progress import Progress

T = TypeVar("T")

_BLOCK_CELLS = 20_000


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
    if too_many := re.match(r"Cell limit exceeded \((\d+)", str(problem)):
        check_cells(file, int(too_many[1]))
    # Given bytes, the reader does not say why it cannot open them.
    # A panic in the reader is a BaseException, whose class cannot be imported.
    if isinstance(problem, CalamineError | OSError) or type(problem).__name__ == "PanicException":
        raise TourCastError(
            f"{file} cannot be read as a workbook: it is damaged, has a password or a far-off "
            "cell, or is another kind of file. Save it again as xlsx or CSV, without a password."
        )
    return future.result()


def _grid(file: str, sheet: CalamineSheet, width: int, progress: Progress) -> Grid:
    builder = GridBuilder(file, progress)
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    while block := list(islice(rows, _BLOCK_CELLS // width + 1)):
        # The reader gives the empty rows above the first cell, but not the columns before it.
        builder.add_rows([[*[""] * (width - len(row)), *map(_content, row)] for row in block])
    return builder.grid(sheet.name, "")


def _content(cell: object) -> str | float:
    if type(cell) is float:
        return cell
    if type(cell) is str:
        return unmarked(cell) if MARK in cell else cell
    if isinstance(cell, date):
        return cell.isoformat()
    return float(cell) if type(cell) is int else str(cell)
