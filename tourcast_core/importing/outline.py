"""The headings that a row of figures stands under, in a table whose periods run across."""

from __future__ import annotations

from collections import Counter

from tourcast_core.importing.dates import is_year
from tourcast_core.importing.layout import Layout
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.importing.words import LETTER


def parents(layout: Layout, numbers: Numbers) -> list[tuple[str, ...]]:
    """For each line of figures, the lines above it that are less indented or have no figures."""
    grid, values = layout.axis.grid, set(layout.value_columns.tolist())
    lines = {}
    for column in range(max(layout.axis.columns) + 1, max(values) + 1):
        for row in sorted({*range(layout.rows[0]), *layout.heading_rows}):
            text = grid.text(row, column)
            worded = numbers.sorts[grid.cells[row, column]] == Sort.TEXT and LETTER.search(text)
            if worded or is_year(text):
                indent = 0 if grid.indents is None else int(grid.indents[row, column])
                lines[column] = text, (row, indent + len(text) - len(text.lstrip(".-–· ")))
                break
    counts = Counter(text for text, _ in lines.values())
    # Without indents, a name that is followed by the same few rows as others heads those rows.
    flat = len({depth for column, (_, depth) in lines.items() if column in values}) == 1
    nested = flat and sum(count for count in counts.values() if count > 1) * 2 > len(lines)
    stack: list[tuple[tuple[int, ...], str]] = []
    found = dict.fromkeys(sorted(values), tuple[str, ...]())
    for column, (text, level) in lines.items():
        is_heading = not grid.cells[layout.rows, column].any()
        rank = 0 if is_heading else 2 if counts[text] > 1 or not nested else 1
        depth = (*level, rank)
        while stack and stack[-1][0] >= depth:
            stack.pop()
        if column in values:
            found[column] = tuple(parent for _, parent in stack)
        if (
            is_heading
            or len(layout.heading_rows) == 1
            or not grid.cells[layout.heading_rows, column].all()
        ):
            stack.append((depth, text))
    return list(found.values())
