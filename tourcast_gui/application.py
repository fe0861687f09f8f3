"""What the desktop expects of the process, beside its window."""

from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from tourcast_gui.main_window import MainWindow


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(["tourcast"])
        self.setDesktopFileName("tourcast")  # Wayland finds the icon by this
        QTimer.singleShot(0, self._watch_window)

    def event(self, event: QEvent) -> bool:
        # macOS passes a double-clicked file in an event, and not as an argument.
        if isinstance(event, QFileOpenEvent):
            for window in self._windows():
                window.files.open(Path(event.file()))
            return True
        return super().event(event)

    def _watch_window(self) -> None:
        for window in self._windows():
            window.windowHandle().visibleChanged.connect(_leave_the_compiler)

    def _windows(self) -> list[MainWindow]:
        return [widget for widget in self.topLevelWidgets() if isinstance(widget, MainWindow)]


def _leave_the_compiler(visible: bool) -> None:
    """A closing window hides, then waits for its jobs. One that is compiling hears no Cancel."""
    if not visible:
        from tourcast_core.kernels import stop_compiling

        stop_compiling()
