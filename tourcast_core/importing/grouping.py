"""Which rows of a long table belong to one series."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from tourcast_core.importing.grid import BLANK, fill_down, first_places, number_rows
from tourcast_core.series import Integers


def group_rows(
    columns: Mapping[int, Integers], periods: Integers, remarks: set[int]
) -> tuple[Integers, dict[int, Integers]]:
    """Each row's group, and each group's label in every column that is constant within it.

    A column is a key if periods would repeat without it, or if it cuts the table into blocks.
    Others, such as a flag or a weekday, describe single figures. `remarks` are the columns that
    are likeliest to be of that kind.
    """
    labels = dict(columns)
    varied = [column for column, cells in labels.items() if (cells != cells[0]).any()]
    keys = varied.copy()

    def numbered(chosen: Iterable[int]) -> Integers:
        return number_rows([labels[key] for key in chosen] or [np.zeros(len(periods), bool)])

    def slots(groups: Integers) -> int:
        taken = groups * (periods.max() + 1) + periods
        if (size := taken.max() + 1) > 20 * len(taken):
            return len(pd.unique(taken))
        marks = np.zeros(size, bool)
        marks[taken] = True
        return int(np.count_nonzero(marks))

    groups = numbered(keys)
    filled = slots(groups)
    ditto = [key for key in keys if _written_once(labels[key])]
    if filled == len(periods):
        ditto = [key for key in ditto if key not in remarks and np.count_nonzero(labels[key]) > 1]
    if ditto:
        labels |= {key: fill_down(labels[key]) for key in ditto}
        groups = numbered(keys)
        filled = slots(groups)
    for key in sorted(keys, key=lambda key: (key not in remarks, -key)):
        if filled > periods.max() + 1 and len(keys) == 1:
            break
        if key in remarks or not _in_blocks(labels[key]):
            without = numbered(other for other in keys if other != key)
            if slots(without) == filled:
                keys.remove(key)
                groups = without
    firsts = first_places(groups)
    return groups, {
        column: cells[firsts]
        for column, cells in labels.items()
        if column in keys or column not in varied or (cells[firsts][groups] == cells).all()
    }


def _written_once(cells: Integers) -> bool:
    """Whether a blank means "as above". Where labels are repeated, it means "all" instead."""
    if cells[0] == BLANK or cells.all():
        return False
    return not ((cells[1:] == cells[:-1]) & (cells[1:] != BLANK)).any()


def _in_blocks(cells: Integers) -> bool:
    runs = np.count_nonzero(np.diff(cells)) + 1
    return bool(cells.all() and runs < len(cells) and runs == len(pd.unique(cells)))
