"""Keeping Python's lock and its garbage collector from stalling the window."""

import gc
import sys
import threading
import time

from PySide6.QtCore import QAbstractEventDispatcher, Qt
from PySide6.QtGui import QGuiApplication

# The window takes the GIL back after each call into Qt. While a job runs Python code, it waits
# this long every time.
_SWITCH_SECONDS = 0.00002
_LONGEST_WAIT_SECONDS = 0.2
_NEVER = 1 << 30


class RightOfWay:
    """Lets jobs wait while the GUI thread has work, so that it need not share the GIL."""

    def __init__(self) -> None:
        self._free = threading.Event()
        self._free.set()
        self._deadline = 0.0

    def begin(self) -> None:
        self._take()
        dispatcher = QAbstractEventDispatcher.instance()
        dispatcher.awake.connect(self._take)
        dispatcher.aboutToBlock.connect(self.release)

    def end(self) -> None:
        dispatcher = QAbstractEventDispatcher.instance()
        dispatcher.awake.disconnect(self._take)
        dispatcher.aboutToBlock.disconnect(self.release)
        self.release()

    def give(self) -> None:
        """For a job's threads. A window that never rests holds them up only once."""
        if not self._free.is_set():
            self._free.wait(max(self._deadline - time.monotonic(), 0.0))

    def release(self) -> None:
        self._free.set()

    def _take(self) -> None:
        if self._free.is_set():
            self._deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
            self._free.clear()


def favour_the_window(app: QGuiApplication) -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    # With thousands of series, searching the oldest generation for garbage takes a quarter of a
    # second. So it waits until the planner looks elsewhere.
    young, middle, oldest = gc.get_threshold()
    if oldest != _NEVER:
        gc.set_threshold(young, middle, _NEVER)
        app.applicationStateChanged.connect(_collect_unseen)


def collect_young_garbage() -> None:
    """What the collector would do by itself, were it not off while jobs run."""
    counts, thresholds = gc.get_count(), gc.get_threshold()
    if counts[0] > thresholds[0]:
        gc.collect(1 if counts[1] > thresholds[1] else 0)


def _collect_unseen(state: Qt.ApplicationState) -> None:
    if state is not Qt.ApplicationState.ApplicationActive and gc.get_count()[2]:
        gc.collect()
