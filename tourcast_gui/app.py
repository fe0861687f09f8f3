"""Starting the window."""

import sys
import tempfile
from pathlib import Path

from platformdirs import user_state_path
from PySide6.QtCore import QEventLoop, QLocale, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from tourcast_core.errors import TourCastError
from tourcast_gui.autosave import Autosave
from tourcast_gui.faults import Faults
from tourcast_gui.main_window import MainWindow
from tourcast_gui.session import FORECAST, Session
from tourcast_gui.smoothness import favour_the_window


def run(path: Path | None) -> int:
    """Show the window, on a file if one is given, until it is closed."""
    app = application()
    session = Session()
    window = MainWindow(session, QSettings("TourCast", "TourCast"))
    state = user_state_path("TourCast", appauthor=False)
    Faults(window, state / "errors.log")
    window.show()
    app.processEvents()  # paint before the heavy libraries start to load
    session.analyses_loaded.connect(session.warm_up)
    session.load_analyses()
    autosave = Autosave(window, session, window.files.saving, state / "autosave")
    if path:
        window.files.open(path)
    autosave.offer()
    app.aboutToQuit.connect(session.jobs.shut_down)
    app.aboutToQuit.connect(autosave.finish)
    return app.exec()


def open_offscreen(path: Path) -> None:
    """Open a file and forecast it through a window that nobody sees. Raise if anything fails."""
    application("-platform", "offscreen")
    session = Session()
    problems: list[str] = []
    session.failed.connect(lambda message, details: problems.append(details or message))
    hook, sys.excepthook = sys.excepthook, lambda _kind, error, _trace: session.report(error)
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(session, throw_away_preferences(Path(folder)))
        try:
            window.show()
            session.load_analyses()
            window.files.open(path)
            wait_for_jobs(session)
            window.commands.analyses[FORECAST].trigger()
            wait_for_jobs(session)
            window.grab()  # paints every visible widget
            window.show_help()
            if FORECAST not in session.runs or not window.charts.chart or not window.results.table:
                problems.append("The window showed no forecast.")
        finally:
            window.close()
            sys.excepthook = hook
    if problems:
        raise TourCastError(problems[0])


def application(*arguments: str) -> QApplication:
    running = QApplication.instance()
    app = running if isinstance(running, QApplication) else QApplication(["tourcast", *arguments])
    app.setApplicationName("TourCast")
    favour_the_window(app)
    if QLocale().language() is QLocale.Language.C:  # no locale is set, so thousands would run on
        QLocale.setDefault(QLocale(QLocale.Language.English))
    return app


def throw_away_preferences(folder: Path) -> QSettings:
    return QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)


def wait_for_jobs(session: Session) -> None:
    """Keep the window alive until no job is left."""
    while not session.jobs.idle:
        loop = QEventLoop()
        QTimer.singleShot(10, loop.quit)
        loop.exec()
