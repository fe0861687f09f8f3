"""Keeping Python's lock and its garbage collector from stalling the window."""

import gc
import math
import sys
import threading
import time
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

# The window takes the GIL back after each call into Qt. While a job runs Python code, it waits
# this long every time.
_SWITCH_SECONDS = 0.00002
_PULSE_MILLISECONDS, _LATE_SECONDS, _LONGEST_WAIT_SECONDS = 5, 0.008, 0.2
_NEVER, _FREED_AT_ONCE = 1 << 30, 500


class RightOfWay(QObject):
    """Lets jobs wait while the GUI thread has work, so that it need not share the GIL.

    A late timer is the sign of work. The dispatcher's `awake` and `aboutToBlock` are not: on
    Linux, events are handled between the second and the first.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._rested = threading.Condition()
        self._last_rest = -math.inf
        self._pulse = QTimer(self, interval=_PULSE_MILLISECONDS)
        self._pulse.setTimerType(Qt.TimerType.PreciseTimer)
        self._pulse.timeout.connect(lambda: self._rest(time.monotonic()))

    def begin(self) -> None:
        self._rest(time.monotonic() - _LATE_SECONDS)  # whoever starts a job is still at work
        self._pulse.start()

    def end(self) -> None:
        self._pulse.stop()
        self._rest(-math.inf)

    def give(self) -> None:
        """For a job's threads. A window that never rests holds them up only once."""
        if _LATE_SECONDS <= (late := time.monotonic() - self._last_rest) < _LONGEST_WAIT_SECONDS:
            with self._rested:
                self._rested.wait(_LONGEST_WAIT_SECONDS - late)

    def _rest(self, when: float) -> None:
        with self._rested:
            self._last_rest = when
            self._rested.notify_all()


def favour_the_window(app: QGuiApplication) -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    # With thousands of series, searching the oldest generation for garbage takes a quarter of a
    # second. So it waits until the planner looks elsewhere.
    young, middle, oldest = gc.get_threshold()
    if oldest != _NEVER:
        gc.set_threshold(young, middle, _NEVER)
        app.applicationStateChanged.connect(_collect_unseen)


def let_go(parts: list[object]) -> None:
    """Free a few at a time, between events. The charts of thousands of series take too long."""
    del parts[-_FREED_AT_ONCE:]
    if parts:
        QTimer.singleShot(1, partial(let_go, parts))


def collect_young_garbage() -> None:
    """What the collector would do by itself, were it not off while jobs run."""
    counts, thresholds = gc.get_count(), gc.get_threshold()
    if counts[0] > thresholds[0]:
        gc.collect(1 if counts[1] > thresholds[1] else 0)


def _collect_unseen(state: Qt.ApplicationState) -> None:
    if state is not Qt.ApplicationState.ApplicationActive and gc.get_count()[2]:
        gc.collect()
