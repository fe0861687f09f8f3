"""A sheet as a grid of interned cells, so that each distinct text is parsed once."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tourcast_core.errors import TourCastError
from tourcast_core.importing.choices import Changes, Question, named
from tourcast_core.series import Integers

Spellings = NDArray[np.bytes_]  # texts in UTF-8

BLANK = 0
_SAMPLED_CELLS = 2000
_SAMPLED_CONTENTS = 60


class Percentage(str):
    """A workbook's number with its per cent sign. Its point is a decimal mark in any language."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class Grid:
    """`cells[row, column]` is a position in `contents`, and BLANK is the empty cell.

    A content is trimmed text, or a float where a workbook stored a number. `separator` is empty
    for a workbook. A `turned` grid has rows and columns swapped, but names places as the file does.
    `top` and `left` count the rows and columns of the sheet that lie before a cut-out table.
    Positions past `contents` are in `figures`, the cells of columns too varied to be worth
    interning. `indents` counts the spaces that opened each cell. Day numbers count from
    `day_zero`.
    """

    file: str
    sheet: str
    separator: str
    contents: NDArray[np.object_]
    cells: Integers
    turned: bool = False
    top: int = 0
    left: int = 0
    figures: Spellings = field(default_factory=lambda: np.empty(0, "S8"))
    indents: NDArray[np.int8] | None = None
    day_zero: date = date(1899, 12, 30)
    _words: dict[int, str] = field(default_factory=dict, repr=False)

    @property
    def size(self) -> int:
        """How many contents there are."""
        return len(self.contents) + len(self.figures)

    def turn(self) -> Grid:
        indents = None if self.indents is None else self.indents.T
        return replace(
            self,
            cells=self.cells.T,
            turned=not self.turned,
            indents=indents,
            top=self.left,
            left=self.top,
        )

    def cut(self, start: int, stop: int) -> Grid:
        """Those rows alone."""
        indents = None if self.indents is None else self.indents[start:stop]
        return replace(self, cells=self.cells[start:stop], indents=indents, top=self.top + start)

    def rewritten(self, column: int, rewrite: Callable[[str], str]) -> Grid:
        """With other texts in one column."""
        old = self.distinct(self.cells[:, column])
        texts = np.array([rewrite(self.word(content)) for content in old], object)
        codes, distinct = pd.factorize(texts)
        moved = np.arange(self.size)
        moved[len(self.contents) :] += len(distinct)
        cells = moved[self.cells]
        # Equal texts share a content, and an empty one is the blank.
        moved[old] = np.where(texts == "", BLANK, len(self.contents) + codes)
        cells[:, column] = moved[self.cells[:, column]]
        contents = np.concatenate([self.contents, distinct])
        return replace(self, contents=contents, cells=cells, _words={})

    def with_copy(self, column: int) -> Grid:
        """With one column repeated after the last."""
        order = [*range(self.cells.shape[1]), column]
        indents = None if self.indents is None else self.indents[:, order]
        return replace(self, cells=self.cells[:, order], indents=indents)

    def word(self, content: int) -> str:
        """One content as a single line of text."""
        if (word := self._words.get(content)) is None:
            beyond = content - len(self.contents)
            item = self.contents[content] if beyond < 0 else self.figures[beyond].decode()
            word = self._words[content] = (
                unicodedata.normalize("NFC", " ".join(item.split()))
                if isinstance(item, str)
                else f"{item:.15g}"
            )
        return word

    def words(self, cells: Integers) -> list[str]:
        return [*map(self.word, cells.tolist())]

    def text(self, row: int, column: int) -> str:
        return self.word(self.cells[row, column])

    def distinct(self, cells: Integers) -> Integers:
        """The contents that occur, in order of appearance and without the blank."""
        flat = cells.ravel("K")
        if len(flat) < 200:  # pandas' own set-up would take the longest
            return np.fromiter(dict.fromkeys(filter(None, flat.tolist())), np.int64)
        found = pd.unique(flat)
        return np.asarray(found[found != BLANK])

    def occurring(self, cells: Integers) -> Integers:
        """`distinct` in no useful order, which is far quicker for a long column."""
        return np.flatnonzero(np.bincount(cells, minlength=1)[1:]) + 1

    def sample(self, column: int) -> Integers:
        """The first few distinct contents of a column."""
        contents = self.distinct(self.cells[:_SAMPLED_CELLS, column])
        if len(contents) < _SAMPLED_CONTENTS and len(self.cells) > _SAMPLED_CELLS:
            stride = len(self.cells) // _SAMPLED_CELLS
            contents = self.distinct(np.concatenate([contents, self.cells[::stride, column]]))
        return contents[:_SAMPLED_CONTENTS]

    @property
    def title(self) -> str:
        return f"{self.file}, sheet “{self.sheet}”" if self.sheet else self.file

    def place(self, row: int, column: int) -> str:
        """A cell as a spreadsheet shows it."""
        row, column = row + self.top, column + self.left
        row, column = (column, row) if self.turned else (row, column)
        return f"row {row + 1}, column {letters(column)}"

    def row_name(self, row: int) -> str:
        return _line_name(row + self.top, is_column=self.turned)

    def column_name(self, column: int) -> str:
        return _line_name(column + self.left, is_column=not self.turned)

    def quote(self, row: int, column: int) -> str:
        text = self.text(row, column)
        return f"“{text if len(text) <= 60 else text[:59] + '…'}”"

    def error(self, row: int, column: int, problem: str) -> TourCastError:
        return TourCastError(f"{self.title}, {self.place(row, column)}: {problem}")

    def ask(
        self,
        row: int,
        column: int,
        cause: str,
        choice: str,
        answers: Mapping[str, Changes] | None = None,
    ) -> Question:
        message = self.error(row, column, f"{cause} Set {named(choice)}.")
        return Question(str(message), choice, answers)


