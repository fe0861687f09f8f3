"""Whether methods differ over many cases: the Friedman test and Nemenyi's critical difference."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from tourcast_core.series import Floats


@dataclass(frozen=True, eq=False)
class Ranking:
    """Each method's mean rank, 1 being the best, with Iman and Davenport's F and its p-value."""

    ranks: Floats
    cases: int
    statistic: float
    p_value: float

    def critical_difference(self, level: float) -> float:
        """The least gap between two mean ranks that is significant at `level`, such as 0.05."""
        methods = self.ranks.size
        spread = math.sqrt(methods * (methods + 1) / (12 * self.cases))
        return _range_quantile(1 - level, methods) * spread


def friedman(errors: Floats) -> Ranking:
    """Rank a table with a row for each of two or more cases and a column for each method.

    Ties share their ranks. The statistic is that of Demšar (2006), which has no tie correction.
    """
    from scipy.special import fdtrc

    cases, methods = errors.shape
    signs = np.sign(errors[:, :, None] - errors[:, None, :])
    ranks = (methods + 1 + signs.sum(axis=2).mean(axis=0)) / 2
    chi_square = 12 * cases / (methods * (methods + 1)) * ((ranks - (methods + 1) / 2) ** 2).sum()
    rest = cases * (methods - 1) - chi_square
    if rest < 1e-9:
        # Every case gives the same order, so F is infinite, but the exact chance is known.
        return Ranking(ranks, cases, math.inf, float(math.factorial(methods) ** (1 - cases)))
    statistic = float((cases - 1) * chi_square / rest)
    p_value = fdtrc(methods - 1, (methods - 1) * (cases - 1), statistic)
    return Ranking(ranks, cases, statistic, float(p_value))


@cache
def _range_quantile(share: float, methods: int) -> float:
    """A quantile of the range of so many standard normal values, by bisection."""
    from scipy.special import ndtr

    lowest, low, high = np.linspace(-9, 9, 361), 0.0, 16.0
    density = methods * np.exp(-(lowest**2) / 2) / math.sqrt(2 * math.pi) * (lowest[1] - lowest[0])
    while high - low > 1e-10:
        middle = (low + high) / 2
        within = density @ (ndtr(lowest + middle) - ndtr(lowest)) ** (methods - 1)
        low, high = (middle, high) if within < share else (low, middle)
    return low
