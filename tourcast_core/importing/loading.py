"""From a file's bytes to one grid for each sheet."""

from __future__ import annotations

import io
import zipfile
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import chardet
import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tourcast_core.errors import TourCastError
from tourcast_core.importing.choices import ImportChoices, named
from tourcast_core.importing.delimited import split_cells
from tourcast_core.importing.grid import Grid
from tourcast_core.importing.limits import MAX_BYTES, check_bytes, check_cells
from tourcast_core.progress import Progress

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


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
    if "\0" in text or text.startswith("%PDF"):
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
    except (CalamineError, zipfile.BadZipFile):
        raise TourCastError(
            f"{file} cannot be read as a workbook: it is damaged, has a password, or is another "
            "kind of file. Unpack it if it is a zip archive; otherwise save it again as xlsx or "
            "CSV, without a password."
        ) from None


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
    if isinstance(cell, date):
        return cell.isoformat()
    return (
        float(cell) if isinstance(cell, int | float) and not isinstance(cell, bool) else str(cell)
    )
