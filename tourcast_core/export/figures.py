"""A chart as a figure file, laid out for a page. Any thread may draw one."""

from __future__ import annotations

import io
import logging
import math
import re
import zlib
from collections.abc import Iterator
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox

from tourcast_core import __version__
from tourcast_core.chart import Band, Chart, Points, Span
from tourcast_core.errors import TourCastError
from tourcast_core.export.axes import MOST_CATEGORIES, dress_axes
from tourcast_core.export.fonts import DRAWING, families_for
from tourcast_core.export.layers import draw_layer
from tourcast_core.export.palette import INK, RULE, SOFT_INK
from tourcast_core.export.size import CM_PER_INCH, PictureSize
from tourcast_core.export.text import shortened

# Lengths are in points, 72 to the inch.
_LOWEST_PLOT, _PLOT_SHAPE, _MARGIN, _LINE_SPACING = 80, 0.44, 20, 1.35
_CATEGORY_HEIGHT, _MOST_LEGEND_ENTRIES, _PLOT_GAP = 15, 24, 6
_DOTS_PER_INCH = 100  # for measuring text
_LEGEND_ORDER: dict[type, int] = {Band: 1, Span: 2}
_STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "font.size": 9,
    "text.color": INK,
    "axes.labelcolor": SOFT_INK,
    "axes.edgecolor": "#aab3bb",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titley": 1,  # There is no title, but matplotlib would measure the axes to place it.
    "axes.xmargin": 0.02,
    "grid.color": RULE,
    "xtick.color": "#aab3bb",
    "ytick.color": "#aab3bb",
    "xtick.labelcolor": SOFT_INK,
    "ytick.labelcolor": SOFT_INK,
    "legend.frameon": False,
    "svg.hashsalt": "tourcast",
}
# matplotlib would report each fallback font that has no bold.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


def figure_bytes(chart: Chart, suffix: str, size: PictureSize | None = None) -> bytes:
    """The chart as a .png, .svg or .pdf file."""
    size, maker = size or PictureSize(), f"TourCast {__version__}"
    options: dict[str, dict[str, Any]] = {
        # Flat colours pack nearly as small by their runs alone, and in far less time.
        ".png": {"metadata": {"Software": maker}, "pil_kwargs": {"compress_type": zlib.Z_RLE}},
        ".svg": {"metadata": {"Creator": maker, "Date": None}},
        ".pdf": {"metadata": {"Creator": maker, "CreationDate": None}},
    }
    file = io.BytesIO()
    with DRAWING:
        fonts = {"font.family": families_for("".join(texts_of(chart)))}
        with matplotlib.style.context(["default", _STYLE | fonts]):
            figure = _figure(chart, size)
            figure.savefig(file, format=suffix[1:], dpi=size.dpi, **options[suffix])
            # Its cycles would otherwise hold the pixels until a full collection.
            for part in (*figure.findobj(Text), figure.canvas):
                vars(part).clear()
    return file.getvalue()


def texts_of(chart: Chart) -> Iterator[str]:
    yield from (chart.title, chart.finding, chart.source, chart.x.label, chart.y.label)
    yield from (*chart.x.categories, *chart.y.categories)
    for layer in chart.layers:
        yield layer.label
        yield from layer.names if isinstance(layer, Points) else ()


def _figure(chart: Chart, size: PictureSize) -> Figure:
    figure = Figure(dpi=_DOTS_PER_INCH)
    FigureCanvasAgg(figure)
    axes = figure.add_subplot()
    entries: dict[str, Artist] = {}
    keys = [(layer, draw_layer(axes, chart, layer)) for layer in chart.layers]
    # Shading is drawn first, but the legend opens with the figures themselves.
    for layer, key in sorted(keys, key=lambda pair: _LEGEND_ORDER.get(type(pair[0]), 0)):
        if key and layer.label:
            entries.setdefault(layer.label, key)
    dress_axes(axes, chart, _points(size.width, size))
    _fit(axes, _lay_out(figure, chart, entries, size))
    return figure


def _points(centimetres: float, size: PictureSize) -> float:
    """A length rounded to whole pixels, with a hair to spare, since matplotlib rounds down."""
    return (size.pixels(centimetres) + 1e-6) / size.dpi * 72


