"""A table spelled out and fitted to the width of a page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tourcast_core.export.numbers import best_rows, spelled
from tourcast_core.export.text import shortened, text_width
from tourcast_core.result import Format, Table

_LETTERS_ACROSS, _WIDEST_TEXT, _PADDING, _LONGEST_CELL = 94, 30, 2, 600


@dataclass(frozen=True)
class GridColumn:
    label: str
    cells: list[str]
    best: list[bool]
    numeric: bool

    @property
    def letters(self) -> int:
        """The room that it asks for. Text and headings wrap, and figures never do."""
        widest = max(map(text_width, self.cells), default=0)
        word = max(map(text_width, self.label.split()), default=0) + 1
        return min(max(widest, word, text_width(self.label) // 2), _WIDEST_TEXT) + _PADDING


@dataclass(frozen=True)
class Grid:
    columns: tuple[GridColumn, ...]

    @property
    def shares(self) -> list[float]:
        """Each column's share of the page's width."""
        letters = [column.letters for column in self.columns]
        return [count / sum(letters) for count in letters]

    def rows(self) -> Iterator[list[tuple[str, bool]]]:
        """Each cell's text, and whether it is the best of its column."""
        for row in range(len(self.columns[0].cells)):
            yield [(column.cells[row], column.best[row]) for column in self.columns]


def grids_of(table: Table, most_rows: int) -> list[Grid]:
    """A table too wide for the page continues below, and repeats the columns that name its rows."""
    shown = replace(table, frame=table.frame.head(most_rows))
    columns = [
        GridColumn(
            shortened(column.label, 80),
            [shortened(cell, _LONGEST_CELL) for cell in spelled(shown, column)],
            best_rows(table, column)[:most_rows].tolist(),
            column.format is not Format.TEXT,
        )
        for column in table.columns
    ]
    columns = [column for column in columns if any(column.cells)]
    if not columns:
        return []
    named = 2 if len(columns) > 2 and len(set(columns[0].cells)) < len(columns[0].cells) else 1
    names, rest = columns[:named], columns[named:]
    room = _LETTERS_ACROSS - sum(column.letters for column in names)
    # The least room that needs no more parts, so that no column is left by itself at the end.
    count = len(_packed(rest, room))
    while room > 0 and len(_packed(rest, room - 1)) == count:
        room -= 1
    return [Grid((*names, *group)) for group in _packed(rest, room)]


def _packed(columns: list[GridColumn], room: int) -> list[list[GridColumn]]:
    groups, used = [columns[:1]], sum(column.letters for column in columns[:1])
    for column in columns[1:]:
        if (used := used + column.letters) > room:
            groups.append([])
            used = column.letters
        groups[-1].append(column)
    return groups
