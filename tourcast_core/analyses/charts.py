"""Chart pieces that several analyses share."""

from __future__ import annotations

from collections.abc import Sequence

from tourcast_core.chart import Axis, Chart, Layer, Line
from tourcast_core.series import Series


def actual_line(series: Series) -> Line:
    return Line("Actual", series.days, series.values)


def calendar_chart(
    id: str,
    title: str,
    finding: str,
    series: Series,
    layers: Sequence[Layer],
    y: Axis | None = None,
    limits: tuple[float, float] | None = None,
) -> Chart:
    """A chart about one series over time. The y axis is in its unit unless another is given."""
    return Chart(
        id,
        f"{series.name}: {title}",
        finding,
        Axis(calendar=series.first, limits=limits),
        y or Axis(series.unit),
        tuple(layers),
        series.name,
        series.source,
    )


def amount(value: float) -> str:
    """A quantity as a sentence would give it, without false precision."""
    if abs(value) >= 1e6:
        size, word = (1e9, "billion") if abs(value) >= 1e9 else (1e6, "million")
        return f"{value / size:,.2f} {word}"
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:g}"
