"""How a table's figures are shown to people, wherever the table appears."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tourcast_core.result import Best, Column, Format, Table

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from tourcast_core.series import Flags, Floats

_DECIMALS = {
    Format.TEXT: 0,
    Format.INTEGER: 0,
    Format.SCORE: 4,
    Format.DECIMAL: 2,
    Format.PERCENT: 1,
}
_MOST_DECIMALS = 6


def decimals(format: Format, values: ArrayLike) -> int:
    """Decimal places for a whole column. Those of PERCENT count after multiplying by 100.

    Amounts get enough for three figures of the smaller ones, since a rate may share a column
    with counts in the millions. One stray small value does not add decimals to all the others.
    """
    if format is not Format.AMOUNT:
        return _DECIMALS[format]
    sizes = np.abs(np.asarray(values, dtype=np.float64))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if np.all(sizes == np.round(sizes)):
        return 0
    small = np.quantile(sizes, 0.1, method="lower")
    return int(np.clip(2 - np.floor(np.log10(small)), 0, _MOST_DECIMALS))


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


def spelled(table: Table, column: Column) -> list[str]:
    """A column as people read it, with an empty text where there is no figure."""
    if column.format is Format.TEXT:
        return [column.spell(cell) for cell in table.frame[column.key]]
    values = figures(table, column)
    ending = "%" if column.format is Format.PERCENT else "f"
    pattern = f"z,.{decimals(column.format, values)}{ending}"
    return ["" if np.isnan(v) else format(v, pattern).replace("inf", "∞") for v in values]
