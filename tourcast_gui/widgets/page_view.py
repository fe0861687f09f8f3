"""A page of the manual, with its pictures and links. It reads local files only."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser

from tourcast_gui import theme

_MARGIN = 22
_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownDialectGitHub


def anchor(heading: str) -> str:
    """The name by which a Markdown link points at a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class PageView(QTextBrowser):
    linked = Signal(QUrl)

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page of the manual")
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.anchorClicked.connect(self.linked)
        self.path: Path | None = None
        self.pictures: dict[str, QImage] = {}

    def present(self, path: Path, section: str = "") -> None:
        self.path, self.pictures, document = path, {}, self.document()
        document.setMarkdown(path.read_text("utf-8"), _MARKDOWN)
        document.setDocumentMargin(_MARGIN)
        edit = QTextCursor(document)
        edit.beginEditBlock()
        for block in self._blocks():
            _space(block)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _rule(frame)
        for cursor, look in self._runs():
            if look.isImageFormat():
                name = look.toImageFormat().name()
                self.pictures[name] = QImage(str(path.parent / name))
            elif look.isAnchor():
                look.setForeground(QColor(theme.current().accent))
                cursor.setCharFormat(look)
        edit.endEditBlock()
        self._fit_pictures()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        if heading := self.headings().get(section):
            top = document.documentLayout().blockBoundingRect(heading).top()
            self.setTextCursor(QTextCursor(heading))
            self.verticalScrollBar().setValue(int(top) - 8)

    def headings(self) -> dict[str, QTextBlock]:
        return {anchor(b.text()): b for b in self._blocks() if b.blockFormat().headingLevel()}

    def links(self) -> list[QUrl]:
        return [QUrl(look.anchorHref()) for _, look in self._runs() if look.isAnchor()]

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        return QImage()  # the pictures are supplied by `_fit_pictures`, and nothing else is fetched

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_pictures()

    def _fit_pictures(self) -> None:
        document, ratio = self.document(), self.devicePixelRatioF()
        room = max(self.viewport().width() - 2 * _MARGIN - 2, 100)
        for name, picture in self.pictures.items():
            if not picture.isNull():
                pixels = int(min(picture.width(), room) * ratio)
                fitted = picture.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
                fitted.setDevicePixelRatio(ratio)
                document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), fitted)
        document.markContentsDirty(0, document.characterCount())

    def _blocks(self) -> Iterator[QTextBlock]:
        document = self.document()
        return map(document.findBlockByNumber, range(document.blockCount()))

    def _runs(self) -> list[tuple[QTextCursor, QTextCharFormat]]:
        """Each stretch of text that has one look, selected."""
        runs = []
        for block in self._blocks():
            for stretch in block.textFormats():
                cursor, start = QTextCursor(block), block.position() + stretch.start
                cursor.setPosition(start)
                cursor.setPosition(start + stretch.length, QTextCursor.MoveMode.KeepAnchor)
                runs.append((cursor, QTextCharFormat(stretch.format)))
        return runs


def _space(block: QTextBlock) -> None:
    look = block.blockFormat()
    if look.headingLevel():
        look.setTopMargin(20)
        look.setBottomMargin(8)
    look.setNonBreakableLines(False)  # a long command wraps, so the page never scrolls sideways
    QTextCursor(block).setBlockFormat(look)


def _rule(table: QTextTable) -> None:
    look = table.format()
    look.setCellPadding(5)
    look.setCellSpacing(0)
    look.setBorder(1)
    look.setBorderCollapse(True)
    look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    look.setBorderBrush(QColor(theme.current().border))
    look.setTopMargin(6)
    look.setBottomMargin(10)
    table.setFormat(look)
