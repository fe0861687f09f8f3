"""The file's cells, coloured by the part that each plays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QCursor
from PySide6.QtWidgets import QLabel, QMenu, QTableView

from tourcast_core.export.palette import colour_of
from tourcast_core.export.text import shortened
from tourcast_core.importing import Role, SheetPreview
from tourcast_gui import theme
from tourcast_gui.text import label, number, tip
from tourcast_gui.widgets.parts import ROOT, Card, Index, Tabs, add_action, column, row

Asked = Qt.ItemDataRole
_PARTS = {Role.PERIOD: ("Periods", 1), Role.LABEL: ("Labels", 0), Role.VALUE: ("Values", 2)}
_NO_SHEET = SheetPreview("", (), (), (0, 0))
_WIDEST_COLUMN = 190


def tint(role: Role) -> QColor:
    made = QColor(colour_of(_PARTS[role][1], theme.current().dark))
    made.setAlphaF(0.14 if role is Role.VALUE else 0.26)
    return made


def _letters(place: int) -> str:
    before, last = divmod(place, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


class SheetModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.sheet = _NO_SHEET

    def show(self, sheet: SheetPreview) -> None:
        self.beginResetModel()
        self.sheet = sheet
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet.cells)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.sheet.cells[0]) if self.sheet.cells and not parent.isValid() else 0

    def headerData(self, section: int, side: Qt.Orientation, role: int = Asked.DisplayRole) -> Any:
        if role != Asked.DisplayRole:
            return None
        return _letters(section) if side is Qt.Orientation.Horizontal else str(section + 1)

    def data(self, index: Index, role: int = Asked.DisplayRole) -> Any:
        if not index.isValid():
            return None
        text = self.sheet.cells[index.row()][index.column()]
        part = self.sheet.roles[index.row()][index.column()]
        if role == Asked.DisplayRole:
            return shortened(text, 120)
        if role in (Asked.ToolTipRole, Asked.AccessibleDescriptionRole) and text:
            name = _PARTS[part][0] if part in _PARTS else "Not used"
            return tip(f"{shortened(text, 400)}\n{name}") if role == Asked.ToolTipRole else name
        if role == Asked.BackgroundRole and part in _PARTS:
            return tint(part)
        if role == Asked.ForegroundRole and part is Role.UNUSED:
            return QColor(theme.current().muted)
        if role == Asked.TextAlignmentRole and part is Role.VALUE:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


class SheetView(Card):
    changes_asked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._sheets: Sequence[SheetPreview] = ()
        self.tabs, self.model = Tabs("Sheets"), SheetModel()
        self.table = QTableView(wordWrap=False)
        self.table.setAccessibleName("The file's cells")
        self.table.setModel(self.model)
        self.table.setTabKeyNavigation(False)
        self.table.setCornerButtonEnabled(False)
        self.table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.verticalHeader().setMinimumSectionSize(10)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.table.horizontalHeader().sectionClicked.connect(
            lambda place: self._offer("down", _letters(place), QCursor.pos())
        )
        self.table.verticalHeader().sectionClicked.connect(
            lambda place: self._offer("across", str(place + 1), QCursor.pos())
        )
        self._extent = label(role="muted", wrap=False)
        key = row(*map(_key, _PARTS), None, self._extent)
        column(self.tabs, self.table, key, on=self, margin=6, gap=4)
        self.tabs.currentChanged.connect(self._turn_to)

    def present(self, sheets: Sequence[SheetPreview]) -> None:
        """Stay on the sheet that is shown, or else turn to the first with values."""
        self._sheets = sheets
        ranks = [
            (one.name == self.model.sheet.name, any(Role.VALUE in line for line in one.roles))
            for one in sheets
        ]
        current = ranks.index(max(ranks)) if ranks else -1
        self.tabs.offer([shortened(one.name, 30) for one in sheets], current)
        self.tabs.setVisible(len(sheets) > 1)
        self._turn_to(current)

    def _turn_to(self, place: int) -> None:
        sheet = self._sheets[place] if place >= 0 else _NO_SHEET
        self.model.show(sheet)
        width = self.fontMetrics().horizontalAdvance
        for at, cells in enumerate(zip(*sheet.cells[:40], strict=True)):
            used = [
                text for text, line in zip(cells, sheet.roles, strict=False) if line[at] in _PARTS
            ]
            widest = width(max(used or cells, key=len)[:60]) + 18
            self.table.setColumnWidth(at, min(max(widest, 44), _WIDEST_COLUMN))
        self._spill(sheet)
        rows, columns = (number(count, 0) for count in sheet.size)
        whole = sheet.size == (self.model.rowCount(), self.model.columnCount())
        self._extent.setText(f"{'' if whole else 'The start of '}{rows} rows by {columns} columns")

    def _spill(self, sheet: SheetPreview) -> None:
        """A title or a footnote runs on over the empty cells after it, as in a spreadsheet."""
        self.table.clearSpans()
        for place, (cells, roles) in enumerate(zip(sheet.cells, sheet.roles, strict=True)):
            if any(cells) and not any(role in _PARTS for role in roles):
                last = max(at for at, text in enumerate(cells) if text)
                if (room := len(cells) - last) > 1:
                    self.table.setSpan(place, last, 1, room)

    def _offer(self, orientation: str, place: str, at: QPoint) -> None:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        changes = {"orientation": orientation, "period_column": place}
        words = f"The periods are in {'column' if orientation == 'down' else 'row'} {place}"
        add_action(menu, words, lambda: self.changes_asked.emit(changes))
        menu.popup(at)


def _key(role: Role) -> QLabel:
    made, colour = label(_PARTS[role][0], wrap=False), tint(role).name(QColor.NameFormat.HexArgb)
    made.setStyleSheet(f"background: {colour}; border-radius: 3px; padding: 1px 8px;")
    return made
