"""Any script in a ReportLab paragraph.

ReportLab has no fallback fonts, cannot embed the PostScript outlines of most Chinese, Japanese
and Korean fonts, and does not stack Thai marks. matplotlib does all three, so it shapes each such
piece of text, and the outline goes into a small TrueType font made for the document. The piece's
first letter carries the outline and the rest are blank, so the text can be searched and copied.
"""

from __future__ import annotations

import io
import re
import secrets
from collections import defaultdict
from html import escape
from itertools import groupby
from pathlib import Path as FilePath
from typing import Any

import matplotlib
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from tourcast_core.export.fonts import DRAWING, families_for

PLAIN, BOLD = "DejaVuSans", "DejaVuSans-Bold"
_EM = 1000
_PIECE = re.compile(
    "[\u0590-\u08ff](?:[ \u0590-\u08ff]{0,22}[\u0590-\u08ff])?"  # right to left, spaces and all
    "|[\u0900-\u0dff\u0f00-\u109f\u1780-\u17ff]{1,20}"  # scripts whose letters join or reorder
    "|[\u1100-\u115f][\u1160-\u11ff]{1,2}"  # a Korean syllable typed in parts
    # Any other letter, with its accents, or its Thai or Lao vowel and tone.
    "|.[\u0300-\u036f\u3099\u309a\u0e31\u0e33-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb3-\u0ebc\u0ec8-\u0ecd]*"
)
Glyph = tuple[Any, int]  # its outline and its width

for _name in (PLAIN, BOLD):
    _file = FilePath(matplotlib.get_data_path(), "fonts", "ttf", f"{_name}.ttf")
    pdfmetrics.registerFont(TTFont(_name, str(_file)))


class Lettering:
    """Mark up all of a document's text, then call `register` before any of it is laid out."""

    def __init__(self) -> None:
        self._prefix = f"TourCast{secrets.token_hex(4)}-"  # ReportLab's fonts are process-wide.
        self._own = pdfmetrics.getFont(PLAIN).face.charToGlyph
        self._forms: dict[str, list[tuple[str, bool]]] = defaultdict(list)
        self._blanks: set[str] = set()

    def markup(self, text: str, bold: bool) -> str:
        if text.isascii():
            return escape(text, quote=False)
        letters = [pair for piece in _PIECE.findall(text) for pair in self._placed(piece, bold)]
        runs = (
            (font, escape("".join(part for _, part in run), quote=False))
            for font, run in groupby(letters, lambda pair: pair[0])
        )
        return "".join(f'<font name="{font}">{run}</font>' if font else run for font, run in runs)

    def _placed(self, piece: str, bold: bool) -> list[tuple[str, str]]:
        if len(piece) == 1 and ord(piece) in self._own:
            return [("", piece)]
        forms = self._forms[piece[0]]
        if (piece, bold) not in forms:
            forms.append((piece, bold))
        self._blanks.update(piece[1:])
        first = f"{self._prefix}{forms.index((piece, bold))}", piece[0]
        return [first, *((f"{self._prefix}blank", letter) for letter in piece[1:])]

    def register(self) -> None:
        fonts: dict[str, dict[str, Glyph]] = defaultdict(dict)
        with DRAWING:
            for letter, forms in self._forms.items():
                for number, (piece, bold) in enumerate(forms):
                    fonts[str(number)][letter] = _shaped(piece, bold)
        for letter in self._blanks:
            fonts["blank"][letter] = _blank()
        for ending, glyphs in fonts.items():
            name = self._prefix + ending
            pdfmetrics.registerFont(TTFont(name, _font_file(name, glyphs)))


def _blank() -> Glyph:
    return TTGlyphPen(None).glyph(), 0


def _shaped(piece: str, bold: bool) -> Glyph:
    font = FontProperties(family=families_for(piece), weight="bold" if bold else "normal", size=_EM)
    outline = TTGlyphPen(None)
    pen = Cu2QuPen(outline, max_err=1)
    steps = {
        Path.MOVETO: pen.moveTo,
        Path.LINETO: pen.lineTo,
        Path.CURVE3: pen.qCurveTo,
        Path.CURVE4: pen.curveTo,
        Path.CLOSEPOLY: lambda _: pen.closePath(),
    }
    if piece.strip():
        path = TextPath((0, 0), piece.replace("$", r"\$"), prop=font)
        for points, code in path.iter_segments(simplify=False):
            steps[code](*map(tuple, points.reshape(-1, 2).tolist()))
    # Widths are those of the ink, so the room around it is measured between two bars.
    barred, bars = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{piece}|", "||")
    )
    return outline.glyph(), max(round(barred - bars), 0)


def _font_file(name: str, letters: dict[str, Glyph]) -> io.BytesIO:
    glyphs = {".notdef": _blank()} | {f"u{ord(key):05X}": glyph for key, glyph in letters.items()}
    builder = FontBuilder(_EM, isTTF=True)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(dict(zip(map(ord, letters), list(glyphs)[1:], strict=True)))
    builder.setupGlyf({key: outline for key, (outline, _) in glyphs.items()})
    builder.setupHorizontalMetrics(
        {key: (width, getattr(outline, "xMin", 0)) for key, (outline, width) in glyphs.items()}
    )
    builder.setupHorizontalHeader(ascent=760, descent=-240)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
    builder.setupOS2(fsType=0, sTypoAscender=760, sTypoDescender=-240)
    builder.setupPost()
    builder.save(file := io.BytesIO())
    file.seek(0)
    return file
