"""From a file's bytes to one grid for each sheet."""

from __future__ import annotations

import csv
import io
import re
import zipfile
from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import chardet
import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tourcast_core.errors import TourCastError
from tourcast_core.importing.choices import ImportChoices, named
from tourcast_core.importing.grid import Grid
from tourcast_core.progress import Progress

MAX_BYTES = 200_000_000
MAX_CELLS = 20_000_000

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATORS = "\t;|,"  # on a tie the earlier wins, since commas also occur inside numbers
_SAMPLE_CHARACTERS = 100_000
_SAVE_AS = "Open it in a spreadsheet program and save it as CSV or xlsx."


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
        _check_bytes(path.name, path.stat().st_size)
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
    _check_bytes(file, len(text))
    return Book(file, [_delimited(file, text)])


def _check_bytes(file: str, size: int) -> None:
    if size > MAX_BYTES:
        raise TourCastError(
            f"{file} holds {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Download fewer series or periods."
        )


def check_cells(file: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise TourCastError(
            f"{file} spans {cells:,} cells, and the limit is {MAX_CELLS:,}. "
            "Keep only the series and periods that you need."
        )


def _decode(file: str, data: bytes, choices: ImportChoices) -> str:
    encoding = choices.encoding or chardet.detect(data, max_bytes=MAX_BYTES)["encoding"]
    try:
        text = data.decode(encoding).removeprefix("\ufeff") if encoding else "\0"
    except (UnicodeError, LookupError):
        raise TourCastError(f"{file} is not {encoding} text. Set {named('encoding')}.") from None
    if "\0" in text or text.startswith("%PDF"):
        raise TourCastError(
            f"{file} is not a table: it holds a picture, a document or other data. "
            "Choose a CSV or Excel file."
        )
    return text


def _delimited(file: str, text: str) -> Grid:
    if not text or text.isspace():
        return Grid.of(file, "", ",", np.empty((0, 0), object))
    if re.match(r"\s*(<[!?a-zA-Z]|[\[{]\s*[\[{]|\{\s*\")", text):
        raise TourCastError(
            f"{file} is a web page, XML or JSON, not a table. Download the data as CSV or xlsx."
        )
    head = text[:_SAMPLE_CHARACTERS]
    separator = max(_SEPARATORS, key=lambda separator: _regularity(head, separator))
    # Notes at either end can be wider than the table.
    width = max(_widths(head, separator) + _widths(text[-_SAMPLE_CHARACTERS:], separator))
    check_cells(file, width * max(text.count("\n"), text.count("\r")))
    try:
        frame = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if wide := re.search(r"in line (\d+)", str(error)):
            problem = f", row {wide[1]}: there are more cells than headings. Correct that row."
        elif quote := re.search(r"starting at row (\d+)", str(error)):
            problem = f", row {int(quote[1]) + 1}: a quotation mark is never closed. Close it."
        else:
            problem = f" cannot be split into cells. {_SAVE_AS}"
        raise TourCastError(file + problem) from None
    return Grid.of(file, "", separator, frame.to_numpy())


def _widths(sample: str, separator: str) -> list[int]:
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    return [len(row) for row in rows]


def _regularity(sample: str, separator: str) -> float:
    """How many rows this separator cuts into the same number of cells."""
    counts = Counter(width for width in _widths(sample, separator) if width > 1)
    # A heading without commas is outvoted by rows of decimal commas; a title can do the reverse.
    return max(counts.values(), default=0) * (0.7 if separator == "," else 1)


def _workbook(file: str, data: bytes, choices: ImportChoices, progress: Progress) -> Book:
    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                _check_bytes(file, sum(member.file_size for member in archive.infolist()))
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
