"""Gathering a sheet's cells into a grid, a block of rows at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from tourcast_core.importing.grid import Grid, Spellings, first_places, number_rows
from tourcast_core.importing.limits import MAX_SERIES, check_cells
from tourcast_core.importing.numerals import LONGEST, as_words, opens_with_digit
from tourcast_core.progress import Progress
from tourcast_core.series import Integers

_COMPARED = 3 * MAX_SERIES // 2  # rows, among which the codes of series would have to recur


class GridBuilder:
    """Blocks are small, so that no step keeps the window waiting or delays a cancellation."""

    def __init__(self, file: str, progress: Progress) -> None:
        self._file, self._progress = file, progress
        self._codes: dict[str | float, int] = defaultdict(count(1).__next__, {"": 0})
        self._blocks: list[tuple[slice, Integers]] = []
        self._columns: dict[int, list[tuple[slice, Spellings]]] = defaultdict(list)
        self.height = self._width = 0

    def add_rows(self, rows: Sequence[Sequence[str | float]]) -> None:
        lengths = np.array([*map(len, rows)])
        place = self._room(len(rows), width := int(lengths.max(initial=0)))
        cells = np.zeros((len(rows), width), np.int64)
        cells[np.arange(width) < lengths[:, None]] = self._coded(chain.from_iterable(rows))
        self._blocks.append((place, cells))

    def add_columns(self, columns: Sequence[Spellings]) -> None:
        place = self._room(len(columns[0]), len(columns))
        for at, texts in enumerate(columns):
            self._columns[at].append((place, texts))

    def grid(self, sheet: str, separator: str) -> Grid:
        cells = np.zeros((self.height, self._width), np.int64, order="F")
        while self._blocks:
            place, block = self._blocks.pop()
            cells[place, : block.shape[1]] = block
        varied, figures = [], list[Spellings]()
        for at in list(self._columns):
            self._progress.check()
            places, pieces = zip(*self._columns.pop(at), strict=True)
            texts = np.concatenate(pieces)
            if _are_figures(texts[:_COMPARED]):
                others = np.flatnonzero(~opens_with_digit(texts))
                figures.append(np.delete(texts, others) if len(others) else texts)
                varied.append((at, places, others, self._interned(texts[others])))
            else:
                _put(cells[:, at], places, self._interned(texts))
        contents, merged, spaces = self._trimmed()
        indents = spaces[cells] if spaces.any() else None
        cells = merged[cells] if len(contents) < len(merged) else cells
        size = len(contents)
        for texts, (at, places, others, interned) in zip(figures, varied, strict=True):
            codes = np.arange(size, size := size + len(texts))
            if len(others):
                codes = np.insert(codes, others - np.arange(len(others)), merged[interned])
            _put(cells[:, at], places, codes)
        spelled = np.concatenate([np.empty(0, "S8"), *figures])
        return Grid(self._file, sheet, separator, contents, cells, figures=spelled, indents=indents)

    def _room(self, height: int, width: int) -> slice:
        self._progress.check()
        self.height, self._width = self.height + height, max(self._width, width)
        check_cells(self._file, self.height * self._width)
        return slice(self.height - height, self.height)

    def _coded(self, contents: Iterable[str | float]) -> Integers:
        return np.fromiter(map(self._codes.__getitem__, contents), np.int64)

    def _interned(self, texts: Spellings) -> Integers:
        numbered = number_rows(as_words(texts).T)
        codes = self._coded(map(bytes.decode, texts[first_places(numbered)].tolist()))
        return codes.take(numbered, out=numbered, mode="clip")  # which spares a copy

    def _trimmed(self) -> tuple[NDArray[np.object_], Integers, NDArray[np.int8]]:
        """The contents without spaces round them, and each code's place among them and indent."""
        raw = list(self._codes)
        merged, spaces, added = np.arange(len(raw)), np.zeros(len(raw), np.int8), dict[str, int]()
        kept = np.ones(len(raw), bool)
        for at, text in enumerate(raw):
            if type(text) is str and (plain := text.strip()) != text:
                spaces[at] = min(len(text) - len(text.lstrip()), 99)
                merged[at] = self._codes.get(plain, added.setdefault(plain, at))
                raw[at], kept[at] = plain, merged[at] == at
        return np.array(raw, object)[kept], (kept.cumsum() - 1)[merged], spaces


def _are_figures(texts: Spellings) -> bool:
    """Whether these are too varied to be the names or codes of series, and need no comparing."""
    if texts.itemsize > LONGEST or len(set(texts[:500].tolist())) < 200:
        return False
    numerals = texts[opens_with_digit(texts)]
    return bool(number_rows(as_words(numerals).T).max(initial=0) * 3 >= len(texts) * 2)


def _put(column: Integers, places: Sequence[slice], codes: Integers) -> None:
    for place in places:
        length = place.stop - place.start
        column[place], codes = codes[:length], codes[length:]