def _plot_height(chart: Chart, width: float) -> float:
    rows = min(len(chart.y.categories), MOST_CATEGORIES)
    if rows:
        return 60 + max(rows * _CATEGORY_HEIGHT, min(rows, 7) * width / 20)
    return width * _PLOT_SHAPE


def _lay_out(figure: Figure, chart: Chart, entries: dict[str, Artist], size: PictureSize) -> Bbox:
    """Stack title, finding, plot, legend and source. Return the plot's room, in dots."""
    width = _points(size.width, size)
    # With no words above it, a chart is part of a page, which has margins of its own.
    margin = _MARGIN if chart.title or chart.finding else 2
    room = width - 2 * margin
    title = _paragraph(figure, chart.title, FontProperties(size=14, weight="bold"), INK, room)
    finding = _paragraph(figure, chart.finding, FontProperties(size=10.5), SOFT_INK, room)
    credit = f"Source: {chart.source}" if chart.source else ""
    source = _paragraph(figure, credit, FontProperties(size=7.5), SOFT_INK, room)
    legend = _legend(figure, entries, room)
    above = margin + _height(title) + _height(finding)
    below = margin / 2 + _height(source) + (_height(legend) if legend else 0)
    height = above + _plot_height(chart, width) + below
    if size.height:
        if (least := (above + _LOWEST_PLOT + below) / 72 * CM_PER_INCH) > size.height:
            raise TourCastError(
                f"At this width the chart and its words need a height of {math.ceil(least)} cm. "
                "Make it taller or wider."
            )
        height = _points(size.height, size)
    figure.set_size_inches(width / 72, height / 72)
    left = margin / width
    title.set_position((left, 1 - margin / height))
    finding.set_position((left, 1 - (margin + _height(title)) / height))
    source.set_position((left, (margin / 2 + _height(source)) / height))
    if legend:
        legend.set_bbox_to_anchor((left, below / height))
    corners = [[margin, below + _PLOT_GAP], [width - margin, height - above - _PLOT_GAP]]
    return Bbox(np.array(corners) * _DOTS_PER_INCH / 72)


def _fit(axes: Axes, room: Bbox) -> None:
    """Leave room for the axes' words. matplotlib's own layouts would draw the figure twice."""
    shares, plot = axes.figure.transSubfigure.inverted(), room
    for _ in range(3):
        axes.set_position(plot.transformed(shares))
        taken = axes.get_tightbbox(for_layout_only=True) or plot
        moves = room.get_points() - taken.get_points()
        plot = Bbox(plot.get_points() + moves)
        if plot.width <= 0 or plot.height <= 0:
            return
        # A large move shifts the labels enough to change how far they stick out.
        if np.abs(moves).max() < room.width / 6:
            break
    axes.set_position(plot.transformed(shares))


def _height(artist: Artist) -> float:
    """The points that a paragraph or legend takes, with the space below it."""
    dots = artist.get_window_extent().height
    return dots * 72 / _DOTS_PER_INCH + 6 if dots > 1 else 0


def _legend(figure: Figure, entries: dict[str, Artist], room: float) -> Legend | None:
    if not entries:
        return None
    labels = [shortened(label, 48) for label in entries][:_MOST_LEGEND_ENTRIES]
    keys = list(entries.values())[:_MOST_LEGEND_ENTRIES]
    if hidden := len(entries) - len(labels):
        labels.append(f"and {hidden:,} more")
        keys.append(Patch(visible=False))
    widths = [_width(label, FontProperties()) + 41 for label in labels]
    columns = len(labels) if sum(widths) <= room else max(int(room // max(widths)), 1)
    legend = figure.legend(
        keys,
        [""] * len(keys),
        loc="upper left",
        ncols=columns,
        borderaxespad=0,
        borderpad=0.4,
        columnspacing=1.5,
    )
    # Set afterwards, since matplotlib hides a label that starts with an underscore.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    return legend


def _paragraph(figure: Figure, text: str, font: FontProperties, colour: str, room: float) -> Text:
    """Text broken into lines by their drawn width, at spaces where the script has them."""
    lines = [""]
    for word in re.findall(r"\S{1,16} ?", shortened(text, 600)):
        if _width(lines[-1] + word, font) > room:
            lines.append("")
        lines[-1] += word
    wrapped = "\n".join(line.rstrip() for line in lines)
    return figure.text(0, 0, wrapped, font=font, color=colour, va="top", linespacing=_LINE_SPACING)


def _width(text: str, font: FontProperties) -> float:
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
