"""The view and the marks of a figure's axes."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from tourcast_core.chart import Axis, Band, Bars, Chart, HeatMap, Line, Numbers, Points
from tourcast_core.export.text import shortened
from tourcast_core.export.ticks import calendar_ticks

MOST_CATEGORIES = 60
_LETTERS_ACROSS = 95


def dress_axes(axes: Axes, chart: Chart) -> None:
    """Call once the layers are drawn, since they set the view."""
    _set_view(axes, chart)
    _mark_axis(axes.xaxis, chart.x, 12, _is_whole(chart, "x"))
    _mark_axis(axes.yaxis, chart.y, 8, _is_whole(chart, "y"))
    if not any(isinstance(layer, HeatMap) for layer in chart.layers):
        axes.grid(axis="x" if chart.y.categories else "y")


def _set_view(axes: Axes, chart: Chart) -> None:
    if chart.x.limits:
        axes.set_xlim(chart.x.limits)
    elif chart.x.categories:
        axes.set_xlim(-0.5, len(chart.x.categories) - 0.5)
    if chart.y.limits:
        axes.set_ylim(chart.y.limits)
    elif chart.y.categories:
        axes.set_ylim(-0.5, len(chart.y.categories) - 0.5)
    elif (heights := _visible_heights(chart)).size and np.ptp(heights) > 0:
        low, high = heights.min(), heights.max()
        room = 0.05 * (high - low)
        # Start at zero when it is near, so that the swings are not exaggerated.
        axes.set_ylim(0 if 0 <= low < 0.4 * high else low - room, high + room)
    if chart.y.categories:
        axes.invert_yaxis()


def _visible_heights(chart: Chart) -> Numbers:
    """The y positions inside the x axis's limits. A heat map has none, as it fills the view."""
    left, right = chart.x.limits or (-np.inf, np.inf)
    heights = [np.empty(0)]
    for layer in chart.layers:
        match layer:
            case HeatMap():
                return np.empty(0)
            case Line(x=x, y=y) | Points(x=x, y=y):
                edges = [y]
            case Bars(positions=x):
                edges = [layer.lengths, np.zeros(len(x))]
            case Band(x=x):
                edges = [layer.low, layer.high]
            case _:
                continue
        heights += [edge[(x >= left) & (x <= right) & np.isfinite(edge)] for edge in edges]
    return np.concatenate(heights)


def _is_whole(chart: Chart, side: str) -> bool:
    """Whether an axis holds only whole numbers, such as delays, and so needs no mark at 2.5."""
    positions = (getattr(layer, side) for layer in chart.layers if hasattr(layer, side))
    known = np.concatenate([np.empty(0), *positions])
    known = known[np.isfinite(known)]
    return known.size > 0 and bool(np.all(known == np.round(known)))


def _mark_axis(drawn: DrawnAxis, axis: Axis, most: int, whole: bool) -> None:
    drawn.set_label_text(shortened(axis.label, 60))
    low, high = sorted(drawn.get_view_interval())
    if axis.calendar:
        ticks = calendar_ticks(axis.calendar, low, high, most)
        if sum(len(label) + 2 for _, label in ticks) > _LETTERS_ACROSS:
            ticks = calendar_ticks(axis.calendar, low, high, len(ticks) - 1)
        drawn.set_ticks([position for position, _ in ticks], [label for _, label in ticks])
    elif axis.categories:
        shown = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(axis.categories)))
        shown = shown[:: math.ceil(len(shown) / MOST_CATEGORIES) or 1]
        labels = [shortened(axis.categories[position], 36) for position in shown]
        crowded = (
            drawn is drawn.axes.xaxis
            and len(labels) * max(map(len, labels), default=0) > _LETTERS_ACROSS
        )
        slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        drawn.set_ticks(list(shown), labels, **(slant if crowded else {}))
        drawn.set_tick_params(length=0)
    else:
        locator = MaxNLocator(min(most, 9), steps=[1, 2, 5, 10], integer=whole and not axis.percent)
        first, second = locator.tick_values(low, high)[:2]
        step = (second - first) * (100 if axis.percent else 1)
        places = max(0, math.ceil(-math.log10(step) - 1e-6))
        pattern = f"z,.{places}{'%' if axis.percent else 'f'}"
        drawn.set_major_locator(locator)
        drawn.set_major_formatter(FuncFormatter(lambda value, _: format(value, pattern)))
