"""Whether two rankings agree by more than chance."""

from __future__ import annotations

import math
from functools import cache, lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tourcast_core.evaluation.significance import FEWEST_PAIRS
from tourcast_core.kernels import kernel
from tourcast_core.series import Floats, Integers

_RESAMPLES = 1000
# Up to these numbers of pairs, p-values count the possible orders. Spearman's usual t
# distribution would call four pairs in order a certainty, where it happens one time in twelve.
_EXACT_SPEARMAN, _EXACT_KENDALL = 8, 33


class Agreement(NamedTuple):
    """Two rank correlations with their two-sided p-values, and the pairs behind them."""

    kendall: float
    kendall_p: float
    spearman: float
    spearman_p: float
    pairs: int


def rank_agreement(first: Floats, second: Floats) -> Agreement:
    """Kendall's tau-b and Spearman's rho over the pairs in which both are known."""
    x, y = _levels(first, second)
    if not _can_rank(x, y):
        return Agreement(np.nan, np.nan, np.nan, np.nan, x.size)
    return Agreement(*_kendall(x, y), *_spearman(x, y), x.size)


def spearman_interval(first: Floats, second: Floats, block: int, seed: int) -> tuple[float, float]:
    """A 95% interval for pairs that follow each other in time, by a circular block bootstrap."""
    x, y = _levels(first, second)
    if x.size < 3 * block or not _can_rank(x, y):
        return np.nan, np.nan
    found = _correlations(x, y, _resamples(x.size, block, seed))
    low, high = np.quantile(found[~np.isnan(found)], [0.025, 0.975])
    return float(low), float(high)


def _levels(first: Floats, second: Floats) -> tuple[Integers, Integers]:
    """For each known pair, how many of each side's values are smaller."""
    known = ~np.isnan(first + second)
    x, y = (np.searchsorted(np.sort(side[known]), side[known]) for side in (first, second))
    return x, y


def _can_rank(x: Integers, y: Integers) -> bool:
    return x.size >= FEWEST_PAIRS and bool(x.any() and y.any())


def _spearman(x: Integers, y: Integers) -> tuple[float, float]:
    count = x.size
    rho = float(_correlations(x, y, np.arange(count)[None])[0])
    if count <= _EXACT_SPEARMAN:
        across, up = (side + (np.bincount(side)[side] - count) / 2 for side in (x, y))
        return rho, float(np.mean(np.abs(up[_orders(count)] @ across) >= abs(up @ across)))
    from scipy.special import betainc

    return rho, float(betainc(count / 2 - 1, 0.5, max(1 - rho * rho, 0.0)))


def _kendall(x: Integers, y: Integers) -> tuple[float, float]:
    count, order = x.size, np.lexsort((y, x))
    every, score = count * (count - 1), _concordance(x[order], y[order])
    # Each side's groups of equal values, as Kendall (1970) sums them for the variance.
    (x2, x3, x5), (y2, y3, y5) = (
        (float(t @ (t - 1)), float(t * (t - 1) @ (t - 2)), float(t * (t - 1) @ (2 * t + 5)))
        for t in (np.bincount(x) * 1.0, np.bincount(y) * 1.0)
    )
    tau = 2 * score / math.sqrt((every - x2) * (every - y2))
    if count <= _EXACT_KENDALL and not x2 + y2:
        return tau, min(2 * float(_swap_chances(count)[(every // 2 - abs(score)) // 2]), 1.0)
    variance = (every * (2 * count + 5) - x5 - y5) / 18
    variance += x2 * y2 / (2 * every) + x3 * y3 / (9 * every * (count - 2))
    return tau, math.erfc(abs(score) / math.sqrt(2 * variance))


@cache
def _orders(count: int) -> Integers:
    return np.array(list(permutations(range(count))))


@cache
def _swap_chances(count: int) -> Floats:
    """The chance that a random order has at most 0, 1, 2 and so on of its pairs reversed."""
    chances = np.ones(1)
    for size in range(2, count + 1):
        chances = np.convolve(chances, np.full(size, 1 / size))
    return chances.cumsum()


@lru_cache(maxsize=4)
def _resamples(count: int, block: int, seed: int) -> Integers:
    starts = np.random.default_rng(seed).integers(0, count, (_RESAMPLES, count // block))
    return (starts[:, :, None] + np.arange(block)).reshape(_RESAMPLES, -1) % count


@kernel
def _concordance(x: Integers, y: Integers) -> int:
    """Pairs in the same order less those reversed, for rising `x`, counted in a Fenwick tree."""
    tree, score, entered = np.zeros(x.size + 1, np.int64), 0, 0
    for k in range(x.size):
        while x[entered] < x[k]:
            cell = y[entered] + 1
            while cell < tree.size:
                tree[cell] += 1
                cell += cell & -cell
            entered += 1
        score -= entered
        for cell in (y[k], y[k] + 1):
            while cell > 0:
                score += tree[cell]
                cell -= cell & -cell
    return score


@kernel
def _correlations(x: Integers, y: Integers, picks: Integers) -> Floats:
    """Spearman's rho of the pairs that each row picks. Equal values share their ranks."""
    rhos, across, up = np.empty(len(picks)), np.empty(x.size), np.empty(x.size)
    for row in range(len(picks)):
        for level in range(x.size):
            across[level] = up[level] = 0.0
        for pick in picks[row]:
            across[x[pick]] += 1.0
            up[y[pick]] += 1.0
        left = below = -picks.shape[1] / 2
        for level in range(x.size):
            across[level], left = left + across[level] / 2, left + across[level]
            up[level], below = below + up[level] / 2, below + up[level]
        xx = xy = yy = 0.0
        for pick in picks[row]:
            a, b = across[x[pick]], up[y[pick]]
            xx, xy, yy = xx + a * a, xy + a * b, yy + b * b
        rhos[row] = xy / math.sqrt(xx * yy)
    return rhos
