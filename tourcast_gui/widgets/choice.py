"""A question with a safe answer, a drastic one, and Cancel."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from tourcast_gui.widgets.dialog import Dialog
from tourcast_gui.widgets.parts import button

Answer = tuple[str, Callable[[], object]]


class ChoiceDialog(Dialog):
    """It closes before it acts, since an answer may open another dialog or close the window."""

    def __init__(self, parent: QWidget, title: str, safe: Answer, drastic: Answer) -> None:
        super().__init__(parent, title, safe[0], lambda: None)
        self.accepted.connect(lambda: safe[1]())
        self.drastic = button(drastic[0], self.reject)
        self.drastic.clicked.connect(lambda: drastic[1]())
        self.buttons.addButton(self.drastic, QDialogButtonBox.ButtonRole.DestructiveRole)
