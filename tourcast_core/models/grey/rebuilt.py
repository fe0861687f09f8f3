"""A grey model that is rebuilt as the series changes: its seasons, and its start after a break."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tourcast_core.models.base import Fitted, Model
from tourcast_core.models.grey import rolling
from tourcast_core.models.grey.family import Grey
from tourcast_core.models.shocks.diagnosis import Diagnosis, State, diagnose
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series

# Values this many times above or below the latest belong to the fall or the climb of a shock.
_OTHER_LEVEL = 1.25


@dataclass(frozen=True)
class RebuiltGrey(Model, Fitted):
    """Stands on up to ten values since the latest break. Fewer than four are held level."""

    fractional: bool
    bernoulli: bool

    @property
    def _plain(self) -> Grey:
        return Grey(self.fractional, self.bernoulli, (rolling.LONGEST,))

    def minimum_length(self, frequency: Frequency) -> int:
        return rolling.SHORTEST

    def estimate(self, history: Series) -> Fitted:
        return self

    def forecast(self, history: Series, horizon: int) -> Floats:
        values = history.values
        if np.count_nonzero(values > 0) < rolling.SHORTEST or np.any(values < 0):
            return self._plain.forecast(history, horizon)
        factors, latest, ceiling = _footing(history, horizon)
        return np.minimum(self._plain.project(history, factors, latest, horizon), ceiling)

    def describe(self) -> str:
        return f"{self._plain.name} on up to {rolling.LONGEST} values since the latest break"


@lru_cache(maxsize=256)
def _footing(history: Series, horizon: int) -> tuple[Floats, Floats, Floats | float]:
    """The seasonal factors, the values to stand on and a ceiling, which the four models share."""
    values, diagnosis = history.values, diagnose(history)
    factors = _factors(diagnosis, values.size + horizon)
    latest = rolling.latest_adjusted(values, factors, _latest_break(diagnosis), rolling.LONGEST)
    if not latest.size:
        latest = rolling.latest_adjusted(values, factors, 0, 1)
    apart = (latest * _OTHER_LEVEL < latest[-1:]) | (latest > latest[-1:] * _OTHER_LEVEL)
    return (
        factors,
        latest[np.flatnonzero(apart).max(initial=-1) + 1 :],
        _ceiling(diagnosis, horizon),
    )


def _factors(diagnosis: Diagnosis, length: int) -> Floats:
    """Seasonal factors that favour recent years and, unlike the paper's, skip trend and shocks."""
    values, season = diagnosis.series.values, diagnosis.series.frequency.season
    typical = values[values > 0].mean(keepdims=True)
    current = diagnosis.scale.shifted(typical, diagnosis.seasons.along(length)) / typical
    # Factors learnt on logs cannot reach zero, so plain means say which seasons are shut.
    plain = np.resize(rolling.seasonal_factors(values, season), length)
    return np.where(plain > rolling.SHUT, current, plain)


def _latest_break(diagnosis: Diagnosis) -> int:
    """Where the series last changed course, or 0: at a jump, a shock's trough, or its end."""
    last = len(diagnosis.series) - 1
    turns = [s.trough if s.state is State.ONGOING else min(s.stop, last) for s in diagnosis.shocks]
    return max([*turns, *diagnosis.jumps], default=0)


def _ceiling(diagnosis: Diagnosis, horizon: int) -> Floats | float:
    """A rebound is steep, but ends at about the level that was lost."""
    if not diagnosis.shocks or diagnosis.shocks[-1].state is not State.ONGOING:
        return np.inf
    known = len(diagnosis.series)
    return diagnosis.usual(diagnosis.shocks[-1], known + horizon)[known:]
