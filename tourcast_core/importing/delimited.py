"""From delimited text to a grid."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pandas as pd

from tourcast_core.errors import TourCastError
from tourcast_core.importing.grid import Grid, Spellings
from tourcast_core.importing.interning import GridBuilder
from tourcast_core.importing.limits import MAX_CELLS, check_cells
from tourcast_core.importing.numerals import as_words
from tourcast_core.progress import Progress

_SEPARATORS = "\t;|,"  # on a tie the earlier wins, since commas also occur inside numbers
_SAMPLE, _ROW_BLOCK, _COLUMN_BLOCK = 30_000, 250_000, 2_000_000  # characters
_WIDE = 1000  # columns, each of which pandas is slow to set up
_LINE_START = 2000  # characters, which show how a line is parted
_END = "\0"  # a last row that only an open quotation mark can swallow


def split_cells(file: str, text: str, progress: Progress) -> Grid:
    """The ends, with their titles and notes, are read by rows, and the bulk by columns."""
    if re.match(r"\s*(<[!?a-zA-Z]|[\[{]\s*[\[{]|\{\s*\")", text):
        raise TourCastError(
            f"{file} is a web page, XML or JSON, not a table. Download the data as CSV or xlsx."
        )
    head = _head(text)
    dialect, builder = _Dialect.of(head), GridBuilder(file, progress)
    progress.check()
    line_end = "\n" if "\n" in head else "\r"
    if len(text) > 2 * MAX_CELLS:
        width = int(np.median([*map(len, _rows(dialect.tidied(head), dialect.separator))] or 1))
        starts = range(0, len(text), _COLUMN_BLOCK)
        check_cells(
            file, width * sum(text.count(line_end, at, at + _COLUMN_BLOCK) for at in starts)
        )
    start, size, widths = 0, len(head), list[int]()
    while start < len(text):
        in_bulk = start + 2 * _SAMPLE < len(text)
        reach = min(start + size, len(text) - _SAMPLE) if widths and in_bulk else start + size
        stop = text.find(line_end, reach) + 1 or len(text)
        block = dialect.tidied(text[start:stop])
        if widths and in_bulk:
            if columns := dialect.columns(block, widths):
                builder.add_columns(columns)
                start, size = stop, min(2 * size, _COLUMN_BLOCK)
            else:
                size, widths = _ROW_BLOCK, []
            continue
        rows, closed = dialect.rows(block)
        if closed:
            builder.add_rows(rows)
            widths = _widths(rows, len(block))
            start, size = stop, _COLUMN_BLOCK if widths and not start else _ROW_BLOCK
        elif stop < len(text) and size < _COLUMN_BLOCK:  # The cut fell inside a quoted cell.
            size, widths = size + _SAMPLE, []
        else:
            raise TourCastError(
                f"{file}, row {builder.height + len(rows) + 1}: a quotation mark is never closed. "
                "Close it."
            )
    return builder.grid("", dialect.separator)


@dataclass(frozen=True)
class _Dialect:
    """`spaces` is the pattern that parts columns which are laid out with spaces, or blank."""

    separator: str
    spaces: str
    guarded: bool
    padded: bool

    @staticmethod
    def of(head: str) -> _Dialect:
        guarded = '="' in head  # how an export stops Excel from rewriting a cell
        separator = max(_SEPARATORS, key=lambda separator: _regularity(head, separator))
        spaces = _spacing(head, separator)
        padded = f'{separator} "' in head or f'{separator}  "' in head
        return _Dialect("\t" if spaces else separator, spaces, guarded, padded)

    def tidied(self, block: str) -> str:
        block = block.replace("\0", "") if "\0" in block else block
        if self.guarded:
            block = re.sub(r'(?m)(?:^|(?<=[\t;|,]))=(?=")', "", block)
        if self.spaces:
            lines = (line.strip(" ") for line in re.split(r"\r\n?|\n", block))
            block = "\n".join([re.sub(self.spaces, "\t", line) for line in lines])
        return block

    def rows(self, block: str) -> tuple[list[list[str]], bool]:
        """The whole rows, and whether every quotation mark is closed."""
        ended = block if block.endswith(("\n", "\r")) else block + "\n"
        lines, rows = io.StringIO(ended + _END, newline=""), list[list[str]]()
        try:
            rows.extend(csv.reader(lines, delimiter=self.separator, skipinitialspace=self.padded))
        except csv.Error:  # A cell has run on for thousands of lines.
            return rows, False
        return rows[:-1], rows[-1] == [_END]

    def columns(self, block: str, widths: list[int]) -> list[Spellings]:
        """Empty if a row or a cell is wider than expected, or a quotation mark is open."""
        kinds = [f"S{width}" for width in widths]
        # An empty first row sets the count of cells, which pandas holds the others to.
        data = (self.separator * (len(widths) - 1) + "\n" + block).encode(errors="replace")
        try:
            frame = pd.read_csv(
                io.BytesIO(data),
                sep=self.separator,
                header=None,
                dtype=dict(enumerate(kinds)),
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=self.padded,
                low_memory=False,
            )
        except pd.errors.ParserError:
            return []
        columns = []
        for at, kind in enumerate(kinds):
            words = as_words(np.asarray(frame[at], kind)[1:])
            last = np.bitwise_or.reduce(words[:, -1]).tobytes()
            if last[-1]:  # pandas cuts a longer text without a word
                return []
            count = words.shape[1] - (words.shape[1] > 1 and not any(last))
            columns.append(np.ascontiguousarray(words[:, :count]).view(f"S{8 * count}")[:, 0])
        return columns


def _head(text: str) -> str:
    """The start of a text, with several whole lines however long they are."""
    size = _SAMPLE
    while size < len(text) and max(text.count("\n", 0, size), text.count("\r", 0, size)) < 20:
        size *= 2
    return text[:size]


def _widths(rows: list[list[str]], size: int) -> list[int]:
    """The bytes to allow each column after these rows. Empty if columns would not pay."""
    if not 1 < max(map(len, rows), default=0) <= _WIDE:
        return []
    columns = zip_longest(*rows[len(rows) // 2 :][-2000:], fillvalue="")
    longest = (max(len(text.encode(errors="replace")) for text in {*texts}) for texts in columns)
    widths = [(length + 13) // 8 * 8 for length in longest]
    compact = sum(widths) <= 16 * len(widths) + 4 * size / len(rows)
    return widths if compact and len(widths) > 1 else []


def _rows(sample: str, separator: str) -> list[list[str]]:
    lines, rows = io.StringIO(sample, newline=""), list[list[str]]()
    with suppress(csv.Error):  # The wrong separator can make a whole long line one cell.
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return rows


def _regularity(sample: str, separator: str) -> float:
    """How many rows this separator cuts into the same number of cells."""
    rows = _rows(sample, separator) if separator in sample else []
    counts = Counter(len(row) for row in rows if len(row) > 1)
    # A heading without commas is outvoted by rows of decimal commas; a title can do the reverse.
    return max(counts.values(), default=0) * (0.7 if separator == "," else 1)


def _spacing(sample: str, separator: str) -> str:
    """The pattern that parts the columns of a text that is laid out with spaces, or blank."""
    lines = [line.strip() for line in sample.splitlines() if line.strip()]
    marks = re.compile(r"(?<!\d),|,(?!\d)" if separator == "," else re.escape(separator))
    if sum(bool(marks.search(line[:_LINE_START])) for line in lines) * 3 > len(lines):
        return ""
    if sum("  " in line for line in lines) * 2 > len(lines):
        return " {2,}"
    spaced = sum(bool(re.search(r" [-\d][\d.,]*$", line)) for line in lines) * 2 > len(lines)
    return " +" if spaced and not marks.search(sample) else ""
