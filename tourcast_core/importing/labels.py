"""What a table says about each of its series: headings, unit and source."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.columns import column_heading
from tourcast_core.importing.dates import is_year, read_period
from tourcast_core.importing.grid import Grid
from tourcast_core.importing.layout import Layout
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.importing.outline import parents
from tourcast_core.series import Kind

_EDGE_ROWS = 60
_PIVOT_CAPTION = "Column Labels"  # what Excel writes over a pivot table


@dataclass(frozen=True)
class Description:
    """All the series of one table have their `parts` in the same order; some may be blank."""

    parts: tuple[str, ...]
    unit: str = ""

    def __add__(self, other: Description) -> Description:
        return Description(self.parts + other.parts, self.unit or other.unit)

    @property
    def label(self) -> str:
        return " | ".join(part for part in self.parts if part)

    @property
    def kind(self) -> Kind:
        return (
            Kind.RATE if words.RATE.search(words.fold(f"{self.label} {self.unit}")) else Kind.COUNT
        )


def describe_groups(layout: Layout) -> list[Description]:
    """One description for each group of rows."""
    grid = layout.axis.grid
    lines = [
        (column_heading(grid, layout.heading_rows, column), [grid.word(cell) for cell in cells])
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
        if _PIVOT_CAPTION in texts:
            continue
        if layout.axis.lacks or not about_the_data:
            spread = _spread(texts, lines, bool(layout.axis.lacks))
            lines.insert(0, (grid.text(row, layout.axis.column), spread))
    if grid.turned:
        named = set(zip(*(texts for _, texts in lines), strict=True))
        if layout.axis.lacks or len(named) < len(columns):
            above = parents(layout, numbers)
            lines = [("", list(level)) for level in zip_longest(*above, fillvalue="")] + lines
    described = _describe(lines, len(columns))
    percent = _percent_columns(layout)
    overall = _title_unit(title_lines(layout))
    return [
        Description(one.parts, one.unit or ("%" if has_sign else overall))
        for one, has_sign in zip(described, percent, strict=True)
    ]


def _spread(texts: list[str], lower: list[tuple[str, list[str]]], years: bool) -> list[str]:
    """Carry a merged heading over the columns whose lower headings cannot stand alone."""
    below = list(zip(*(line for _, line in lower), strict=True))
    counts, spread = Counter(below), texts.copy()
    for index in range(1, len(below)):
        if not spread[index] and (
            counts[below[index]] > 1
            or (
                years
                and is_year(spread[index - 1])
                and not words.DERIVED.search(words.fold(" ".join(below[index])))
            )
        ):
            spread[index] = spread[index - 1]
    return spread


def _describe(lines: list[tuple[str, list[str]]], count: int) -> list[Description]:
    described = []
    units = [texts for name, texts in lines if words.UNIT.match(words.fold(name))]
    for index in range(count):
        parts = tuple(texts[index] for _, texts in lines)
        unit = (units[0][index] if units else "") or unit_in(parts)
        scale = [part for part in parts if part != unit and words.SCALE.fullmatch(part)]
        described.append(Description(parts, ", ".join([unit, *scale[:1]])))
    return described


def unit_in(texts: tuple[str, ...]) -> str:
    """A unit that stands alone or in brackets, as in "Arrivals (thousands)"."""
    for text in texts:
        for candidate in (text, *re.findall(r"[(\[]([^()\[\]]*)[)\]]", text)):
            if words.UNIT_NAME.fullmatch(candidate.lower()):
                return str(candidate)
    return ""


def _percent_columns(layout: Layout) -> list[bool]:
    grid = layout.axis.grid
    ends = grid.cells[np.ix_(layout.rows[[0, len(layout.rows) // 2, -1]], layout.value_columns)]
    return [any(grid.word(cell).endswith("%") for cell in column) for column in ends.T]


def title_lines(layout: Layout) -> list[list[str]]:
    """The cells of each line above a table's headings."""
    axis, grid = layout.axis, layout.axis.grid
    if grid.turned:
        above = grid.cells[:_EDGE_ROWS, : min(axis.columns)].T
    else:
        above = grid.cells[: min([*layout.heading_rows, layout.rows[0]]), :_EDGE_ROWS]
    lines = ([grid.word(content) for content in row if content] for row in above[-_EDGE_ROWS:])
    worded = ([text for text in line if text != _PIVOT_CAPTION] for line in lines)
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
