"""A whole result as an Excel workbook: its tables, its notes, and the record of how it was made."""

from __future__ import annotations

import io
import math
import re
from functools import cache
from typing import Any, BinaryIO

import xlsxwriter

from tourcast_core import __version__
from tourcast_core.errors import TourCastError
from tourcast_core.export.numbers import best_rows, decimals, figures, spelled
from tourcast_core.export.text import text_width
from tourcast_core.result import SERIES, Column, Format, Result, Table

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_SHEET_NAME = 1_048_575, 16_384, 31
_WIDEST_COLUMN = 90
_HEADER = {"bold": True, "bg_color": "#243442", "font_color": "#ffffff", "text_wrap": True}
_BEST = {"bold": True, "bg_color": "#dcecf7"}


def write_workbook(result: Result, stream: BinaryIO) -> None:
    tables = [*result.tables, *([_notes(result)] if result.notes else []), _record(result)]
    for table in tables:
        if len(table.frame) > _MOST_ROWS or len(table.columns) > _MOST_COLUMNS:
            raise TourCastError(
                f"“{table.title}” is larger than an Excel sheet can be. "
                "Save it as CSV, or choose fewer series."
            )
    # Built in memory, so that no copy of the data is left in the system's temporary folder.
    packed = io.BytesIO()
    book = xlsxwriter.Workbook(packed, {"in_memory": True})
    book.set_properties({"title": result.title, "comments": f"Made by TourCast {__version__}"})
    for table, name in zip(tables, _sheet_names([table.title for table in tables]), strict=True):
        _write_sheet(book, name, table)
    book.close()
    stream.write(packed.getbuffer())


def _notes(result: Result) -> Table:
    columns = (SERIES, Column("kind", "Kind"), Column("note", "Note"))
    rows = [(n.series or "", "Warning" if n.warning else "Note", n.text) for n in result.notes]
    return Table.of_rows("notes", "Notes", columns, rows)


def _record(result: Result) -> Table:
    rows = [("Result", result.title)]
    rows += dict.fromkeys(("Source", chart.source) for chart in result.charts if chart.source)
    if made := result.provenance:
        rows += [("Data hash", made.data_hash), *made.settings.spelled()]
    rows.append(("TourCast version", made.version if made else __version__))
    return Table.of_rows(
        "record", "About", (Column("item", "Item"), Column("value", "Value")), rows
    )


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
    # Excel counts UTF-16 units, of two bytes each.
    kept = words.encode("utf-16-le")[: 2 * (_LONGEST_SHEET_NAME - len(ending))]
    return kept.decode("utf-16-le", "ignore").rstrip("' ") + ending


def _write_sheet(book: Any, name: str, table: Table) -> None:
    sheet = book.add_worksheet(name)
    style = cache(lambda **properties: book.add_format({"valign": "top", **properties}))
    for place, column in enumerate(table.columns):
        cells = spelled(table, column)
        _write_text(sheet, 0, place, column.label, style(**_HEADER, align="left"))
        # The heading shares its cell with a filter button.
        width = max(text_width(column.label) + 2, *map(text_width, {"", *cells})) + 3
        sheet.set_column(place, place, min(width, _WIDEST_COLUMN))
        if column.format is Format.TEXT:
            text = style(num_format="@", text_wrap=width > _WIDEST_COLUMN)
            for row, cell in enumerate(cells, start=1):
                if cell:
                    _write_text(sheet, row, place, cell, text)
            continue
        values = figures(table, column)
        pattern = _number_pattern(column.format, decimals(column.format, values))
        styles = style(num_format=pattern), style(num_format=pattern, **_BEST)
        marked = zip(values.tolist(), best_rows(table, column).tolist(), strict=True)
        for row, (value, best) in enumerate(marked, start=1):
            if math.isfinite(value):
                sheet.write_number(row, place, value, styles[best])
            elif math.isinf(value):
                sheet.write_string(row, place, "∞" if value > 0 else "−∞", style(align="right"))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table.frame), len(table.columns) - 1)
    sheet.repeat_rows(0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _write_text(sheet: Any, row: int, place: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup and not escape it.
        sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(row, place, text, style)


def _number_pattern(format: Format, places: int) -> str:
    return "#,##0" + ("." + "0" * places if places else "") + "%" * (format is Format.PERCENT)
