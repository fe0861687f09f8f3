"""Opening files: a long CSV against pandas, its growth with size, and the published files."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, best_time, row
from tourcast_core.importing import read_file

_OPEN = "import pathlib, sys, tourcast_core.importing as i; i.preview(pathlib.Path(sys.argv[1]))"
SHAPES = {"500 months": (500, "M"), "100 months": (100, "M"), "10,000 days": (10_000, "D")}


def long_table(folder: str, rows: int, length: int, frequency: str) -> Path:
    periods = pd.period_range("1980-01-01", periods=length, freq=frequency).astype(str)
    markets = [f"Market {number}" for number in range(rows // length)]
    frame = pd.MultiIndex.from_product([markets, periods], names=["Market", "Period"]).to_frame()
    frame["Arrivals"] = np.random.default_rng(0).integers(0, 1_000_000, rows)
    frame.to_csv(path := Path(folder) / f"{rows}.csv", index=False)
    return path


def speed() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for rows, shape in [(100_000, "500 months"), *((1_000_000, shape) for shape in SHAPES)]:
            path = long_table(folder, rows, *SHAPES[shape])
            ours, theirs = (best_time(partial(read, path)) for read in (read_file, pd.read_csv))
            tracemalloc.start()
            read_file(path)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            task = f"Reading {rows:,} rows into series of {shape} ({peak:.0f} MB)"
            ratio = f"{ours / theirs:.1f} times slower"
            row(task, f"{ours * 1e3:.0f} ms", "read_csv", f"{theirs * 1e3:.0f} ms", ratio)


def published() -> None:
    """Each file in a fresh process, start-up included."""
    for path in sorted((SHARED / "data" / "published").glob("[0-9]*")):
        run = partial(subprocess.run, [sys.executable, "-c", _OPEN, path], check=True)
        print(f"{path.name}: {best_time(run, 1):.2f} s")


if __name__ == "__main__":
    speed()
    published()
