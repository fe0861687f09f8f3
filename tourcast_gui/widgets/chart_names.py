"""The names beside a chart's points, each where there is room for it."""

from collections.abc import Iterator, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from tourcast_gui import theme

_GAP = 5


class Names(pg.GraphicsObject):  # type: ignore[misc]
    """A name with no room is left out until zooming makes some. The read-out always has it."""

    def __init__(self, names: Sequence[tuple[str, QPointF]]) -> None:
        super().__init__()
        self._names = names

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def placed(self) -> list[tuple[str, QRectF]]:
        """Each name that fits, and its box in the scene."""
        room, metrics = self.getViewBox().sceneBoundingRect(), QFontMetricsF(QFont())
        spots = [(name, self.mapToScene(at)) for name, at in self._names]
        taken, placed = [QRectF(at.x() - 4, at.y() - 4, 8, 8) for _, at in spots], []
        for name, at in spots:
            size = QSizeF(metrics.horizontalAdvance(name) + 4, metrics.height())
            for box in _around(at, size) if room.contains(at) else ():
                if room.contains(box) and not any(map(box.intersects, taken)):
                    taken.append(box)
                    placed.append((name, box))
                    break
        return placed

    def paint(self, painter: QPainter, *_: object) -> None:
        colours = theme.current()
        veil = QColor(colours.surface)
        veil.setAlpha(200)
        painter.setTransform(self.sceneTransform().inverted()[0], True)
        painter.setPen(QColor(colours.text))
        for name, box in self.placed():
            painter.fillRect(box, veil)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)


def _around(at: QPointF, size: QSizeF) -> Iterator[QRectF]:
    """Above, below, to the right and left, and then at the corners."""
    wide, high = size.width(), size.height()
    above, level, below = -high - _GAP, -high / 2, _GAP
    left, middle, right = -wide - _GAP, -wide / 2, _GAP
    sides = (middle, above), (middle, below), (right, level), (left, level)
    for x, y in (*sides, (right, above), (left, above), (right, below), (left, below)):
        yield QRectF(at + QPointF(x, y), size)
