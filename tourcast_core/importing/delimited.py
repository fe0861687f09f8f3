"""From delimited text to a grid."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tourcast_core.errors import TourCastError
from tourcast_core.importing.dates import read_period
from tourcast_core.importing.grid import BLANK, Grid
from tourcast_core.importing.limits import MAX_SERIES, check_cells
from tourcast_core.series import Floats, Integers

_SEPARATORS = "\t;|,"  # on a tie the earlier wins, since commas also occur inside numbers
_SAMPLE = 30_000  # characters, from either end
_WIDE = 1000  # columns
_GAPS = ["", "..", "...", ":", "NA", "N/A", "n/a", "na", "NaN", "nan", "null", "NULL"]
_WHOLE = re.compile(r"-?(?:0|[1-9]\d{0,14})")
_DECIMAL = re.compile(r"-?\d+\.\d+(?:[eE][-+]\d+)?")
_MAY_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def split_cells(file: str, text: str) -> Grid:
    if not text or text.isspace():
        return Grid.of(file, "", ",", np.empty((0, 0), object))
    if re.match(r"\s*(<[!?a-zA-Z]|[\[{]\s*[\[{]|\{\s*\")", text):
        raise TourCastError(
            f"{file} is a web page, XML or JSON, not a table. Download the data as CSV or xlsx."
        )
    if '="' in text[:_SAMPLE]:  # how an export stops Excel from rewriting a cell
        text = re.sub(r'(?m)(?:^|(?<=[\t;|,]))=(?=")', "", text)
    head, tail = _ends(text)
    separator = max(_SEPARATORS, key=lambda separator: _regularity(head, separator))
    if spaces := _spacing(head, separator):
        text, separator = re.sub(spaces, "\t", re.sub(r"(?m)^ +| +(?=\r?$)", "", text)), "\t"
        head, tail = _ends(text)
    # Notes at either end can be wider than the table.
    width = max(map(len, _rows(head, separator) + _rows(tail, separator)), default=1)
    data = text.encode(errors="replace")
    line_ends = np.frombuffer(data, np.uint8) == ord("\n" if "\n" in head else "\r")
    check_cells(file, width * int(np.count_nonzero(line_ends)))
    options = {
        "sep": separator,
        "names": range(width),
        "skip_blank_lines": False,
        "skipinitialspace": f'{separator} "' in head or f'{separator}  "' in head,
        "keep_default_na": False,
    }
    if width > _WIDE:
        with suppress(ValueError, csv.Error):
            return Grid.of(file, "", separator, _wide(text, options))
    elif len(text) > 20 * _SAMPLE:
        with suppress(ValueError):  # The plain way reads anything, and says what is wrong.
            return _large(file, data, options)
    try:
        return Grid.of(file, "", separator, _as_text(data, options))
    except pd.errors.ParserError as error:
        if wide := re.search(r"in line (\d+)", str(error)):
            problem = f", row {wide[1]}: there are more cells than headings. Correct that row."
        elif quote := re.search(r"starting at row (\d+)", str(error)):
            problem = f", row {int(quote[1]) + 1}: a quotation mark is never closed. Close it."
        else:
            problem = " cannot be split into cells. Save it again as CSV or xlsx."
        raise TourCastError(file + problem) from None


def _ends(text: str) -> tuple[str, str]:
    """The start and the end of a text, each with several whole lines however long they are."""
    size = _SAMPLE
    while size < len(text) and max(text.count("\n", 0, size), text.count("\r", 0, size)) < 20:
        size *= 4
    return text[:size], text[-size:]


def _wide(text: str, options: dict[str, Any]) -> NDArray[np.object_]:
    """Row by row, since pandas is slow to set up each of thousands of columns."""
    lines, skip = io.StringIO(text, newline=""), options["skipinitialspace"]
    rows = list(csv.reader(lines, delimiter=options["sep"], skipinitialspace=skip, strict=True))
    table = np.full((len(rows), len(options["names"])), "", object)
    for at, row in enumerate(rows):
        table[at, : len(row)] = row
    return table


def _as_text(data: bytes, options: dict[str, Any]) -> NDArray[np.object_]:
    return np.asarray(
        pd.read_csv(io.BytesIO(data), dtype=object, na_filter=False, **options).to_numpy()
    )


def _large(file: str, data: bytes, options: dict[str, Any]) -> Grid:
    """Only the ends, which hold the titles and notes, become Python strings cell by cell.

    Between them, pandas parses the columns that the start shows to be plain numbers, and interns
    the rest. Raises ValueError if the middle is not like the start.
    """
    start, stop = data.index(b"\n", _SAMPLE) + 1, data.rindex(b"\n", 0, -_SAMPLE) + 1
    if data.count(b'"', 0, start) % 2 or data.count(b'"', stop) % 2:
        raise ValueError("a cut would fall inside a quoted cell")
    head, tail = _as_text(data[:start], options), _as_text(data[stop:], options)
    samples = [set(cells[len(head) // 2 :]).difference(_GAPS) for cells in head.T]
    by_mark = {
        mark: [at for at, sample in enumerate(samples) if _plain_numbers(sample, mark)]
        for mark in ".,"
    }
    mark, plain = max(by_mark.items(), key=lambda item: len(item[1]))
    long = any(len(cell) > 15 for at in plain for cell in samples[at])
    # pandas turns categories that look like numbers into numbers, and loses their spelling.
    worded = [
        at
        for at, sample in enumerate(samples)
        if any(re.search(r"\d-\d|[a-zA-Z]{2}|[^ -~]|\d[/MQ]\d", cell) for cell in sample)
    ]
    dtypes = dict.fromkeys(range(len(samples)), "object") | dict.fromkeys(worded, "category")
    gaps: dict[Any, list[str]] = dict.fromkeys(plain, _GAPS)
    body: Any = pd.read_csv(
        io.BytesIO(data[start:stop]),
        dtype=dtypes | dict.fromkeys(plain, "float64"),
        na_values=gaps,
        decimal=mark,
        float_precision="round_trip" if long else None,
        **options,
    )
    if not isinstance(body.index, pd.RangeIndex):
        raise ValueError("a row is wider than the rest")
    texts = {at: _coded(body[at]) for at in range(len(samples)) if at not in plain}
    names = {at: found for at, (_, found) in texts.items()}
    codes, raw = pd.factorize(
        np.concatenate([np.array([""], object), head.ravel(), tail.ravel(), *names.values()])
    )
    ends = Grid.trimmed(file, "", options["sep"], raw, codes[1:, None])
    sizes = np.cumsum([head.size, tail.size, *map(len, names.values())])
    top, bottom, *lookups = np.split(ends.cells[:, 0], sizes[:-1])
    cells = np.empty((len(head) + len(body) + len(tail), len(samples)), np.int64, order="F")
    cells[: len(head)], cells[-len(tail) :] = top.reshape(head.shape), bottom.reshape(tail.shape)
    middle, figures, size = cells[len(head) : -len(tail)], [np.empty(0)], len(ends.contents)
    for at, lookup in zip(names, lookups, strict=True):
        np.append(lookup, BLANK).take(texts[at][0], out=middle[:, at], mode="wrap")
    for at in plain:
        codes, distinct = _interned(body[at].to_numpy())
        whole = all(map(_WHOLE.fullmatch, samples[at]))
        if not np.isfinite(distinct).all() or (whole and (distinct != distinct.round()).any()):
            raise ValueError("a point may group thousands")
        np.add(codes, size, out=middle[:, at])
        middle[codes < 0, at] = BLANK
        figures.append(distinct)
        size += len(distinct)
    return replace(ends, cells=cells, figures=np.concatenate(figures), indents=None)


def _coded(column: pd.Series[Any]) -> tuple[NDArray[Any], NDArray[np.object_]]:
    """Each cell's place among a column's distinct texts, and those texts."""
    if column.dtype == object:
        return pd.factorize(column.to_numpy())
    texts = column.cat.categories.to_numpy(object)
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("a column lost its spelling")
    return column.cat.codes.to_numpy(), texts


def _interned(figures: Floats) -> tuple[Integers, Floats]:
    """As `factorize`, except that figures too varied to be codes of series are not compared."""
    if len(pd.unique(figures[: 3 * MAX_SERIES // 2])) <= MAX_SERIES + 1:
        return pd.factorize(figures)
    if (known := ~np.isnan(figures)).all():
        return np.arange(len(figures)), figures
    return np.where(known, np.cumsum(known) - 1, -1), figures[known]


def _plain_numbers(sample: set[str], mark: str) -> bool:
    """Whether these are varied figures that need this decimal mark, or none."""
    swap = str.maketrans(mark + ".", "." + mark)
    decimals = [cell.translate(swap) for cell in sample if not _WHOLE.fullmatch(cell)]
    if len(sample) < 100 or not all(map(_DECIMAL.fullmatch, decimals)):
        return False
    if all(read_period(cell) for cell in sample):
        return False
    return not decimals or not all(map(_MAY_BE_THOUSANDS.fullmatch, decimals))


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
    if sum(bool(marks.search(line)) for line in lines) * 3 > len(lines):
        return ""
    if sum("  " in line for line in lines) * 2 > len(lines):
        return " {2,}"
    spaced = sum(bool(re.search(r" [-\d][\d.,]*$", line)) for line in lines) * 2 > len(lines)
    return " +" if spaced and not marks.search(sample) else ""
