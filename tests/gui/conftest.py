import gc
import threading

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QApplication

from tests.gui import made
from tourcast_core.analyses import ANALYSES
from tourcast_gui.app import throw_away_preferences, wait_for_jobs
from tourcast_gui.main_window import MainWindow
from tourcast_gui.session import Session


@pytest.fixture
def start(qtbot, tmp_path):
    """Opens windows, and fails the test if a thread outlives them."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QLocale.setDefault(QLocale("en_GB"))
    made.GATE.clear()
    before, windows = set(threading.enumerate()), []

    def open_window(entries=ANALYSES):
        window = MainWindow(Session(entries), throw_away_preferences(tmp_path))
        windows.append(window)
        window.show()
        window.session.load_analyses()
        wait_for_jobs(window.session)
        return window

    yield open_window
    for window in windows:
        window.close()
        assert window.session.jobs.idle
        window.deleteLater()
    assert gc.isenabled()
    assert not [t for t in set(threading.enumerate()) - before if not t.daemon]


@pytest.fixture
def window(start):
    """A window on three made series, with the hand-made analyses."""
    window = start(made.ENTRIES)
    window.session.adopt(made.project())
    wait_for_jobs(window.session)
    return window


@pytest.fixture
def forecast(window):
    made.press(window, window.panels["forecast"].run)
    return window
