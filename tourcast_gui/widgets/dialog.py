"""What the window's dialogs share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from tourcast_core.errors import TourCastError
from tourcast_gui.text import label
from tourcast_gui.widgets import focus
from tourcast_gui.widgets.parts import Part, button, column

HELP = "help"  # the name of the window's action for F1


class Dialog(QDialog):
    """Its main button runs `action`. If that raises, the dialog says why and stays open."""

    def __init__(self, parent: QWidget, title: str, verb: str, action: Callable[[], None]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(420)
        self._action = action
        # A dialog blocks its window's keys, unless it holds the action too.
        while above := parent.parentWidget():
            parent = above
        self.addActions(parent.findChildren(QAction, HELP))
        self.problem = label(role="error")
        self.ok = button(verb, self._try, "primary")
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(self.ok, QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel = button("Cancel", self.reject)
        self.buttons.addButton(self.cancel, QDialogButtonBox.ButtonRole.RejectRole)

    def present(self, *parts: Part) -> None:
        column(*parts, self.problem, self.buttons, on=self, margin=14, gap=10)
        self.problem.hide()
        self.ok.setDefault(True)
        self.open()

    @property
    def holds_work(self) -> bool:
        """Whether there is more typing in it than a slip of the finger should lose."""
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (event.matches(QKeySequence.StandardKey.Cancel) and self._holds_on()):
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and self._holds_on():
            event.ignore()
        else:
            super().closeEvent(event)

    def _holds_on(self) -> bool:
        if holds := self.holds_work:
            self.complain(f"Press {self.ok.text()} to keep your changes, or Cancel to drop them.")
        return holds

    def focusNextPrevChild(self, forwards: bool) -> bool:
        moved = focus.step([self], self.focusWidget(), forwards)
        return moved or super().focusNextPrevChild(forwards)

    def complain(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))

    def _try(self) -> None:
        try:
            self._action()
        except TourCastError as problem:
            self.complain(str(problem))
        else:
            self.accept()
