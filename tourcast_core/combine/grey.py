"""The grey forecast combination method (GFCM): GM(1,N) with the members as its drivers.

With V a member's running total and c its driving coefficient over the development coefficient a,
the running total of demand at row k, counted from 0, is S + (x[0] - S) exp(-ak), S = sum(cV).
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tourcast_core.combine.base import TRIALS, Combiner, Evidence, Rule
from tourcast_core.combine.genetic import evolve
from tourcast_core.kernels import hot_kernel, kernel
from tourcast_core.series import Floats

# Members are nearly collinear, so coefficients without bounds would fit noise.
DEVELOPMENT, COEFFICIENT = (0.1, 5.0), (0.0, 1.5)


@hot_kernel
def response_error(genes: Floats, problem: tuple[Floats, Floats, Floats]) -> float:
    """The MAPE of a and the coefficients, given the members' totals, the actuals and shares."""
    totals, actuals, shares = problem
    decay, fading, before, error = math.exp(-genes[0]), 1.0, actuals[0], 0.0
    for k in range(1, actuals.size):
        driven = 0.0
        for member in range(totals.shape[1]):
            driven += genes[member + 1] * totals[k, member]
        fading *= decay
        total = driven + (actuals[0] - driven) * fading
        error += shares[k] * abs(total - before - actuals[k])
        before = total
    return error


@kernel
def search(
    problem: tuple[Floats, Floats, Floats], bounds: Floats, seed: int, trials: int
) -> Floats:
    return evolve(response_error, problem, bounds, seed, trials)


def pose(evidence: Evidence) -> tuple[tuple[Floats, Floats, Floats], Floats]:
    """The problem that the genetic algorithm solves, and the bounds of its genes."""
    bounds = np.array([DEVELOPMENT, *[COEFFICIENT] * evidence.forecasts.shape[1]]).T.copy()
    return (evidence.forecasts.cumsum(axis=0), evidence.actuals, evidence.shares), bounds


@dataclass(frozen=True)
class GreyCombination(Combiner):
    seed: int = 0

    fewest = 4
    lessons = 4
    steps = (1, 3, 12)

    def learn(self, evidence: Evidence) -> Response:
        return Response(search(*pose(evidence), self.seed, TRIALS), evidence.actuals[0])


class Response(Rule):
    """The mean of several trials' responses. Each row of `genes` is a, then the coefficients."""

    def __init__(self, genes: Floats, first: float) -> None:
        self._development, self._coefficients, self._first = genes[:, 0], genes[:, 1:], first
        self.weights = self._coefficients.mean(axis=0)

    def apply(self, forecasts: Floats) -> Floats:
        driven = forecasts.cumsum(axis=0) @ self._coefficients.T
        fading = np.exp(-np.arange(len(forecasts))[:, None, None] * self._development)
        totals = (driven + (self._first - driven) * fading).mean(axis=-1)
        return np.asarray(np.diff(totals, axis=0, prepend=0.0))
