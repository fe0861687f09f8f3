"""A chart as a figure file, laid out for a page. Any thread may draw one."""

from __future__ import annotations

import logging
import re
import threading
from collections.abc import Iterator
from typing import Any, BinaryIO

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from tourcast_core import __version__
from tourcast_core.chart import Chart, Points, Tone
from tourcast_core.export.axes import MOST_CATEGORIES, dress_axes
from tourcast_core.export.fonts import families_for
from tourcast_core.export.layers import draw_layer
from tourcast_core.export.palette import colour_of
from tourcast_core.export.text import shortened

# Lengths are in points, 72 to the inch.
_WIDTH, _PLOT_HEIGHT, _MARGIN, _LINE_SPACING = 720, 330, 20, 1.35
_CATEGORY_HEIGHT, _MOST_LEGEND_ENTRIES = 15, 24
_DOTS_PER_INCH = 200
_INK, _SOFT_INK = colour_of(Tone.ACTUAL), "#56626d"
_STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "font.size": 9.5,
    "text.color": _INK,
    "axes.labelcolor": _SOFT_INK,
    "axes.edgecolor": "#aab3bb",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.xmargin": 0.02,
    "grid.color": "#e4e8eb",
    "xtick.color": "#aab3bb",
    "ytick.color": "#aab3bb",
    "xtick.labelcolor": _SOFT_INK,
    "ytick.labelcolor": _SOFT_INK,
    "legend.frameon": False,
    "svg.hashsalt": "tourcast",
}
# matplotlib's settings and fonts belong to the whole process.
_DRAWING = threading.Lock()
# It would report each fallback font that has no bold.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


def write_figure(chart: Chart, stream: BinaryIO, suffix: str) -> None:
    maker = f"TourCast {__version__}"
    record = {"Software": maker} if suffix == ".png" else {"Creator": maker, "Date": None}
    with _DRAWING:
        fonts = {"font.family": families_for("".join(_texts(chart)))}
        with matplotlib.style.context(["default", _STYLE | fonts]):
            _figure(chart).savefig(stream, format=suffix[1:], dpi=_DOTS_PER_INCH, metadata=record)


def _texts(chart: Chart) -> Iterator[str]:
    yield from (chart.title, chart.finding, chart.source, chart.x.label, chart.y.label)
    yield from (*chart.x.categories, *chart.y.categories)
    for layer in chart.layers:
        yield layer.label
        yield from layer.names if isinstance(layer, Points) else ()


def _figure(chart: Chart) -> Figure:
    figure = Figure(dpi=_DOTS_PER_INCH, layout="constrained")
    FigureCanvasAgg(figure)
    axes = figure.add_subplot()
    entries: dict[str, Artist] = {}
    for layer in chart.layers:
        if (key := draw_layer(axes, chart, layer)) and layer.label:
            entries.setdefault(layer.label, key)
    dress_axes(axes, chart)
    rows = min(len(chart.y.categories), MOST_CATEGORIES)
    height = 60 + max(rows * _CATEGORY_HEIGHT, min(rows, 7) * 36) if rows else _PLOT_HEIGHT
    _lay_out(figure, chart, entries, height)
    return figure


def _lay_out(figure: Figure, chart: Chart, entries: dict[str, Artist], plot_height: float) -> None:
    """Stack title, finding, plot, legend and source, and make the figure as tall as they need."""
    title = _paragraph(figure, chart.title, FontProperties(size=14, weight="bold"), _INK)
    finding = _paragraph(figure, chart.finding, FontProperties(size=10.5), _SOFT_INK)
    credit = f"Source: {chart.source}" if chart.source else ""
    source = _paragraph(figure, credit, FontProperties(size=8), _SOFT_INK)
    legend = _legend(figure, entries)
    above = _MARGIN + _height(title) + _height(finding)
    below = _MARGIN / 2 + _height(source) + (_height(legend) if legend else 0)
    height = above + plot_height + below
    figure.set_size_inches(_WIDTH / 72, height / 72)
    left = _MARGIN / _WIDTH
    title.set_position((left, 1 - _MARGIN / height))
    finding.set_position((left, 1 - (_MARGIN + _height(title)) / height))
    source.set_position((left, (_MARGIN / 2 + _height(source)) / height))
    if legend:
        legend.set_bbox_to_anchor((left, below / height))
    plot = (left, below / height, 1 - 2 * left, plot_height / height)
    figure.set_layout_engine(ConstrainedLayoutEngine(rect=plot, w_pad=0, h_pad=0.1))


def _height(artist: Artist) -> float:
    """The points that a paragraph or legend takes, with the space below it."""
    dots = artist.get_window_extent().height
    return dots * 72 / _DOTS_PER_INCH + 6 if dots > 1 else 0


def _legend(figure: Figure, entries: dict[str, Artist]) -> Legend | None:
    if not entries:
        return None
    labels = [shortened(label, 48) for label in entries][:_MOST_LEGEND_ENTRIES]
    keys = list(entries.values())[:_MOST_LEGEND_ENTRIES]
    if hidden := len(entries) - len(labels):
        labels.append(f"and {hidden:,} more")
        keys.append(Patch(visible=False))
    widths = [_width(label, FontProperties()) + 46 for label in labels]
    room = _WIDTH - 2 * _MARGIN
    columns = len(labels) if sum(widths) <= room else max(int(room // max(widths)), 1)
    legend = figure.legend(
        keys, [""] * len(keys), loc="upper left", ncols=columns, borderaxespad=0, borderpad=0.4
    )
    # Set afterwards, since matplotlib hides a label that starts with an underscore.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    return legend


def _paragraph(figure: Figure, text: str, font: FontProperties, colour: str) -> Text:
    """Text broken into lines by their drawn width, at spaces where the script has them."""
    lines = [""]
    for word in re.findall(r"\S{1,30} ?", shortened(text, 600)):
        if _width(lines[-1] + word, font) > _WIDTH - 2 * _MARGIN:
            lines.append("")
        lines[-1] += word
    wrapped = "\n".join(line.rstrip() for line in lines)
    return figure.text(0, 0, wrapped, font=font, color=colour, va="top", linespacing=_LINE_SPACING)


def _width(text: str, font: FontProperties) -> float:
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
