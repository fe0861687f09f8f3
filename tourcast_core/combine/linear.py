"""Combinations that are weighted means."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.combine.base import Combiner, Evidence, WeightedMean
from tourcast_core.series import Floats


@dataclass(frozen=True)
class SimpleAverage(Combiner):
    lessons = 1
    steps = (1,)

    def learn(self, evidence: Evidence) -> WeightedMean:
        size = evidence.forecasts.shape[1]
        return WeightedMean(np.full(size, 1 / size))


@dataclass(frozen=True)
class VarianceCovariance(Combiner):
    """Weights in inverse proportion to each member's sum of squared errors."""

    def learn(self, evidence: Evidence) -> WeightedMean:
        return _inverse_to((evidence.errors**2).sum(axis=0))


@dataclass(frozen=True)
class DiscountedErrors(Combiner):
    """The same, with each squared error multiplied by `discount` for every period of its age."""

    discount: float = 0.9

    def learn(self, evidence: Evidence) -> WeightedMean:
        return _inverse_to(
            self.discount ** (evidence.ages - evidence.ages[-1]) @ evidence.errors**2
        )


def _inverse_to(squares: Floats) -> WeightedMean:
    weights = 1 / (squares + 1e-30)
    return WeightedMean(weights / weights.sum())


@dataclass(frozen=True)
class QuadraticProgramme(Combiner):
    """The weights of least squared error that are not negative and add up to 1."""

    def learn(self, evidence: Evidence) -> WeightedMean:
        from scipy.optimize import nnls

        # The least |Eu|² + (sum(u) - 1)² over u >= 0 lies at a multiple of the wanted weights.
        # The faint ridge shares the weight among members that agree.
        errors, size = evidence.errors, evidence.forecasts.shape[1]
        errors = errors / (np.linalg.norm(errors, axis=0).min() + 1e-9)
        system = np.vstack([errors, 1e-5 * np.eye(size), np.ones(size)])
        multiples = nnls(system, np.append(np.zeros(len(system) - 1), 1.0), maxiter=100 * size)[0]
        return WeightedMean(multiples / multiples.sum())
