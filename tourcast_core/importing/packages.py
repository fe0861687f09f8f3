"""What a zipped workbook's XML shows, and the workbook reader does not tell."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Iterator

from tourcast_core.importing.limits import MAX_CELLS, check_bytes, check_cells
from tourcast_core.progress import Progress

_DECLARED_SPAN = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*><(?!/)')
_RESULT = re.compile(rb"</f><v(?:>([^<]*)</v| ?/)>")
_FROM_1904 = re.compile(rb'date1904="(?:1|true)"|null-date [^>]*"1904-')
_BLOCK_BYTES = 2**19
ODS_CONTENT = "content.xml"
_SETTINGS = "xl/workbook.xml"


def is_workbook(archive: zipfile.ZipFile) -> bool:
    """Excel's and LibreOffice's files are zip archives too."""
    return any(name.startswith(("xl/", ODS_CONTENT)) for name in archive.namelist())


def check_size(file: str, archive: zipfile.ZipFile, progress: Progress) -> None:
    """The reader makes room for every cell up to the farthest, so that is looked for first."""
    check_bytes(file, sum(member.file_size for member in archive.infolist()))
    for name in sheets_of(archive):
        with archive.open(name) as sheet:
            height, width = _extent(_DECLARED_SPAN.findall(sheet.read(4000)))
        if 0 < height * width <= MAX_CELLS:
            continue
        # Formatting alone can stretch the declared span, so the filled cells decide.
        height = width = 0
        for text in blocks(archive, name, progress):
            height, width = map(max, (height, width), _extent(_FILLED_CELL.findall(text)))
            check_cells(file, height * width)


def without_stand_ins(archive: zipfile.ZipFile, progress: Progress) -> bytes | None:
    """The workbook without its formulas' results, if none has ever been calculated.

    A program that writes a formula saves 0 or nothing for it, and asks Excel to work it out.
    """
    if _SETTINGS not in archive.namelist() or b'fullCalcOnLoad="1"' not in archive.read(_SETTINGS):
        return None
    results = set[bytes]()
    for name in sheets_of(archive):
        for text in blocks(archive, name, progress):
            results.update(_RESULT.findall(text))
            if not results <= {b"0", b""}:
                return None
    if not results:
        return None
    return rewritten(
        archive, sheets_of(archive), lambda xml: xml.replace(b"</f><v>0</v>", b"</f>"), progress
    )


def counts_from_1904(archive: zipfile.ZipFile) -> bool:
    for name in {_SETTINGS, ODS_CONTENT}.intersection(archive.namelist()):
        with archive.open(name) as part:
            return bool(_FROM_1904.search(part.read(_BLOCK_BYTES)))
    return False


def rewritten(
    archive: zipfile.ZipFile, parts: list[str], change: Callable[[bytes], bytes], progress: Progress
) -> bytes:
    """The workbook with a change made to those parts."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            with copy.open(name, "w") as part:
                for text in blocks(archive, name, progress):
                    part.write(change(text) if name in parts else text)
    return data.getvalue()


def sheets_of(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/.*\.xml", name)]


def blocks(archive: zipfile.ZipFile, name: str, progress: Progress) -> Iterator[bytes]:
    """Each ends with a row, so that no cell is cut in two."""
    with archive.open(name) as part:
        pieces: list[bytes] = []
        while more := part.read(_BLOCK_BYTES):
            progress.check()
            rows, end, rest = more.rpartition(b"row>")
            if end:
                yield b"".join([*pieces, rows, end])
                pieces = []
            pieces.append(rest)
        yield b"".join(pieces)


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    """The farthest row and column of these cells, each given as letters and a number."""
    widest = max((column.rjust(3, b"@") for column, _ in cells), default=b"")
    width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(widest[::-1]))
    return max((int(row) for _, row in cells), default=0), width
