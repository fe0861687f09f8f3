"""Charts as Excel's own, drawn from cells, so that they can be restyled and pasted into slides."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from tourcast_core.chart import Axis, Band, Bars, Chart, HeatMap, Line, Points
from tourcast_core.export.chart_data import ChartData, Trace, data_of
from tourcast_core.export.numbers import decimals
from tourcast_core.export.palette import HEAT_COLOURS, INK, RULE, SOFT_INK, colour_of
from tourcast_core.export.sheets import (
    HEADER,
    Cell,
    Style,
    height_of,
    number_pattern,
    period_cell,
    put,
)
from tourcast_core.export.text import shortened
from tourcast_core.periods import Frequency
from tourcast_core.result import Format

_ROWS_A_CHART, _MOST_MARKS, _MOST_COLUMNS = 25, 9, 16_383
# In letters. Where Calibri is missing the column outgrows the page, so lines are broken here.
_WIDTH, _LINE = 130, 110
_SIZE = {"width": 900, "height": 420}
_LETTERS = {"font": {"color": SOFT_INK, "size": 9}}


class ChartSheets:
    """One sheet of charts, and one of the figures behind them.

    Every word in a chart is a reference to a cell, since XlsxWriter takes "=…" for a formula.
    """

    def __init__(self, book: Any, pictures: Any, cells: Any, style: Style) -> None:
        self._book, self._pictures, self._cells, self._style = book, pictures, cells, style
        self._top = self.rows = 0
        self._breaks: list[int] = []
        # The charts of a result mostly share their periods.
        self._period = cache(
            lambda calendar, day: period_cell(str(calendar.containing(day)), style)
        )
        pictures.hide_gridlines(2)
        pictures.set_column(0, 0, _WIDTH)
        pictures.set_print_scale(62)  # three charts a page
        cells.set_column(0, 255, 16)

    def add(self, chart: Chart) -> None:
        bold, title = self._style(bold=True), self.rows
        self._line([(chart.title, bold)])
        lines = textwrap.wrap(chart.finding or chart.title, _LINE)
        self._pictures.set_row(self._top, height_of(max(len(lines), 2)))
        wrapped = self._style(bold=True, text_wrap=True)
        put(self._pictures, self._top, [("\n".join(lines), wrapped)])
        heat = next((layer for layer in chart.layers if isinstance(layer, HeatMap)), None)
        if heat is None and (data := data_of(chart)).traces:
            self._pictures.insert_chart(self._top + 1, 0, self._chart(chart, data, title))
            self._top += _ROWS_A_CHART - 3
            credit = f"Source: {chart.source}" if chart.source else ""
        elif heat is not None and heat.values.size:
            self._heat_map(chart, heat)
            credit = f"This map is drawn in cells, from row {title + 1} of “{self._cells.name}”."
        else:
            credit = "There are no figures to draw."
        put(
            self._pictures, self._top + 1, [(credit, self._style(font_color=SOFT_INK, font_size=9))]
        )
        self._top += 3
        self._breaks.append(self._top)
        self._pictures.set_h_pagebreaks(self._breaks[2::3])
        self.rows += 1

    def _line(self, cells: Sequence[Cell]) -> None:
        put(self._cells, self.rows, cells[:_MOST_COLUMNS])
        self.rows += 1

    def _place(self, axis: Axis, position: float) -> Cell:
        if axis.calendar:
            return self._period(axis.calendar, position)
        if 0 <= round(position) < len(axis.categories):
            return axis.categories[round(position)], self._style(num_format="@")
        return position, self._style(num_format="0%" if axis.percent else "General")

    def _heat_map(self, chart: Chart, heat: HeatMap) -> None:
        look = self._style(
            num_format=number_pattern(Format.AMOUNT, decimals(Format.AMOUNT, heat.values))
        )
        self._line([(heat.label, None), *(self._place(chart.x, x) for x in heat.x.tolist())])
        first = self.rows
        for y, values in zip(heat.y.tolist(), heat.values.tolist(), strict=True):
            self._line([self._place(chart.y, y), *((value, look) for value in values)])
        # The lighter part of the scale, on which black figures can be read.
        low, middle, high = HEAT_COLOURS[3::2]
        scale = {"type": "3_color_scale", "min_color": low, "mid_color": middle, "max_color": high}
        last = min(len(heat.x), _MOST_COLUMNS)
        self._cells.conditional_format(first, 1, self.rows - 1, last, scale)

    def _chart(self, chart: Chart, data: ChartData, title: int) -> Any:
        values = np.column_stack([trace.values for trace in data.traces])
        kind = Format.PERCENT if data.across.percent else Format.AMOUNT
        pattern = number_pattern(kind, decimals(kind, values[:, -1]))
        head, look = self._style(**HEADER), self._style(num_format=pattern)
        self._line([(data.across.label, None)])
        labels = [data.along.label, *(trace.label for trace in data.traces)]
        self._line([(label or " ", head) for label in labels])
        first, places = self.rows, [self._place(data.along, x) for x in data.places.tolist()]
        for place, row in zip(places, values.tolist(), strict=True):
            self._line([place, *((value, look) for value in row)])
        sheet, last = self._cells.name, self.rows - 1
        flat = bool(chart.y.categories) and all(isinstance(t.layer, Bars) for t in data.traces)
        kinds = [_kind(trace, data, flat) for trace in data.traces]
        order = sorted(range(len(kinds)), key=lambda number: kinds[number] == "line")
        parts: dict[str, Any] = {}
        cached = [_cached(value) for value, _ in places]
        for number in order:
            trace, kind_name = data.traces[number], kinds[number]
            if kind_name not in parts:
                stacked = {"subtype": "stacked"} if kind_name == "area" else {}
                parts[kind_name] = self._book.add_chart({"type": kind_name, **stacked})
            parts[kind_name].add_series(
                {
                    "name": [sheet, first - 1, number + 1],
                    "name_data": [shortened(trace.label, 255) or " "],
                    "categories": [sheet, first, 0, last, 0],
                    "categories_data": cached,
                    "values": [sheet, first, number + 1, last, number + 1],
                    "values_data": [v if math.isfinite(v) else None for v in trace.values.tolist()],
                    **_look(trace, chart, data),
                }
            )
        drawn, *others = parts.values()
        for other in others:
            drawn.combine(other)

        def named(text: str, row: int, **font: Any) -> dict[str, Any]:
            words = {"name": [sheet, row, 0], "data": [shortened(text, 255)], "name_font": font}
            return words if text else {}

        quiet = {"bold": False, "color": SOFT_INK, "size": 9}
        along = _along(data, places, flat) | named(data.along.label, first - 1, **quiet)
        # Marks are round figures, which need none of the cells' decimals.
        if data.across.percent:
            marks = "0%" if np.nanmax(np.abs(values)) > 0.1 else pattern
        else:
            marks = "#,##0" if np.nanmax(np.abs(values)) >= 1000 else "General"
        across = {
            "num_format": marks,
            "num_font": _LETTERS["font"],
            "line": {"none": True},
            "major_gridlines": {"visible": True, "line": {"color": RULE}},
        } | named(data.across.label, first - 2, **quiet)
        drawn.set_x_axis(across if flat else along)
        drawn.set_y_axis(along if flat else across)
        drawn.set_title(named(chart.title, title, size=13, color=INK) or {"none": True})
        hidden = [place for place, number in enumerate(order) if not data.traces[number].in_legend]
        legend = {"position": "bottom", "delete_series": hidden, **_LETTERS}
        drawn.set_legend(legend if len(hidden) < len(order) else {"none": True})
        drawn.show_blanks_as("span" if data.scattered else "gap")
        drawn.set_size(_SIZE)
        return drawn


def _cached(value: str | float) -> str | float:
    return shortened(value, 255) if isinstance(value, str) else value


def _kind(trace: Trace, data: ChartData, flat: bool) -> str:
    if trace.opacity is not None:
        return "area"
    if isinstance(trace.layer, Bars):
        return "bar" if flat else "column"
    return "scatter" if data.scattered else "line"


def _look(trace: Trace, chart: Chart, data: ChartData) -> dict[str, Any]:
    layer, nothing = trace.layer, {"none": True}
    colour = INK if isinstance(layer, HeatMap) else colour_of(layer.colour)

    def fill(opacity: float) -> dict[str, Any]:
        paint = {"color": colour, "transparency": round(100 * (1 - opacity))}
        return {"fill": paint if opacity else nothing, "border": nothing}

    if trace.opacity is not None:
        return fill(trace.opacity)
    if isinstance(layer, Bars):
        bars = [other for other in data.traces if isinstance(other.layer, Bars)]
        apart = np.sum([np.isfinite(other.values) for other in bars], axis=0).max() == 1
        return fill(layer.opacity) | {"gap": 50, "overlap": 100 * int(apart)}
    # A line that stands upright at a category marks a range, and Excel can show only its ends.
    upright = bool(data.along.categories) and sum(t.layer is layer for t in data.traces) > 1
    alone = chart.y.categories or np.isfinite(trace.values).sum() == 1
    if isinstance(layer, Points) or upright or alone:
        marker = {
            "type": "long_dash" if upright and isinstance(layer, Line) else "circle",
            "size": 7,
            "fill": {"color": colour},
            "border": nothing,
        }
        return {"line": nothing, "marker": marker} | _names(trace, data)
    thin = isinstance(layer, Band) or (isinstance(layer, Line) and layer.thin)
    dashed = isinstance(layer, Band) or (isinstance(layer, Line) and layer.dashed)
    line = {"color": colour, "width": 1 if thin else 2, "dash_type": "dash" if dashed else "solid"}
    return {"line": line, "marker": {"type": "none"}}


def _names(trace: Trace, data: ChartData) -> dict[str, Any]:
    layer = trace.layer
    if not (isinstance(layer, Points) and layer.names and data.scattered):
        return {}
    points = zip(layer.x.tolist(), layer.y.tolist(), strict=True)
    names = dict(zip(points, layer.names, strict=False))
    found = (names.get(point) for point in zip(data.places, trace.values, strict=True))
    # XlsxWriter takes a label for a formula unless a cell's address cannot be read in it.
    custom = [
        {"value": f" {shortened(name, 36)}".replace("!", "!\u200b")} if name else {"delete": True}
        for name in found
    ]
    return {"data_labels": {"value": True, "custom": custom, "position": "right", **_LETTERS}}


def _along(data: ChartData, places: Sequence[Cell], flat: bool) -> dict[str, Any]:
    axis: dict[str, Any] = {
        "num_font": _LETTERS["font"],
        "line": {"color": SOFT_INK},
        "label_position": "low",
        "reverse": flat,
        "crossing": "max" if flat else None,
        "major_gridlines": {"visible": False},
    }
    if not (calendar := data.along.calendar):
        return axis
    frequency = calendar.frequency
    step = -(-len(places) // _MOST_MARKS)
    if step > frequency.season / 2:
        step = -(-step // frequency.season) * frequency.season
    # On a date axis Excel would set weeks seven days apart, and break the line between them.
    # It has no dates before 1900, and would show the text that stands for them as January 1900.
    dated = not any(isinstance(value, str) for value, _ in places)
    if dated and frequency in (Frequency.MONTHLY, Frequency.DAILY):
        unit = "days" if frequency.in_days else "months"
        dates = {"major_unit": step, "major_unit_type": unit, "date_axis": True}
        return axis | dates | {"num_format": "d mmm yyyy" if frequency.in_days else "mmm yyyy"}
    return axis | {"text_axis": True, "interval_unit": step, "interval_tick": step}
