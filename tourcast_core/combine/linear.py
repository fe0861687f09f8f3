"""Combinations that are weighted means."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.combine.base import Combiner
from tourcast_core.series import Floats


@dataclass(frozen=True)
class SimpleAverage(Combiner):
    def combine(self, past: Floats, actuals: Floats, latest: Floats) -> float:
        return float(latest.mean())


@dataclass(frozen=True)
class VarianceCovariance(Combiner):
    """Weights in inverse proportion to each member's sum of squared errors."""

    def combine(self, past: Floats, actuals: Floats, latest: Floats) -> float:
        squares = ((past - actuals[:, None]) ** 2).sum(axis=0)
        weights = 1 / squares if squares.all() else squares == 0
        return float(np.average(latest, weights=weights))
