"""A document as an A4 PDF with bookmarks. ReportLab sets the text, and charts stay vectors."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, BinaryIO

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import DictionaryObject, NameObject
from reportlab import platypus
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import cm
from reportlab.pdfbase.pdfmetrics import stringWidth

from tourcast_core import __version__
from tourcast_core.chart import Chart
from tourcast_core.export.document import Block, Document, Heading, Text
from tourcast_core.export.fonts import unprintable
from tourcast_core.export.grids import Grid
from tourcast_core.export.illustrations import PAGE_WIDTH, fitted_width, illustrations, words_in
from tourcast_core.export.lettering import BOLD, PLAIN, Lettering
from tourcast_core.export.palette import ACCENT, BEST_FILL, INK, RULE, SOFT_INK, WARNING_FILL
from tourcast_core.progress import Progress

_WIDTH, _MARGIN, _MOST_ROWS_KEPT_WHOLE = PAGE_WIDTH * cm, 2 * cm, 14
# With this much of a page free, what would open a new one follows the few lines that ran over.
_NEARLY_EMPTY = 0.75 * (A4[1] - 2 * _MARGIN)


def _style(size: float, before: float = 0, after: float = 0, **more: Any) -> Any:
    look = {"fontName": PLAIN, "textColor": INK, "leading": size * 1.42} | more
    return ParagraphStyle("", fontSize=size, spaceBefore=before, spaceAfter=after, **look)


_STYLES = {
    "title": _style(22, 0, 6, fontName=BOLD, leading=28),
    "heading1": _style(15, 16, 6, fontName=BOLD, textColor=ACCENT, keepWithNext=True),
    "heading2": _style(13, 16, 4, fontName=BOLD, keepWithNext=True),
    "heading3": _style(9.5, 11, 3, fontName=BOLD, keepWithNext=True),
    "body": _style(9, 0, 6),
    "lead": _style(11.5, 0, 8),
    "finding": _style(9.5, 0, 2, keepWithNext=True),
    "point": _style(9, 0, 3, leftIndent=12, bulletFontName=PLAIN, bulletText="•"),
    "warning": _style(9, 8, 9, backColor=WARNING_FILL, borderPadding=4),
    "small": _style(7.5, 2, 4, textColor=SOFT_INK),
    "cell": _style(7.8),
    "head": _style(7.5, fontName=BOLD),
    "figures head": _style(7.5, fontName=BOLD, alignment=TA_RIGHT),
}


class _Picture(platypus.Flowable):  # type: ignore[misc]
    """Calls on a chart by name. The chart itself is attached once the pages are laid out."""

    def __init__(self, page: PageObject, number: int) -> None:
        super().__init__()
        self.page, self.name, box = page, NameObject(f"/Chart{number}"), page.mediabox
        self.scale = fitted_width(box.width, box.height) * cm / box.width
        self.width, self.height = box.width * self.scale, box.height * self.scale

    def draw(self) -> None:
        self.number = self.canv.getPageNumber() - 1
        self.canv.scale(self.scale, self.scale)
        self.canv.addLiteral(f"{self.name} Do")

    def attach(self, writer: PdfWriter) -> None:
        """As a form, whose drawing is copied unread. Merging pages would parse every stroke."""
        form: Any = self.page["/Contents"].clone(writer)
        form[NameObject("/Subtype")] = NameObject("/Form")
        form[NameObject("/BBox")] = self.page.mediabox
        form[NameObject("/Resources")] = self.page.raw_get("/Resources").clone(writer)
        resources: Any = writer.pages[self.number]["/Resources"]
        forms = resources.setdefault(NameObject("/XObject"), DictionaryObject())
        forms[self.name] = form.indirect_reference


class _Story:
    def __init__(self, document: Document, drawings: Mapping[Chart, bytes]) -> None:
        self._drawings, self._numbers = drawings, count()
        self._lettering = lettering = Lettering()
        # A paragraph needs its fonts at birth, so all the text is shown to the lettering first.
        for text, style in _texts(document):
            lettering.markup(text, _STYLES[style].fontName == BOLD)
        lettering.register()

    def paragraph(self, text: str, style: str) -> Any:
        look = _STYLES[style]
        return platypus.Paragraph(self._lettering.markup(text, look.fontName == BOLD), look)

    def flowables(self, block: Block) -> list[Any]:
        match block:
            case Heading(text, _, new_page):
                heading = self.paragraph(text, _style_of(block))
                heading.source = block
                return [*([platypus.CondPageBreak(_NEARLY_EMPTY)] if new_page else []), heading]
            case Text(text, role):
                return [self.paragraph(text, role)]
            case Grid():
                return [self._table(block)]
        return [
            _Picture(PdfReader(io.BytesIO(self._drawings[block])).pages[0], next(self._numbers))
        ]

    def _table(self, grid: Grid) -> Any:
        columns = grid.columns
        rows = [[self.paragraph(c.label, "figures head" if c.numeric else "head") for c in columns]]
        look: list[tuple[Any, ...]] = [
            ("FONT", (0, 0), (-1, -1), PLAIN, 7.8, 11),
            ("TEXTCOLOR", (0, 0), (-1, -1), INK),
            ("ALIGN", (0, 0), (-1, -1), "RIGHT"),
            ("VALIGN", (0, 1), (-1, -1), "TOP"),
            ("LINEBELOW", (0, 0), (-1, 0), 0.8, INK),
            ("LINEBELOW", (0, 1), (-1, -1), 0.4, RULE),
            *((f"{side}PADDING", (0, 0), (-1, -1), 2) for side in ("TOP", "BOTTOM")),
            *((f"{side}PADDING", (0, 0), (-1, -1), 4) for side in ("LEFT", "RIGHT")),
        ]
        look += [("LEFTPADDING", (k, 0), (k, -1), 10) for k, on in enumerate(grid.indented) if on]
        look += [("ALIGN", (k, 1), (k, -1), "LEFT") for k, c in enumerate(columns) if not c.numeric]
        widths = [_WIDTH * share for share in grid.shares]
        for number, cells in enumerate(grid.rows(), start=1):
            rows.append([])
            for place, (text, best) in enumerate(cells):
                # A paragraph is slow to set, and only needed to wrap or to change fonts.
                plain = columns[place].numeric or (
                    text.isascii() and stringWidth(text, PLAIN, 7.8) <= widths[place] - 14
                )
                rows[-1].append(text if plain else self.paragraph(text, "cell"))
                if best:
                    at = (place, number), (place, number)
                    look += [("BACKGROUND", *at, BEST_FILL), ("FONTNAME", *at, BOLD)]
        return platypus.Table(rows, widths, style=look, repeatRows=1, spaceAfter=6)


def _style_of(block: Heading | Text) -> str:
    return f"heading{block.level}" if isinstance(block, Heading) else block.role


def _texts(document: Document) -> Iterator[tuple[str, str]]:
    yield from ((document.title, "title"), (document.title, "small"))
    yield from ((document.subtitle, "lead"), (document.byline, "small"))
    for block in document.blocks:
        if isinstance(block, Heading | Text):
            yield block.text, _style_of(block)
        for column in block.columns if isinstance(block, Grid) else ():
            yield column.label, "head"
            yield from ((cell, "cell") for cell in column.cells)


def write_document(document: Document, stream: BinaryIO, progress: Progress) -> list[str]:
    story = _Story(document, illustrations(document, ".pdf", progress))
    progress.begin("Writing the report", len(document.blocks))
    flowables = [
        story.paragraph(document.title, "title"),
        story.paragraph(document.subtitle, "lead"),
        story.paragraph(document.byline, "small"),
        platypus.HRFlowable("100%", 2, lineCap="butt", color=ACCENT, spaceBefore=4),
    ]
    for block in document.blocks:
        made = story.flowables(block)
        if isinstance(block, Grid) and len(block.columns[0].cells) > _MOST_ROWS_KEPT_WHOLE:
            _let_split(flowables)
        elif isinstance(block, Grid) and not flowables[-1].getKeepWithNext():
            made = [platypus.KeepTogether(made)]  # It has no heading to hold it together.
        flowables += made
        progress.advance()
    pictures = [flowable for flowable in flowables if isinstance(flowable, _Picture)]
    progress.begin("Laying out the pages", len(pictures))
    pages = _pages(document.title, story.paragraph(document.title, "small"), flowables, progress)
    writer = PdfWriter(clone_from=pages)
    for picture in pictures:
        picture.attach(writer)
        progress.advance()
    writer.compress_identical_objects()
    writer.write(stream)
    return unprintable([*words_in(document), *(text for text, _ in _texts(document))])


def _let_split(flowables: list[Any]) -> None:
    """Before a long table. ReportLab would keep all of it with its headings, and leave a gap."""
    place = len(flowables)
    while flowables[place - 1].getKeepWithNext():
        place -= 1
        flowables[place].keepWithNext = False
    flowables.insert(place, platypus.CondPageBreak(5 * cm))


def _pages(title: str, footer: Any, flowables: list[Any], progress: Progress) -> io.BytesIO:
    def finish_page(canvas: Any, _: Any) -> None:
        footer.wrap(_WIDTH - cm, cm)
        footer.drawOn(canvas, _MARGIN, 1.1 * cm)
        canvas.setFont(PLAIN, 7.5)
        canvas.setFillColor(SOFT_INK)
        canvas.drawRightString(_MARGIN + _WIDTH, 1.2 * cm, str(canvas.getPageNumber()))

    def bookmark(flowable: Any) -> None:
        progress.check()
        if (heading := getattr(flowable, "source", None)) and heading.level < 3:
            key, top = str(id(flowable)), template.frame._y + flowable.height + 20
            template.canv.bookmarkHorizontalAbsolute(key, top)
            template.canv.addOutlineEntry(heading.text or " ", key, heading.level - 1)

    frame = platypus.Frame(_MARGIN, _MARGIN, _WIDTH, A4[1] - 2 * _MARGIN, 0, 0, 0, 0)
    template = platypus.BaseDocTemplate(
        pages := io.BytesIO(),
        pagesize=A4,
        pageTemplates=[platypus.PageTemplate(frames=[frame], onPageEnd=finish_page)],
        title=title,
        author="",
        subject="",
        creator=f"TourCast {__version__}",
        initialFontName=PLAIN,
        lang="en",
    )
    template.afterFlowable = bookmark
    template.build(flowables)
    return pages
