"""The room that a chart's layers take and how solid they look, on screen and in files alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tourcast_core.chart import Band, Bars, Chart, HeatMap, Layer, Line, Numbers, Points

SPAN_OPACITY = 0.16


def seen_opacity(band: Band, layers: Sequence[Layer]) -> float:
    """A band inside others looks darker than it is, and its legend entry must match."""
    clear = 1.0
    for other in layers:
        if (
            isinstance(other, Band)
            and other.colour == band.colour
            and np.array_equal(other.x, band.x)
            and not np.any((other.low > band.low) | (other.high < band.high))
        ):
            clear *= 1 - other.opacity
    return 1 - clear


def heat_range(heat: HeatMap) -> tuple[float, float]:
    known = heat.values[np.isfinite(heat.values)]
    return (float(known.min()), float(known.max())) if known.size else (np.nan, np.nan)


def heat_edges(centres: Numbers) -> tuple[float, float]:
    """Where the first cell starts and the last one ends."""
    half = (centres[-1] - centres[0]) / (len(centres) - 1) / 2 if len(centres) > 1 else 0.5
    return float(centres[0] - half), float(centres[-1] + half)


def stands_on_wholes(chart: Chart, side: str) -> bool:
    """Whether the lines, points and cells all have whole numbers on the "x" or "y" axis."""
    places = [getattr(layer, side) for layer in chart.layers if hasattr(layer, side)]
    return bool(places) and not any((np.nan_to_num(place) % 1).any() for place in places)


def outline(chart: Chart, layers: Sequence[Layer]) -> tuple[Numbers, Numbers]:
    """Points that between them reach as far as the layers do. Spans take no room."""
    pairs: list[tuple[Any, Any]] = [((), ())]
    for layer in layers:
        match layer:
            case Line() | Points():
                pairs.append((layer.x, layer.y))
            case Band():
                pairs += [(layer.x, layer.low), (layer.x, layer.high)]
            case Bars():
                half = layer.width / 2
                ends = (layer.positions - half, 0 * layer.lengths)
                for along, across in (ends, (layer.positions + half, layer.lengths)):
                    pairs.append((across, along) if chart.y.categories else (along, across))
            case HeatMap() if layer.values.size:
                pairs.append((heat_edges(layer.x), heat_edges(layer.y)))
    x, y = (np.concatenate(parts).astype(float) for parts in zip(*pairs, strict=True))
    known = np.isfinite(x) & np.isfinite(y)
    return x[known], y[known]


def in_view(along: Numbers, values: Numbers, view: Sequence[float] | None) -> Numbers:
    """The values whose place along the other axis is in view, or all if none is."""
    if view is None or not (inside := (along >= view[0]) & (along <= view[1])).any():
        return values
    return values[inside]


def fitted(values: Numbers, room: float, from_zero: bool = False) -> tuple[float, float]:
    """A view of the values, with a share of their range as `room` on either side.

    With `from_zero` it starts at zero when that is near, so that swings are not exaggerated.
    """
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
    margin = (high - low) * room if high > low else abs(low) / 10 or 1
    return 0 if from_zero and 0 <= low < 0.4 * high else low - margin, high + margin
