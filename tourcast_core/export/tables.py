"""A table as CSV, or as aligned text for a terminal."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import pandas as pd

from tourcast_core.export.numbers import figures, spelled
from tourcast_core.export.text import shortened, text_width
from tourcast_core.result import Column, Format, Table

_ROWS_AT_ONCE = 100_000
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
# What a spreadsheet would run as a formula. A plain signed number or percentage is harmless.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,]*%?$))")
_WIDEST_CELL = 48


def write_csv(table: Table, stream: BinaryIO) -> None:
    """For programs: UTF-8, the columns' keys, text unchanged and numbers at full precision."""
    _write(table, stream, _quoted, "\n")


def write_spreadsheet_csv(table: Table, stream: BinaryIO) -> None:
    """The same for Excel, which needs a mark to see UTF-8 and would run text such as =A1."""
    stream.write(codecs.BOM_UTF8)
    _write(
        table, stream, lambda text: _quoted(f"'{text}" if _FORMULA.match(text) else text), "\r\n"
    )


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _write(table: Table, stream: BinaryIO, escape: Callable[[str], str], newline: str) -> None:
    stream.write(
        (",".join(escape(column.key) for column in table.columns) + newline).encode(
            errors="replace"
        )
    )
    for start in range(0, len(table.frame), _ROWS_AT_ONCE):
        part = replace(table, frame=table.frame.iloc[start : start + _ROWS_AT_ONCE])
        rows = zip(*(_cells(part, column, escape) for column in table.columns), strict=True)
        stream.write((newline.join(map(",".join, rows)) + newline).encode(errors="replace"))


def _cells(table: Table, column: Column, escape: Callable[[str], str]) -> list[str]:
    # Names, periods and counts repeat, so each is spelled once. A gap has the code -1.
    if column.format is Format.TEXT:
        codes, texts = pd.factorize(table.frame[column.key])
        words = [escape(str(text)) for text in texts.tolist()]
    else:
        codes, numbers = pd.factorize(figures(table, column))
        words = [repr(number).removesuffix(".0") for number in numbers.tolist()]
    cells: list[str] = np.array([*words, ""], dtype=object)[codes].tolist()
    return cells


def aligned(table: Table) -> str:
    """The table as lines of text, with the columns' labels and rounded figures."""
    columns = []
    for column, texts in zip(table.columns, spelled(table), strict=True):
        cells = [shortened(cell, _WIDEST_CELL) for cell in (column.label, *texts)]
        widths = [text_width(cell) for cell in cells]
        widest = max(widths)
        padded = [
            cell + " " * (widest - width)
            if column.format is Format.TEXT
            else " " * (widest - width) + cell
            for cell, width in zip(cells, widths, strict=True)
        ]
        columns.append([padded[0], "-" * widest, *padded[1:]])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
