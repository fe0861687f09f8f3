"""A legend that stands below the plot, wraps like text, and switches layers on and off."""

from collections.abc import Sequence, Set

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from tourcast_core.chart import Band, HeatMap, Layer, Line, Points
from tourcast_core.export.geometry import heat_range, seen_opacity
from tourcast_core.export.palette import HEAT_COLOURS
from tourcast_core.export.text import shortened
from tourcast_gui import theme
from tourcast_gui.text import caption, localised, reading
from tourcast_gui.widgets.chart_layers import colour
from tourcast_gui.widgets.parts import scrolling

_SWATCH = 20
_HEAT_SWATCH = 90
_MOST_ROWS = 3


class LegendEntry(QAbstractButton):
    def __init__(self, layer: Layer, layers: Sequence[Layer], parent: QWidget) -> None:
        super().__init__(parent)
        self.layer, self._layers = layer, layers
        self._words, self._swatch = localised(shortened(layer.label, 40)), _SWATCH
        if isinstance(layer, HeatMap):
            low, high = map(reading, heat_range(layer))
            self._words, self._swatch = f"{self._words}, from {low} to {high}", _HEAT_SWATCH
        self.setText(caption(self._words))
        self.setCheckable(True)
        self.setToolTip("Click to hide or show")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        width = self._swatch + metrics.horizontalAdvance(self._words) + 22
        return QSize(width, metrics.height() + 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.fillRect(self.rect(), QColor(theme.current().selection))
            painter.setOpacity(1 if self.isChecked() else 0.35)
            self._paint_swatch(painter, QRectF(2, self.height() / 2 - 5, self._swatch, 10))
            painter.setPen(QColor(theme.current().text))
            room = self.rect().adjusted(self._swatch + 8, 0, 0, 0)
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, self._words)

    def _paint_swatch(self, painter: QPainter, box: QRectF) -> None:
        layer, middle = self.layer, box.center().y()
        if isinstance(layer, HeatMap):
            gradient = QLinearGradient(box.topLeft(), box.topRight())
            for index, stop in enumerate(HEAT_COLOURS):
                gradient.setColorAt(index / (len(HEAT_COLOURS) - 1), QColor(stop))
            painter.fillRect(box, gradient)
        elif isinstance(layer, Line):
            style = Qt.PenStyle.DashLine if layer.dashed else Qt.PenStyle.SolidLine
            painter.setPen(QPen(colour(layer), 2, style))
            painter.drawLine(QPointF(box.left(), middle), QPointF(box.right(), middle))
        elif isinstance(layer, Points):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(layer))
            painter.drawEllipse(box.center(), 4, 4)
        else:
            tint = colour(layer)
            if isinstance(layer, Band):
                tint.setAlphaF(seen_opacity(layer, self._layers))
            painter.fillRect(box, tint)


class Legend(QWidget):
    toggled = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        self.entries: dict[str, LegendEntry] = {}
        self._sheet = QWidget()
        self._area = scrolling(self._sheet)
        self._area.setParent(self)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def present(self, layers: Sequence[Layer], hidden: Set[str]) -> None:
        for entry in self.entries.values():
            entry.hide()
            entry.deleteLater()
        self.entries = {}
        for layer in layers:
            if layer.label and layer.label not in self.entries:
                entry = LegendEntry(layer, layers, self._sheet)
                entry.setChecked(layer.label not in hidden)
                entry.toggled.connect(lambda on, name=layer.label: self.toggled.emit(name, on))
                entry.show()
                self.entries[layer.label] = entry
        self._flow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._area.resize(self.size())
        self._flow()

    def _flow(self) -> None:
        left = top = line = 0
        for entry in self.entries.values():
            size = entry.sizeHint()
            if left and left + size.width() > self.width():
                left, top = 0, top + size.height()
            entry.setGeometry(left, top, size.width(), size.height())
            left, line = left + size.width(), size.height()
        self._sheet.setMinimumHeight(top + line)
        self.setFixedHeight(min(top + line, _MOST_ROWS * line))
