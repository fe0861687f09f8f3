"""A document's charts as figure files, which is most of the work of writing it."""

from __future__ import annotations

from functools import partial

from tourcast_core.chart import Chart
from tourcast_core.export.document import Document
from tourcast_core.export.figures import figure_bytes, texts_of
from tourcast_core.export.size import PictureSize
from tourcast_core.progress import Progress

# In cm: an A4 page between margins of 2 cm, with room for a chart's heading and finding.
PAGE_WIDTH, _TALLEST = 17.0, 20.0


def illustrations(document: Document, suffix: str, progress: Progress) -> dict[Chart, bytes]:
    charts = document.charts
    drawn = progress.spread("Drawing the charts", partial(_drawn, suffix), charts)
    return dict(zip(charts, drawn, strict=True))


def _drawn(suffix: str, chart: Chart, _: Progress) -> bytes:
    return figure_bytes(chart, suffix, PictureSize(width=PAGE_WIDTH))


def fitted_width(width: float, height: float) -> float:
    """The width in cm at which a figure of these proportions fits the page."""
    return min(PAGE_WIDTH, _TALLEST * width / height)


def words_in(document: Document) -> list[str]:
    return [text for chart in document.charts for text in texts_of(chart)]
