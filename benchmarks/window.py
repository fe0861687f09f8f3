"""How soon the window shows, how long it ever stalls, and how soon Cancel and closing act.

On a machine with no display: xvfb-run python -m benchmarks.window
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QLineEdit

from benchmarks.harness import ROOT
from tourcast_core.periods import Period
from tourcast_core.result import SERIES, Column, Format, Table
from tourcast_core.samples import SAMPLES
from tourcast_gui.app import application, throw_away_preferences, wait_for_jobs
from tourcast_gui.exporting import start_export, whole_report
from tourcast_gui.main_window import MainWindow
from tourcast_gui.session import Session

_MANY, _MONTHS, _AHEAD = 10_000, 120, 24
# The app's own start, which ends the process once the window has been painted.
_FIRST_WINDOW = """
import os, sys
from pathlib import Path
from tourcast_gui import app, launch, session
app.QSettings = lambda *_, kept=app.throw_away_preferences(Path(sys.argv[1])): kept
session.Session.load_analyses = lambda _: os._exit(0)
launch.main([])
"""


def speed() -> None:
    application()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _row("From starting to the first window", min(_first_window(folder) for _ in range(3)))
        window = MainWindow(Session(), throw_away_preferences(folder))
        window.session.failed.connect(lambda *words: print(*words, file=sys.stderr))
        window.show()
        try:
            _stall(window, "loading the analyses", window.session.load_analyses)
            _stall(window, "warming up", window.session.warm_up)
            _on_the_sample(window, folder)
            _on_many_series(window, folder)
        finally:
            window.close()


def _on_the_sample(window: MainWindow, folder: Path) -> None:
    session = window.session
    _stall(window, "opening the Australian sample", partial(window.files.open_sample, SAMPLES[0]))
    for id in ("study", "combine"):
        _cancel(window, id)
    for id in ("forecast", "outlook", "study", "combine"):
        _stall(window, f"running {session.entries[id].title}", partial(session.run, id))
    for name in ("report.pdf", "report.docx", "everything.xlsx"):
        export = partial(start_export, session, whole_report(session), folder / name)
        _stall(window, f"exporting {name}", export)


def _on_many_series(window: MainWindow, folder: Path) -> None:
    session, path, many = window.session, _many_series(folder), f"{_MANY:,} series"
    _stall(window, f"reading {many}", partial(window.files.open, path))
    _stall(window, f"opening and grading {many}", QApplication.activeModalWidget().ok.click)
    _scroll(window, many, window.data.list)
    table = _long_table()
    _stall(window, "showing a long table", partial(window.results.view.present, table))
    _scroll(window, f"{len(table.frame):,} rows", window.results.view)
    sort = partial(window.results.view.sortByColumn, 2, Qt.SortOrder.DescendingOrder)
    _stall(window, "sorting them", sort)
    _cancel(window, "forecast", seconds=5)
    session.run("forecast")
    _scroll(window, f"{many}, and to the end of their forecast", window.data.list)
    _scroll(window, "their forecasts", window.results.view)
    _stall(window, f"running the outlook of {many}", partial(session.run, "outlook"))

    def coarsen() -> None:
        window.data.list.selectAll()
        window.edits.coarsen.trigger()

    _stall(window, f"choosing {many} to edit", coarsen)
    dialog = QApplication.activeModalWidget()
    dialog.findChild(QComboBox).setCurrentIndex(1)
    _stall(window, f"making {many} quarterly", dialog.ok.click)
    _stall(window, "removing one of them", window.edits.remove.trigger)
    window.edits.rename.trigger()
    dialog = QApplication.activeModalWidget()
    dialog.findChild(QLineEdit).setText("Another name")
    _stall(window, "renaming one of them", dialog.ok.click)
    _stall(window, "saving them", partial(window.files.saving.save_to, folder / "many"))
    _stall(window, "undoing", session.undo)
    session.redo()  # so that nothing is unsaved
    saved = partial(window.files.open, folder / "many.tourcast")
    _stall(window, f"opening a saved project of {many}", saved)
    session.run("forecast")
    _pause(2)
    started = time.perf_counter()
    window.close()
    _row(f"Closing while forecasting {many}", time.perf_counter() - started)


def _first_window(folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", _FIRST_WINDOW, str(folder)], cwd=ROOT, check=True)
    return time.perf_counter() - started


def _worst_gap(work: Callable[[], object]) -> float:
    """The longest that a timer, due every 2 ms, was kept waiting."""
    timer, beats = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer), [time.perf_counter()]
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    work()
    timer.stop()
    return max(later - earlier for earlier, later in pairwise([*beats, time.perf_counter()]))


def _stall(window: MainWindow, doing: str, start: Callable[[], object]) -> None:
    def work() -> None:
        start()
        wait_for_jobs(window.session)
        _pause(0.2)  # for the result to be painted

    _row(f"Worst stall while {doing}", _worst_gap(work))


def _scroll(window: MainWindow, what: str, view: QAbstractItemView) -> None:
    def scroll() -> None:
        bar = view.verticalScrollBar()
        for place in np.linspace(0, bar.maximum(), 100, dtype=int).tolist():
            bar.setValue(place)
            _pause(0.005)

    _stall(window, f"scrolling {what}", scroll)


def _cancel(window: MainWindow, id: str, seconds: float = 1) -> None:
    """The window is free at once. This is the time until the work itself has stopped."""
    session = window.session
    work = f"{session.entries[id].title} on {len(session.project.series):,} series"
    gap = _worst_gap(lambda: (session.run(id), _pause(seconds)))
    _row(f"Worst stall in the first {seconds} s of {work}", gap)
    if session.jobs.running(id):
        started = time.perf_counter()
        window.status.cancel.click()
        wait_for_jobs(session)
        _row(f"From Cancel to the end of {work}", time.perf_counter() - started)


def _many_series(folder: Path) -> Path:
    generator, path = np.random.default_rng(0), folder / "many.csv"
    season = 1 + 0.3 * np.sin(np.arange(_MONTHS) * np.pi / 6)
    values = (1000 * season * generator.lognormal(0, 0.1, (_MANY, _MONTHS))).astype(int).tolist()
    rows = [["Market", *Period.parse("2010-01").labels(_MONTHS)]]
    rows += [[f"Market {number}", *map(str, row)] for number, row in enumerate(values)]
    path.write_text("\n".join(map(",".join, rows)), "utf-8")
    return path


def _long_table() -> Table:
    figures = np.random.default_rng(0).lognormal(8, 1, (_MANY, _AHEAD, 5)).tolist()
    months = Period.parse("2020-01").labels(_AHEAD)
    amounts = [Column(f"figure{n}", f"Figure {n}", Format.AMOUNT) for n in range(5)]
    rows = [
        (f"Market {number}", month, *row)
        for number, block in enumerate(figures)
        for month, row in zip(months, block, strict=True)
    ]
    return Table.of_rows("long", "Long", (SERIES, Column("period", "Period"), *amounts), rows)


def _pause(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(int(seconds * 1000), loop.quit)
    loop.exec()


def _row(work: str, seconds: float) -> None:
    print(f"| {work} | {seconds * 1e3:,.0f} ms |", flush=True)


if __name__ == "__main__":
    speed()
