"""Draw the icon in the forms that Windows and macOS want: python -m build_spec.icons FOLDER"""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from tourcast_core.resources import resource

_SIZE = 1024


def write(folder: Path) -> None:
    _drawn(margin=0).save(folder / "tourcast.ico")
    _drawn(margin=100).save(folder / "tourcast.icns")  # the margin of every icon in the Dock


def _drawn(margin: int) -> Image.Image:
    image = QImage(_SIZE, _SIZE, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    side = _SIZE - 2 * margin
    with QPainter(image) as painter:
        drawing = QSvgRenderer(str(resource("icons", "tourcast.svg")))
        drawing.render(painter, QRectF(margin, margin, side, side))
    return Image.frombytes("RGBA", (_SIZE, _SIZE), bytes(image.constBits()))


if __name__ == "__main__":
    write(Path(sys.argv[1]))
