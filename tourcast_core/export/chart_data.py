"""A chart's layers as columns beside one column of places, which is how Excel wants them."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tourcast_core.chart import Axis, Band, Bars, Chart, HeatMap, Layer, Line, Numbers, Points, Span
from tourcast_core.export.geometry import SPAN_OPACITY, seen_opacity

# Excel allows 255 series in a chart.
_MOST_TRACES = 250


@dataclass(frozen=True, eq=False)
class Trace:
    """One column. With an `opacity` it is a slice of a stack of areas; 0 only lifts the others."""

    label: str
    values: Numbers
    layer: Layer
    in_legend: bool
    opacity: float | None = None


@dataclass(frozen=True, eq=False)
class ChartData:
    """`along` is the axis of the places, and `across` that of the values."""

    along: Axis
    across: Axis
    places: Numbers
    traces: list[Trace]
    scattered: bool


def data_of(chart: Chart) -> ChartData:
    """What is in the chart's first view."""
    flat = bool(chart.y.categories)
    along, across = (chart.y, chart.x) if flat else (chart.x, chart.y)
    strokes = [
        (
            layer,
            label,
            *_in_view(along, *((y, x) if flat and not isinstance(layer, Bars) else (x, y))),
        )
        for layer in chart.layers
        for label, x, y in _strokes(layer)
    ]
    places = np.unique(np.concatenate([[], *(x for _, _, x, _ in strokes)]))
    scattered = not (
        along.calendar or along.categories or any(isinstance(s[0], Bars) for s in strokes)
    )
    traces: list[Trace] = []
    for layer, label, x, y in strokes:
        if (
            isinstance(layer, Line)
            and not (flat or scattered)
            and x.size
            and (np.diff(x) > 0).all()
        ):
            # Excel would break a line at the places of other layers.
            x, y = places, np.interp(places, x, y, np.nan, np.nan)
        x, y = x[np.isfinite(y)], y[np.isfinite(y)]
        # A layer that passes a place several times takes a column for each pass.
        order, passes = np.argsort(x, kind="stable"), np.empty(x.size, dtype=np.int64)
        passes[order] = np.arange(x.size) - np.searchsorted(x[order], x[order])
        for number in range(min(passes.max(initial=-1) + 1, _MOST_TRACES)):
            values = np.full(places.size, np.nan)
            values[np.searchsorted(places, x[passes == number])] = y[passes == number]
            traces.append(Trace(label, values, layer, number == 0 and bool(layer.label)))
    if along.calendar and not any(isinstance(trace.layer, Bars) for trace in traces):
        traces = _with_areas(chart, places, traces)
    return ChartData(along, across, places, traces[:_MOST_TRACES], scattered)


def _strokes(layer: Layer) -> list[tuple[str, Numbers, Numbers]]:
    match layer:
        case Line() | Points():
            return [(layer.label, layer.x, layer.y)]
        case Bars():
            return [(layer.label, layer.positions, layer.lengths)]
        case Band():
            return [
                (f"{layer.label}, low", layer.x, layer.low),
                (f"{layer.label}, high", layer.x, layer.high),
            ]
        case HeatMap() | Span():
            return []


def _in_view(axis: Axis, places: Numbers, values: Numbers) -> tuple[Numbers, Numbers]:
    places, values = np.asarray(places, dtype=float), np.asarray(values, dtype=float)
    low, high = axis.limits or (-np.inf, np.inf)
    if axis.categories:
        places = np.clip(np.round(places), 0, len(axis.categories) - 1)
    kept = np.isfinite(places) & (places >= low) & (places <= high)
    return places[kept], values[kept]


def _with_areas(chart: Chart, places: Numbers, traces: list[Trace]) -> list[Trace]:
    """Excel has no bands, so nested ones become a stack of areas, and so do shaded periods."""
    edges = [trace for trace in traces if isinstance(trace.layer, Band)]
    edges.sort(key=lambda trace: float(np.nanmean(trace.values)))
    areas: list[Trace] = []
    banded = np.zeros(places.size, dtype=bool)
    if edges and _nested(edges):
        banded = np.isfinite(edges[0].values)
        areas.append(Trace(edges[0].label, edges[0].values, edges[0].layer, False, 0))
        for number, (lower, upper) in enumerate(pairwise(edges)):
            rising = number < len(edges) // 2
            band = lower.layer if rising else upper.layer
            opacity = seen_opacity(band, chart.layers) if isinstance(band, Band) else 0
            areas.append(Trace(band.label, upper.values - lower.values, band, rising, opacity))
    spans = [layer for layer in chart.layers if isinstance(layer, Span)]
    top = max((float(np.nanmax(trace.values)) for trace in traces), default=0)
    for label in dict.fromkeys(span.label for span in spans):
        alike = [span for span in spans if span.label == label]
        inside = np.any([(places >= s.start) & (places < s.end) for s in alike], axis=0) & ~banded
        if inside.any():
            shade = np.where(inside, top, np.nan)
            areas.append(Trace(label, shade, alike[0], bool(label), SPAN_OPACITY))
    return [*areas, *(trace for trace in traces if not (banded.any() and trace in edges))]


def _nested(edges: list[Trace]) -> bool:
    paired = all(low.layer is high.layer for low, high in zip(edges, edges[::-1], strict=True))
    return paired and all(
        np.array_equal(np.isnan(lower.values), np.isnan(upper.values))
        and not np.any(lower.values > upper.values)
        for lower, upper in pairwise(edges)
    )
