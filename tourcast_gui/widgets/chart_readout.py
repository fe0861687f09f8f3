"""What a chart says at the place that the pointer is over."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tourcast_core.chart import Band, Bars, Chart, HeatMap, Layer, Line, Numbers, Points, Span
from tourcast_core.export.text import shortened
from tourcast_gui.text import localised, reading
from tourcast_gui.widgets.chart_axis import spell

_NEAR_PIXELS = 10
_MOST_LINES = 14


@dataclass(frozen=True)
class Readout:
    """`along` is where the guide belongs on the main axis, if there is one."""

    lines: Sequence[str]
    along: float | None = None

    @property
    def text(self) -> str:
        return "\n".join(line for line in self.lines[:_MOST_LINES] if line)


def read(
    chart: Chart, layers: Sequence[Layer], x: float, y: float, pixel: tuple[float, float]
) -> Readout | None:
    """`pixel` is the width and height of one pixel, in the axes' units."""
    for layer in layers:
        if isinstance(layer, HeatMap) and layer.values.size:
            row, column = _nearest(layer.y, y), _nearest(layer.x, x)
            value = f"{_brief(layer.label)}: {reading(layer.values[row, column])}"
            return Readout([*_place(chart, layer.x[column], layer.y[row]), value])
        if isinstance(layer, Points) and len(layer.x):
            gaps = np.hypot((layer.x - x) / pixel[0], (layer.y - y) / pixel[1])
            if gaps[index := _nearest(gaps, 0)] <= _NEAR_PIXELS:
                name = layer.names[index] if layer.names else layer.label
                return Readout([_brief(name), *_place(chart, layer.x[index], layer.y[index])])
    return _slice(chart, layers, y if chart.y.categories else x)


def _slice(chart: Chart, layers: Sequence[Layer], pointer: float) -> Readout | None:
    """Every layer's value at the period, category or number nearest to the pointer."""
    flat = bool(chart.y.categories)
    along, across = (chart.y, chart.x) if flat else (chart.x, chart.y)
    tracks = [track for layer in layers if (track := _track(layer, flat)) and len(track[1])]
    if not tracks:
        return None
    tracks.sort(key=lambda track: len(track[2]))  # ranges last
    places = np.array([positions[_nearest(positions, pointer)] for _, positions, _ in tracks])
    at = float(places[_nearest(places, pointer)])
    heading = spell(along, at)
    named = along.calendar or along.categories or not along.label
    lines = [_brief(heading) if named else f"{along.label}: {heading}"]
    for name, positions, values in tracks:
        place = positions[_nearest(positions, at)]
        # A whisker is a line with both of its ends at one place.
        found = np.concatenate([value[positions == place] for value in values])
        if spell(along, place) == heading and np.isfinite(found).any():
            ends = dict.fromkeys(spell(across, end) for end in (np.nanmin(found), np.nanmax(found)))
            lines.append(f"{localised(_brief(name))}: " * bool(name) + " to ".join(ends))
    if not flat:
        lines += [_brief(s.label) for s in layers if isinstance(s, Span) and s.start <= at < s.end]
    return Readout(list(dict.fromkeys(lines)), at)


def _track(layer: Layer, flat: bool) -> tuple[str, Numbers, tuple[Numbers, ...]] | None:
    """A layer's name, its places along the main axis, and its values there."""
    if isinstance(layer, Bars):
        return layer.label, layer.positions, (layer.lengths,)
    if isinstance(layer, Line):
        return (layer.label, layer.y, (layer.x,)) if flat else (layer.label, layer.x, (layer.y,))
    if isinstance(layer, Band) and not flat:
        return layer.label, layer.x, (layer.low, layer.high)
    return None


def _brief(name: str) -> str:
    """Names are cut short, and never the figures after them."""
    return shortened(name, 60)


def _place(chart: Chart, x: float, y: float) -> list[str]:
    return [
        f"{_brief(axis.label)}: " * bool(axis.label) + _brief(spell(axis, at))
        for axis, at in ((chart.x, x), (chart.y, y))
    ]


def _nearest(values: Numbers, target: float) -> int:
    return int(np.argmin(np.nan_to_num(np.abs(values - target), nan=np.inf)))
