"""Grey models, which fit a growth curve to the running total of a few recent values."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.models.base import Fitted, Model, bridged
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series


@dataclass(frozen=True)
class Grey(Model, Fitted):
    """GM(1,1), rolled along so that it always stands on the last `window` values."""

    window: int = 10

    def minimum_length(self, frequency: Frequency) -> int:
        return 4

    def estimate(self, history: Series) -> Fitted:
        return self

    def forecast(self, history: Series, horizon: int) -> Floats:
        values = bridged(history.values)[-self.window :]
        if values.min() < 0:
            raise FitError("grey models cannot take negative values")
        totals = np.cumsum(values)
        background = (totals[1:] + totals[:-1]) / 2
        if np.ptp(background) == 0:
            return np.full(horizon, values[-1])
        rate, driver = np.polyfit(background, values[1:], 1)
        steps = np.arange(values.size, values.size + horizon)
        first_step = np.expm1(rate) / rate if abs(rate) > 1e-12 else 1.0
        return np.asarray((driver + rate * values[0]) * first_step * np.exp(rate * (steps - 1)))

    def describe(self) -> str:
        return f"GM(1,1) on the last {self.window} values"
