"""Time and memory of every export of a large forecast, and the workbook beside pandas'."""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import best_time, report
from tourcast_core import analyses
from tourcast_core.export import FORMATS, export
from tourcast_core.importing import read_file
from tourcast_core.progress import Progress
from tourcast_core.result import Result
from tourcast_core.samples import SAMPLES


def large_result(count: int) -> Result:
    """One real forecast, repeated under `count` names."""
    one = analyses.load("forecast").run(read_file(SAMPLES[0].path).series[:1])
    names = [f"Market {number}" for number in range(count)]
    tables = []
    for table in one.tables:
        rows = len(table.frame)
        frame = table.frame.iloc[np.tile(np.arange(rows), count)].reset_index(drop=True)
        tables.append(replace(table, frame=frame.assign(series=np.repeat(names, rows))))
    return replace(
        one,
        tables=tuple(tables),
        charts=tuple(replace(chart, series=name) for name in names for chart in one.charts),
        notes=tuple(replace(note, series=name) for name in names for note in one.notes),
    )


def speed() -> None:
    result = large_result(1000)
    table = result.table()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.xlsx"
        ours = best_time(lambda: export(result, path, table=table), 2)
        back = pd.read_excel(path, engine="calamine")
        np.testing.assert_allclose(back["Forecast"], table.frame["forecast"])
        theirs = best_time(lambda: table.frame.to_excel(path, engine="xlsxwriter"), 2)
    report(f"{len(table.frame):,} rows as xlsx", ours, "pandas with XlsxWriter", theirs)


def scale(count: int) -> None:
    import resource  # not on Windows

    def peak() -> float:
        units = 1e6 if sys.platform == "darwin" else 1e3
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / units

    result = large_result(count)
    rows = sum(len(table.frame) for table in result.tables)
    print(f"{count:,} series, {rows:,} rows, {len(result.charts):,} charts, {peak():.0f} MB")
    print("| Format | Time | Longest wait for progress | File | Peak memory so far |")
    with tempfile.TemporaryDirectory() as folder:
        for each in FORMATS:
            path, heard = Path(folder) / f"large{each.suffix}", [time.perf_counter()]
            progress = Progress(lambda _, heard=heard: heard.append(time.perf_counter()))
            export(result, path, progress=progress)
            waits = np.diff([*heard, time.perf_counter()])
            print(
                f"| {each.suffix} | {waits.sum():.1f} s | {waits.max():.1f} s | "
                f"{path.stat().st_size / 1e6:.1f} MB | {peak():.0f} MB |",
                flush=True,
            )


if __name__ == "__main__":
    scale(int(sys.argv[1])) if sys.argv[1:] else speed()
