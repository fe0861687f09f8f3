"""A document as one HTML file that needs no other file, script or connection."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from html import escape
from itertools import groupby
from typing import BinaryIO

from tourcast_core.chart import Chart
from tourcast_core.export.document import Block, Document, Heading, Text, described
from tourcast_core.export.fonts import unprintable
from tourcast_core.export.grids import Grid
from tourcast_core.export.illustrations import illustrations, words_in
from tourcast_core.export.palette import ACCENT, BEST_FILL, INK, RULE, SOFT_INK, WARNING_FILL
from tourcast_core.progress import Progress

_STYLE = f"""
body {{ font: 16px/1.5 "Segoe UI", system-ui, sans-serif; color: {INK}; background: #fff;
  max-width: 52rem; margin: 3rem auto; padding: 0 1.2rem; overflow-wrap: break-word }}
h1 {{ font-size: 2.3rem; line-height: 1.15; margin: 0 }}
header {{ border-bottom: 3px solid {ACCENT} }}
h2 {{ color: {ACCENT}; margin: 2.4rem 0 .6rem }}
h3 {{ font-size: 1.3rem; margin: 2.2rem 0 .4rem }}
h4 {{ margin: 1.4rem 0 .3rem }}
h2, h3, h4, .finding {{ break-after: avoid }}
nav {{ margin-top: .8rem; font-size: .9rem }}
nav a {{ color: {ACCENT}; margin-right: 1rem; display: inline-block }}
img {{ width: 100% }}
.lead {{ font-size: 1.2rem }}
.finding {{ margin: .2rem 0 }}
.small {{ font-size: .85rem; color: {SOFT_INK} }}
.warning {{ background: {WARNING_FILL}; padding: .5rem .8rem }}
.table {{ overflow-x: auto; margin-bottom: 1rem }}
table {{ border-collapse: collapse; width: 100%; font-size: .88rem }}
th, td {{ padding: .25rem .5rem; text-align: left; border-bottom: 1px solid {RULE} }}
th {{ vertical-align: bottom; border-bottom: 2px solid {INK} }}
.figure {{ text-align: right; font-variant-numeric: tabular-nums }}
.figure + .words {{ padding-left: 1.2rem }}
.best {{ font-weight: bold; background: {BEST_FILL} }}
@media print {{ body {{ margin: 0; font-size: 10pt }} nav {{ display: none }}
  tr {{ break-inside: avoid }} .page {{ break-before: page }} }}
"""


def write_document(document: Document, stream: BinaryIO, progress: Progress) -> list[str]:
    blocks, drawings = list(enumerate(document.blocks)), illustrations(document, ".svg", progress)
    links = "".join(
        f'<a href="#part{place}">{escape(block.text)}</a> '
        for place, block in blocks
        if isinstance(block, Heading) and block.level < 3
    )
    title = escape(document.title)
    stream.write(
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{_STYLE}</style></head><body>\n"
        f'<header><h1>{title}</h1><p class="lead">{escape(document.subtitle)}</p>'
        f'<p class="small">{escape(document.byline)}</p></header>\n'
        f'<nav aria-label="Contents">{links}</nav><main>\n'.encode()
    )
    progress.begin("Writing the report", len(blocks))
    for listed, run in groupby(blocks, lambda pair: getattr(pair[1], "role", "") == "point"):
        stream.write(b"<ul>" * listed)
        for place, block in run:
            stream.write(f"{_markup(block, place, drawings)}\n".encode())
            progress.advance()
        stream.write(b"</ul>" * listed)
    stream.write(b"</main></body></html>\n")
    return unprintable(words_in(document))


def _markup(block: Block, place: int, drawings: Mapping[Chart, bytes]) -> str:
    match block:
        case Heading(text, level, new_page):
            page = ' class="page"' * new_page
            return f'<h{level + 1} id="part{place}"{page}>{escape(text)}</h{level + 1}>'
        case Text(text, "point"):
            return f"<li>{escape(text)}</li>"
        case Text(text, role):
            return f'<p class="{role}">{escape(text)}</p>'
        case Grid():
            return _table(block)
    drawing = base64.b64encode(drawings[block]).decode()
    return f'<img alt="{escape(described(block))}" src="data:image/svg+xml;base64,{drawing}">'


def _table(grid: Grid) -> str:
    kinds = ["figure" if column.numeric else "words" for column in grid.columns]
    head = "".join(
        f'<th scope="col" class="{kind}">{escape(column.label)}</th>'
        for kind, column in zip(kinds, grid.columns, strict=True)
    )
    rows = (
        "".join(
            f'<td class="{kind}{" best" * best}">{escape(text)}</td>'
            for kind, (text, best) in zip(kinds, row, strict=True)
        )
        for row in grid.rows()
    )
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f'<div class="table"><table><thead><tr>{head}</tr></thead>\n{body}</table></div>'
