"""The only rolling-origin loop. Scores, tests, weights and ranges all derive from its output."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.memory import Memory
from tourcast_core.models.base import Fitted, Model
from tourcast_core.periods import Frequency
from tourcast_core.progress import Progress
from tourcast_core.series import Floats, Integers, Series

# A forecast this many times the largest value ever seen has exploded.
_WILDEST = 100.0
_PAST_ORIGINS = 12


@dataclass(frozen=True)
class Plan:
    """Where to forecast from, and how far. An origin is the number of periods known at it.

    A model is estimated at the first origin and at each of `refits` (at all, if None); at the
    others it takes in the newer values as it stands. With a `window`, it is estimated on only
    that many periods.
    """

    origins: tuple[int, ...]
    horizon: int
    refits: tuple[int, ...] | None = None
    window: int | None = None

    @staticmethod
    def leading_up_to_now(series: Series, horizon: int) -> Plan:
        """A dozen origins over the last few years, and then the present one."""
        length, frequency = len(series), series.frequency
        years = 2 if frequency is Frequency.DAILY else 5
        earliest = max(
            length - max(years * frequency.per_year, _PAST_ORIGINS),
            min(2 * frequency.per_year + 3, (2 * length + 2) // 3),
        )
        # Evenly spaced origins could all fall in one season; crowding toward now breaks that up.
        back = (length - earliest) * np.linspace(0, 1, _PAST_ORIGINS + 1) ** 1.3
        origins = tuple(np.unique(length - np.ceil(back).astype(int)).tolist())
        return Plan(origins, horizon, refits=(length,))


@dataclass(frozen=True, eq=False)
class Backtest:
    """Forecasts with a row for each origin and a column for each step ahead.

    A failed origin's row is NaN, and `failures` has its reason. The real forecast is the row
    whose origin is the series' length. `fitted` is the fit behind the last row. A
    combination's `weights` are each member's weight or coefficient at that row's first step.
    """

    series: Series
    origins: Integers
    forecasts: Floats
    failures: Mapping[int, str]
    fitted: Fitted | None = None
    weights: Floats | None = None

    @property
    def targets(self) -> Integers:
        """The position in the series of the period that each forecast is for."""
        return self.origins[:, None] + np.arange(self.forecasts.shape[1])

    @cached_property
    def actuals(self) -> Floats:
        """In the shape of `forecasts`; NaN where the period is missing or yet to come."""
        padded = np.append(self.series.values, np.nan)
        return padded[np.minimum(self.targets, len(self.series))]

    @property
    def last_failure(self) -> str | None:
        return self.failures.get(int(self.origins[-1]))


_remembered: Memory[Backtest] = Memory(4096)
forget_backtests = _remembered.forget


def backtest(
    series: Series, model: Model, plan: Plan, progress: Progress | None = None
) -> Backtest:
    """Forecast from each origin, seeing nothing after it. Recent backtests are remembered."""
    return _remembered.recall(
        (series, model, plan), lambda: _roll(series, model, plan, progress or Progress())
    )


def _roll(series: Series, model: Model, plan: Plan, progress: Progress) -> Backtest:
    forecasts = np.full((len(plan.origins), plan.horizon), np.nan)
    failures = {}
    fitted, start = None, 0
    for row, origin in enumerate(plan.origins):
        progress.check()
        try:
            if fitted is None or plan.refits is None or origin in plan.refits:
                fitted, start = None, max(origin - (plan.window or origin), 0)
            history = series.part(start, origin)
            fitted = fitted or model.fit(history)
            forecasts[row] = _checked_forecast(fitted, history, plan.horizon)
        except FitError as reason:
            failures[origin] = str(reason)
    forecasts.flags.writeable = False
    origins = np.array(plan.origins, dtype=np.int64)
    return Backtest(series, origins, forecasts, failures, fitted)


def _checked_forecast(fitted: Fitted, history: Series, horizon: int) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        forecast = fitted.forecast(history, horizon)
    _, lowest, highest = history.extent
    if not np.abs(forecast).max() <= _WILDEST * max(-lowest, highest):
        raise FitError("its forecast explodes")
    return np.maximum(forecast, 0.0) if lowest >= 0 else forecast
