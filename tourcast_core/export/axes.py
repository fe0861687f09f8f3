"""The view and the marks of a figure's axes."""

from __future__ import annotations

import math
import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.ticker import MaxNLocator

from tourcast_core.chart import Axis, Chart, HeatMap
from tourcast_core.export.geometry import fitted, in_view, outline, stands_on_wholes
from tourcast_core.export.text import shortened
from tourcast_core.export.ticks import calendar_ticks

MOST_CATEGORIES = 60
_POINTS_A_LETTER = 7.5


def dress_axes(axes: Axes, chart: Chart, width: float) -> None:
    """Call once the layers are drawn, since they set the view. `width` is in points."""
    letters = int(width / _POINTS_A_LETTER)
    _set_view(axes, chart)
    _mark_axis(axes.xaxis, chart.x, min(12, letters // 8), stands_on_wholes(chart, "x"), letters)
    _mark_axis(axes.yaxis, chart.y, 8, stands_on_wholes(chart, "y"), letters)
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
    elif not any(isinstance(layer, HeatMap) for layer in chart.layers):
        heights = in_view(*outline(chart, chart.layers), chart.x.limits)
        axes.set_ylim(fitted(heights, 0.05, from_zero=True))
    if chart.y.categories:
        axes.invert_yaxis()


def _mark_axis(drawn: DrawnAxis, axis: Axis, most: int, whole: bool, letters: int) -> None:
    label, across = shortened(axis.label, 60), drawn is drawn.axes.xaxis
    # Beside the plot there is less room, and a sign such as % is hard to read on its side.
    drawn.set_label_text(label if across else textwrap.fill(label, max(letters // 2, 20)))
    if not label:  # or matplotlib measures every mark again, to place it
        drawn.set_label_coords(0, 0)
    if len(label) == 1:
        drawn.label.set(rotation=0, horizontalalignment="center" if across else "right")
    low, high = sorted(drawn.get_view_interval())
    if axis.calendar:
        ticks = calendar_ticks(axis.calendar, low, high, most)
        if sum(len(label) + 2 for _, label in ticks) > letters:
            ticks = calendar_ticks(axis.calendar, low, high, len(ticks) - 1)
        drawn.set_ticks([position for position, _ in ticks], [label for _, label in ticks])
    elif axis.categories:
        shown = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(axis.categories)))
        shown = shown[:: math.ceil(len(shown) / MOST_CATEGORIES) or 1]
        labels = [shortened(axis.categories[position], min(36, letters // 2)) for position in shown]
        crowded = across and len(labels) * max(map(len, labels), default=0) > letters
        slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        drawn.set_ticks(list(shown), labels, **(slant if crowded else {}))
        drawn.set_tick_params(length=0)
    else:
        for steps in range(min(most, 9), 0, -1):
            ticks = _number_ticks(axis, low, high, steps, whole)
            if not across or sum(len(label) + 3 for _, label in ticks) <= 0.8 * letters:
                break
        drawn.set_ticks([position for position, _ in ticks], [label for _, label in ticks])


def _number_ticks(
    axis: Axis, low: float, high: float, steps: int, whole: bool
) -> list[tuple[float, str]]:
    locator = MaxNLocator(steps, steps=[1, 2, 5, 10], integer=whole and not axis.percent)
    values = [float(value) for value in locator.tick_values(low, high)]
    step, scale, ending = values[1] - values[0], 1.0, ""
    if axis.percent:
        scale, ending = 0.01, "%"
    elif step >= 1e6:  # A row of noughts is easily misread.
        scale, ending = (1e9, " billion") if step >= 1e9 else (1e6, " million")
    places = max(0, math.ceil(-math.log10(step / scale) - 1e-6))
    return [
        (value, f"{value / scale:z,.{places}f}{ending if value or axis.percent else ''}")
        for value in values
        if low - 1e-9 * step <= value <= high + 1e-9 * step
    ]
