"""Headings that join a period to a name, as in "Guest nights 2024M01" or "January Arrivals"."""

from __future__ import annotations

from collections.abc import Callable

from tourcast_core.importing.dates import read_part, read_period
from tourcast_core.importing.grid import Grid

_LINES = 20
_LONGEST_PERIOD = 3  # words


def separated(grid: Grid, has_years: bool) -> Grid:
    """With those names moved to a line of their own, or the same grid.

    Where the sheet already `has_years`, only the parts of a year are looked for.
    """
    reads: Callable[[str], object] = read_part if has_years else read_period
    for view in (grid.turn(), grid):
        for column in range(min(view.cells.shape[1], _LINES)):
            texts = [view.word(content) for content in view.sample(column)]
            for leading in (True, False):
                pairs = [_split(text, leading, reads) for text in texts]
                joined = [(period, name) for period, name in pairs if name]
                periods, names = ({pair[side] for pair in joined} for side in (0, 1))
                # A long list of measures may show only one of its periods in the sample.
                crossed = len(periods) > 1 + has_years and len(names) < len(joined)
                if len(joined) * 2 >= len(texts) and (crossed or len(joined) > 40):
                    return _parted(view, column, leading, reads)
    return grid


def _parted(view: Grid, column: int, leading: bool, reads: Callable[[str], object]) -> Grid:
    # The new line comes last, so that every cell keeps its place in messages.
    view = view.with_copy(column)
    view = view.rewritten(column, lambda text: _split(text, leading, reads)[0])
    view = view.rewritten(-1, lambda text: _split(text, leading, reads)[1])
    return view.turn() if view.turned else view


def _split(text: str, leading: bool, reads: Callable[[str], object]) -> tuple[str, str]:
    """The period at one end of a text and the rest, or else the text and nothing."""
    pieces = text.split()
    if len(pieces) > 1 and not reads(text):
        for length in range(min(_LONGEST_PERIOD, len(pieces) - 1), 0, -1):
            cut = length if leading else -length
            ends = " ".join(pieces[:cut]), " ".join(pieces[cut:])
            period, name = ends if leading else ends[::-1]
            if reads(period):
                return period, name.strip(" ,:;-–")
    return text, ""
