"""Each test has a process of its own, since a process has one application."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Opens the window as the app does, runs some lines on it, and closes it.
SCRIPT = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from tourcast_core.kernels import kernel
from tourcast_gui import app, application, jobs, session

session.Session.warm_up = lambda self: QTimer.singleShot(0, act)
preferences = app.throw_away_preferences(app.Path(sys.argv[1]))
app.QSettings = lambda *names: preferences
app.user_state_path = lambda *names, **options: app.Path(sys.argv[1])
desktop = application.Application()

def act():
    (window,) = desktop._windows()
{}
    window.close()

sys.exit(app.run(None))
"""


def run(folder, *arguments):
    variables = {"QT_QPA_PLATFORM": "offscreen", "NUMBA_CACHE_DIR": str(folder / "kernels")}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | variables, capture_output=True, text=True, timeout=60
    )


def in_window(folder, *lines):
    script = SCRIPT.format("\n".join(f"    {line}" for line in lines))
    done = run(folder, "-c", script, folder)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_closing_stops_a_job_that_is_compiling_and_never_checks_for_cancel(tmp_path):
    printed = in_window(
        tmp_path,
        "def compile_for_ever(progress):",
        "    for size in range(10**9):",
        "        kernel(lambda: size)()",
        "window.session.jobs.start(jobs.Job('endless', '', compile_for_ever))",
        "print(window.session.jobs.running('endless'))",
    )
    assert printed == "True"


def test_a_fault_in_the_running_app_is_logged_and_the_window_stays(tmp_path):
    printed = in_window(
        tmp_path,
        "QTimer.singleShot(0, lambda: 1 / 0)",
        "def look():",
        "    print(desktop.activeModalWidget().windowTitle())",
        "    desktop.exit()",
        "window.session.failed.connect(lambda: QTimer.singleShot(50, look))",
        "return",
    )
    assert printed == "Something went wrong"
    assert "ZeroDivisionError" in (tmp_path / "errors.log").read_text("utf-8")


def test_a_file_from_the_finder_is_opened(tmp_path):
    printed = in_window(
        tmp_path,
        "window.files.open = lambda path: print(path.name)",
        "desktop.sendEvent(desktop, QFileOpenEvent('plans/2030.tourcast'))",
    )
    assert printed == "2030.tourcast"


def test_only_the_first_run_says_that_it_is_compiling(tmp_path):
    script = (
        "from tourcast_gui import launch; from tourcast_core.kernels import kernel\n"
        "add = kernel(lambda x: x + 1)\n"
        "launch.cli.main = lambda *_: (add(1), add(1.5))\n"
        "launch.main()"
    )
    notes = [run(tmp_path, "-c", script).stderr.splitlines() for _ in range(2)]
    assert [len(lines) for lines in notes] == [1, 0]
    assert "Compiling" in notes[0][0]
