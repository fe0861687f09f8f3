"""Time and peak memory of every feature, through the window, the command line and the API.

Each figure is a fresh process, from its start to its end, with its kernels already compiled.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.harness import ROOT
from tourcast_core import combine, models
from tourcast_core.analyses import ANALYSES
from tourcast_core.export import FORMATS

ROUTES = ("window", "command", "api")
SIZES = ("1", "100", "daily", "10000")
_TOURCAST = (sys.executable, str(ROOT / "main.py"))


def invented(size: str, folder: Path) -> Path:
    """Twenty years of seeded arrivals with a closure in them: monthly series, or one daily."""
    daily, generator = size == "daily", np.random.default_rng(7)
    dates = pd.date_range("2005-01-01", "2024-12-31", freq="D" if daily else "MS")
    years, count = np.linspace(0, 20, len(dates))[:, None], 1 if daily else int(size)
    noise = generator.normal(size=(2, len(dates), count))
    logs = generator.normal(9, 1, count) + generator.normal(0.03, 0.02, count) * years
    logs += 0.3 * np.sin(2 * np.pi * (years + generator.random(count))) + 0.05 * noise[0]
    logs += np.cumsum(noise[1], axis=0) * 0.2 / np.sqrt(len(dates))
    logs += 0.3 * daily * (dates.day_of_week.to_numpy()[:, None] >= 5)
    open_share = np.interp(years, [15.1, 15.3, 16.8, 18.5], [1, 0.03, 0.05, 0.95])
    names = [f"Market {number + 1}" for number in range(count)]
    table = pd.DataFrame((np.exp(logs) * open_share).round(), dates.rename("Date"), names)
    table.astype(int).to_csv(path := folder / f"arrivals-{size}.csv")
    return path


def measure(command: Sequence[str], limit: float, **environment: str) -> str:
    """Seconds, and the most memory that the process and its workers held together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        command,
        cwd=ROOT,
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"} | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(one.memory_info().rss for one in family))
        if time.perf_counter() - started > limit:
            process.kill()
            process.wait()
            return f"over {limit:g} s"
        time.sleep(0.03)
    seconds = time.perf_counter() - started
    return "refused" if process.returncode else f"{seconds:.1f} s, {peak / 1e6:,.0f} MB"


def command_for(route: str, analysis: str, path: Path) -> list[str]:
    if route == "command":
        return [*_TOURCAST, analysis, str(path)]
    return [sys.executable, "-m", "benchmarks.routes", route, analysis, str(path)]


def _row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def _heading(*cells: str) -> None:
    print()
    _row(*cells)
    _row(*["---"] * len(cells))


def analyses(files: dict[str, Path], ids: list[str], routes: list[str], limit: float) -> None:
    _heading("Analysis", "Route", *files)
    for id in ids:
        for route in routes:
            cells = [measure(command_for(route, id, path), limit) for path in files.values()]
            _row(f"`{id}`", route, *cells)


def methods(files: dict[str, Path], limit: float) -> None:
    _heading("`forecast --model`", *files)
    for id in (*models.BY_ID, *combine.BY_ID):
        commands = [[*_TOURCAST, "forecast", str(path), "--model", id] for path in files.values()]
        _row(f"`{id}`", *(measure(command, limit) for command in commands))


def exports(files: dict[str, Path], limit: float) -> None:
    _heading("`forecast --out`", *files)
    for suffix in dict.fromkeys(one.suffix for one in FORMATS):
        commands = [
            [*_TOURCAST, "forecast", str(path), "--out", str(path.with_name(f"out{suffix}"))]
            for path in files.values()
        ]
        _row(suffix, *(measure(command, limit) for command in commands))


def starts(path: Path, limit: float) -> None:
    _heading("Start", "")
    _row("`--help`", measure([*_TOURCAST, "--help"], limit))
    empty = str(path.with_name("kernels"))
    for title in ("First forecast, compiling", "Later forecast"):
        _row(title, measure([*_TOURCAST, "forecast", str(path)], 600, NUMBA_CACHE_DIR=empty))


def main(arguments: Sequence[str] | None = None) -> None:
    # The track record needs a project with issued forecasts, and only reads them.
    every = ["read", *(entry.id for entry in ANALYSES if entry.id != "track")]
    parts = ["analyses", "methods", "exports", "starts"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--analyses", nargs="+", choices=every, default=every)
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=list(ROUTES))
    parser.add_argument("--sizes", nargs="+", default=SIZES, help="numbers of series, or daily")
    parser.add_argument("--limit", type=float, default=600, help="seconds for one figure")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        files = {size: invented(size, Path(folder)) for size in options.sizes}
        if "analyses" in options.parts:
            analyses(files, options.analyses, options.routes, options.limit)
        if "methods" in options.parts:
            methods(files, options.limit)
        if "exports" in options.parts:
            exports(files, options.limit)
        if "starts" in options.parts:
            starts(invented("1", Path(folder)), options.limit)


if __name__ == "__main__":
    main()
