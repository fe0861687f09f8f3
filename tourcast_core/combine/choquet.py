"""The non-additive combination (NA-FCM): a Choquet integral over a lambda fuzzy measure."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.combine.base import TRIALS, Combiner, Evidence, Rule
from tourcast_core.combine.genetic import evolve
from tourcast_core.kernels import hot_kernel, kernel
from tourcast_core.series import Floats, Integers

# Lambda grows without limit as the densities go to 0.
_DENSITY = (0.01, 1.0)

Problem = tuple[Integers, Floats, Floats, Floats]


@hot_kernel
def interaction(densities: Floats) -> float:
    """The lambda that gives all members together a measure of 1: 0 if the densities add up to 1.

    That measure is convex and rising in lambda, so Newton's method cannot miss.
    """
    value = 0.0
    for _ in range(200):
        measure = slope = 0.0
        for density in densities:
            slope += density * (measure + value * slope)
            measure += density * (1.0 + value * measure)
        if abs(measure - 1.0) < 1e-10:
            break
        value -= (measure - 1.0) / slope
    return value


def _ranked(forecasts: Floats) -> tuple[Integers, Floats]:
    """The members from the highest forecast down, and the drop from each to the next, or to 0."""
    order = np.argsort(-forecasts, axis=-1, kind="stable")
    return order, -np.diff(np.take_along_axis(forecasts, order, -1), axis=-1, append=0.0)


@hot_kernel
def _integral(
    densities: Floats, strength: float, order: Integers, drops: Floats, row: int
) -> float:
    measure = total = 0.0
    for place in range(densities.size):
        measure += densities[order[row, place]] * (1.0 + strength * measure)
        total += measure * drops[row, place]
    return total


@hot_kernel
def _error(densities: Floats, problem: Problem) -> float:
    order, drops, actuals, shares = problem
    strength, error = interaction(densities), 0.0
    for row in range(actuals.size):
        error += shares[row] * abs(_integral(densities, strength, order, drops, row) - actuals[row])
    return error


@kernel
def _search(problem: Problem, bounds: Floats, seed: int, trials: int) -> Floats:
    return evolve(_error, problem, bounds, seed, trials)


@kernel
def _mean_integrals(trials: Floats, order: Integers, drops: Floats) -> Floats:
    means = np.zeros(len(order))
    for trial in range(len(trials)):
        strength = interaction(trials[trial])
        for row in range(means.size):
            means[row] += _integral(trials[trial], strength, order, drops, row) / len(trials)
    return means


@dataclass(frozen=True)
class ChoquetCombination(Combiner):
    seed: int = 0

    fewest = 4
    lessons = 4
    steps = (1, 3, 12)

    def learn(self, evidence: Evidence) -> ChoquetIntegral:
        problem = (*_ranked(evidence.forecasts), evidence.actuals, evidence.shares)
        bounds = np.array([_DENSITY] * evidence.forecasts.shape[1]).T.copy()
        return ChoquetIntegral(_search(problem, bounds, self.seed, TRIALS))


class ChoquetIntegral(Rule):
    """The mean integral of several trials, each a row of `densities`."""

    def __init__(self, densities: Floats) -> None:
        self._densities = densities
        self.weights = densities.mean(axis=0)

    def apply(self, forecasts: Floats) -> Floats:
        rows = np.ascontiguousarray(forecasts.reshape(-1, forecasts.shape[-1]))
        return _mean_integrals(self._densities, *_ranked(rows)).reshape(forecasts.shape[:2])
