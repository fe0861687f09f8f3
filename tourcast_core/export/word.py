"""A document for Word, with real styles, so that a house style can be laid over it."""

from __future__ import annotations

import io
from datetime import UTC, datetime
from typing import Any, BinaryIO

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from tourcast_core.export.document import Document, Heading, Text, described
from tourcast_core.export.fonts import unprintable
from tourcast_core.export.grids import Grid
from tourcast_core.export.illustrations import PAGE_WIDTH, fitted_width, illustrations, words_in
from tourcast_core.export.palette import ACCENT, BEST_FILL, INK, RULE, SOFT_INK, WARNING_FILL
from tourcast_core.progress import Progress

_ROLES = {
    "body": "Normal",
    "lead": "Lead",
    "finding": "Finding",
    "point": "List Bullet",
    "warning": "Warning",
    "small": "Small",
}
# Size, space before and space after in points, and colour.
_STYLES = {
    "Normal": (9.5, 0, 6, INK),
    "Title": (24, 0, 6, INK),
    "Heading 1": (16, 16, 6, ACCENT),
    "Heading 2": (14, 0, 4, INK),
    "Heading 3": (10.5, 10, 3, INK),
    "Lead": (12, 0, 8, INK),
    "Finding": (10.5, 0, 2, INK),
    "List Bullet": (9.5, 0, 4, INK),
    "Warning": (9.5, 3, 6, INK),
    "Small": (8, 2, 4, SOFT_INK),
    "Table Text": (8.5, 2, 2, INK),
    "Table Text Indented": (8.5, 2, 2, INK),
    "Table Figure": (8.5, 2, 2, INK),
}


def write_document(document: Document, stream: BinaryIO, progress: Progress) -> list[str]:
    file, pictures = _blank(document.title), illustrations(document, ".png", progress)
    file.add_paragraph(document.title, "Title")
    if document.subtitle:
        file.add_paragraph(document.subtitle, "Lead")
    file.add_paragraph(document.byline, "Small")
    progress.begin("Writing the report", len(document.blocks))
    previous: object = None
    for block in document.blocks:
        match block:
            case Heading(text, level, new_page):
                file.add_heading(text, level).paragraph_format.page_break_before = new_page or None
            case Text(text, role):
                file.add_paragraph(text, _ROLES[role])
            case Grid():
                if isinstance(previous, Grid):  # Word would join the two.
                    file.add_paragraph(style="Small")
                _table(file, block)
            case _:
                picture = file.add_picture(io.BytesIO(pictures[block]))
                # Word would cut off a picture that is taller than the page.
                scale = Cm(fitted_width(picture.width, picture.height)) / picture.width
                picture.width, picture.height = (
                    round(scale * side) for side in (picture.width, picture.height)
                )
                placed = picture._inline
                placed.attrib.update(dict.fromkeys(("distL", "distR"), "0"))
                placed.docPr.set("descr", described(block))
        previous = block
        progress.advance()
    file.save(stream)
    return unprintable(words_in(document))


def _add(parent: Any, tag: str, **values: str) -> Any:
    """For what python-docx has no name for."""
    parent.append(child := OxmlElement(f"w:{tag}", {qn(f"w:{k}"): v for k, v in values.items()}))
    return child


def _blank(title: str) -> Any:
    file: Any = docx.Document()
    record = file.core_properties
    record.title, record.author, record.last_modified_by, record.comments = title, "", "", ""
    record.created = record.modified = datetime.now(UTC)
    for name, (size, before, after, colour) in _STYLES.items():
        known = name in file.styles
        style = file.styles[name] if known else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        if name == "Warning":
            _add(style.element.get_or_add_pPr(), "shd", val="clear", fill=WARNING_FILL[1:])
        style.element._remove_rPr()
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.set(qn("w:cs"), "Tahoma")  # It has Thai, on Windows and macOS alike.
        style.font.name, style.font.size = "Arial", Pt(size)
        style.font.bold = name.startswith(("Title", "Heading"))
        style.font.color.rgb = RGBColor.from_string(colour[1:].upper())
        _add(style.element.rPr, "szCs", val=str(round(2 * size)))
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.0 if name.startswith("Table") else 1.1
    file.styles["Finding"].paragraph_format.keep_with_next = True
    file.styles["Table Figure"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    file.styles["Table Text Indented"].paragraph_format.left_indent = Pt(5)
    page = file.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    footer = page.footer.paragraphs[0]
    footer.style, footer.text = "Small", f"{title}  ·  "
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    _add(_add(_add(footer._element, "fldSimple", instr="PAGE"), "r"), "t").text = "1"
    return file


def _table(file: Any, grid: Grid) -> None:
    table = file.add_table(0, len(grid.columns))
    table.autofit = False
    for column, share in zip(table.columns, grid.shares, strict=True):
        column.width = Cm(PAGE_WIDTH * share)
    styles = [
        "TableFigure" if column.numeric else "TableText" + "Indented" * indented
        for column, indented in zip(grid.columns, grid.indented, strict=True)
    ]
    heading = [(column.label, False) for column in grid.columns]
    for number, cells in enumerate([heading, *grid.rows()]):
        row, head = table.add_row(), number == 0
        _add(row._tr.get_or_add_trPr(), "cantSplit")
        if head:
            _add(row._tr.trPr, "tblHeader")
        for cell, style, (text, best) in zip(row.cells, styles, cells, strict=True):
            paragraph, look = cell.paragraphs[0], cell._tc.get_or_add_tcPr()
            paragraph._p.style = style  # By id, since a name is looked up afresh for every cell.
            run = paragraph.add_run(text)
            rule = INK if head else RULE
            _add(_add(look, "tcBorders"), "bottom", val="single", sz="4", color=rule[1:])
            if best:
                _add(look, "shd", val="clear", fill=BEST_FILL[1:])
            if head:
                _add(look, "vAlign", val="bottom")
                paragraph.paragraph_format.keep_with_next = True
            if head or best:
                run.bold = True
