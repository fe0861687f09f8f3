"""The Data dock: every open series, with a sparkline and how predictable it is."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import (
    QItemSelectionModel,
    QModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import (
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from tourcast_core.export.text import shortened
from tourcast_core.series import Series
from tourcast_gui import theme
from tourcast_gui.session import OVERVIEW, Run, Session
from tourcast_gui.text import KINDS, label, matching, number, tip
from tourcast_gui.widgets.parts import (
    Card,
    EmptyHint,
    Index,
    SeriesList,
    button,
    column,
    row,
    search_box,
)

_SPARK_WIDTH = 72
_NOTHING_OPEN = "Open a file or a sample, and its series are listed here."
_SCORE_HELP = (
    "How consistently the series moves from one year to the next, from 0 (no pattern) to 1 "
    "(always the same pattern). It is one minus the weighted permutation entropy."
)


class SeriesModel(SeriesList):
    def __init__(self) -> None:
        super().__init__()
        self.scores: dict[str, float] = {}
        self.grades: dict[str, object] = {}

    def score(self, series: Series) -> str:
        return number(self.scores.get(series.name, math.nan), 2) if self.scores else ""

    def remark(self, series: Series) -> str:
        """The grade in words, or else the span."""
        grade = self.grades.get(series.name)
        return grade if isinstance(grade, str) and grade else _span(series)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        one = self.series[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return one.name
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return f"{self.remark(one)}, predictivity {self.score(one)}"
        if role == Qt.ItemDataRole.ToolTipRole:
            span = f"{one.frequency.value.capitalize()}, {_span(one)}"
            grade = self.grades.get(one.name)
            ease = f"To forecast: {grade}" if grade else ""
            lines = one.label or one.name, one.unit, span, KINDS[one.kind], ease
            return tip("\n".join(filter(None, lines)))
        return None


def _span(series: Series) -> str:
    return f"{series.first} to {series.last}"


class SeriesDelegate(QStyledItemDelegate):
    def __init__(self, model: SeriesModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        one, colours, metrics = self._model.series[index.row()], theme.current(), option.fontMetrics
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setBrush(QColor(colours.selection))
            painter.drawRoundedRect(option.rect, 5, 5)
        box = option.rect.adjusted(7, 3, -7, -3)
        # The name has a line to itself, as published names are long and differ at either end.
        left = box.right() - metrics.horizontalAdvance("0.00") - 10 - _SPARK_WIDTH
        top = box.top() + metrics.height() + 1
        spark = QRect(left, top, _SPARK_WIDTH, box.bottom() - top)
        _paint_sparkline(painter, one, spark, QColor(colours.accent))
        room, side = spark.left() - box.left() - 6, Qt.AlignmentFlag
        painter.setPen(QColor(colours.text))
        painter.drawText(box, side.AlignRight | side.AlignBottom, self._model.score(one))
        name = metrics.elidedText(
            shortened(one.name, 200), Qt.TextElideMode.ElideMiddle, box.width()
        )
        painter.drawText(box, side.AlignTop, name)
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        painter.setFont(font)
        painter.setPen(QColor(colours.muted))
        remark = self._model.remark(one).partition(" (")[0]  # the tooltip has the rest
        remark = painter.fontMetrics().elidedText(remark, Qt.TextElideMode.ElideRight, room)
        painter.drawText(box, side.AlignBottom, remark)
        painter.restore()


def _paint_sparkline(painter: QPainter, series: Series, box: QRect, colour: QColor) -> None:
    known = np.flatnonzero(np.isfinite(series.values))
    if known.size < 2:
        return
    # Means over equal stretches, one to a pixel, since more would only blot.
    step, season = math.ceil(known.size / box.width()), series.frequency.season
    if step > 2 and known.size >= 8 * season:  # so would seasons a few pixels wide
        step = math.ceil(step / season) * season
    cuts = np.arange(known.size % step, known.size + 1, step)
    means = np.add.reduceat(series.values[known], cuts[:-1]) / np.diff(cuts)
    heights = (means - means.min()) / np.ptp(means) if np.ptp(means) else np.full(len(means), 0.5)
    x = box.left() + box.width() * known[cuts[1:] - 1] / known[-1]
    painter.strokePath(pg.arrayToQPath(x, box.bottom() - box.height() * heights), QPen(colour, 1.1))


class DataPanel(Card):
    topic = "window.md#open"
    add_asked = Signal()
    check_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._scored: Run | None = None
        self.model = SeriesModel()
        self.search = search_box("Search series")
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("Series")
        self.list.setModel(self.model)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setItemDelegate(SeriesDelegate(self.model, self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hint = EmptyHint(self.list)
        self.count = label(role="muted", wrap=False)
        self._heading = label("Predictivity", "muted", wrap=False)
        self._heading.setToolTip(tip(_SCORE_HELP))
        headings = row(self.count, None, self._heading)
        headings.setContentsMargins(6, 0, 6, 0)
        self.add = button("Add data…", self.add_asked.emit, "link")
        self.add.setToolTip("Add the series of another file to these")
        self.check = button("Check how this file was read", self.check_asked.emit, "link")
        links = column(self.check, self.add, gap=0)
        links.setContentsMargins(6, 0, 6, 0)
        column(self.search, headings, self.list, links, on=self, margin=7)
        self.search.textChanged.connect(self._narrow)
        self.list.selectionModel().currentChanged.connect(self._choose)
        session.project_changed.connect(self._reopen)
        session.selection_changed.connect(self._mark_selected)
        session.runs_changed.connect(self._read_scores)
        self._reopen()

    @property
    def chosen(self) -> list[Series]:
        """The selected series, in the list's order."""
        blocks = self.list.selectionModel().selection().toList()
        rows = {row for block in blocks for row in range(block.top(), block.bottom() + 1)}
        return [self.model.series[place] for place in sorted(rows)]

    def _reopen(self) -> None:
        series, scrolled = self._session.project.series, self.list.verticalScrollBar().value()
        self.search.setEnabled(bool(series))
        for part in (self._heading, self.add, self.check):
            part.setVisible(bool(series))
        if all(one.name != self._session.selected for one in matching(series, self.search.text())):
            self.search.clear()
        self._narrow()
        self.list.verticalScrollBar().setValue(scrolled)
        self.list.scrollTo(self.list.currentIndex())

    def _narrow(self) -> None:
        series, words = self._session.project.series, self.search.text().strip()
        found = matching(series, words)
        self.model.show(found)
        part = f"{number(len(found), 0)} of " if words else ""
        self.count.setText(f"{part}{number(len(series), 0)} series" if series else "")
        self.hint.setText("No series has these words." if series else _NOTHING_OPEN)
        self._mark_selected()

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self._session.select(self.model.series[index.row()].name)

    def _mark_selected(self) -> None:
        for place, one in enumerate(self.model.series):
            if one.name == self._session.selected:
                if place != self.list.currentIndex().row():  # a click keeps its own selection
                    only = QItemSelectionModel.SelectionFlag.ClearAndSelect
                    self.list.selectionModel().setCurrentIndex(self.model.index(place), only)
                return
        self.list.clearSelection()

    def _read_scores(self) -> None:
        if (run := self._session.runs.get(OVERVIEW)) is self._scored:
            return
        self._scored = run
        self.model.scores, self.model.grades = (
            _by_name(run, "wpe_predictivity"),
            _by_name(run, "grade"),
        )
        self.list.viewport().update()


def _by_name(run: Run | None, key: str) -> dict[str, Any]:
    if run is None or key not in (frame := run.result.table().frame):
        return {}
    return dict(zip(frame["series"].tolist(), frame[key].tolist(), strict=True))
