"""Time and peak memory of every feature, through the window, the command line and the API.

Each figure is a fresh process, from its start to its end, with its kernels already compiled.
"""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.harness import ROOT, heading, row
from benchmarks.inputs import LAYOUTS, invented
from benchmarks.routes import REFUSED
from tourcast_core import combine, models
from tourcast_core.analyses import ANALYSES
from tourcast_core.export import FORMATS

ROUTES = ("window", "command", "api")
SIZES = ("1", "daily", "100", "1000", "10000")
_TOURCAST = (sys.executable, str(ROOT / "main.py"))
_AS_INSTALLED = {"QT_QPA_PLATFORM": "offscreen", "PYTHONDONTWRITEBYTECODE": ""}
# The cheapest model, so that an export's own time shows.
_EXPORTED = "snaive"


@dataclass(frozen=True)
class Feature:
    kind: str
    name: str
    analysis: str
    options: tuple[str, ...] = ()
    layout: str = LAYOUTS[0]


@dataclass(frozen=True)
class Cost:
    time: str
    megabytes: float


def features(folder: Path) -> Iterator[Feature]:
    for layout in LAYOUTS:
        yield Feature("import", layout, "read", layout=layout)
    for entry in ANALYSES:
        layout = LAYOUTS[-1] if entry.id == "track" else LAYOUTS[0]
        yield Feature("analysis", entry.id, entry.id, layout=layout)
    for kind, ids in (("model", models.BY_ID), ("combiner", combine.BY_ID)):
        yield from (Feature(kind, id, "forecast", ("--model", id)) for id in ids if id != "auto")
    for suffix in (one.suffix for one in FORMATS):
        options = "--model", _EXPORTED, "--out", str(folder / f"out{suffix}")
        yield Feature("export", suffix[1:], "forecast", options)


def measure(command: Sequence[str], limit: float, **environment: str) -> Cost:
    """Seconds, and the most memory that the process and its workers held together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        command,
        cwd=ROOT,
        env=os.environ | _AS_INSTALLED | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while (seconds := time.perf_counter() - started) < limit and process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(one.memory_info().rss for one in family))
        with contextlib.suppress(psutil.TimeoutExpired):
            process.wait(min(0.05 + seconds / 50, 0.5))
    if process.poll() is None:
        for one in (*process.children(recursive=True), process):
            one.kill()
        process.wait()
        return Cost(f">{limit:g}", peak / 1e6)
    taken = f"{seconds:.1f}" if seconds < 10 else f"{seconds:.0f}"
    outcomes = {0: taken, REFUSED: f"refused in {taken}"}
    return Cost(outcomes.get(process.returncode, "FAILED"), peak / 1e6)


def _cell(costs: Sequence[Cost]) -> str:
    return f"{' / '.join(one.time for one in costs)} ({max(one.megabytes for one in costs):,.0f})"


def table(only: Sequence[str], sizes: Sequence[str], routes: Sequence[str], limit: float) -> None:
    """`only` has the kinds and names of the features wanted, or is empty for all."""
    print(f"\nSeconds by {' / '.join(routes)}, and the highest peak in megabytes")
    heading("Kind", "Feature", *sizes)
    with tempfile.TemporaryDirectory() as name:
        for feature in features(folder := Path(name)):
            if only and not {feature.kind, feature.name} & set(only):
                continue
            cells = []
            for size in sizes:
                task = (
                    feature.analysis,
                    str(invented(size, folder, feature.layout)),
                    *feature.options,
                )
                cells.append(_cell([measure((*_starter(r), *task), limit) for r in routes]))
            row(feature.kind, f"`{feature.name}`", *cells)


def _starter(route: str) -> tuple[str, ...]:
    return _TOURCAST if route == "command" else (sys.executable, "-m", "benchmarks.routes", route)


def starts(routes: Sequence[str], limit: float) -> None:
    heading("Start", f"Seconds by {' / '.join(routes)} (megabytes)")
    row("`tourcast --help`", _cell([measure([*_TOURCAST, "--help"], limit)]))
    with tempfile.TemporaryDirectory() as name:
        task = "forecast", str(invented("1", Path(name)))
        for title in ("The first forecast, which compiles", "A later one"):
            costs = [
                measure((*_starter(r), *task), limit, NUMBA_CACHE_DIR=str(Path(name, r)))
                for r in routes
            ]
            row(title, _cell(costs))
