"""Periods summed into blocks, such as years, with their growth and their ranges."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tourcast_core.analyses.forecast.making import Forecast
from tourcast_core.periods import Frequency, Period
from tourcast_core.planning.ledger import shares_of
from tourcast_core.series import Flags, Floats, Kind

QUANTILES = (0.1, 0.9, 0.025, 0.975)
# Growth is not meaningful on less than this share of the best of the five years before.
_COLLAPSED, _YEARS_BACK = 0.5, 5


@dataclass(frozen=True)
class Sum:
    """A sum of counts, or a mean of rates. `bounds` are at QUANTILES; `change` is by `growth`."""

    value: float
    bounds: tuple[float, ...]
    change: float


def whole_blocks(
    first: Period, count: int, scale: Frequency, year_start: int
) -> tuple[Period, Floats]:
    """The first block that `count` periods fill, and each one's share (a row) in each block.

    Periods that are no shorter than `scale`, or do not fit into it, are their own blocks.
    """
    edges, block = first.days(count + 1).astype(float), Period.of(scale, 1970, 1, year_start)
    fits = first.frequency.in_days or first.containing(block.day).day == block.day
    if not (fits and scale.per_year < first.frequency.per_year):
        block = first
    block = block.containing(edges[0] - 1) + 1
    days = block.days(max(block.containing(edges[-1]).since(block), 0) + 1)
    return block, np.array([shares_of(edges, *pair) for pair in pairwise(days)]).reshape(
        -1, count
    ).T


def weights_of(shares: Floats, kind: Kind) -> Floats:
    """What each period adds to each block's figure."""
    return shares if kind is Kind.COUNT else shares / shares.sum(axis=0)


def gathered(values: Floats, weights: Floats) -> Floats:
    """A block with a gap is NaN."""
    return np.where(np.isnan(values) @ weights > 0, np.nan, np.nan_to_num(values) @ weights)


def misses(forecast: Forecast, paths: Floats, weights: Floats) -> Floats:
    """Each path (a row) less the forecast, by block. The weights end where the forecast does.

    Errors are skewed upward, so their sums are centred again. Otherwise a noisy series' whole
    range could lie above the figure that it is given for.
    """
    own, offset = weights[-forecast.values.size :], forecast.calibration.spread.offset
    expected, sums = forecast.values @ own, paths @ own
    if offset is not None:
        lift = offset @ own
        centring = (expected + lift) / (np.median(sums, axis=0) + lift + 1e-300)
        sums = np.maximum((sums + lift) * centring - lift, 0.0)
    return np.asarray(sums - expected)


def growth(figures: Floats, lag: int) -> tuple[Floats, Flags]:
    """The change on `lag` blocks before, and where that year had collapsed, leaving none."""
    unknown = np.full((*figures.shape[:-1], (_YEARS_BACK + 1) * lag), np.nan)
    padded, count = np.concatenate([unknown, figures], axis=-1), figures.shape[-1]
    earlier = [padded[..., k * lag : k * lag + count] for k in range(_YEARS_BACK + 1)]
    before = earlier[-1]
    collapsed = (before <= 0) | (before < _COLLAPSED * np.fmax.reduce(earlier))
    return figures / np.where(collapsed, np.nan, before) - 1, collapsed & ~np.isnan(figures)


def first_year(forecast: Forecast, paths: Floats) -> tuple[int, Sum]:
    """The periods of the coming year that are forecast: how many, and their sum."""
    series, lag = forecast.series, forecast.series.frequency.year_lag
    count = min(forecast.values.size, lag)
    weights = weights_of(np.ones(count), series.kind)
    earlier = series.values[len(series) % lag :].reshape(-1, lag)[:, :count] @ weights
    value, ahead = float(forecast.values[:count] @ weights), forecast.values.size - count
    bounds = value + np.quantile(misses(forecast, paths, np.pad(weights, (0, ahead))), QUANTILES)
    return count, Sum(value, tuple(bounds), growth(np.append(earlier, value), 1)[0][-1])


def by_year(
    forecast: Forecast, paths: Floats, year_start: int
) -> Iterator[tuple[Period, int, Sum]]:
    """Each whole year that has forecasts in it, with the number of its periods that are actuals."""
    series, horizon = forecast.series, forecast.values.size
    recent = series.values[-(_YEARS_BACK + 2) * (series.frequency.per_year + 1) :]
    values, since = np.append(recent, forecast.values), series.last + (1 - recent.size)
    first, shares = whole_blocks(since, values.size, Frequency.YEARLY, year_start)
    if first.frequency is not Frequency.YEARLY:
        return
    weights = weights_of(shares, series.kind)
    years = gathered(values, weights)
    ahead = np.flatnonzero(shares[-horizon:].any(axis=0) & ~np.isnan(years))
    bounds = years[ahead] + np.quantile(misses(forecast, paths, weights[:, ahead]), QUANTILES, 0)
    changes, actuals = growth(years, 1)[0], np.count_nonzero(shares[:-horizon], axis=0)
    for k, own in zip(ahead.tolist(), bounds.T, strict=True):
        yield first + k, int(actuals[k]), Sum(years[k], tuple(own), changes[k])
