"""GFCM with coefficients that follow the data, and members that are rebuilt as it changes.

GM(1,N) says that demand is sum(cv), for the members' forecasts v, plus a gap that fades as
exp(-ak). The paper starts that gap at the first period and holds c for ever. Here the gap starts
at the latest period, and c is estimated again at each origin, for the season being forecast.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.combine.base import Combiner, Evidence, Rule, WeightedMean
from tourcast_core.kernels import kernel
from tourcast_core.models.base import Model
from tourcast_core.models.grey import Grey
from tourcast_core.models.grey.rebuilt import RebuiltGrey
from tourcast_core.series import Floats

# What is left of an error's say one period later, and of a season's one cycle later.
_MEMORY, _SEASON_MEMORY = 0.95, 0.7
# The pull toward the simple average: the reciprocal of the prior variance of each coefficient
# and of the gap's persistence, and the number of faultless cycles that each season is lent.
_PULL, _GAP_PULL, _SEASON_PULL = 3.0, 30.0, 5.0
# A miss much beyond this share comes from a shock, and says little about the members.
_FREAK = 0.35


@dataclass(frozen=True)
class VaryingGreyCombination(Combiner):
    lessons = None
    steps = tuple(range(1, 14))

    def learn(self, evidence: Evidence) -> Rule:
        past = evidence.forecasts, evidence.actuals, evidence.ages
        return _Shifted(*_estimate(*past, evidence.step, evidence.season))

    def member(self, model: Model) -> Model:
        return RebuiltGrey(model.fractional, model.bernoulli) if isinstance(model, Grey) else model


@kernel
def _estimate(
    forecasts: Floats, actuals: Floats, ages: Floats, step: int, season: int
) -> tuple[Floats, float]:
    """The members' weights, and the share by which the gap and the season move their mean.

    The simple average's misses are regressed on each member's distance from it, and on the miss
    that was the latest known when the forecast was made. The last column of `rows` is the miss.
    """
    count, size = forecasts.shape
    rows, trust = np.zeros((count, size + 2)), np.empty(count)
    system, total, earlier = np.zeros((size + 2, size + 2)), 0.0, 0
    for t in range(count):
        average = forecasts[t].sum() / size
        level = max(abs(average), 0.02)
        for k in range(size):
            rows[t, k] = (forecasts[t, k] - average) / level
        rows[t, -1] = (actuals[t] - average) / level
        trust[t] = 1 / (1 + (rows[t, -1] / _FREAK) ** 4)
        while ages[earlier] > ages[t] + step:
            earlier += 1
        if ages[earlier] == ages[t] + step:
            rows[t, size] = trust[earlier] * rows[earlier, -1]
        say = trust[t] * _MEMORY ** (ages[t] - ages[-1])
        total += say
        for i in range(size + 2):
            for j in range(size + 2):
                system[i, j] += say * rows[t, i] * rows[t, j]
    noise = system[-1, -1] / total + 1e-9
    for k in range(size + 1):
        system[k, k] += noise * (_PULL if k < size else _GAP_PULL)
    solution = _solve(system)
    solution[size] = min(max(float(solution[size]), 0.0), 1.0)
    left, total = 0.0, _SEASON_PULL
    for t in range(count if season > 1 else 0):
        cycles, offset = divmod(int(ages[t]) + step, season)
        if offset == 0:
            say = trust[t] * _SEASON_MEMORY ** (cycles - 1)
            left, total = left + say * rows[t, -1], total + say
            for k in range(size + 1):
                left -= say * rows[t, k] * solution[k]
    gap = solution[size] * trust[-1] * rows[-1, -1] if ages[-1] == 0 else 0.0
    balance = (1 - solution[:size].sum()) / size
    for k in range(size):
        solution[k] += balance
    return solution[:size], gap + left / total


@kernel
def _solve(system: Floats) -> Floats:
    """Gauss-Jordan elimination of positive definite equations, whose right side comes last."""
    solution = np.empty(len(system) - 1)
    for pivot in range(solution.size):
        for i in range(solution.size):
            share = system[i, pivot] / system[pivot, pivot] if i != pivot else 0.0
            for j in range(pivot, len(system)):
                system[i, j] -= share * system[pivot, j]
    for i in range(solution.size):
        solution[i] = system[i, -1] / system[i, i]
    return solution


class _Shifted(Rule):
    """A weighted mean whose first step is moved by a share of itself."""

    def __init__(self, weights: Floats, shift: float) -> None:
        self._mean, self._shift = WeightedMean(weights), shift
        self.weights = weights * (1 + shift)

    def apply(self, forecasts: Floats) -> Floats:
        values = self._mean.apply(forecasts)
        values[:, 0] += self._shift * np.abs(values[:, 0])
        return values

    def further(self) -> Rule:
        return self._mean
