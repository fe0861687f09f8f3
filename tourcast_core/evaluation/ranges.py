"""Likely ranges, sized by the errors that the same method made at earlier origins."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tourcast_core.backtest import Backtest
from tourcast_core.evaluation.errors import mean_known
from tourcast_core.models.transforms import LogScale
from tourcast_core.series import Floats


@dataclass(frozen=True, eq=False)
class Spread:
    """The uncertainty around one forecast."""

    forecast: Floats
    scale: LogScale
    deviation: Floats

    def interval(self, level: float) -> tuple[Floats, Floats]:
        reach = NormalDist().inv_cdf(0.5 + level / 2) * self.deviation
        centre = self.scale.forward(self.forecast)
        low, high = self.scale.back(centre - reach), self.scale.back(centre + reach)
        return (low if self.scale.offset is None else np.maximum(low, 0.0)), high


def spread_of(test: Backtest) -> Spread:
    """The spread of the last origin's forecast. Errors are taken to grow with the root of time."""
    scale = LogScale.suiting(test.series.values)
    growth = np.sqrt(1 + np.arange(test.forecasts.shape[1]) / test.series.frequency.season)
    errors = np.abs(scale.forward(test.actuals) - scale.forward(test.forecasts)) / growth
    size = mean_known(errors, None)
    if np.isnan(size):
        size = np.nan_to_num(mean_known(np.abs(np.diff(scale.forward(test.series.values)))))
    return Spread(test.forecasts[-1], scale, np.sqrt(np.pi / 2) * size * growth)
