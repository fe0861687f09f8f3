"""A table spelled out and fitted to the width of a page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from tourcast_core.export.numbers import best_rows, spelled
from tourcast_core.export.text import shortened, text_width
from tourcast_core.result import Format, Table

_LETTERS_ACROSS, _WIDEST_TEXT, _NARROWEST_TEXT, _PADDING, _LONGEST_CELL = 94, 30, 18, 2, 600
# The ends of likely ranges, which are read together with the column before.
_RANGE_GOES_ON = re.compile(r"(_lo80|hi80|lo95|hi95)$")


@dataclass(frozen=True)
class GridColumn:
    label: str
    cells: list[str]
    best: list[bool]
    numeric: bool
    tied: bool = False  # to the column before
    most_letters: int = _WIDEST_TEXT

    @cached_property
    def letters(self) -> int:
        """The room that it asks for. Text and headings wrap, and figures never do."""
        widest = max(map(text_width, self.cells), default=0)
        word = max(map(text_width, self.label.split()), default=0) + 1
        return min(max(widest, word, text_width(self.label) // 2), self.most_letters) + _PADDING


@dataclass(frozen=True)
class Grid:
    """`footnote` gives the columns that were taken out for being the same in every row."""

    columns: tuple[GridColumn, ...]
    footnote: str = ""

    @property
    def indented(self) -> list[bool]:
        """Text that follows figures, which would otherwise run into them."""
        numeric = [column.numeric for column in self.columns]
        return [before and not now for before, now in pairwise([False, *numeric])]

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
            [shortened(cell, _LONGEST_CELL) for cell in cells],
            best_rows(table, column)[:most_rows].tolist(),
            column.format is not Format.TEXT,
            bool(_RANGE_GOES_ON.search(column.key)),
        )
        for column, cells in zip(table.columns, spelled(shown), strict=True)
    ]
    columns = [column for column in columns if any(column.cells)]
    if _letters(columns) <= _LETTERS_ACROSS:
        return [Grid(tuple(columns))] if columns else []
    alike = [c for c in columns[1:] if 2 < len(c.cells) == len(table.frame) and _is_constant(c)]
    columns = [column for column in columns if column not in alike]
    narrow = [c if c.numeric else replace(c, most_letters=_NARROWEST_TEXT) for c in columns]
    fitting = [some for some in (columns, narrow) if _letters(some) <= _LETTERS_ACROSS]
    *grids, last = [Grid(tuple(fitting[0]))] if fitting else _parts(columns)
    shared = "; ".join(f"{column.label}: {column.cells[0]}" for column in alike)
    return [*grids, replace(last, footnote=shared and f"In every row, {shared}")]


def _is_constant(column: GridColumn) -> bool:
    return len(set(column.cells)) == 1


def _letters(columns: list[GridColumn]) -> int:
    return sum(column.letters for column in columns)


def _parts(columns: list[GridColumn]) -> list[Grid]:
    named = 2 if len(columns) > 2 and len(set(columns[0].cells)) < len(columns[0].cells) else 1
    names, room = columns[:named], _LETTERS_ACROSS - _letters(columns[:named])
    runs: list[list[GridColumn]] = []
    for column in columns[named:]:
        if not (runs and column.tied and _letters([*runs[-1], column]) <= room):
            runs.append([])
        runs[-1].append(column)
    # The least room that needs no more parts, so that no column is left by itself at the end.
    count = len(_packed(runs, room))
    while room > 0 and len(_packed(runs, room - 1)) == count:
        room -= 1
    first, *others = _packed(runs, room)
    return [Grid((*names, *first)), *(_continued(names, group) for group in others)]


def _packed(runs: list[list[GridColumn]], room: int) -> list[list[GridColumn]]:
    groups: list[list[GridColumn]] = [[]]
    used = 0
    for run in runs:
        letters = _letters(run)
        if (used := used + letters) > room and groups[-1]:
            groups.append([])
            used = letters
        groups[-1] += run
    return groups


def _continued(names: list[GridColumn], group: list[GridColumn]) -> Grid:
    """Without the rows that have nothing more to say, or that say what another has."""
    columns, firsts = (*names, *group), dict[tuple[str, ...], int]()
    for row, cells in enumerate(zip(*(column.cells for column in columns), strict=True)):
        if any(cells[len(names) :]):
            firsts.setdefault(cells, row)
    rows = firsts.values()
    return Grid(
        tuple(
            replace(c, cells=[c.cells[row] for row in rows], best=[c.best[row] for row in rows])
            for c in columns
        )
    )
