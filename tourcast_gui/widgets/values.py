"""A series' values, period by period, where any of them can be corrected."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QLocale, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from tourcast_core.chart import Axis, Chart, Line, Points
from tourcast_core.errors import TourCastError
from tourcast_core.project import Data
from tourcast_core.project.editing import figure, position
from tourcast_core.series import Series
from tourcast_gui import theme
from tourcast_gui.text import MISSING, label, read_number
from tourcast_gui.widgets.chart_view import ChartView
from tourcast_gui.widgets.dialog import Dialog
from tourcast_gui.widgets.parts import ROOT, Card, Index, button, column, row, size_to

Role = Qt.ItemDataRole
_HEADINGS = ("Period", "Value", "Before")
_HELP = (
    "Click a value and type to correct it. Leave it empty for no figure. Your file is not changed."
)


def plain_chart(series: Series, marked: list[int] | None = None) -> Chart:
    """A series as it is, with dots on the positions that were corrected."""
    line = Line("", series.days, series.values)
    dots = (Points("Corrected", series.days[marked], series.values[marked]),) if marked else ()
    x, y = Axis(calendar=series.first), Axis(series.unit)
    return Chart("values", series.name, series.name, x, y, (line, *dots))


class ValuesModel(QAbstractTableModel):
    def __init__(self, data: Data, name: str, complain: Callable[[str], None]) -> None:
        super().__init__()
        self._name, self._complain = name, complain
        self._hold(data)

    def _hold(self, data: Data) -> None:
        self.edited, self.series = data, data.named(self._name)
        fixes = data.edit_of(self._name).corrections
        places = ((position(self.series, fix.period), fix.was) for fix in fixes)
        self.before = {place: was for place, was in places if place is not None}

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.series)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def headerData(self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if side is Qt.Orientation.Vertical:
            return None
        answers: dict[int, Any] = {
            Role.DisplayRole: _HEADINGS[section],
            Role.TextAlignmentRole: _alignment(section),
        }
        return answers.get(role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == 1 else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        place = index.row()
        value = figure(self.series.values[place])
        if role == Role.DisplayRole:
            before = _spelled(self.before[place]) if place in self.before else ""
            return (str(self.series.first + place), _spelled(value), before)[index.column()]
        if role == Role.EditRole:
            return "" if value is None else _spelled(value)
        if role == Role.TextAlignmentRole:
            return _alignment(index.column())
        if role == Role.BackgroundRole and place in self.before:
            return QColor(theme.current().warning)
        return None

    def setData(self, index: Index, text: Any, role: int = Role.EditRole) -> bool:
        if (text := str(text).strip()) == self.data(index, Role.EditRole):
            return True
        if (value := read_number(text)) is None and text:
            self._complain(f"“{text}” is not a number. Write it as {_spelled(1234.5)}.")
            return False
        return self.correct(index.row(), value)

    def correct(self, place: int, value: float | None) -> bool:
        try:
            self._hold(self.edited.corrected(self._name, self.series.first + place, value))
        except TourCastError as problem:
            self._complain(str(problem))
            return False
        self._complain("")
        self.dataChanged.emit(self.index(place, 0), self.index(place, 2))
        return True


def _alignment(column: int) -> Qt.AlignmentFlag:
    flag = Qt.AlignmentFlag
    return (flag.AlignRight if column else flag.AlignLeft) | flag.AlignVCenter


def _spelled(value: float | None) -> str:
    return MISSING if value is None else QLocale().toString(value, "g", 14)


class ValuesDialog(Dialog):
    topic = "window.md#edit-series"

    def __init__(self, parent: QWidget, data: Data, name: str, take: Callable[[Data], None]):
        super().__init__(parent, f"Values of {name}", "OK", self._finish)
        self._given, self._take, self._refusal = data, take, ""
        self.model = ValuesModel(data, name, self._refuse)
        self.chart = ChartView()
        self.table = QTableView(showGrid=False)
        self.table.setAlternatingRowColors(True)
        self.table.setAccessibleName("Values")
        self.table.setModel(self.model)
        self.table.setFixedWidth(340)
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(
            self.table.editTriggers() | self.table.EditTrigger.SelectedClicked
        )
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.back = button("Put the value back", self._put_back, "link")
        self.model.dataChanged.connect(self._draw)
        self.table.selectionModel().currentChanged.connect(self._offer_back)
        card = Card()
        row(column(self.table, self.back), self.chart, on=card, margin=8).setStretch(1, 1)
        size_to(self, 960, 540)
        self.present(label(_HELP, "muted"), card)
        self.table.setCurrentIndex(self.model.index(self.model.rowCount() - 1, 1))
        self.table.setFocus()
        self._draw()

    @property
    def holds_work(self) -> bool:
        return self.model.edited is not self._given

    def _refuse(self, reason: str) -> None:
        self._refusal = reason
        self.complain(reason)

    def _finish(self) -> None:
        """Pressing OK ends the typing in a cell, so its refusal may not have been seen."""
        refusal, self._refusal = self._refusal, ""
        if refusal:
            raise TourCastError(f"{refusal} Type it again, or press OK to go on without it.")
        self._take(self.model.edited)

    def _draw(self) -> None:
        self.chart.present(plain_chart(self.model.series, list(self.model.before)))
        self._offer_back()

    def _offer_back(self) -> None:
        self.back.setVisible(self.table.currentIndex().row() in self.model.before)

    def _put_back(self) -> None:
        place = self.table.currentIndex().row()
        self.model.correct(place, self.model.before[place])
