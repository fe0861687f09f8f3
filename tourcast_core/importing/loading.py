"""From a file's bytes to one grid for each sheet."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import chardet
import numpy as np
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tourcast_core.errors import TourCastError
from tourcast_core.importing.choices import ImportChoices, named
from tourcast_core.importing.delimited import split_cells
from tourcast_core.importing.grid import Grid
from tourcast_core.importing.limits import MAX_BYTES, MAX_CELLS, check_bytes, check_cells
from tourcast_core.progress import Progress

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DECLARED_SPAN = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*><(?!/)')


@dataclass(frozen=True)
class Book:
    """The grids of the sheets to be read, and the names of all of a workbook's sheets."""

    file: str
    grids: list[Grid]
    sheet_names: tuple[str, ...] = ()


def load(path: Path, choices: ImportChoices, progress: Progress) -> Book:
    """The content decides how a file is read, since downloads often carry the wrong ending."""
    progress.begin(f"Opening {path.name}")
    try:
        check_bytes(path.name, path.stat().st_size)
        data = path.read_bytes()
    except FileNotFoundError:
        raise TourCastError(f"{path} was not found. Check its name and folder.") from None
    except OSError as error:
        raise TourCastError(
            f"{path} cannot be opened ({error.strerror}). Choose a file that you may read, "
            "and close any program that is using it."
        ) from None
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _workbook(path.name, data, choices, progress)
    return split_text(path.name, _decode(path.name, data, choices))


def split_text(file: str, text: str) -> Book:
    check_bytes(file, len(text))
    return Book(file, [split_cells(file, text.removeprefix("\ufeff").replace("\0", ""))])


def _decode(file: str, data: bytes, choices: ImportChoices) -> str:
    encoding = choices.encoding or chardet.detect(data, max_bytes=MAX_BYTES)["encoding"]
    try:
        text = data.decode(encoding) if encoding else "\0"
    except (UnicodeError, LookupError):
        raise TourCastError(f"{file} is not {encoding} text. Set {named('encoding')}.") from None
    if text.count("\0", 0, 10_000) * 50 > len(text[:10_000]) or text.startswith("%PDF"):
        raise TourCastError(
            f"{file} is not a table: it holds a picture, a document or other data. "
            "Choose a CSV or Excel file."
        )
    return text


def _workbook(file: str, data: bytes, choices: ImportChoices, progress: Progress) -> Book:
    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_bytes(file, sum(member.file_size for member in archive.infolist()))
                _check_spans(file, archive)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = _sheet_names(file, book, choices)
            progress.begin(f"Opening {file}", len(names))
            grids, cells = [], 0
            for name in names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                if sheet.end is not None:
                    cells += (sheet.end[0] + 1) * (sheet.end[1] + 1)
                    check_cells(file, cells)
                    rows = sheet.to_python(skip_empty_area=False)
                    table = np.array([[_content(cell) for cell in row] for row in rows], object)
                    grids.append(Grid.of(file, name, "", table))
                progress.advance()
            return Book(file, grids, tuple(book.sheet_names))
    except PasswordError:
        raise TourCastError(f"{file} has a password. Save a copy of it without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise TourCastError(
            f"{file} cannot be read as a workbook: it is damaged, has a password, or is another "
            "kind of file. Unpack it if it is a zip archive; otherwise save it again as xlsx or "
            "CSV, without a password."
        ) from None


def _check_spans(file: str, archive: zipfile.ZipFile) -> None:
    """The reader makes room for every cell up to the farthest, so that is looked for first."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as sheet:
                declared = _DECLARED_SPAN.findall(sheet.read(4000))
            # Formatting alone can stretch the declared span, so the filled cells decide.
            if not declared or _span(declared) > MAX_CELLS:
                check_cells(file, _span(_FILLED_CELL.findall(archive.read(name))))


def _span(cells: list[tuple[bytes, bytes]]) -> int:
    """How many cells lie between A1 and the farthest of these, each as letters and a number."""
    widest = max((column.rjust(3, b"@") for column, _ in cells), default=b"")
    width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(widest[::-1]))
    return width * max((int(row) for _, row in cells), default=0)


def _sheet_names(file: str, book: CalamineWorkbook, choices: ImportChoices) -> list[str]:
    for name in choices.sheets:
        if name not in book.sheet_names:
            known = ", ".join(book.sheet_names)
            raise TourCastError(f"{file} has no sheet “{name}”. Choose from: {known}.")
    return list(dict.fromkeys(choices.sheets)) or [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]


def _content(cell: object) -> str | float:
    if type(cell) is str or type(cell) is float:
        return cell
    if isinstance(cell, date):
        return cell.isoformat()
    return float(cell) if type(cell) is int else str(cell)
