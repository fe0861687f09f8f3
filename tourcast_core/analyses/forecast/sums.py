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
# Growth is not meaningful on less than this share of the best of the five years before.
COLLAPSED, YEARS_BACK = 0.5, 5


@dataclass(frozen=True)
class Sum:
    """A sum of counts, or a mean of rates. `bounds` are at QUANTILES."""

    value: float
    bounds: tuple[float, ...]
    earlier: Floats  # the same span in the years before, oldest first

    @property
    def change(self) -> float:
        """On a year earlier. NaN if that is not known, or had collapsed."""
        recent = self.earlier[-YEARS_BACK - 1 :]
        if not (recent.size and recent[-1] > 0 and recent[-1] >= COLLAPSED * np.nanmax(recent)):
            return np.nan
        return float(self.value / recent[-1] - 1)


def first_year(forecast: Forecast, paths: Floats) -> tuple[int, Sum]:
    """The periods of the coming year that are forecast: how many, and their sum."""
    series, lag = forecast.series, forecast.series.frequency.year_lag
    count = min(forecast.values.size, lag)
    weights = np.full(count, 1.0 if series.kind is Kind.COUNT else 1 / count)
    earlier = series.values[len(series) % lag :].reshape(-1, lag)[:, :count] @ weights
    bounds = np.quantile(paths[:, :count] @ weights, QUANTILES)
    return count, Sum(forecast.values[:count] @ weights, tuple(bounds), earlier)


def by_year(
    forecast: Forecast, paths: Floats, year_start: int
) -> Iterator[tuple[Period, int, Sum]]:
    """Each whole year that has forecasts in it, with the number of its periods that are actuals."""
    series, horizon = forecast.series, forecast.values.size
    kept = (YEARS_BACK + 2) * (series.frequency.per_year + 1)
    recent = series.part(max(len(series) - kept, 0), len(series))
    whole = recent.with_values(np.append(recent.values, forecast.values))
    try:
        years = whole.coarsened(Frequency.YEARLY, year_start)
    except TourCastError:
        return
    for k in range(len(years)):
        year = years.first + k
        if (year + 1).day > (series.last + 1).day and not np.isnan(years.values[k]):
            weights = _weights(whole, year)
            spread = np.quantile((paths - forecast.values) @ weights[-horizon:], QUANTILES)
            bounds = tuple(years.values[k] + spread)
            total = Sum(years.values[k], bounds, years.values[:k])
            yield year, int(np.count_nonzero(weights[:-horizon])), total


def _weights(series: Series, year: Period) -> Floats:
    """What each period adds to the year's figure, for a value of one."""
    edges = series.first.days(len(series) + 1)
    shares = np.diff(np.clip(edges, year.day, (year + 1).day)) / np.diff(edges)
    return np.asarray(shares if series.kind is Kind.COUNT else shares / shares.sum())
