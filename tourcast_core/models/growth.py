"""Today's level, growing at the series' long-run rate."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.base import Fitted, Model, bridged
from tourcast_core.models.baseline import last_cycle
from tourcast_core.models.ets.engine import Sample
from tourcast_core.models.ets.recursion import ADDITIVE, NONE
from tourcast_core.models.robust import mean
from tourcast_core.models.transforms import LogScale
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Kind, Series

# Over decades, tourism markets grow by about this much a year, give or take the second figure.
_USUAL_GROWTH, _BETWEEN_MARKETS = 0.045, 0.015
_MEMORY = 0.95


def yearly_growth(history: Series) -> float:
    """The series' own growth, drawn toward the usual one as far as its years disagree.

    A rate, such as occupancy, is drawn toward no growth. A series that goes below zero has none.
    """
    _, lowest, _ = history.extent
    if lowest < 0:
        return 0.0
    usual = _USUAL_GROWTH if history.kind is Kind.COUNT else 0.0
    return _shrunk_growth(history.values, history.frequency.per_year, usual)


@kernel
def _shrunk_growth(values: Floats, year: int, usual: float) -> float:
    mass = squared_mass = total = squares = 0.0
    latest, fading = mean(values[-year:]), 1.0
    for stop in range(values.size, 2 * year - 1, -year):
        later, earlier = (
            mean(values[stop - year : stop]),
            mean(values[stop - 2 * year : stop - year]),
        )
        if later + earlier > 0.0 and latest > 0.0:
            # The fast growth of a market's small beginnings says little about it now.
            weight, growth = (
                fading * min(later / latest, 1.0),
                2 * (later - earlier) / (later + earlier),
            )
            mass += weight
            squared_mass += weight * weight
            total += weight * growth
            squares += weight * growth * growth
        fading *= _MEMORY
    if mass == 0.0:
        return 0.0
    own, years = total / mass, mass * mass / squared_mass
    doubt = (squares / mass - own * own + 0.03**2 / years**2) / years
    return own + (usual - own) * doubt / (doubt + _BETWEEN_MARKETS**2)


@dataclass(frozen=True)
class SeasonalGrowth(Model, Fitted):
    """The latest value of the same season, grown. If `yearly`, that of 52 weeks before."""

    yearly: bool = False

    def minimum_length(self, frequency: Frequency) -> int:
        return self._lag(frequency)

    def _lag(self, frequency: Frequency) -> int:
        return frequency.year_lag if self.yearly else frequency.season

    def estimate(self, history: Series) -> Fitted:
        return self

    def forecast(self, history: Series, horizon: int) -> Floats:
        season, year = self._lag(history.frequency), history.frequency.per_year
        cycles, places = np.divmod(np.arange(horizon), season)
        years, repeated = (cycles + 1) * season / year, last_cycle(history.values, season)[places]
        grown: Floats = repeated * (1 + yearly_growth(history) * years)
        return grown

    def describe(self) -> str:
        return "the same season's last value, with growth"


@dataclass(frozen=True)
class GrowingLevel(Model):
    """For seasonally adjusted values. The level is smoothed, or is the mean of the last `years`."""

    years: float | None = None

    def minimum_length(self, frequency: Frequency) -> int:
        return 4

    def estimate(self, history: Series) -> Fitted:
        if self.years:
            return _FittedLevel(0.0, self.years)
        logs = LogScale.suiting(history.values).forward(history.values)
        sample = Sample(logs / np.nanmean(np.abs(logs)), 1)
        return _FittedLevel(float(sample.estimate((ADDITIVE, NONE, NONE)).parameters[0]))


@dataclass(frozen=True)
class _FittedLevel(Fitted):
    alpha: float
    years: float = np.inf

    def forecast(self, history: Series, horizon: int) -> Floats:
        year = history.frequency.per_year
        known = np.flatnonzero(~np.isnan(history.values))
        ages = len(history) - 1 - known
        weights = (1 - self.alpha) ** np.arange(known.size)[::-1] * (
            ages < ages[-1] + self.years * year
        )
        weights /= weights.sum()
        years = (np.arange(1, horizon + 1) + weights @ ages) / year
        return np.asarray(weights @ history.values[known] * (1 + yearly_growth(history) * years))

    def describe(self) -> str:
        return "the current level, with growth"


@dataclass(frozen=True)
class GrowingBest(Model, Fitted):
    """The best of the last four years, grown: a fall is more often undone than a rise is."""

    def minimum_length(self, frequency: Frequency) -> int:
        return 4 * frequency.per_year

    def estimate(self, history: Series) -> Fitted:
        return self

    def forecast(self, history: Series, horizon: int) -> Floats:
        year = history.frequency.per_year
        recent = bridged(history.values)[-4 * year :].reshape(4, year)
        best = recent[recent.sum(axis=1).argmax()]
        years = np.arange(horizon) // year + 1
        return np.asarray(np.resize(best, horizon) * (1 + yearly_growth(history) * years))

    def describe(self) -> str:
        return "the best recent year, with growth"
