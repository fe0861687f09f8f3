"""Small pieces that several panels are built from."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QAction, QFontDatabase
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QTabBar,
    QToolButton,
    QWidget,
)

from tourcast_core.series import Series
from tourcast_gui import theme
from tourcast_gui.text import caption, label

Part = QWidget | QLayout | None
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


def column(*parts: Part, on: QWidget | None = None, margin: int = 0, gap: int = 6) -> QBoxLayout:
    """Parts from top to bottom. None is a space that stretches."""
    layout = QBoxLayout(QBoxLayout.Direction.TopToBottom, on)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, on: QWidget | None = None, margin: int = 0, gap: int = 6) -> QBoxLayout:
    layout = column(*parts, on=on, margin=margin, gap=gap)
    layout.setDirection(QBoxLayout.Direction.LeftToRight)
    return layout


def empty(layout: QLayout) -> None:
    """Remove a layout's widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(caption(text))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus if role == "link" else Qt.FocusPolicy.StrongFocus)
    made.clicked.connect(lambda: action())
    return made


def add_action(menu: QMenu, text: str, action: Callable[[], object], keys: str = "") -> QAction:
    made = menu.addAction(text)
    made.setShortcut(keys)
    made.triggered.connect(lambda: action())
    return made


def tool(icon: str, text: str, help: str = "") -> QToolButton:
    """A quiet button. With `help` it shows its text; without, the text is its tooltip."""
    made = QToolButton()
    made.setIcon(theme.icon(icon))
    made.setText(text)
    made.setToolTip(help or text)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if help:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    content.setObjectName("content")
    area.setWidget(content)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def search_box(name: str) -> QLineEdit:
    made = QLineEdit(placeholderText=name, clearButtonEnabled=True)
    made.setAccessibleName(name)
    made.setAcceptDrops(False)  # a file dropped here is for the window
    return made


def listing(name: str, text: str = "") -> QPlainTextEdit:
    """Technical text, to read and copy."""
    made = QPlainTextEdit(readOnly=True, plainText=text)
    made.setAccessibleName(name)
    made.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    return made


def masthead(title: str, words: str) -> QBoxLayout:
    logo = QLabel()
    logo.setPixmap(theme.icon("tourcast").pixmap(56, 56))
    made = row(logo, column(label(title, "title"), label(words, "muted"), gap=0), gap=14)
    made.setStretch(1, 1)
    return made


def size_to(window: QWidget, width: int, height: int) -> None:
    """As far as the screen has room for it and its frame."""
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - QSize(40, 70)))


class EmptyHint(QLabel):
    """Words in the middle of a list, for as long as it has no rows."""

    def __init__(self, view: QAbstractItemView, text: str = "") -> None:
        super().__init__(text, wordWrap=True, alignment=Qt.AlignmentFlag.AlignCenter)
        self.setProperty("role", "muted")
        self._model = view.model()
        column(self, on=view.viewport(), margin=10)
        self._model.rowsInserted.connect(self.hide)
        self._model.modelReset.connect(self._follow)

    def _follow(self) -> None:
        self.setVisible(not self._model.rowCount())


class SeriesList(QStringListModel):
    """Qt holds the names, since a view asks for the count of rows once for each of them."""

    def __init__(self) -> None:
        super().__init__()
        self.series: list[Series] = []

    def show(self, series: list[Series]) -> None:
        self.series = series
        self.setStringList([one.name for one in series])


class Card(QFrame):
    def __init__(self, role: str = "card") -> None:
        super().__init__()
        self.setProperty("role", role)


class Tabs(QTabBar):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setExpanding(False)
        self.list = tool("list", f"All {name.lower()}")  # for its owner to place
        self.list.setMenu(QMenu(self.list))
        self.list.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.list.menu().aboutToShow.connect(self._fill_list)
        self.setElideMode(Qt.TextElideMode.ElideNone)

    def offer(self, titles: Sequence[str], current: int) -> None:
        """Set the tabs without announcing a change."""
        with QSignalBlocker(self):
            while self.count() > len(titles):
                self.removeTab(self.count() - 1)
            for index, title in enumerate(titles):
                if index == self.count():
                    self.addTab("")
                self.setTabText(index, caption(title))
            self.setCurrentIndex(current)

    def _fill_list(self) -> None:
        menu = self.list.menu()
        menu.clear()
        for index in range(self.count()):
            menu.addAction(self.tabText(index), partial(self.setCurrentIndex, index))
