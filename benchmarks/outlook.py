"""How long a planner waits for a change to show in the window, and for totals to be proposed."""

from __future__ import annotations

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from tourcast_core.periods import Period
from tourcast_core.planning.overrides import Override
from tourcast_core.planning.proposal import propose
from tourcast_core.planning.scenarios import RecoveryPath, WhatIf
from tourcast_core.series import Series

_MONTHS, _REPEATS = 234, 7


def invented(regions: int, markets: int) -> tuple[Series, ...]:
    """A total, and each region before its markets, through a closure and most of the way back."""
    rng, months, first = np.random.default_rng(0), np.arange(_MONTHS), Period.parse("2006-01")
    shares = np.interp(months, [169, 171, 190, 215], [1, 0.02, 0.02, 0.9])
    series, total = [], np.zeros(_MONTHS)
    for region in range(regions):
        seasons = 0.3 * np.cos((months - rng.integers(12, size=(markets, 1))) * np.pi / 6)
        logs = rng.normal(8, 1, (markets, 1)) + seasons + rng.normal(0, 0.05, seasons.shape)
        rows = np.round(np.exp(logs + 0.003 * months) * shares)
        series.append(Series(f"Region {region}", first, rows.sum(axis=0)))
        series += [Series(f"Market {region}.{k}", first, row) for k, row in enumerate(rows)]
        total += rows.sum(axis=0)
    return Series("Total", first, total), *series


def waits() -> None:
    from PySide6.QtCore import QEventLoop

    from tourcast_core.project import Project, Source
    from tourcast_gui.app import application, throw_away_preferences, wait_for_jobs
    from tourcast_gui.main_window import MainWindow
    from tourcast_gui.session import Session

    changes = {
        "Override a market": lambda k: {
            "overrides": (Override(series="Market 3.3", period="2026", percent=k),)
        },
        "Override the total": lambda k: {
            "overrides": (Override(series="Total", period="2026", percent=k),)
        },
        "Change three recovery paths": lambda k: {
            "recoveries": tuple(
                RecoveryPath(name=str(n), by="2027", share=n + k) for n in (70, 85, 100)
            )
        },
        "Change a what-if": lambda k: {
            "what_ifs": (WhatIf(series="Market 1.1", since="2026", extra=k),)
        },
    }
    app, session = application(), Session()
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(session, throw_away_preferences(Path(folder)))
        window.show()
        session.load_analyses()
        wait_for_jobs(session)
        session.adopt(Project.of(Source("Invented", invented(10, 19))))
        session.run("outlook")
        wait_for_jobs(session)
        for name, change in changes.items():
            times, work = [], time.process_time()
            for k in range(1, _REPEATS + 1):
                started, loop = time.perf_counter(), QEventLoop()
                session.drafts.change("outlook", change(k))
                session.runs_changed.connect(loop.quit)
                loop.exec()
                app.processEvents()  # paints the result
                times.append(time.perf_counter() - started)
            wait, work = statistics.median(times), (time.process_time() - work) / _REPEATS
            print(f"| {name}, 201 series | {wait * 1e3:.0f} ms ({work * 1e3:.0f} of processor) |")
        window.close()


def proposing() -> None:
    series = invented(100, 99)
    started = time.perf_counter()
    count, seconds = len(propose(series)), time.perf_counter() - started
    print(f"| Find {count} totals in {len(series):,} series | {seconds * 1e3:.0f} ms |")


if __name__ == "__main__":
    proposing()
    waits()
