"""Headings that join a period to a name, as in "Guest nights 2024M01" or "January Arrivals"."""

from __future__ import annotations

from functools import lru_cache

from tourcast_core.importing.dates import read_part, read_period
from tourcast_core.importing.grid import Grid
from tourcast_core.importing.words import LETTER

_LINES = 20
_LONGEST_PERIOD, _LONGEST_HEADING = 3, 30  # words
_MANY_NAMES = 40


def separated(grid: Grid, has_years: bool) -> Grid:
    """With those names moved to a row of their own, or the same grid.

    Where the sheet already `has_years`, only the parts of a year are looked for.
    """
    view = grid.turn()
    for row in range(min(len(grid.cells), _LINES)):
        if _is_compound(view.words(view.sample(row)), has_years):
            # The new row comes last, so that every cell keeps its place in messages.
            view = view.with_copy(row).rewritten(row, lambda text: _split(text, has_years)[0])
            return view.rewritten(-1, lambda text: _split(text, has_years)[1]).turn()
    return grid


def _is_compound(texts: list[str], has_years: bool) -> bool:
    if not any(_split(text, has_years)[1] for text in texts[:: len(texts) // 6 + 1]):
        return False
    joined = [pair for text in texts if (pair := _split(text, has_years))[1]]
    periods, names = ({pair[side] for pair in joined} for side in (0, 1))
    crossed = len(periods) > 1 + has_years and len(names) < len(joined)
    # A long list of names may show only one of its periods in the sample.
    many = len(names) > _MANY_NAMES and not has_years
    return len(joined) * 2 >= len(texts) and (crossed or many)


@lru_cache(maxsize=4096)
def _split(text: str, has_years: bool) -> tuple[str, str]:
    """The period in a text and the rest, or else the text and nothing."""
    pieces = text.replace("_", " ").split()
    if 1 < len(pieces) <= _LONGEST_HEADING and not _fineness(text, has_years):
        for length in range(min(_LONGEST_PERIOD, len(pieces) - 1), 0, -1):
            runs = [" ".join(pieces[at : at + length]) for at in range(len(pieces) - length + 1)]
            # The numbers in "Top 10 2023" are no month.
            fineness = [
                _fineness(run, has_years) if length == 1 or LETTER.search(run) else 0
                for run in runs
            ]
            if any(fineness):
                at = fineness.index(max(fineness))
                return runs[at], " ".join(pieces[:at] + pieces[at + length :]).strip(" ,:;-–")
    return text, ""


def _fineness(text: str, has_years: bool) -> int:
    """How many such periods a year has, or 0 if the text is none."""
    found = read_part(text) if has_years else next(iter(read_period(text).values()), None)
    return found.frequency.per_year if found else 0
