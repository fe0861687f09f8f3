"""Logs, seasonal adjustment and damping. They wrap a model, so they see only its training data."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tourcast_core.models.base import Fitted, Model
from tourcast_core.models.seasons import Seasons, learn_seasons
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series

_CYCLES = 3
_TRUSTED_YEARS = 3
_YEARLY_FADE = 0.85


@dataclass(frozen=True)
class LogScale:
    """log(1 + value / offset), which takes zeros and does not depend on the unit.

    Values that go below zero have no such scale, and pass through unchanged.
    """

    offset: float | None

    @staticmethod
    def suiting(values: Floats) -> LogScale:
        known = values[~np.isnan(values)]
        if known.min() < 0 or known.max() <= 0:
            return LogScale(None)
        # Near zero a log magnifies nothing but noise, so series that go there get a softer one.
        typical = float(known.mean())
        return LogScale(max(0.05 * typical - float(known.min()), 1e-3 * typical))

    def forward(self, values: Floats) -> Floats:
        return values if self.offset is None else np.log1p(np.maximum(values, 0.0) / self.offset)

    def back(self, values: Floats) -> Floats:
        return values if self.offset is None else np.expm1(np.minimum(values, 200.0)) * self.offset

    def shifted(self, values: Floats, effects: Floats) -> Floats:
        """With effects on this scale added. What could not be negative stays so."""
        if self.offset is None:
            return values + effects
        return np.maximum((values + self.offset) * np.exp(effects) - self.offset, 0.0)


@dataclass(frozen=True)
class Logged(Model):
    model: Model

    def minimum_length(self, frequency: Frequency) -> int:
        return self.model.minimum_length(frequency)

    def estimate(self, history: Series) -> Fitted:
        scale = LogScale.suiting(history.values)
        return _FittedLogged(
            self.model.fit(history.with_values(scale.forward(history.values))), scale
        )


@dataclass(frozen=True)
class _FittedLogged(Fitted):
    inner: Fitted
    scale: LogScale

    def forecast(self, history: Series, horizon: int) -> Floats:
        logs = history.with_values(self.scale.forward(history.values))
        return self.scale.back(self.inner.forecast(logs, horizon))

    def describe(self) -> str:
        return self.inner.describe() + ("" if self.scale.offset is None else " on logs")

    def residuals(self, history: Series) -> Floats:
        return self.inner.residuals(history.with_values(self.scale.forward(history.values)))


@dataclass(frozen=True)
class SeasonallyAdjusted(Model):
    """Take the seasonal patterns out, forecast what is left, and put them back.

    A model with its `own_season` gets the data as they are, unless they are days or weeks, a year
    of which it cannot hold, or have too few cycles for it to estimate.
    """

    model: Model
    own_season: bool = False

    def minimum_length(self, frequency: Frequency) -> int:
        return self.model.minimum_length(frequency)

    def estimate(self, history: Series) -> Fitted:
        frequency = history.frequency
        if self.own_season and not frequency.in_days and len(history) >= _CYCLES * frequency.season:
            return self.model.fit(history)
        adjusted, seasons, _ = _adjusted(history)
        return _FittedAdjusted(self.model.fit(adjusted), not seasons.is_flat)


@lru_cache(maxsize=64)
def _adjusted(history: Series) -> tuple[Series, Seasons, LogScale]:
    """Remembered, since several members of a forecast ask for the same."""
    scale = LogScale.suiting(history.values)
    seasons = learn_seasons(scale.forward(history.values), history.first, tuned=True)
    if seasons.is_flat:
        return history, seasons, scale
    values = scale.shifted(history.values, -seasons.along(len(history)))
    return history.with_values(values), seasons, scale


@dataclass(frozen=True)
class _FittedAdjusted(Fitted):
    """The pattern is part of the state, so it takes in newer values too."""

    inner: Fitted
    seasonal: bool

    def forecast(self, history: Series, horizon: int) -> Floats:
        adjusted, seasons, scale = _adjusted(history)
        path = self.inner.forecast(adjusted, horizon)
        if seasons.is_flat:
            return path
        return scale.shifted(path, seasons.along(len(history) + horizon)[-horizon:])

    def describe(self) -> str:
        return self.inner.describe() + (", seasonally adjusted" if self.seasonal else "")

    def residuals(self, history: Series) -> Floats:
        return self.inner.residuals(_adjusted(history)[0])


@dataclass(frozen=True)
class Damped(Model):
    """Let growth fade after the first few years, since no trend lasts."""

    model: Model

    def minimum_length(self, frequency: Frequency) -> int:
        return self.model.minimum_length(frequency)

    def estimate(self, history: Series) -> Fitted:
        return _FittedDamped(self.model.fit(history))


@dataclass(frozen=True)
class _FittedDamped(Fitted):
    inner: Fitted

    def forecast(self, history: Series, horizon: int) -> Floats:
        year = history.frequency.year_lag
        trusted = min(horizon, _TRUSTED_YEARS * year)
        path = self.inner.forecast(history, trusted)
        path = np.resize(path, horizon) if horizon > trusted else path
        for start in range(trusted, horizon, year):
            growth = path[start - year : start] - path[start - 2 * year : start - year]
            following = path[start - year : start] + _YEARLY_FADE * growth
            path[start : start + year] = following[: horizon - start]
        return path

    def describe(self) -> str:
        return self.inner.describe()

    def residuals(self, history: Series) -> Floats:
        return self.inner.residuals(history)
