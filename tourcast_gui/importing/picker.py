"""The series that a file gives: a searchable list to tick, and a chart of the current one."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from tourcast_core.export.text import shortened
from tourcast_core.series import Series
from tourcast_gui.text import KINDS, label, number, places_matching
from tourcast_gui.widgets.chart_view import ChartView
from tourcast_gui.widgets.parts import Card, button, column, row, search_box
from tourcast_gui.widgets.ticks import TickModel, tick_links, tick_list
from tourcast_gui.widgets.values import plain_chart


class Picker(Card):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._series: Sequence[Series] = ()
        self.model = model = TickModel()
        self.search, self.list = search_box("Search series"), tick_list(model, "Series to use")
        self.all, self.none = tick_links(model, self.search)
        self.only = button("Only these", lambda: model.tick(set(model.places)), "link")
        self.count = label(role="muted", wrap=False)
        self.name, self.span = label(role="heading", wrap=False), label(role="muted", wrap=False)
        self.chart = ChartView()
        left, right = QWidget(), QWidget()
        halves = QSplitter(childrenCollapsible=False, handleWidth=12)
        links = row(self.only, self.all, self.none, None, self.count, gap=10)
        column(self.search, self.list, links, on=left, gap=4)
        column(self.name, self.span, self.chart, on=right, gap=0).setStretch(2, 1)
        for line in (self.name, self.span):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        halves.addWidget(left)
        halves.addWidget(right)
        halves.setSizes([400, 480])
        column(halves, on=self, margin=8)
        self.search.textChanged.connect(self._narrow)
        self.list.selectionModel().currentChanged.connect(self._draw)
        self.model.dataChanged.connect(self._recount)

    @property
    def ticked(self) -> set[int]:
        return self.model.ticked or set()

    @property
    def picked(self) -> tuple[str, ...] | None:
        """None if all are, so that a series that is new next month is taken too."""
        if len(self.ticked) == len(self._series):
            return None
        return tuple(self._series[place].name for place in sorted(self.ticked))

    def present(self, series: Sequence[Series], picked: Sequence[str] | None) -> None:
        """All are ticked, unless some of them are among the `picked`."""
        self.model.show([])
        self._series, self.model.names = series, [one.name for one in series]
        wanted = set(picked or ())
        ticked = {place for place, name in enumerate(self.model.names) if name in wanted}
        self.model.ticked = ticked or set(range(len(series)))
        self._narrow()

    def _narrow(self) -> None:
        typed = self.search.text().strip()
        self.model.show(places_matching(self._series, typed))
        self.only.setVisible(bool(typed))
        self.list.setCurrentIndex(self.model.index(0))
        self._recount()

    def _recount(self) -> None:
        ticked, count = number(len(self.ticked), 0), number(len(self._series), 0)
        self.count.setText(f"{ticked} of {count} ticked")
        self.changed.emit()

    def _draw(self, index: QModelIndex) -> None:
        if index.isValid():
            one = self._series[self.model.places[index.row()]]
            self.name.setText(shortened(one.name, 120))
            span = f"{one.frequency.count(len(one))}, from {one.first} to {one.last}"
            self.span.setText(f"{span}. {KINDS[one.kind]}")
            self.chart.present(plain_chart(one))
