"""A document for Word, with real styles, so that a house style can be laid over it."""

from __future__ import annotations

import io
from datetime import UTC, datetime
from html import escape
from typing import Any, BinaryIO

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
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
                heading = _paragraph(file, text, f"Heading {level}")
                heading.paragraph_format.page_break_before = new_page or None
            case Text(text, role):
                _paragraph(file, text, _ROLES[role])
            case Grid():
                if isinstance(previous, Grid):  # Word would join the two.
                    _paragraph(file, "", "Small")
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


def _paragraph(file: Any, text: str, style: str) -> Any:
    paragraph = file.add_paragraph(text)
    paragraph._p.style = style.replace(" ", "")  # By id, since a name is searched for every time.
    return paragraph


def _table(file: Any, grid: Grid) -> None:
    """Its rows are written as markup, since python-docx takes a dozen calls to dress a cell."""
    table = file.add_table(0, len(grid.columns))
    table.autofit = False
    widths = [Cm(PAGE_WIDTH * share) for share in grid.shares]
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    styles = [
        "TableFigure" if column.numeric else "TableText" + "Indented" * indented
        for column, indented in zip(grid.columns, grid.indented, strict=True)
    ]
    rows = []
    for number, cells in enumerate([[(c.label, False) for c in grid.columns], *grid.rows()]):
        head = number == 0
        inside = "".join(
            _cell(text, width.twips, style, head, best)
            for (text, best), width, style in zip(cells, widths, styles, strict=True)
        )
        rows.append(
            f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * head}</w:trPr>{inside}</w:tr>"
        )
    table._tbl.extend(parse_xml(f"<w:tbl {nsdecls('w')}>{''.join(rows)}</w:tbl>"))


def _cell(text: str, width: int, style: str, head: bool, best: bool) -> str:
    rule, bold = (INK if head else RULE)[1:], "<w:rPr><w:b/></w:rPr>" * (head or best)
    look = (
        f'<w:tcW w:type="dxa" w:w="{width}"/>'
        f'<w:tcBorders><w:bottom w:val="single" w:sz="4" w:color="{rule}"/></w:tcBorders>'
        + f'<w:shd w:val="clear" w:fill="{BEST_FILL[1:]}"/>' * best
        + '<w:vAlign w:val="bottom"/>' * head
    )
    return (
        f"<w:tc><w:tcPr>{look}</w:tcPr>"
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{"<w:keepNext/>" * head}</w:pPr>'
        f"<w:r>{bold}<w:t>{escape(text)}</w:t></w:r></w:p></w:tc>"
    )
