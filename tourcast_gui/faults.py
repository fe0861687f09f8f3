"""An error that nobody expected, on any thread: a log, and a dialog with its details."""

import sys
import threading
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from tourcast_gui.about import versions
from tourcast_gui.main_window import MainWindow
from tourcast_gui.text import label
from tourcast_gui.widgets.dialog import Dialog
from tourcast_gui.widgets.parts import button, listing, size_to

_MOST_LOG_BYTES = 1 << 20


class Faults(QObject):
    """Each fault is told once, as one in painting would come back whenever its dialog closed."""

    def __init__(self, window: MainWindow, log: Path) -> None:
        super().__init__(window)
        self._window, self._log = window, log
        self._told: set[str] = set()
        report = window.session.report
        sys.excepthook = lambda _kind, error, _trace: report(error)
        threading.excepthook = lambda fault: report(fault.exc_value or fault.exc_type())
        window.session.failed.connect(self._tell)

    def _tell(self, message: str, details: str) -> None:
        if not details or details in self._told:
            return
        self._told.add(details)
        entry = f"{datetime.now():%Y-%m-%d %H:%M:%S} {versions()}\n{details}"
        # The log is written at once. The dialog waits, as the window may be half-way through work.
        QTimer.singleShot(0, self, partial(self._show, message, entry, self._write(entry)))

    def _show(self, message: str, entry: str, whereabouts: str) -> None:
        if self._window.isVisible() and not self._window.findChild(FaultDialog):
            FaultDialog(self._window, message, entry, whereabouts)

    def _write(self, entry: str) -> str:
        try:
            self._log.parent.mkdir(0o700, parents=True, exist_ok=True)
            if self._log.exists() and self._log.stat().st_size > _MOST_LOG_BYTES:
                self._log.replace(self._log.with_suffix(".old.log"))
            with self._log.open("a", encoding="utf-8", errors="backslashreplace") as log:
                print(entry, file=log)
        except OSError as problem:
            return f"They could not be written to {self._log}: {problem.strerror}."
        return f"They are also in {self._log}"


class FaultDialog(Dialog):
    topic = "window.md#if-something-goes-wrong"

    def __init__(self, window: MainWindow, message: str, details: str, whereabouts: str) -> None:
        # On top of any dialog that is open, or each would block the other.
        parent = QApplication.activeModalWidget() or window
        super().__init__(parent, "Something went wrong", "Carry on", lambda: None)
        self.details = listing("Details", details)
        self.copy = button("Copy details", lambda: QApplication.clipboard().setText(details))
        self.save = button("Save the project", self.accept)
        self.save.clicked.connect(window.commands.save.trigger)
        for extra in (self.copy, self.save):
            self.buttons.addButton(extra, QDialogButtonBox.ButtonRole.ActionRole)
        advice = f"These details help whoever looks into it. {whereabouts}"
        size_to(self, 680, 420)
        self.present(
            label(message, "heading"), label(advice, "muted", selectable=True), self.details
        )
        self.cancel.hide()
        self.save.setVisible(window.files.saving.unsaved and parent is window)
        self.ok.setFocus()
