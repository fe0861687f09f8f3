"""What a table says about each of its series: headings, unit and source."""

from __future__ import annotations

import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.columns import column_heading
from tourcast_core.importing.dates import is_year, read_period
from tourcast_core.importing.grid import Grid
from tourcast_core.importing.layout import Layout
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.importing.outline import parents
from tourcast_core.series import Flags

_EDGE_ROWS = 60
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


class Description(NamedTuple):
    """All the series of one table have their `parts` in the same order; some may be blank."""

    parts: tuple[str, ...]
    unit: str = ""

    @property
    def label(self) -> str:
        return " | ".join(filter(None, dict.fromkeys(self.parts)))


def describe_groups(layout: Layout) -> list[Description]:
    """One description for each group of rows."""
    grid = layout.axis.grid
    lines = [
        (column_heading(grid, layout.heading_rows, column), grid.words(cells))
        for column, cells in layout.labels.items()
    ]
    return _describe(lines, int(layout.groups.max()) + 1)


def describe_columns(layout: Layout, numbers: Numbers) -> list[Description]:
    """One description for each value column."""
    grid, columns = layout.axis.grid, layout.value_columns
    lines: list[tuple[str, list[str]]] = []
    for row in reversed(layout.heading_rows):
        texts = [grid.text(row, column) for column in columns]
        about_the_data = row != layout.heading_rows[0] and all(
            numbers.sorts[grid.cells[row, column]] == Sort.NUMBER or read_period(text)
            for column, text in zip(columns, texts, strict=True)
        )
        if any(map(words.NOT_A_TITLE.fullmatch, texts)):
            continue
        if layout.axis.lacks or not about_the_data:
            name = grid.text(row, layout.axis.column)
            if not (grid.turned and words.REMARK.fullmatch(words.fold(name))):
                higher = grid.cells[[at for at in layout.heading_rows if at < row]][:, columns]
                starts = higher[~higher.all(axis=1)].any(axis=0)
                texts = _spread(texts, lines, np.asarray(starts), bool(layout.axis.lacks))
            lines.insert(0, (name, texts))
    if grid.turned:
        worded = (texts for _, texts in lines if any(map(words.LETTER.search, texts)))
        named = set(zip(*worded, strict=True))
        if layout.axis.lacks or len(named) < len(columns):
            own = _by_series(lines, len(columns))
            above = [
                ["" if parent in headings else parent for parent in found]
                for found, headings in zip(parents(layout, numbers), own, strict=True)
            ]
            lines = [("", list(level)) for level in zip_longest(*above, fillvalue="")] + lines
    described = _describe(lines, len(columns))
    overall = _title_unit(title_lines(layout))
    return [Description(one.parts, one.unit or overall) for one in described]


def _spread(
    texts: list[str], lower: list[tuple[str, list[str]]], starts: Flags, years: bool
) -> list[str]:
    """Carry a merged heading over the columns whose lower headings cannot stand alone.

    It ends where a higher merged heading `starts`.
    """
    below = list(zip(*(line for _, line in lower), strict=True))
    counts, spread = Counter(below), texts.copy()
    for index in range(1, len(below)):
        if not spread[index] and (
            (counts[below[index]] > 1 and not starts[index])
            or (
                years
                and is_year(spread[index - 1])
                and not words.DERIVED.search(words.fold(" ".join(below[index])))
            )
        ):
            spread[index] = spread[index - 1]
    return spread


def _by_series(lines: list[tuple[str, list[str]]], count: int) -> list[tuple[str, ...]]:
    return list(zip(*(texts for _, texts in lines), strict=True)) if lines else [()] * count


def _describe(lines: list[tuple[str, list[str]]], count: int) -> list[Description]:
    described = []
    units = [texts for name, texts in lines if words.UNIT.match(words.fold(name))]
    distinct = {text for _, texts in lines for text in texts}
    rows = _by_series(lines, count)
    named = {text: unit for text in distinct if (unit := _unit(text))}
    if not units and not named:
        return list(map(Description, rows))
    scales = set(filter(words.SCALE.fullmatch, distinct))
    for index, parts in enumerate(rows):
        unit = (units[0][index] if units else "") or next(filter(None, map(named.get, parts)), "")
        scale = [part for part in parts if part in scales and part != unit]
        described.append(Description(parts, ", ".join([unit, *scale[:1]])))
    return described


def unit_in(texts: tuple[str, ...]) -> str:
    """A unit that stands alone or in brackets, as in "Arrivals (thousands)"."""
    return next(filter(None, map(_unit, texts)), "")


def _unit(text: str) -> str:
    for candidate in (text, *_BRACKETED.findall(text)) if ")" in text or "]" in text else (text,):
        if words.UNIT_NAME.fullmatch(candidate.lower()):
            return str(candidate)
    return ""


def title_lines(layout: Layout) -> list[list[str]]:
    """The cells of each line above a table's headings."""
    axis, grid = layout.axis, layout.axis.grid
    if grid.turned:
        above = grid.cells[:_EDGE_ROWS, : min(axis.columns)].T
    else:
        above = grid.cells[: min([*layout.heading_rows, layout.rows[0]]), :_EDGE_ROWS]
    lines = ([grid.word(content) for content in row if content] for row in above[-_EDGE_ROWS:])
    worded = ([text for text in line if not words.NOT_A_TITLE.fullmatch(text)] for line in lines)
    return [line for line in worded if line]


def _title_unit(lines: list[list[str]]) -> str:
    for line in lines:
        name, _, unit = ":".join(line).replace("：", ":").strip("()（）").partition(":")
        if unit.strip(": ") and words.UNIT.match(words.fold(name)):
            return unit.strip(": ")
    return unit_in(tuple(", ".join(line) for line in lines))


def find_source(grid: Grid) -> str:
    """The credit in a sheet's title or footer: a line that starts with "Source" or "©"."""
    copyright_line = ""
    for row in np.concatenate([grid.cells[:_EDGE_ROWS, :8], grid.cells[-_EDGE_ROWS:, :8]]):
        texts = [grid.word(content) for content in row if content]
        if not texts:
            continue
        if (match := words.SOURCE.match(texts[0])) and (":" in match[0] or len(texts) == 2):
            return ", ".join(text for text in (texts[0][match.end() :], *texts[1:]) if text)
        if texts[0].startswith("©"):
            copyright_line = ", ".join(texts)
    return copyright_line
