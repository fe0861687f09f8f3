"""A whole result as an Excel workbook: tables, charts, notes, and the record of how it was made."""

from __future__ import annotations

import io
import re
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from tourcast_core import __version__
from tourcast_core.errors import TourCastError
from tourcast_core.export.excel_charts import ChartSheets
from tourcast_core.export.record import charts_left_out, foremost, record_of
from tourcast_core.export.sheets import styles_of, within, write_table
from tourcast_core.export.text import shortened
from tourcast_core.progress import Progress
from tourcast_core.result import SERIES, Column, Result, Table

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_SHEET_NAME = 1_048_575, 16_384, 31
_A4 = 9
# Past these, Excel is slow to open the file.
MOST_CHARTS, _MOST_CHART_ROWS = 200, 100_000


def write_workbook(
    result: Result, stream: BinaryIO, progress: Progress, files: Sequence[Path] = ()
) -> list[str]:
    """Return sentences on what was left out, which the About sheet holds too."""
    whole = [*result.tables, *([_notes(result)] if result.notes else [])]
    tables = [part for table in whole for part in _sheetfuls(table)]
    # Rows wait in a private folder, not in memory, until they are packed.
    waiting = tempfile.TemporaryDirectory(prefix="tourcast-", ignore_cleanup_errors=True)
    with waiting as folder, ExitStack() as sheets:
        packed = io.BytesIO()
        book = xlsxwriter.Workbook(
            packed, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        )
        sheets.callback(lambda: [sheet.row_data_fh.close() for sheet in book.worksheets()])
        maker = f"Made by TourCast {__version__}"
        book.set_properties({"title": shortened(result.title, 200), "comments": maker})
        remarks = _fill(book, result, files, tables, progress)
        progress.begin("Packing the workbook")
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    stream.write(packed.getbuffer())
    return remarks


def _sheetfuls(table: Table) -> list[Table]:
    """XlsxWriter would drop the cells past Excel's last row or column without a word."""
    if len(table.columns) > _MOST_COLUMNS:
        raise TourCastError(f"“{table.title}” is wider than an Excel sheet can be. Save it as CSV.")
    starts = range(0, len(table.frame) or 1, _MOST_ROWS)
    return [replace(table, frame=table.frame.iloc[row : row + _MOST_ROWS]) for row in starts]


def _fill(
    book: Any, result: Result, files: Sequence[Path], tables: list[Table], progress: Progress
) -> list[str]:
    titles = [table.title for table in tables] + ["Charts", "Chart data"] * bool(result.charts)
    *sheets, about = map(book.add_worksheet, _sheet_names([*titles, "About"]))
    style = styles_of(book)
    for sheet in book.worksheets():
        sheet.set_paper(_A4)
    progress.begin("Writing the tables", sum(len(table.frame) for table in tables))
    for table, sheet in zip(tables, sheets, strict=False):
        write_table(sheet, table, style, progress)
    sheets[next((k for k, t in enumerate(tables) if t.id == result.first_shown), 0)].activate()
    drawn = 0
    if charts := foremost(result.charts, MOST_CHARTS):
        progress.begin("Writing the charts", len(charts))
        gallery = ChartSheets(book, sheets[-2], sheets[-1], style)
        while drawn < len(charts) and gallery.rows < _MOST_CHART_ROWS:
            gallery.add(charts[drawn])
            drawn += 1
            progress.advance()
    remarks = charts_left_out(drawn, len(result.charts))
    write_table(about, record_of(result, files, remarks), style, Progress())
    long = [table.title for table in result.tables if len(table.frame) > _MOST_ROWS]
    return [*remarks, *(f"“{title}” fills its sheet, and goes on in the next." for title in long)]


def _notes(result: Result) -> Table:
    columns = (SERIES, Column("kind", "Kind"), Column("note", "Note"))
    rows = [(n.series or "", "Warning" if n.warning else "Note", n.text) for n in result.notes]
    return Table.of_rows("notes", "Notes", columns, rows)


def _sheet_names(titles: list[str]) -> list[str]:
    """Names within Excel's rules: short, distinct in any letter case, and without some marks."""
    taken = {"history"}  # Excel keeps this name for itself.
    names = []
    for title in titles:
        words = " ".join(re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", title).split()).strip("' ")
        ending, copy = "", 1
        while (name := _shortened(words or "Table", ending)).casefold() in taken:
            copy += 1
            ending = f" ({copy})"
        taken.add(name.casefold())
        names.append(name)
    return names


def _shortened(words: str, ending: str) -> str:
    return within(words, _LONGEST_SHEET_NAME - len(ending)).rstrip("' ") + ending
