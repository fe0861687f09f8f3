"""Controls whose words end in an ellipsis where Qt would cut them off mid-letter."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QStyleOptionComboBox,
    QStylePainter,
)

from tourcast_gui.text import caption, tip

_ELIDE = Qt.TextElideMode.ElideRight
_TRIM = 32  # the room for an arrow or an icon, and the padding


class Chooser(QComboBox):
    """Its list is as wide as its choices, however narrow it is itself."""

    def __init__(self, name: str) -> None:
        super().__init__(maxVisibleItems=18)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def showPopup(self) -> None:
        widest = self.view().sizeHintForColumn(0) + _TRIM
        self.view().setMinimumWidth(min(widest, self.screen().availableSize().width() * 2 // 3))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a form must not change what passes under the pointer

    def paintEvent(self, event: QPaintEvent) -> None:
        look = QStyleOptionComboBox()
        self.initStyleOption(look)
        if self.width() < self.sizeHint().width():
            room = self.width() - _TRIM
            look.currentText = self.fontMetrics().elidedText(look.currentText, _ELIDE, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, look)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, look)


class NarrowButton(QPushButton):
    """It takes the width that it is given, and its tooltip has all of its words."""

    def __init__(self, words: str, action: Callable[[], object], role: str) -> None:
        super().__init__(autoDefault=False)
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: action())
        self.say(words)

    def say(self, words: str, in_full: str = "") -> None:
        self.setText(caption(words))
        self.setToolTip(tip(in_full or words))

    def paintEvent(self, event: QPaintEvent) -> None:
        look = QStyleOptionButton()
        self.initStyleOption(look)
        look.text = self.fontMetrics().elidedText(look.text, _ELIDE, self.width() - _TRIM)
        painter = QStylePainter(self)
        with painter:
            painter.drawControl(QStyle.ControlElement.CE_PushButton, look)
