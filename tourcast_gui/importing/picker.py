"""The series that a file gives: a searchable list to tick, and a chart of the current one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import QLineEdit, QListView, QSizePolicy, QSplitter, QWidget

from tourcast_core.export.text import shortened
from tourcast_core.series import Series
from tourcast_gui.text import label, matching, number, tip
from tourcast_gui.widgets.chart_view import ChartView
from tourcast_gui.widgets.parts import Card, Index, SeriesList, button, column, row
from tourcast_gui.widgets.values import plain_chart

Asked = Qt.ItemDataRole


class TickModel(SeriesList):
    def __init__(self) -> None:
        super().__init__()
        self.ticked: set[str] = set()

    def tick(self, names: set[str]) -> None:
        self.ticked = names
        self.dataChanged.emit(self.index(0), self.index(len(self.series) - 1))

    def flags(self, index: Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        return flag.ItemIsEnabled | flag.ItemIsSelectable | flag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Asked.DisplayRole) -> Any:
        one = self.series[index.row()]
        if role == Asked.DisplayRole:
            return shortened(one.name, 200)
        if role == Asked.ToolTipRole:
            return tip(one.label or one.name)
        if role == Asked.SizeHintRole:
            return QSize(100, QFontMetrics(QFont()).height() + 7)
        if role == Asked.CheckStateRole:
            return Qt.CheckState.Checked if one.name in self.ticked else Qt.CheckState.Unchecked
        return None

    def setData(self, index: Index, value: Any, role: int = Asked.EditRole) -> bool:
        self.ticked ^= {self.series[index.row()].name}
        self.dataChanged.emit(index, index)
        return True


class Picker(Card):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._series: Sequence[Series] = ()
        self.model = TickModel()
        self.search = QLineEdit(placeholderText="Search series", clearButtonEnabled=True)
        self.search.setAccessibleName("Search series")
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("Series to use")
        self.list.setModel(self.model)
        self.list.setLayoutMode(QListView.LayoutMode.Batched)
        self.list.setBatchSize(1000)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        model = self.model
        self.all = button("", lambda: model.tick(model.ticked | self._found()), "link")
        self.none = button("", lambda: model.tick(model.ticked - self._found()), "link")
        self.only = button("Only these", lambda: model.tick(self._found()), "link")
        self.count = label(role="muted", wrap=False)
        self.name, self.span = label(role="heading", wrap=False), label(role="muted", wrap=False)
        self.chart = ChartView()
        left, self._right, halves = (
            QWidget(),
            QWidget(),
            QSplitter(childrenCollapsible=False, handleWidth=12),
        )
        links = row(self.only, self.all, self.none, None, self.count, gap=10)
        column(self.search, self.list, links, on=left, gap=4)
        column(self.name, self.span, self.chart, on=self._right, gap=0).setStretch(2, 1)
        for line in (self.name, self.span):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        halves.addWidget(left)
        halves.addWidget(self._right)
        halves.setSizes([400, 480])
        column(halves, on=self, margin=8)
        self.search.textChanged.connect(self._narrow)
        self.list.selectionModel().currentChanged.connect(self._draw)
        self.model.dataChanged.connect(self._recount)

    @property
    def picked(self) -> tuple[str, ...] | None:
        """None if all are, so that a series that is new next month is taken too."""
        names = tuple(one.name for one in self._series if one.name in self.model.ticked)
        return None if len(names) == len(self._series) else names

    def present(self, series: Sequence[Series], picked: Sequence[str] | None) -> None:
        names = {one.name for one in series}
        self._series = series
        self.model.ticked = names if picked is None else names.intersection(picked)
        self._narrow()

    def _found(self) -> set[str]:
        return {one.name for one in self.model.series}

    def _narrow(self) -> None:
        typed = self.search.text().strip()
        self.model.show(matching(self._series, typed) if typed else list(self._series))
        self.only.setVisible(bool(typed))
        self.all.setText("Tick these" if typed else "Tick all")
        self.none.setText("Untick" if typed else "Untick all")
        self.list.setCurrentIndex(self.model.index(0))
        self._recount()

    def _recount(self) -> None:
        ticked, count = number(len(self.model.ticked), 0), number(len(self._series), 0)
        self.count.setText(f"{ticked} of {count} ticked")
        self.changed.emit()

    def _draw(self, index: QModelIndex) -> None:
        if index.isValid():
            one = self.model.series[index.row()]
            self.name.setText(shortened(one.name, 120))
            self.span.setText(f"{one.frequency.count(len(one))}, from {one.first} to {one.last}")
            self.chart.present(plain_chart(one))
