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
from tourcast_core.importing.limits import check_cells

_SEPARATORS = "\t;|,"  # on a tie the earlier wins, since commas also occur inside numbers
_SAMPLE = 50_000  # characters, from either end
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
    head = text[:_SAMPLE]
    separator = max(_SEPARATORS, key=lambda separator: _regularity(head, separator))
    if spaces := _spacing(head, separator):
        text, separator = re.sub(spaces, "\t", re.sub(r"(?m)^ +| +(?=\r?$)", "", text)), "\t"
        head = text[:_SAMPLE]
    # Notes at either end can be wider than the table.
    width = max(map(len, _rows(head, separator) + _rows(text[-_SAMPLE:], separator)))
    check_cells(file, width * (text.count("\n" if "\n" in head else "\r")))
    options = {
        "sep": separator,
        "names": range(width),
        "skip_blank_lines": False,
        "skipinitialspace": f'{separator} "' in head or f'{separator}  "' in head,
        "keep_default_na": False,
    }
    if len(text) > 20 * _SAMPLE:
        with suppress(ValueError):  # The plain way reads anything, and says what is wrong.
            return _large(file, text, options)
    try:
        return Grid.of(file, "", separator, _as_text(text, options))
    except pd.errors.ParserError as error:
        if wide := re.search(r"in line (\d+)", str(error)):
            problem = f", row {wide[1]}: there are more cells than headings. Correct that row."
        elif quote := re.search(r"starting at row (\d+)", str(error)):
            problem = f", row {int(quote[1]) + 1}: a quotation mark is never closed. Close it."
        else:
            problem = " cannot be split into cells. Save it again as CSV or xlsx."
        raise TourCastError(file + problem) from None


def _as_text(text: str, options: dict[str, Any]) -> NDArray[np.object_]:
    data = io.BytesIO(text.encode(errors="replace"))
    return np.asarray(pd.read_csv(data, dtype=object, na_filter=False, **options).to_numpy())


def _large(file: str, text: str, options: dict[str, Any]) -> Grid:
    """Only the ends, which hold the titles and notes, become Python strings cell by cell.

    Between them, pandas parses the columns that the start shows to be plain numbers, and interns
    the rest. Raises ValueError if the middle is not like the start.
    """
    start, stop = text.index("\n", _SAMPLE) + 1, text.rindex("\n", 0, -_SAMPLE) + 1
    if text.count('"', 0, start) % 2 or text.count('"', stop) % 2:
        raise ValueError("a cut would fall inside a quoted cell")
    head, tail = _as_text(text[:start], options), _as_text(text[stop:], options)
    samples = [set(cells[len(head) // 2 :]).difference(_GAPS) for cells in head.T]
    plain = [at for at, sample in enumerate(samples) if _plain_numbers(sample)]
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
        io.BytesIO(text[start:stop].encode(errors="replace")),
        dtype=dtypes | dict.fromkeys(plain, "float64"),
        na_values=gaps,
        float_precision="round_trip" if long else None,
        **options,
    )
    if not isinstance(body.index, pd.RangeIndex):
        raise ValueError("a row is wider than the rest")
    texts = {at: body[at].astype("category").cat for at in range(len(samples)) if at not in plain}
    names = {at: column.categories.to_numpy(object) for at, column in texts.items()}
    if not all(isinstance(name, str) for found in names.values() for name in found):
        raise ValueError("a column lost its spelling")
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
        middle[:, at] = np.append(lookup, BLANK)[texts[at].codes.to_numpy()]
    for at in plain:
        codes, distinct = pd.factorize(body[at].to_numpy())
        whole = all(map(_WHOLE.fullmatch, samples[at]))
        if not np.isfinite(distinct).all() or (whole and (distinct != distinct.round()).any()):
            raise ValueError("a point may group thousands")
        middle[:, at] = np.where(codes < 0, BLANK, codes + size)
        figures.append(distinct)
        size += len(distinct)
    return replace(ends, cells=cells, figures=np.concatenate(figures), indents=None)


def _plain_numbers(sample: set[str]) -> bool:
    """Whether these are varied figures, whose meaning does not depend on the decimal mark."""
    decimals = [cell for cell in sample if not _WHOLE.fullmatch(cell)]
    if len(sample) < 100 or not all(map(_DECIMAL.fullmatch, decimals)):
        return False
    if all(read_period(cell) for cell in sample):
        return False
    return not decimals or not all(map(_MAY_BE_THOUSANDS.fullmatch, decimals))


def _rows(sample: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(sample, newline="")
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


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
