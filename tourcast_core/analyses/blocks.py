"""Long tables, put together from each series' arrays rather than row by row."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tourcast_core.periods import Period
from tourcast_core.progress import Progress
from tourcast_core.result import Column, Format, Table

# Some rows of a table. For each column it has an array, or the one value that they all share.
Block = tuple[Any, ...]


def stacked(
    id: str,
    title: str,
    columns: Sequence[Column],
    blocks: Sequence[Block],
    progress: Progress,
    compare_within: tuple[str, ...] = (),
) -> Table:
    if not blocks:
        return Table.of_rows(id, title, columns, (), compare_within)
    sizes = [next((c.size for c in block if isinstance(c, np.ndarray)), 1) for block in blocks]
    edges, arrays = np.cumsum([0, *sizes]).tolist(), {}
    for place, column in enumerate(columns):
        progress.check()
        cells = np.empty(edges[-1], object if column.format is Format.TEXT else float)
        for block, start, stop in zip(blocks, edges, edges[1:], strict=False):
            cells[start:stop] = block[place]
        arrays[column.key] = _typed(column.format, cells)
    return Table(id, title, tuple(columns), pd.DataFrame(arrays, copy=False), compare_within)


def _typed(format: Format, cells: NDArray[Any]) -> Any:
    if format is Format.INTEGER:
        missing = np.isnan(cells)
        return pd.arrays.IntegerArray(np.where(missing, 0, cells).astype(np.int64), missing)
    return pd.array(cells, "str", copy=False) if format is Format.TEXT else cells


def as_block(rows: Sequence[Sequence[Any]]) -> Block:
    """One or more rows, in a form that is small to keep and quick to send between processes."""
    return tuple(
        np.array(cells, object if isinstance(cells[0], str) else float)
        for cells in zip(*rows, strict=True)
    )


@lru_cache(maxsize=64)
def period_names(first: Period, count: int) -> NDArray[np.object_]:
    """Remembered, since series mostly share a calendar."""
    return np.array(first.labels(count), dtype=object)
