"""A searchable list of names to tick or to choose from, however many there are."""

from collections.abc import Sequence, Set
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListView, QPushButton, QWidget

from tourcast_core.export.text import shortened
from tourcast_gui.text import holding, tip
from tourcast_gui.widgets.parts import Card, EmptyHint, Index, button, column, row, search_box

Role = Qt.ItemDataRole
_MOST_LINES = 10
_WIDEST = 560


class TickModel(QStringListModel):
    """Some of its `names`, known by their places. With `ticked` None they have no boxes.

    Qt holds the rows, since a view asks for their count once for each of them.
    """

    def __init__(self, names: Sequence[str] = (), ticked: set[int] | None = None) -> None:
        super().__init__()
        self.names, self.ticked = names, ticked
        self.places: list[int] = []

    def show(self, places: list[int]) -> None:
        self.places = places
        self.setStringList([""] * len(places))

    def tick(self, places: set[int]) -> None:
        self.ticked = places
        if self.places:
            self.dataChanged.emit(self.index(0), self.index(len(self.places) - 1))

    def flags(self, index: Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        usable = flag.ItemIsEnabled | flag.ItemIsSelectable | flag.ItemIsUserCheckable
        return usable if index.isValid() else flag.NoItemFlags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        place = self.places[index.row()]
        if role == Role.DisplayRole:
            return shortened(self.names[place], 200)
        if role == Role.ToolTipRole:
            return tip(shortened(self.names[place], 400))
        if role == Role.SizeHintRole:
            return QSize(100, QFontMetrics(QFont()).height() + 8)
        if role == Role.CheckStateRole and self.ticked is not None:
            return Qt.CheckState.Checked if place in self.ticked else Qt.CheckState.Unchecked
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if not index.isValid() or role != Role.CheckStateRole or self.ticked is None:
            return False
        on = Qt.CheckState(value) is Qt.CheckState.Checked
        (self.ticked.add if on else self.ticked.discard)(self.places[index.row()])
        self.dataChanged.emit(index, index)
        return True


def tick_links(model: TickModel, search: QLineEdit) -> tuple[QPushButton, QPushButton]:
    """To tick and to untick all that the search shows."""
    on = button("", lambda: model.tick({*(model.ticked or ()), *model.places}), "link")
    off = button("", lambda: model.tick({*(model.ticked or ())} - {*model.places}), "link")

    def name(typed: str) -> None:
        which = "these" if typed.strip() else "all"
        on.setText(f"Tick {which}")
        off.setText(f"Untick {which}")

    search.textChanged.connect(name)
    name("")
    return on, off


def tick_list(model: TickModel, name: str) -> QListView:
    view = QListView(uniformItemSizes=True)
    view.setAccessibleName(name)
    view.setModel(model)
    view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    EmptyHint(view, "Nothing has these words.")
    return view


class PickList(Card):
    """Opens under a control. With `many` it stays open, and a click anywhere on a row ticks it."""

    picked = Signal(list)  # the places among the names

    def __init__(
        self, control: QWidget, title: str, names: Sequence[str], chosen: Set[int], many: bool
    ) -> None:
        super().__init__()
        self.setParent(control, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # or its control would reopen it
        self.model = model = TickModel(names, set(chosen) if many else None)
        self.search, self.list = search_box("Search"), tick_list(model, title)
        self.all, self.none = tick_links(model, self.search)
        column(self.search, self.list, row(self.all, self.none, None, gap=12), on=self, margin=6)
        for part, wanted in ((self.search, True), (self.all, many), (self.none, many)):
            part.setVisible(wanted and len(names) > _MOST_LINES)
        for watched in (self.search, self.list, self.list.viewport()):
            watched.installEventFilter(self)
        self.search.textChanged.connect(self._narrow)
        model.dataChanged.connect(lambda: self.picked.emit(sorted(model.ticked or ())))
        self._narrow("")
        self._open_under(control)
        self.list.setCurrentIndex(model.index(min(chosen, default=0)))
        self.list.scrollTo(self.list.currentIndex(), QListView.ScrollHint.PositionAtCenter)
        (self.search if self.search.isVisible() else self.list).setFocus()

    def _open_under(self, control: QWidget) -> None:
        names, screen = self.model.names, control.screen().availableGeometry()
        self.list.setFixedHeight(min(len(names), _MOST_LINES) * self.list.sizeHintForRow(0) + 4)
        widest = self.fontMetrics().horizontalAdvance(max(names, key=len, default="")[:200]) + 70
        self.resize(max(control.width(), min(max(widest, 240), _WIDEST)), self.sizeHint().height())
        corner = control.mapToGlobal(control.rect().bottomRight())
        left = max(min(corner.x(), screen.right()) - self.width(), screen.left())
        self.move(left, min(corner.y(), screen.bottom() - self.height()))
        self.show()

    def _narrow(self, typed: str) -> None:
        self.model.show(holding(self.model.names, typed))
        self.list.setCurrentIndex(self.model.index(0))

    def pick(self, line: int) -> None:
        if line < 0:
            return
        place = self.model.places[line]
        if self.model.ticked is None:
            self.picked.emit([place])
            self.close()
        else:
            self.model.tick(self.model.ticked ^ {place})

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonRelease and isinstance(event, QMouseEvent):
            if watched is self.list.viewport():
                self.pick(self.list.indexAt(event.position().toPoint()).row())
                return True
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self.pick(self.list.currentIndex().row())
                return True
            if watched is self.search and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                QApplication.sendEvent(self.list, event)
                return True
        return False
