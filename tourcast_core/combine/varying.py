"""GFCM with coefficients that follow the data, and members that are rebuilt as it changes.

GM(1,N) says that demand is sum(cv), for the members' forecasts v, plus a gap that fades as
exp(-ak). The paper starts that gap at the first period and holds c for ever. Here the gap starts
at the latest period, and c is estimated again at each origin, for the season being forecast.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tourcast_core.backtest import Backtest
from tourcast_core.combine.base import Combiner, Evidence, Rule, WeightedMean
from tourcast_core.errors import FitError
from tourcast_core.models.grey import Grey
from tourcast_core.models.shocks.diagnosis import Diagnosis, State, diagnose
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

    def prepare(self, member: Backtest) -> Backtest:
        return _rebuilt(member)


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


@lru_cache(maxsize=64)
def _rebuilt(member: Backtest) -> Backtest:
    """A grey member refitted at each origin, on current seasons and the values since any break."""
    if not isinstance(member.model, Grey):
        return member
    series, forecasts, failures = member.series, member.forecasts.copy(), dict(member.failures)
    horizon, fewest = forecasts.shape[1], member.model.minimum_length(series.frequency)
    for row, origin in enumerate(member.origins.tolist()):
        history = series.part(0, origin)
        if np.count_nonzero(history.values > 0) < fewest or np.any(history.values < 0):
            continue
        diagnosis = diagnose(history)
        start, factors = _latest_break(diagnosis), _factors(diagnosis, origin + horizon)
        with suppress(FitError):
            path = member.model.rebuilt(history, horizon, start, factors)
            forecasts[row] = _capped(path, diagnosis)
            failures.pop(origin, None)
    return replace(member, forecasts=forecasts, failures=failures)


def _factors(diagnosis: Diagnosis, length: int) -> Floats:
    """Seasonal factors that favour recent years and, unlike the paper's, skip trend and shocks."""
    values = diagnosis.series.values
    typical = values[values > 0].mean(keepdims=True)
    return np.asarray(diagnosis.scale.shifted(typical, diagnosis.seasons.along(length)) / typical)


def _latest_break(diagnosis: Diagnosis) -> int:
    """Where the series last changed course, or 0: at a jump, a shock's trough, or its end."""
    last = len(diagnosis.series) - 1
    turns = [s.trough if s.state is State.ONGOING else min(s.stop, last) for s in diagnosis.shocks]
    return max([*turns, *diagnosis.jumps], default=0)


def _capped(path: Floats, diagnosis: Diagnosis) -> Floats:
    """A rebound is steep, but ends at about the level that was lost."""
    if not diagnosis.shocks or diagnosis.shocks[-1].state is not State.ONGOING:
        return path
    known = len(diagnosis.series)
    return np.minimum(path, diagnosis.usual(diagnosis.shocks[-1], known + path.size)[known:])
