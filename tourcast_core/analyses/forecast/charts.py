"""The forecast's two charts: the forecast itself, and what went into it."""

from __future__ import annotations

import numpy as np

from tourcast_core.analyses.charts import actual_line, calendar_chart
from tourcast_core.analyses.forecast.making import Forecast
from tourcast_core.analyses.forecast.sums import Sum
from tourcast_core.analyses.forecast.why import diagnosis_behind
from tourcast_core.chart import Band, Chart, Layer, Line, Points, Tone
from tourcast_core.models.recovery import current_shock
from tourcast_core.series import Floats, Integers, Kind
from tourcast_core.wording import amount, compared


def first_view(forecast: Forecast) -> tuple[float, float]:
    """Enough of the past to judge the forecast by, without making it a sliver."""
    series, horizon = forecast.series, forecast.values.size
    back = max((4 if series.frequency.in_days else 8) * series.frequency.season, 20, 3 * horizon)
    start = series.first + max(len(series) - back, 0)
    return start.day, (series.last + horizon).day


def _finding(forecast: Forecast, count: int, total: Sum) -> str:
    series = forecast.series
    span = (
        f"in {series.last + 1}" if count == 1 else f"over the next {series.frequency.count(count)}"
    )
    lead = "About" if series.kind is Kind.COUNT or count == 1 else "An average of"
    low, high = (amount(bound, series.unit) for bound in total.bounds[:2])
    sentence = f"{lead} {amount(total.value, series.unit)} {span} (likely {low} to {high})"
    if total.change >= -1:
        return f"{sentence}, {compared(total.change)} a year earlier."
    return f"{sentence}."


def _forecast_line(forecast: Forecast, days: Integers) -> Line | Points:
    if days.size == 1:
        return Points("Forecast", days, forecast.values, Tone.FORECAST)
    return Line("Forecast", days, forecast.values, Tone.FORECAST)


def forecast_chart(forecast: Forecast, count: int, total: Sum) -> Chart:
    """The ranges fan out from the last actual, so that even one period ahead has a band."""
    series, spread = forecast.series, forecast.calibration.spread
    days = series.last.days(forecast.values.size + 1)

    def joined(values: Floats) -> Floats:
        return np.append(series.values[-1], values)

    def band(level: float, opacity: float) -> Band:
        low, high = map(joined, spread.interval(level))
        return Band(f"Likely range ({level:.0%})", days, low, high, opacity=opacity)

    layers = (
        band(0.95, 0.12),
        band(0.8, 0.22),
        actual_line(series),
        Line("Forecast", days, joined(forecast.values), Tone.FORECAST),
    )
    finding = _finding(forecast, count, total)
    return calendar_chart(
        "forecast", "forecast", finding, series, layers, limits=first_view(forecast)
    )


def why_chart(forecast: Forecast) -> Chart:
    series, test, horizon = forecast.series, forecast.test, forecast.values.size
    diagnosis, days = diagnosis_behind(forecast), series.first.days(len(series) + horizon)
    layers: list[Layer] = [actual_line(series)]
    if shock := current_shock(diagnosis):
        usual = diagnosis.usual(shock, days.size)[shock.start :]
        layers.append(Line("Level before the shock", days[shock.start :], usual, 2, True, True))
    # Each earlier forecast is drawn up to the next one's origin.
    reach = np.minimum(np.diff(test.origins), horizon)
    tested = np.arange(horizon) < reach[:, None]
    if tested.any():
        earlier = np.full(days.size, np.nan)
        earlier[test.targets[:-1][tested]] = test.forecasts[:-1][tested]
        shown = slice(test.origins[0], len(series))
        layers.append(Line("Tests on past periods", days[shown], earlier[shown], 1, thin=True))
    if forecast.parts:
        paths = np.concatenate([np.append(part.path, np.nan) for part in forecast.parts])
        across = np.tile(np.append(days[-horizon:], days[-1]), len(forecast.parts))
        layers.append(Line("Members", across, paths, Tone.MUTED, thin=True))
    layers.append(_forecast_line(forecast, days[-horizon:]))
    if (odd := diagnosis.one_offs).size:
        layers.append(Points("One-off values", days[odd], series.values[odd]))
    finding = "The tests show what this method would have said, knowing only the data up to then."
    if len(forecast.parts) > 1:
        totals = [part.path.mean() for part in forecast.parts]
        finding = (
            f"Its {len(totals)} members average from {amount(min(totals))} to "
            f"{amount(max(totals))} a {series.frequency.noun}."
        )
    return calendar_chart(
        "why", "why this forecast", finding, series, layers, limits=first_view(forecast)
    )
