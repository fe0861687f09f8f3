"""A pyqtgraph axis that shows a calendar, categories or numbers."""

import html
import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics

from tourcast_core.chart import Axis
from tourcast_core.export.text import shortened
from tourcast_core.export.ticks import calendar_ticks
from tourcast_gui import theme
from tourcast_gui.text import number, reading

_NAMES_SHARE = 0.38  # of the chart's width
_NARROWEST_CATEGORY = 64


class ChartAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        self._axis = Axis()
        self._ticks: dict[float, str] = {}
        self._whole = False
        self._title: str | None = None
        self._upright = side == "left"
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickLength=0, tickTextOffset=6, tickAlpha=255)

    def present(self, axis: Axis, grid: bool, whole: bool) -> None:
        """`whole` says that the data stands on whole numbers only, so the ticks must too."""
        colours, self._axis, self._whole = theme.current(), axis, whole and not axis.percent
        rule = QColor(colours.border)
        rule.setAlpha(140)
        self.setPen(pg.mkPen(None) if self._upright else colours.border)
        self.setTickPen(pg.mkPen(rule if grid else colours.border))
        self.setTextPen(colours.muted)
        self.setGrid(255 if grid else False)
        self.setStyle(tickLength=0 if self._upright else 4)
        self.setZValue(-1000)
        self._title = None
        self.entitle()

    def entitle(self) -> None:
        """Fit the title to the axis, or say that it has more names than it can show."""
        metrics, title = QFontMetrics(self.font()), shortened(self._axis.label, 200)
        size = self.size().height() if self._upright else self.size().width()
        if self._upright and self._axis.categories and not title:
            title = "Zoom in for every name" * (self._every(abs(np.ptp(self.range)), size) > 1)
        title = metrics.elidedText(title, Qt.TextElideMode.ElideRight, max(int(size), 60))
        if title != self._title:
            self._title = title
            self.setLabel(html.escape(title), color=theme.current().muted)
            self.showLabel(bool(title))

    def _every(self, span: float, size: float, need: float = 0) -> int:
        """One name in how many has room."""
        need = need or QFontMetrics(self.font()).height() - 3
        return max(1, math.ceil(need * span / max(size, 1)))

    def boundingRect(self) -> QRectF:
        # pyqtgraph drops a label that pokes out of this, as the zero at the axis's foot does.
        area: QRectF = super().boundingRect()
        return area.adjusted(0, -8, 0, 8) if self._upright else area.adjusted(-14, 0, 14, 0)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        self._ticks = dict(self._marks(low, high, size)) if high > low and size > 0 else {}
        if self._upright:  # pyqtgraph would drop the labels that outgrow its own guess
            metrics = QFontMetrics(self.font())
            widest = max(map(metrics.horizontalAdvance, self._ticks.values()), default=0)
            width = widest + 14 + (metrics.height() + 4 if self._title else 0)
            if width != self.fixedWidth:
                self.setWidth(width)
        return [(1.0, list(self._ticks))]

    def tickStrings(self, values: list[float], *_: Any) -> list[str]:
        return [self._ticks.get(value, "") for value in values]

    def _marks(self, low: float, high: float, size: float) -> list[tuple[float, str]]:
        most = max(2, int(size / (38 if self._upright else 70)))
        if self._axis.calendar:
            return calendar_ticks(self._axis.calendar, low, high, most)
        if self._axis.categories:
            return self._categories(low, high, size)
        power = 10.0 ** math.floor(math.log10((high - low) / most))
        step = next(m * power for m in (1, 2, 5, 10, 20) if m * power * most >= high - low)
        step = max(step, 1) if self._whole else step
        places = max(0, math.ceil(-math.log10(step * (100 if self._axis.percent else 1)) - 1e-6))
        marks = step * np.arange(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
        return [(mark, number(mark, places, self._axis.percent)) for mark in marks.tolist()]

    def _categories(self, low: float, high: float, size: float) -> list[tuple[float, str]]:
        names, metrics = self._axis.categories, QFontMetrics(self.font())
        shown = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(names)))
        widest = max((metrics.horizontalAdvance(names[i]) for i in shown[:50]), default=0)
        need = 0 if self._upright else min(widest + 8, _NARROWEST_CATEGORY)
        every = self._every(high - low, size, need)
        room = int(
            self.getViewWidget().width() * _NAMES_SHARE
            if self._upright
            else every * size / (high - low) - 4
        )
        return [
            (i, metrics.elidedText(shortened(names[i], 200), Qt.TextElideMode.ElideMiddle, room))
            for i in shown[::every]
        ]


def spell(axis: Axis, position: float) -> str:
    """A position on an axis, in words."""
    if axis.calendar:
        return str(axis.calendar.containing(position))
    if axis.categories:
        index = round(position)
        return axis.categories[index] if 0 <= index < len(axis.categories) else ""
    return reading(position, axis.percent)
