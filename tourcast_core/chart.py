"""A chart as plain data. The window and the figure files both draw from this."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import Any

from numpy.typing import NDArray

from tourcast_core.periods import Period

Numbers = NDArray[Any]


class Tone(Enum):
    """What a layer means, from which the palette picks its colour."""

    ACTUAL = "actual"
    FORECAST = "forecast"
    SHOCK = "shock"
    MUTED = "muted"
    HIGHLIGHT = "highlight"


# A whole number picks one of the palette's colours for things that are merely different.
Colour = Tone | int


@dataclass(frozen=True)
class Axis:
    """A number axis, unless it has a `calendar` or `categories`.

    On a calendar axis positions are days from 1970-01-01, and `calendar.containing(position)`
    names the period. Category `i` stands at position `i`; on a y axis the first is on top.
    """

    label: str = ""
    calendar: Period | None = None
    categories: tuple[str, ...] = ()
    percent: bool = False  # positions are fractions, shown as per cent
    limits: tuple[float, float] | None = None  # the first view, if not everything


@dataclass(frozen=True, eq=False)
class Line:
    """NaN breaks the line. A layer with no label stays out of the legend."""

    label: str
    x: Numbers
    y: Numbers
    colour: Colour = Tone.ACTUAL
    dashed: bool = False
    thin: bool = False


@dataclass(frozen=True, eq=False)
class Band:
    label: str
    x: Numbers
    low: Numbers
    high: Numbers
    colour: Colour = Tone.FORECAST
    opacity: float = 0.2


@dataclass(frozen=True, eq=False)
class Bars:
    """Bars from zero. They lie flat when the y axis has the categories."""

    label: str
    positions: Numbers
    lengths: Numbers
    colour: Colour = Tone.FORECAST
    width: float = 0.7
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Points:
    label: str
    x: Numbers
    y: Numbers
    colour: Colour = Tone.HIGHLIGHT
    names: tuple[str, ...] = ()  # written beside the points


@dataclass(frozen=True, eq=False)
class HeatMap:
    """`values[row, column]` is centred on `y[row]`, `x[column]`, both evenly spaced."""

    label: str
    x: Numbers
    y: Numbers
    values: Numbers


@dataclass(frozen=True)
class Span:
    """A shaded stretch of the x axis. Spans that share a label share a legend entry."""

    label: str
    start: float
    end: float
    colour: Colour = Tone.SHOCK


Layer = Line | Band | Bars | Points | HeatMap | Span


@dataclass(frozen=True, eq=False)
class Chart:
    """`id` names the kind of chart; `series` is the one it is about, if it is about just one."""

    id: str
    title: str
    finding: str
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    series: str | None = None
    source: str = ""
