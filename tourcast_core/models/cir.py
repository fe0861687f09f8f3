"""The Cox-Ingersoll-Ross model, dX = k (theta - X) dt + sigma sqrt(X) dW, with time in periods."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.models.base import Fitted, Model
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series

# A weight of 1 / X would let a few months of closure decide the whole fit.
_LEAST_LEVEL = 0.05
# exp(-k) stays inside these, so that k is finite and positive. At the upper end X only drifts.
_PERSISTENCE = 1e-6, 1 - 1e-6
_FEWEST_STEPS = 5


@dataclass(frozen=True)
class FittedCir(Fitted):
    speed: float  # k
    level: float  # theta
    volatility: float  # sigma

    def forecast(self, history: Series, horizon: int) -> Floats:
        """The conditional mean, from the last value known."""
        last = int(np.flatnonzero(~np.isnan(history.values))[-1])
        steps = np.arange(horizon) + len(history) - last
        latest = float(history.values[last])
        return np.asarray(latest - (self.level - latest) * np.expm1(-self.speed * steps))

    def describe(self) -> str:
        closing = f"closing {-math.expm1(-self.speed):.1%} of the gap to its level each period"
        return f"CIR, {closing}, with a volatility of {self.volatility:.3g}"


@dataclass(frozen=True)
class Cir(Model):
    """Calibrated on the latest `years` by martingale estimating functions.

    That is least squares of each value on the one before, weighted by one over the earlier.
    """

    years: int = 12

    def minimum_length(self, frequency: Frequency) -> int:
        return _FEWEST_STEPS + 1

    def estimate(self, history: Series) -> Fitted:
        values = history.values[-self.years * history.frequency.per_year :]
        if np.any(values < 0):
            raise FitError("the CIR model cannot take values below zero")
        known = ~np.isnan(values[:-1] + values[1:])
        before, after = values[:-1][known], values[1:][known]
        if before.size < _FEWEST_STEPS or not before.any():
            raise FitError("the CIR model needs more periods in a row with values above zero")
        weights = 1 / np.maximum(before, _LEAST_LEVEL * before.mean())
        intercept, slope = _line(before, after, weights / weights.sum())
        speed, level = -math.log(slope), intercept / (1 - slope)
        unit_variances = (1 - slope) / speed * (before * slope + intercept / 2)
        squares = (after - intercept - slope * before) ** 2
        return FittedCir(speed, level, math.sqrt(weights @ squares / (weights @ unit_variances)))


def _line(before: Floats, after: Floats, weights: Floats) -> tuple[float, float]:
    """The weighted line, held to what the model allows: no negative level, no explosion."""
    start, end = float(weights @ before), float(weights @ after)
    spread = float(weights @ (before - start) ** 2)
    moved = float(weights @ ((before - start) * (after - end)))
    slope = moved / spread if spread > 1e-20 * start**2 else 1.0
    slope = float(np.clip(min(slope, end / start), *_PERSISTENCE))
    return max(end - slope * start, 0.0), slope
