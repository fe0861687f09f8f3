"""Drawing each kind of layer with matplotlib."""

from __future__ import annotations

from typing import assert_never

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke

from tourcast_core.chart import Band, Bars, Chart, HeatMap, Layer, Line, Numbers, Points, Span
from tourcast_core.export.geometry import SPAN_OPACITY, heat_edges, in_view, seen_opacity
from tourcast_core.export.palette import HEAT_COLOURS, colour_of
from tourcast_core.export.text import shortened
from tourcast_core.series import Flags

# Keeps a name readable over a heat map or a line.
_HALO = [withStroke(linewidth=2, foreground="white")]
# Past this, as with days, a thick line runs together into a blot.
_MOST_THICK_POINTS = 300


def draw_layer(axes: Axes, chart: Chart, layer: Layer) -> Artist | None:
    """Draw a layer, and return what stands for it in the legend."""
    if isinstance(layer, HeatMap):
        _heat_map(axes, layer)
        return None
    colour = colour_of(layer.colour)
    low, high = chart.x.limits or (-np.inf, np.inf)
    match layer:
        case Line():
            alone = _alone(layer.y)
            crowded = in_view(layer.x, layer.y, chart.x.limits).size > _MOST_THICK_POINTS
            return axes.plot(
                layer.x,
                layer.y,
                color=colour,
                linewidth=0.9 if layer.thin or (crowded and not layer.dashed) else 1.6,
                linestyle="--" if layer.dashed else "-",
                marker="o" if alone.any() else "",
                markevery=alone.tolist(),
                markersize=3.5,
                zorder=3,
            )[0]
        case Band():
            axes.fill_between(
                layer.x, layer.low, layer.high, color=colour, alpha=layer.opacity, linewidth=0
            )
            if (alone := _alone(layer.high - layer.low)).any():
                ends = layer.x[alone], layer.low[alone], layer.high[alone]
                axes.vlines(*ends, color=colour, alpha=layer.opacity, linewidth=8)
            return Patch(color=colour, alpha=seen_opacity(layer, chart.layers), linewidth=0)
        case Bars():
            draw = axes.barh if chart.y.categories else axes.bar
            known = np.isfinite(layer.lengths)
            bars = layer.positions[known], layer.lengths[known], layer.width
            draw(*bars, color=colour, alpha=layer.opacity, linewidth=0, zorder=2)
            return Patch(color=colour, alpha=layer.opacity, linewidth=0)
        case Points():
            size = 30 if len(layer.x) < 100 else 10
            dots = axes.scatter(layer.x, layer.y, size, colour, ec="white", lw=0.5, zorder=4)
            _name_points(axes, chart, layer)
            return dots if np.any((layer.x >= low) & (layer.x <= high)) else None
        case Span():
            if layer.end <= low or layer.start >= high:
                return None
            return axes.axvspan(
                layer.start, layer.end, color=colour, alpha=SPAN_OPACITY, linewidth=0, zorder=0
            )
        case _:
            assert_never(layer)


def _name_points(axes: Axes, chart: Chart, layer: Points) -> None:
    low, high = chart.x.limits or axes.dataLim.intervalx
    for name, x, y in zip(layer.names, layer.x, layer.y, strict=False):
        if np.isfinite(x) and np.isfinite(y):
            inward = x > high - (high - low) / 8  # or it would run off the plot
            axes.annotate(
                shortened(name, 36),
                (x, y),
                (-5 if inward else 5, 4),
                textcoords="offset points",
                ha="right" if inward else "left",
                fontsize=8,
                path_effects=_HALO,
                zorder=5,
            )


def _alone(values: Numbers) -> Flags:
    """The values between two gaps, which a line or a band would not show."""
    known: Flags = np.pad(np.isfinite(values), 1)
    return known[1:-1] & ~known[:-2] & ~known[2:]


def _heat_map(axes: Axes, layer: HeatMap) -> None:
    colours = LinearSegmentedColormap.from_list("heat", HEAT_COLOURS)
    values = np.ma.masked_invalid(layer.values)
    x, y = (np.linspace(*heat_edges(centres), len(centres) + 1) for centres in (layer.x, layer.y))
    # Without edges, a PDF or SVG viewer shows seams between the cells.
    mesh = axes.pcolormesh(x, y, values, cmap=colours, zorder=1, edgecolors="face", lw=0.3)
    beside = axes.inset_axes((1.02, 0, 0.025, 1))
    scale = axes.figure.colorbar(mesh, cax=beside, label=shortened(layer.label, 60))
    scale.outline.set_visible(False)
