"""GFCM with coefficients that follow the data, and members that are rebuilt as it changes.

GM(1,N) says that demand is sum(cv), for the members' forecasts v, plus a gap that fades as
exp(-ak). The paper starts that gap at the first period and holds c for ever. Here the gap starts
at the latest period, and c is estimated again at each origin, for the season being forecast.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.combine.base import Combiner, Evidence, Rule, WeightedMean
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
        ages, size = evidence.ages, evidence.forecasts.shape[1]
        average = evidence.forecasts.mean(axis=1)
        level = np.maximum(np.abs(average), 0.02)
        misses = (evidence.actuals - average) / level
        trust = 1 / (1 + (misses / _FREAK) ** 4)
        # Each forecast is paired with the miss that was the latest known when it was made.
        earlier = (ages[:, None] + evidence.step == ages) @ (trust * misses)
        drivers = np.column_stack(
            [(evidence.forecasts - average[:, None]) / level[:, None], earlier]
        )
        say = trust * _MEMORY ** (ages - ages[-1])
        noise = say @ misses**2 / say.sum() + 1e-9
        pull = noise * np.diag([_PULL] * size + [_GAP_PULL])
        weighted = drivers.T * say
        solution = np.linalg.solve(weighted @ drivers + pull, weighted @ misses)
        solution[-1] = min(max(solution[-1], 0.0), 1.0)
        shift = solution[-1] * trust[-1] * misses[-1] * (ages[-1] == 0)
        if evidence.season > 1:
            cycles, offset = np.divmod(ages + evidence.step, evidence.season)
            say = trust * (offset == 0) * _SEASON_MEMORY ** (cycles - 1)
            shift += say @ (misses - drivers @ solution) / (say.sum() + _SEASON_PULL)
        return _Shifted(1 / size + solution[:-1] - solution[:-1].mean(), shift)

    def member(self, model: Model) -> Model:
        return RebuiltGrey(model.fractional, model.bernoulli) if isinstance(model, Grey) else model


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
