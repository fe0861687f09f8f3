"""Any Chart on screen, with zoom, a read-out under the pointer and a legend."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from tourcast_core.chart import Axis, Bars, Chart, HeatMap, Layer, Numbers, Points
from tourcast_core.export import geometry
from tourcast_gui import theme
from tourcast_gui.text import label
from tourcast_gui.widgets import chart_layers, chart_readout
from tourcast_gui.widgets.chart_axis import ChartAxis
from tourcast_gui.widgets.chart_legend import Legend
from tourcast_gui.widgets.parts import column

Range = tuple[float, float]
_FEWEST_SLOTS = 4  # or a lone bar would fill the chart


class ChartView(QWidget):
    """The wheel and dragging move along the chart's main axis, and the other axis follows."""

    moved = Signal(bool)  # whether the view now differs from the first one

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.drawn: list[tuple[Layer, list[Any]]] = []
        self._hidden: set[str] = set()
        self._outline: tuple[Numbers, Numbers] = np.empty(0), np.empty(0)
        self._zoomed = False
        self.axes = {side: ChartAxis(side) for side in ("bottom", "left")}
        self.plot = pg.PlotWidget(axisItems=self.axes, enableMenu=False)
        self.plot.setAccessibleName("Chart")
        self.plot.setMinimumHeight(90)
        self.plot.hideButtons()
        self.plot.getPlotItem().setContentsMargins(0, 8, 14, 0)
        self.plot.viewport().installEventFilter(self)
        self.box = self.plot.getViewBox()
        self.box.disableAutoRange()
        self.box.sigRangeChangedManually.connect(self._follow)
        self.box.sigResized.connect(self._entitle)
        self.box.sigRangeChanged.connect(self._entitle)
        self._guide = pg.InfiniteLine()
        self._guide.setZValue(10)
        self.box.addItem(self._guide, ignoreBounds=True)
        self.readout = label(role="readout", wrap=False)
        self.readout.setParent(self.plot)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.legend = Legend()
        self.legend.toggled.connect(self._toggle)
        column(self.plot, self.legend, on=self, gap=2).setStretch(0, 1)
        self._hide_readout()

    @property
    def layers(self) -> list[Layer]:
        """Those that are switched on."""
        return [layer for layer, _ in self.drawn if layer.label not in self._hidden]

    def present(self, chart: Chart) -> None:
        if self.chart is None or chart.id != self.chart.id:
            self._hidden.clear()
        self.chart = chart
        for _, items in self.drawn:
            for item in items:
                self.box.removeItem(item)
        self.drawn = [(layer, chart_layers.items(chart, layer)) for layer in chart.layers]
        for _, items in self.drawn:
            for item in items:
                self.box.addItem(item, ignoreBounds=True)
        flat = bool(chart.y.categories)
        self.plot.setBackground(theme.current().surface)
        self.plot.setAccessibleDescription(chart.finding)
        self._guide.setPen(pg.mkPen(theme.current().muted, style=Qt.PenStyle.DotLine))
        self._guide.setAngle(0 if flat else 90)
        whole_x, whole_y = (geometry.stands_on_wholes(chart, side) for side in "xy")
        self.axes["bottom"].present(chart.x, flat and not self._heat, whole_x)
        self.axes["left"].present(chart.y, not flat and not self._heat, whole_y)
        self.box.invertY(flat)
        self.box.setMouseEnabled(x=not flat or self._free, y=flat or self._free)
        self.legend.present(chart.layers, self._hidden)
        self._hide_readout()
        self._show_layers()
        self.reset()

    def reset(self) -> None:
        if self.chart is None:
            return
        x, y = geometry.outline(self.chart, self.chart.layers)
        flat, axis = bool(self.chart.y.categories), self.chart.x
        whole = self._range(self.chart.y if flat else axis, y if flat else x, 0.05 * self._free)
        first = (self.chart.y if flat else axis).limits or whole
        low, high = min(whole[0], first[0]), max(whole[1], first[1])
        least = max(3, (high - low) / 100) if axis.calendar else (high - low) / 1000
        bounds = (low, high, min(3 if flat or axis.categories else least, high - low))
        free = (None, None, None) if not self._free else (-1e15, 1e15, 1e-9)
        names = ("xMin", "xMax", "minXRange", "yMin", "yMax", "minYRange")
        self.box.setLimits(
            **dict(zip(names, free + bounds if flat else bounds + free, strict=True))
        )
        self.box.setRange(**{"yRange" if flat else "xRange": first}, padding=0)
        self._zoomed = False
        self._fit_across()
        self.moved.emit(False)

    @property
    def _heat(self) -> bool:
        return any(isinstance(layer, HeatMap) for layer, _ in self.drawn)

    @property
    def _free(self) -> bool:
        """Whether this is a scatter plot, where neither axis leads."""
        if self.chart is None or self.chart.x.calendar or self.chart.y.categories or self._heat:
            return False
        return any(isinstance(layer, Points) for layer, _ in self.drawn)

    def _range(self, axis: Axis, values: Numbers, room: float, from_zero: bool = False) -> Range:
        if axis.categories:
            spare = 0 if self._heat else max(_FEWEST_SLOTS - len(axis.categories), 0) / 2
            return -0.5 - spare, len(axis.categories) - 0.5 + spare
        if axis.calendar and values.size and not np.ptp(values):
            return float(values[0]) - 200, float(values[0]) + 200
        return geometry.fitted(values, 0 if self._heat else max(room, 0.008), from_zero)

    def _fit_across(self) -> None:
        """Fit the value axis to what is in view along the other."""
        if self.chart is None:
            return
        flat, (x, y) = bool(self.chart.y.categories), self._outline
        axis, along, values = (self.chart.x, y, x) if flat else (self.chart.y, x, y)
        values = geometry.in_view(along, values, None if self._heat else self.box.viewRange()[flat])
        bars = any(isinstance(layer, Bars) for layer in self.layers)
        from_zero = bars or not (self._heat or self._free)
        fitted = self._range(axis, values, 0.1 if self._free else 0.05, from_zero)
        fitted = (None if self._zoomed else axis.limits) or fitted
        self.box.setRange(**{"xRange" if flat else "yRange": fitted}, padding=0)

    def _entitle(self) -> None:
        for axis in self.axes.values():
            axis.entitle()

    def _follow(self) -> None:
        self._zoomed = True
        if not self._free:
            self._fit_across()
        self._hide_readout()
        self.moved.emit(True)

    def _toggle(self, name: str, on: bool) -> None:
        (self._hidden.discard if on else self._hidden.add)(name)
        self._show_layers()
        self._fit_across()

    def _show_layers(self) -> None:
        for layer, items in self.drawn:
            for item in items:
                item.setVisible(layer.label not in self._hidden)
        if self.chart:
            self._outline = geometry.outline(self.chart, self.layers)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonDblClick:
            self.reset()
        elif event.type() == QEvent.Type.Leave:
            self._hide_readout()
        elif event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self._read(event.position().toPoint())
        return False

    def _read(self, pointer: QPoint) -> None:
        scene: QPointF = self.plot.mapToScene(pointer)
        self._hide_readout()
        if self.chart is None or not self.box.sceneBoundingRect().contains(scene):
            return
        at = self.box.mapSceneToView(scene)
        found = chart_readout.read(
            self.chart, self.layers, at.x(), at.y(), self.box.viewPixelSize()
        )
        if found is None or not found.text:
            return
        if found.along is not None:
            self._guide.setValue(found.along)
            self._guide.show()
        self.readout.setText(found.text)
        self.readout.adjustSize()
        width, height = self.readout.width(), self.readout.height()
        fits = pointer.x() + 16 + width <= self.plot.width()
        left = pointer.x() + 16 if fits else max(pointer.x() - 16 - width, 0)
        self.readout.move(left, max(min(pointer.y() + 12, self.plot.height() - height), 0))
        self.readout.show()

    def _hide_readout(self) -> None:
        self.readout.hide()
        self._guide.hide()
