"""Putting text, dates, figures and whole tables into a workbook's cells."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from tourcast_core.export.numbers import best_rows, figures, row_decimals
from tourcast_core.export.palette import BEST_FILL, INK
from tourcast_core.export.text import text_width
from tourcast_core.progress import Progress
from tourcast_core.result import Column, Format, Table
from tourcast_core.series import Integers

HEADER = {"bold": True, "bg_color": INK, "font_color": "#ffffff", "text_wrap": True}
_BEST = {"bold": True, "bg_color": BEST_FILL}
_WIDEST_COLUMN, _LONGEST_TEXT, _ROWS_A_STEP = 90, 32_767, 500
_LINE_POINTS, _MOST_LINES = 15, 27  # Excel's tallest row is 409 points.
# Only these columns hold periods. Elsewhere "2024" is somebody's name for something.
_PERIOD_KEYS = {"period", "year", "origin", "first", "last", "since", "start", "trough", "end"}
_PERIOD = re.compile(r"(19|2\d)\d\d(-\d\d){0,2}", re.ASCII)
_EXCEL_EPOCH = date(1899, 12, 30)

Style = Callable[..., Any]
Cell = tuple[str | float, Any]  # a value and its format


def styles_of(book: Any) -> Style:
    return cache(lambda **properties: book.add_format({"valign": "top", **properties}))


def within(text: str, most: int) -> str:
    """Cut to a length as Excel counts it, in UTF-16 units, and without any broken letter."""
    return text.encode("utf-16-le", "replace")[: 2 * most].decode("utf-16-le", "ignore")


def put(sheet: Any, row: int, cells: Iterable[Cell]) -> None:
    """Fill a row from its first column. A gap is an empty cell."""
    write_number = sheet.write_number
    for place, (value, look) in enumerate(cells):
        if isinstance(value, str):
            _put_text(sheet, row, place, value, look)
        elif math.isfinite(value):
            write_number(row, place, value, look)
        elif math.isinf(value):
            sheet.write_string(row, place, "∞" if value > 0 else "−∞", look)


def _put_text(sheet: Any, row: int, place: int, text: str, look: Any) -> None:
    """It is never taken for a formula, a number or a link."""
    if len(text) > _LONGEST_TEXT // 2 or not text.isascii():
        text = within(text, _LONGEST_TEXT)
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup and not escape it.
        sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:], look)
    elif text:
        sheet.write_string(row, place, text, look)


def period_cell(text: str, style: Style) -> Cell:
    """A day or month as a date and a year as a number. Excel has no quarters or fiscal years."""
    if _PERIOD.fullmatch(text):
        if len(text) == 4:
            return int(text), style(num_format="0", align="left")
        with suppress(ValueError):
            serial = (date.fromisoformat(f"{text}-01"[:10]) - _EXCEL_EPOCH).days
            if serial > 60:  # Excel's days are wrong before March 1900.
                return serial, style(num_format="yyyy-mm-dd"[: len(text)], align="left")
    return text, style(num_format="@")


def number_pattern(format: Format, places: int) -> str:
    return "#,##0" + ("." + "0" * places if places else "") + "%" * (format is Format.PERCENT)


def _lines_of(text: str, width: int) -> int:
    """How many lines wrapped text takes in a column. LibreOffice does not heighten its row."""
    return math.ceil(text_width(text) / (0.9 * width))


def height_of(lines: float) -> float:
    return min(lines, _MOST_LINES) * _LINE_POINTS


def write_table(sheet: Any, table: Table, style: Style, progress: Progress) -> None:
    """Row by row, so that each can leave memory as the next begins."""
    columns, lines = [], np.ones(len(table.frame) + 1)
    for place, (column, places) in enumerate(zip(table.columns, row_decimals(table), strict=True)):
        is_text = column.format is Format.TEXT
        values, formats, widest = (
            _texts(table, column, style) if is_text else _figures(table, column, places, style)
        )
        # The heading shares its cell with a filter button.
        width = max(text_width(column.label) + 2, widest) + 3
        sheet.set_column(place, place, min(width, _WIDEST_COLUMN))
        if is_text and widest > _WIDEST_COLUMN - 3:
            lines[1:] = np.maximum(lines[1:], [_lines_of(str(v), _WIDEST_COLUMN) for v in values])
        side = {"align": "left"} if is_text else {"align": "right", "indent": 2}
        _put_text(sheet, 0, place, column.label, style(**HEADER, **side))
        columns.append((values, formats))
    for start in range(0, len(table.frame), _ROWS_A_STEP):
        part = slice(start, start + _ROWS_A_STEP)
        cells = [zip(v[part].tolist(), f[part].tolist(), strict=True) for v, f in columns]
        for row, line in enumerate(zip(*cells, strict=True), start + 1):
            if lines[row] > 1:
                sheet.set_row(row, height_of(lines[row]))
            put(sheet, row, line)
        progress.advance(min(_ROWS_A_STEP, len(table.frame) - start))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table.frame), len(table.columns) - 1)
    sheet.repeat_rows(0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _texts(table: Table, column: Column, style: Style) -> tuple[Any, Any, int]:
    # Names and periods repeat, so each is worked out once. A gap has the code -1.
    codes, distinct = pd.factorize(table.frame[column.key])
    words = [*(column.spell(cell) for cell in distinct.tolist()), ""]
    widest = max(map(text_width, words))
    plain = style(num_format="@", text_wrap=widest > _WIDEST_COLUMN - 3)
    dated = column.key in _PERIOD_KEYS
    cells = np.array([period_cell(w, style) if dated else (w, plain) for w in words], dtype=object)
    return cells[codes, 0], cells[codes, 1], widest


def _figures(table: Table, column: Column, places: Integers, style: Style) -> tuple[Any, Any, int]:
    values = figures(table, column)
    most = int(places.max(initial=0))
    patterns = [number_pattern(column.format, count) for count in range(most + 1)]
    looks = np.array([[style(num_format=p), style(num_format=p, **_BEST)] for p in patterns])
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    whole = f"-{largest * (100 if column.format is Format.PERCENT else 1):,.0f}"
    widest = len(whole) + len(patterns[-1]) - len("#,##0")
    return values, looks[places, best_rows(table, column).astype(np.intp)], widest
