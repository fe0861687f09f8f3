"""Forecasts summed over years, with ranges from sample paths."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tourcast_core.analyses.forecast.making import Forecast
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Floats, Kind, Series

QUANTILES = (0.1, 0.9, 0.025, 0.975)


@dataclass(frozen=True)
class Sum:
    """A sum of counts, or a mean of rates. `bounds` are at QUANTILES."""

    value: float
    bounds: tuple[float, ...]
    before: float  # the same span a year earlier; NaN if it is not known


def first_year(forecast: Forecast, paths: Floats) -> tuple[int, Sum]:
    """The periods of the coming year that are forecast: how many, and their sum."""
    series, lag = forecast.series, forecast.series.frequency.year_lag
    count = min(forecast.values.size, lag)
    weights = np.full(count, 1.0 if series.kind is Kind.COUNT else 1 / count)
    before = series.values[-lag:][:count] @ weights if len(series) >= lag else np.nan
    bounds = np.quantile(paths[:, :count] @ weights, QUANTILES)
    return count, Sum(forecast.values[:count] @ weights, tuple(bounds), before)


def by_year(
    forecast: Forecast, paths: Floats, year_start: int
) -> Iterator[tuple[Period, int, Sum]]:
    """Each whole year that has forecasts in it, with the number of its periods that are actuals."""
    series, horizon = forecast.series, forecast.values.size
    recent = series.part(max(len(series) - 2 * series.frequency.per_year - 2, 0), len(series))
    whole = recent.with_values(np.append(recent.values, forecast.values))
    try:
        years = whole.coarsened(Frequency.YEARLY, year_start)
    except TourCastError:
        return
    for k in range(len(years)):
        year = years.first + k
        weights = _weights(whole, year)
        if weights[-horizon:].any() and not np.isnan(years.values[k]):
            spread = np.quantile((paths - forecast.values) @ weights[-horizon:], QUANTILES)
            bounds = tuple(years.values[k] + spread)
            total = Sum(years.values[k], bounds, years.values[k - 1] if k else np.nan)
            yield year, int(np.count_nonzero(weights[:-horizon])), total


def _weights(series: Series, year: Period) -> Floats:
    """What each period adds to the year's figure, for a value of one."""
    edges = series.first.days(len(series) + 1)
    shares = np.diff(np.clip(edges, year.day, (year + 1).day)) / np.diff(edges)
    return np.asarray(shares if series.kind is Kind.COUNT else shares / shares.sum())