@dataclass(frozen=True)
class Book:
    """The grids of the sheets to be read, and the names of all of a workbook's sheets."""

    file: str
    grids: list[Grid]
    sheet_names: tuple[str, ...] = ()


def take(cells: Integers, rows: Integers) -> Integers:
    """Those rows, which are in order. An unbroken run of them is not copied."""
    unbroken = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    return cells[rows[0] : rows[-1] + 1] if unbroken else cells[rows]


def fill_down(cells: Integers) -> Integers:
    """Each blank takes what stands above it, as under a merged cell."""
    if cells.all():
        return cells
    return np.asarray(cells[np.maximum.accumulate(np.where(cells, np.arange(len(cells)), 0))])


def number_rows(columns: Iterable[NDArray[Any]]) -> Integers:
    """Equal rows get the same number, in order of appearance. There is at least one column."""
    columns = list(columns)
    opens = np.zeros(len(columns[0]), bool)
    varied = []
    for cells in columns:
        if (changes := cells[1:] != cells[:-1]).any():
            opens[1:] |= changes
            varied.append(cells)
    opens[:1] = True
    # Rows often come in long runs, and each run is looked up once.
    starts = np.flatnonzero(opens) if np.count_nonzero(opens) * 4 < len(opens) else None
    keys, *others = (cells if starts is None else cells[starts] for cells in varied or columns[:1])
    for cells in others:
        if _span(keys) * _span(cells) >= 2**63:
            keys = _numbered(keys)
        if _span(keys) * _span(cells) >= 2**63:
            cells = _numbered(cells)
        keys = keys.astype(np.int64, copy=False) * _span(cells) + cells.astype(np.int64, copy=False)
    numbered = _numbered(keys)
    return numbered if starts is None else np.repeat(numbered, np.diff(starts, append=len(opens)))


def _span(cells: NDArray[Any]) -> int:
    return int(cells.max()) + 1


def _numbered(cells: NDArray[Any]) -> Integers:
    # Unprompted, pandas makes its table as large as the column, which is slower.
    return np.asarray(pd.factorize(cells, size_hint=1024)[0])


def first_places(numbered: Integers) -> Integers:
    """Where each number first occurs, when things are numbered in order of appearance."""
    if not len(numbered):
        return numbered
    numbered = numbered[: numbered.argmax() + 1]
    starts = np.flatnonzero(np.append(True, numbered[1:] > numbered[:-1]))
    highest = np.maximum.accumulate(numbered[starts])
    return starts[np.searchsorted(highest, np.arange(highest[-1] + 1))]


def _line_name(line: int, is_column: bool) -> str:
    return f"column {letters(line)}" if is_column else f"row {line + 1}"


def letters(column: int) -> str:
    more, letter = divmod(int(column), 26)
    return (letters(more - 1) if more else "") + chr(ord("A") + letter)
