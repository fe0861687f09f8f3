"""What a chart says at the place that the pointer is over."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tourcast_core.chart import Band, Bars, Chart, HeatMap, Layer, Line, Numbers, Points, Span
from tourcast_core.export.text import shortened
from tourcast_gui.text import reading
from tourcast_gui.widgets.chart_axis import spell

_NEAR_PIXELS = 10
_MOST_LINES = 14


@dataclass(frozen=True)
class Readout:
    """`x` is where the upright guide belongs, if there is one."""

    lines: Sequence[str]
    x: float | None = None

    @property
    def text(self) -> str:
        return "\n".join(shortened(line, 70) for line in self.lines[:_MOST_LINES] if line)


def read(
    chart: Chart, layers: Sequence[Layer], x: float, y: float, pixel: tuple[float, float]
) -> Readout | None:
    """`pixel` is the width and height of one pixel, in the axes' units."""
    for layer in layers:
        if isinstance(layer, HeatMap) and layer.values.size:
            row, column = _nearest(layer.y, y), _nearest(layer.x, x)
            value = f"{layer.label}: {reading(layer.values[row, column])}"
            return Readout([*_place(chart, layer.x[column], layer.y[row]), value])
        if isinstance(layer, Points) and len(layer.x):
            gaps = np.hypot((layer.x - x) / pixel[0], (layer.y - y) / pixel[1])
            if gaps[index := _nearest(gaps, 0)] <= _NEAR_PIXELS:
                name = layer.names[index] if layer.names else layer.label
                return Readout([name, *_place(chart, layer.x[index], layer.y[index])])
    return _slice(chart, layers, y if chart.y.categories else x)


def _slice(chart: Chart, layers: Sequence[Layer], pointer: float) -> Readout | None:
    """Every layer's value at the period, category or number nearest to the pointer."""
    flat = bool(chart.y.categories)
    along, across = (chart.y, chart.x) if flat else (chart.x, chart.y)
    tracks: list[tuple[str, Numbers, tuple[Numbers, ...]]] = []
    for layer in layers:
        if isinstance(layer, Bars):
            tracks.append((layer.label, layer.positions, (layer.lengths,)))
        elif isinstance(layer, Line) and not flat:
            tracks.insert(sum(len(t[2]) == 1 for t in tracks), (layer.label, layer.x, (layer.y,)))
        elif isinstance(layer, Band) and not flat:
            tracks.append((layer.label, layer.x, (layer.low, layer.high)))
    tracks = [track for track in tracks if len(track[1])]
    if not tracks:
        return None
    places = np.array([positions[_nearest(positions, pointer)] for _, positions, _ in tracks])
    at = float(places[_nearest(places, pointer)])
    heading = spell(along, at)
    lines = [heading if along.calendar or along.categories else f"{along.label} {heading}"]
    for name, positions, values in tracks:
        index = _nearest(positions, at)
        if spell(along, positions[index]) == heading and np.isfinite(values[0][index]):
            figures = " to ".join(spell(across, value[index]) for value in values)
            lines.append(f"{name}: {figures}" if name else figures)
    lines += [s.label for s in layers if isinstance(s, Span) and s.start <= at < s.end and not flat]
    return Readout(list(dict.fromkeys(lines)), None if flat else at)


def _place(chart: Chart, x: float, y: float) -> list[str]:
    return [
        f"{axis.label}: {spell(axis, at)}" if axis.label else spell(axis, at)
        for axis, at in ((chart.x, x), (chart.y, y))
    ]


def _nearest(values: Numbers, target: float) -> int:
    return int(np.argmin(np.nan_to_num(np.abs(values - target), nan=np.inf)))
