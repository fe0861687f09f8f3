"""How a table's figures are shown to people, wherever the table appears."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tourcast_core.result import SERIES, Best, Column, Format, Table

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from tourcast_core.series import Flags, Floats, Integers

_DECIMALS = {
    Format.TEXT: 0,
    Format.INTEGER: 0,
    Format.SCORE: 4,
    Format.DECIMAL: 2,
    Format.PERCENT: 1,
}
_MOST_DECIMALS = 6


def decimals(format: Format, values: ArrayLike) -> int:
    """Decimal places for a run of figures. Those of PERCENT count after multiplying by 100.

    Amounts get enough for three figures of the smaller ones, but for a stray small value.
    """
    if format is not Format.AMOUNT:
        return _DECIMALS[format]
    sizes = np.abs(np.asarray(values, dtype=np.float64))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if np.all(sizes == np.round(sizes)):
        return 0
    return int(_for_three_figures(np.quantile(sizes, 0.1, method="lower")))


def _for_three_figures(sizes: ArrayLike) -> Integers:
    return np.asarray(np.clip(2 - np.floor(np.log10(sizes)), 0, _MOST_DECIMALS), dtype=np.int64)


def row_decimals(table: Table) -> list[Integers]:
    """For each column, the decimal places of each row.

    A rate may share a column with counts in the millions, so a series' amounts all get enough for
    three figures of its own middle one, or none if they are whole.
    """
    count = len(table.frame)
    named = SERIES.key in table.frame
    owners = pd.factorize(table.frame[SERIES.key])[0] + 1 if named else np.zeros(count, np.int64)
    amounts = [figures(table, c) for c in table.columns if c.format is Format.AMOUNT]
    sizes = np.abs(np.concatenate([[], *amounts]))
    known = np.isfinite(sizes) & (sizes > 0)
    sizes, whose = sizes[known], np.tile(owners, len(amounts))[known]
    tally = np.zeros((owners.max(initial=0) + 1, _MOST_DECIMALS + 1))
    np.add.at(tally, (whose, _for_three_figures(sizes)), 1)
    middle = (2 * tally.cumsum(axis=1) > tally.sum(axis=1, keepdims=True)).argmax(axis=1)
    own = np.where(np.bincount(whose, sizes % 1, len(tally)) > 0, middle, 0)[owners]
    return [
        own if column.format is Format.AMOUNT else np.full(count, _DECIMALS[column.format])
        for column in table.columns
    ]


def figures(table: Table, column: Column) -> Floats:
    """A column of numbers, with NaN where there is none."""
    return table.frame[column.key].to_numpy(dtype=np.float64, na_value=np.nan)


def best_rows(table: Table, column: Column) -> Flags:
    """The rows that hold the column's best value. A figure with no rival is not the best."""
    if column.best is None:
        return np.zeros(len(table.frame), dtype=np.bool_)
    values = pd.Series(figures(table, column))
    keys = [table.frame[key].to_numpy() for key in table.compare_within]
    groups = values.groupby(keys or [np.zeros(len(values))], sort=False, dropna=False)
    best = groups.transform("min" if column.best is Best.LOWEST else "max")
    return ((values == best) & (groups.transform("count") > 1)).to_numpy(dtype=np.bool_)


def spelled(table: Table) -> list[list[str]]:
    """Each column as people read it, with an empty text where there is no figure."""
    pairs = zip(table.columns, row_decimals(table), strict=True)
    return [_spelled(table, column, places) for column, places in pairs]


def _spelled(table: Table, column: Column, places: Integers) -> list[str]:
    if column.format is Format.TEXT:
        return [column.spell(cell) for cell in table.frame[column.key].tolist()]
    ending = "%" if column.format is Format.PERCENT else "f"
    return [
        "" if math.isnan(value) else f"{value:z,.{own}{ending}}".replace("inf", "∞")
        for value, own in zip(figures(table, column).tolist(), places.tolist(), strict=True)
    ]
