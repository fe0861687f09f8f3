"""The simple forecasts that every other model has to beat."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.models.base import Fitted, Model, bridged
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series


@dataclass(frozen=True)
class Naive(Model, Fitted):
    """The last value, held."""

    def minimum_length(self, frequency: Frequency) -> int:
        return 1

    def estimate(self, history: Series) -> Fitted:
        return self

    def forecast(self, history: Series, horizon: int) -> Floats:
        return np.full(horizon, bridged(history.values)[-1])

    def describe(self) -> str:
        return "the last value"


@dataclass(frozen=True)
class SeasonalNaive(Model, Fitted):
    """The latest value of the same season."""

    def minimum_length(self, frequency: Frequency) -> int:
        return frequency.season

    def estimate(self, history: Series) -> Fitted:
        return self

    def forecast(self, history: Series, horizon: int) -> Floats:
        return np.resize(last_cycle(history.values, history.frequency.season), horizon)

    def describe(self) -> str:
        return "the same season's last value"


def last_cycle(values: Floats, season: int) -> Floats:
    """The last `season` values, with each gap filled from the latest cycle that has the value."""
    cycle = values[-season:].copy()
    if not np.isnan(cycle.sum()):
        return cycle
    for position in np.flatnonzero(np.isnan(cycle)):
        earlier = values[values.size - season + position :: -season]
        known = earlier[~np.isnan(earlier)]
        cycle[position] = known[0] if known.size else np.nan
    return bridged(cycle)
