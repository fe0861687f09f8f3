"""Opening files: a long CSV against pandas, its growth with size, and the published files."""

from __future__ import annotations

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, best_time, report
from tourcast_core.importing import preview, read_file


def long_table(folder: str, rows: int) -> Path:
    months = pd.period_range("1980-01", periods=500, freq="M").astype(str)
    markets = [f"Market {number}" for number in range(rows // len(months))]
    frame = pd.MultiIndex.from_product([markets, months], names=["Market", "Month"]).to_frame()
    frame["Arrivals"] = np.random.default_rng(0).integers(0, 1_000_000, rows)
    frame.to_csv(path := Path(folder) / f"{rows}.csv", index=False)
    return path


def speed() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for rows in (100_000, 1_000_000):
            path = long_table(folder, rows)
            ours, theirs = (best_time(partial(read, path)) for read in (read_file, pd.read_csv))
            tracemalloc.start()
            read_file(path)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            report(f"Reading {rows:,} rows into series ({peak:.0f} MB)", ours, "read_csv", theirs)


def published() -> None:
    for path in sorted((SHARED / "data" / "published").glob("[0-9]*")):
        print(f"{path.name}: {best_time(partial(preview, path), 1):.2f} s")


if __name__ == "__main__":
    speed()
    published()
