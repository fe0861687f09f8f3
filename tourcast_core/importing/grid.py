"""A sheet as a grid of interned cells, so that each distinct text is parsed once."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tourcast_core.errors import TourCastError
from tourcast_core.importing.choices import Changes, Question, named
from tourcast_core.series import Integers

BLANK = 0


@dataclass(frozen=True, eq=False)
class Grid:
    """`cells[row, column]` is a position in `contents`, and BLANK is the empty cell.

    A content is trimmed text, or a float where a workbook stored a number. `separator` is empty
    for a workbook. A `turned` grid has rows and columns swapped, but names places as the file does.
    `top` and `left` count the rows and columns of the sheet that lie before a cut-out table.
    """

    file: str
    sheet: str
    separator: str
    contents: NDArray[np.object_]
    cells: Integers
    turned: bool = False
    top: int = 0
    left: int = 0

    @staticmethod
    def of(file: str, sheet: str, separator: str, table: NDArray[Any]) -> Grid:
        """Intern a two-dimensional array of strings and floats."""
        codes, distinct = pd.factorize(np.concatenate([np.array([""], object), table.ravel("F")]))
        trimmed = distinct.copy()
        trimmed[:] = [item.strip() if type(item) is str else item for item in distinct.tolist()]
        if (trimmed != distinct).any():
            merged, trimmed = pd.factorize(trimmed)
            codes = merged[codes]
        return Grid(file, sheet, separator, trimmed, codes[1:].reshape(table.shape, order="F"))

    def turn(self) -> Grid:
        return replace(
            self, cells=self.cells.T, turned=not self.turned, top=self.left, left=self.top
        )

    def cut(self, start: int, stop: int) -> Grid:
        """Those rows alone."""
        return replace(self, cells=self.cells[start:stop], top=self.top + start)

    def word(self, content: int) -> str:
        """One content as a single line of text."""
        item = self.contents[content]
        if not isinstance(item, str):
            return f"{item:.15g}"
        return unicodedata.normalize("NFC", " ".join(item.split()))

    def text(self, row: int, column: int) -> str:
        return self.word(self.cells[row, column])

    def distinct(self, cells: Integers) -> Integers:
        """The contents that occur, in order of appearance and without the blank."""
        found = pd.unique(cells.ravel("K"))
        return np.asarray(found[found != BLANK])

    @property
    def title(self) -> str:
        return f"{self.file}, sheet “{self.sheet}”" if self.sheet else self.file

    def place(self, row: int, column: int) -> str:
        """A cell as a spreadsheet shows it."""
        row, column = row + self.top, column + self.left
        row, column = (column, row) if self.turned else (row, column)
        return f"row {row + 1}, column {_letters(column)}"

    def row_name(self, row: int) -> str:
        row += self.top
        return f"column {_letters(row)}" if self.turned else f"row {row + 1}"

    def column_name(self, column: int) -> str:
        return self.turn().row_name(column)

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


def fill_down(cells: Integers) -> Integers:
    """Each blank takes what stands above it, as under a merged cell."""
    return np.asarray(cells[np.maximum.accumulate(np.where(cells, np.arange(len(cells)), 0))])


def first_places(numbered: Integers) -> Integers:
    """Where each number first occurs, when things are numbered in order of appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbered), prepend=-1))


def _letters(column: int) -> str:
    more, letter = divmod(int(column), 26)
    return (_letters(more - 1) if more else "") + chr(ord("A") + letter)
