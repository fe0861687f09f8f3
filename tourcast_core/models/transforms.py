"""Logs and seasonal adjustment. They wrap a model, so they see only its training data."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.models.base import Fitted, Model
from tourcast_core.models.seasonality import continued, seasonal_pattern
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series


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


@dataclass(frozen=True)
class SeasonallyAdjusted(Model):
    """Take the seasonal pattern out, forecast what is left, and put it back.

    With less than two cycles of history there is no pattern to take out.
    """

    model: Model

    def minimum_length(self, frequency: Frequency) -> int:
        return self.model.minimum_length(frequency)

    def estimate(self, history: Series) -> Fitted:
        season = history.frequency.season
        if season == 1 or len(history) < 2 * season:
            return self.model.fit(history)
        scale = LogScale.suiting(history.values)
        pattern = _Pattern(seasonal_pattern(scale.forward(history.values), season), scale)
        return _FittedAdjusted(self.model.fit(pattern.removed(history)), pattern)


@dataclass(frozen=True, eq=False)
class _Pattern:
    effects: Floats
    scale: LogScale

    def removed(self, history: Series) -> Series:
        effects = continued(self.effects, history.frequency.season, len(history))
        return history.with_values(self._shifted(history.values, -effects))

    def restored(self, history: Series, forecast: Floats) -> Floats:
        effects = continued(self.effects, history.frequency.season, len(history) + forecast.size)
        return self._shifted(forecast, effects[len(history) :])

    def _shifted(self, values: Floats, effects: Floats) -> Floats:
        return self.scale.back(np.maximum(self.scale.forward(values) + effects, self._floor))

    @property
    def _floor(self) -> float:
        return -np.inf if self.scale.offset is None else 0.0


@dataclass(frozen=True)
class _FittedAdjusted(Fitted):
    inner: Fitted
    pattern: _Pattern

    def forecast(self, history: Series, horizon: int) -> Floats:
        adjusted = self.inner.forecast(self.pattern.removed(history), horizon)
        return self.pattern.restored(history, adjusted)

    def describe(self) -> str:
        return f"{self.inner.describe()}, seasonally adjusted"
