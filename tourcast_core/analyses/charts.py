"""Chart pieces that several analyses share."""

from __future__ import annotations

from collections.abc import Sequence

from tourcast_core.chart import Axis, Chart, Layer, Line, Span
from tourcast_core.models.shocks.diagnosis import diagnose
from tourcast_core.series import Series


def actual_line(series: Series) -> Line:
    return Line("Actual", series.days, series.values)


def shock_spans(series: Series) -> list[Span]:
    return [
        Span("Shock", (series.first + shock.start).day, (series.first + shock.stop).day)
        for shock in diagnose(series).shocks
    ]


def calendar_chart(
    id: str,
    title: str,
    finding: str,
    series: Series,
    layers: Sequence[Layer],
    y: Axis | None = None,
    limits: tuple[float, float] | None = None,
) -> Chart:
    """A chart about one series over time, with its shocks shaded. By default y is in its unit."""
    return Chart(
        id,
        f"{series.name}: {title}",
        finding,
        Axis(calendar=series.first, limits=limits),
        y or Axis(series.unit),
        (*shock_spans(series), *layers),
        series.name,
        series.source,
    )
