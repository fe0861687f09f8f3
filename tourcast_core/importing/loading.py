"""From a file's bytes to its grids: unpacked if need be, then read as text or as a workbook."""

from __future__ import annotations

import gzip
import io
import lzma
import re
import zipfile
import zlib
from dataclasses import replace
from datetime import date
from pathlib import Path, PurePosixPath

from tourcast_core.errors import TourCastError
from tourcast_core.importing.decoding import decoded
from tourcast_core.importing.delimited import split_cells
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.grid import Book, Grid
from tourcast_core.importing.limits import check_bytes, check_cells
from tourcast_core.importing.packages import (
    check_size,
    counts_from_1904,
    is_workbook,
    without_stand_ins,
)
from tourcast_core.importing.percentages import with_marks
from tourcast_core.importing.workbooks import check_sheets, read_workbook
from tourcast_core.progress import Progress

UNCALCULATED = "never calculated: open the workbook in Excel and save it"
_ZIP, _GZIP, _OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_OLD_EXCEL_1904 = bytes.fromhex("2200 0200 0100 0e00 0200")  # that record, and the next one's head
_TABLE = re.compile(r"(?i)(?![.~]).*\.(?:csv|tsv|txt|xls[xmb]?|ods)")
_ABOUT_THE_DATA = re.compile(
    r"(?i)meta[ _-]?dat|read[ _-]?me|lisez|licen[cs]e|(?<![a-z])(?:(?:foot)?notes|symbols|meta)\b"
)
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


def load(path: Path, findings: Findings) -> Book:
    findings.progress.begin(f"Opening {path.name}")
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
    return _book(path.name, data, findings.choices.sheets, findings)


def split_text(file: str, text: str, progress: Progress) -> Book:
    check_bytes(file, len(text))
    return Book(file, [split_cells(file, text.removeprefix("\ufeff"), progress)])


def _book(
    file: str, data: bytes, sheets: tuple[str, ...], findings: Findings, unpacked: bool = False
) -> Book:
    """The content decides how a file is read, since downloads often carry the wrong ending."""
    members, progress = None, findings.progress
    from_1904 = data.startswith(_OLD_EXCEL) and _OLD_EXCEL_1904 in data
    try:
        if data.startswith(_GZIP) and not unpacked:
            members = {re.sub(r"(?i)\.gz$", "", file): _gunzipped(file, data, progress)}
        elif data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if unpacked or is_workbook(archive):
                    check_size(file, archive, progress)
                    from_1904 = counts_from_1904(archive)
                    if blanked := without_stand_ins(archive, progress):
                        findings.leave_out(f"the formulas in {file}", UNCALCULATED)
                        data = blanked
                    with zipfile.ZipFile(io.BytesIO(data)) as workbook:
                        data = with_marks(workbook, progress) or data
                else:
                    members = _unzipped(file, archive, findings)
    except (*_DAMAGED, RuntimeError):  # The last is a password, or an unknown kind of packing.
        raise TourCastError(
            f"{file} cannot be unpacked: it is damaged or has a password. Download it again, or "
            "unpack it and open what is inside."
        ) from None
    if members:
        return _gathered(file, members, sheets, findings)
    if data.startswith((_ZIP, _OLD_EXCEL)):
        book = read_workbook(file, data, sheets, progress)
        if from_1904:
            return replace(book, grids=[replace(g, day_zero=date(1904, 1, 1)) for g in book.grids])
        return book
    return split_text(file, decoded(file, data, findings), progress)


def _gunzipped(file: str, data: bytes, progress: Progress) -> bytes:
    with gzip.open(io.BytesIO(data)) as packed, io.BytesIO() as whole:
        while whole.write(packed.read(2**22)):
            progress.check()
            check_bytes(file, whole.tell(), so_far=True)
        return whole.getvalue()


def _unzipped(file: str, archive: zipfile.ZipFile, findings: Findings) -> dict[str, bytes]:
    """The tables in an archive, without those that only describe the others."""
    names = {one.filename: PurePosixPath(one.filename).name for one in archive.infolist()}
    found = sorted(path for path, name in names.items() if _TABLE.fullmatch(name))
    tables = [path for path in found if not _ABOUT_THE_DATA.search(names[path])] or found
    if not tables:
        raise TourCastError(
            f"{file} holds no CSV or Excel file. Download the data as one of those."
        )
    for path in sorted({*found} - {*tables}):
        findings.leave_out(path, "named as notes on the data; unpack one to open it")
    sizes = {path: archive.getinfo(path).file_size for path in tables}
    check_bytes(file, sum(sizes.values()))
    members = {}
    for path, size in sizes.items():
        findings.progress.check()
        with archive.open(path) as packed:
            members[path] = packed.read(size + 1)
    return members


def _gathered(
    file: str, members: dict[str, bytes], sheets: tuple[str, ...], findings: Findings
) -> Book:
    """One file reads as if it had been unpacked. Several are like the sheets of a workbook."""
    paths = [*map(PurePosixPath, members)]
    if len(paths) == 1:
        return _book(paths[0].name, members.popitem()[1], sheets, findings, unpacked=True)
    stems = [path.stem for path in paths]
    grids: dict[str, Grid] = {}
    for path, stem, data in zip(paths, stems, members.values(), strict=True):
        name = stem if stems.count(stem) == 1 else str(path)
        if sheets and not any(sheet.startswith(name) for sheet in sheets):
            grids[name] = split_cells(file, "", findings.progress)
            continue
        book = _book(path.name, data, (), findings, unpacked=True)
        for grid in book.grids:
            sheet = name if len(book.grids) == 1 else f"{name} {grid.sheet}"
            grids[sheet] = replace(grid, file=file, sheet=sheet)
        check_cells(file, sum(grid.cells.size for grid in grids.values()))
    check_sheets(file, sheets, list(grids))
    return Book(file, [grids[name] for name in dict.fromkeys(sheets or grids)], tuple(grids))
