"""Each layer of a Chart as pyqtgraph items, and the room that it takes."""

from typing import Any, assert_never

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from tourcast_core.chart import Band, Bars, Chart, HeatMap, Layer, Line, Numbers, Points, Span
from tourcast_core.export.geometry import SPAN_OPACITY, heat_edges, heat_range
from tourcast_core.export.palette import HEAT_COLOURS, colour_of
from tourcast_core.export.text import shortened
from tourcast_gui import theme
from tourcast_gui.widgets.chart_names import Names

_SMOOTH_POINTS = 3000  # beyond this, thick and smoothed lines make zooming drag
_MOST_NAMES = 60
_DEPTH = (Span, HeatMap, Band, Bars, Line, Points)


def colour(layer: Line | Band | Bars | Points | Span) -> QColor:
    made = QColor(colour_of(layer.colour, theme.current().dark))
    if isinstance(layer, Band | Bars | Span):
        made.setAlphaF(SPAN_OPACITY if isinstance(layer, Span) else layer.opacity)
    return made


def items(chart: Chart, layer: Layer) -> list[Any]:
    drawn = _items(chart, layer)
    for item in drawn:
        item.setZValue(_DEPTH.index(type(layer)))
    return drawn


def _items(chart: Chart, layer: Layer) -> list[Any]:
    match layer:
        case Line():
            return _line(layer)
        case Band():
            return [_band(layer)]
        case Bars():
            known = np.isfinite(layer.lengths)
            at, lengths = layer.positions[known], layer.lengths[known]
            if chart.y.categories:
                shape = {"y": at, "height": layer.width, "x0": 0, "width": lengths}
            else:
                shape = {"x": at, "width": layer.width, "y0": 0, "height": lengths}
            look = {"brush": colour(layer), "pen": pg.mkPen(None)}
            return [pg.BarGraphItem(**shape, **look)] if at.size else []
        case Points():
            return _points(layer)
        case HeatMap():
            return _heat_map(layer)
        case Span():
            ends, pen = (layer.start, layer.end), pg.mkPen(None)
            return [pg.LinearRegionItem(ends, brush=colour(layer), pen=pen, movable=False)]
        case _:
            assert_never(layer)


def _line(line: Line) -> list[Any]:
    light = len(line.x) <= _SMOOTH_POINTS
    # A pen's width is in the screen's own pixels, which are half the size at 200%.
    ratio = QGuiApplication.primaryScreen().devicePixelRatio() if light else 1
    pen = pg.mkPen(colour(line), width=ratio * (1.8 if light and not line.thin else 1))
    pen.setStyle(Qt.PenStyle.DashLine if line.dashed else Qt.PenStyle.SolidLine)
    x, y = np.asarray(line.x, float), np.asarray(line.y, float)
    drawn = [pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=light, clickable=False)]
    drawn[0].setSegmentedLineMode("off")  # separate segments would each restart the dashes
    if alone := [start for start, stop in _stretches(y) if stop - start == 1]:
        drawn.append(pg.ScatterPlotItem(x[alone], y[alone], size=5, brush=pen.color(), pen=None))
    return drawn


def _band(band: Band) -> QGraphicsPathItem:
    path = QPainterPath()
    stretches = _stretches(band.high - band.low)
    for start, stop in stretches:
        x, low, high = (np.asarray(v[start:stop], float) for v in (band.x, band.low, band.high))
        path.addPath(pg.arrayToQPath(np.r_[x, x[::-1], x[0]], np.r_[low, high[::-1], low[0]]))
    item = QGraphicsPathItem(path)
    item.setBrush(colour(band))
    # A band over one period has no width, so it is drawn as a thick stroke.
    pen = pg.mkPen(colour(band), width=8) if len(band.x) == 1 else pg.mkPen(None)
    item.setPen(pen)
    return item


def _stretches(values: Numbers) -> list[tuple[int, int]]:
    """The start and stop of each run of values with no gap."""
    edges = np.flatnonzero(np.diff(np.pad(np.isfinite(values), 1))).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _points(points: Points) -> list[Any]:
    known = np.flatnonzero(np.isfinite(points.x) & np.isfinite(points.y))
    size, rim = 9 if known.size < 100 else 5, pg.mkPen(theme.current().surface)
    x, y = points.x[known], points.y[known]
    drawn = [pg.ScatterPlotItem(x, y, size=size, brush=colour(points), pen=rim, antialias=True)]
    if points.names and known.size <= _MOST_NAMES:  # the read-out names the points of a crowd
        names = [shortened(points.names[index], 36) for index in known]
        drawn.append(Names(list(zip(names, map(QPointF, x, y), strict=True))))
    return drawn


def _heat_map(heat: HeatMap) -> list[Any]:
    if not np.isfinite(heat.values).any():
        return []
    low, high = heat_range(heat)
    image = pg.ImageItem(np.asarray(heat.values, float), axisOrder="row-major")
    image.setLevels((low, high if high > low else low + 1))
    image.setLookupTable(pg.ColorMap(None, list(HEAT_COLOURS)).getLookupTable(nPts=256))
    (left, right), (bottom, top) = heat_edges(heat.x), heat_edges(heat.y)
    image.setRect(QRectF(left, bottom, right - left, top - bottom))
    return [image]
