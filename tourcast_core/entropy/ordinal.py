"""Entropy of the orders in which values come."""

import math

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.series import Floats, Integers

FEWEST_VECTORS = 12


def shortest_window(dimension: int, delay: int) -> int:
    """The fewest periods that give enough embedding vectors for a score."""
    return (dimension - 1) * delay + FEWEST_VECTORS


def weighted_permutation_entropy(
    values: Floats, dimension: int, delay: int, window: int | None = None
) -> Floats:
    """WPE (Fadlallah et al., 2013) of every window, divided by its maximum: from 0 to 1.

    Each vector of `dimension` values, `delay` apart, counts toward the pattern of its ranks with
    its variance as weight. Of equal values the earlier ranks lower. A vector with a gap does not
    count. A window with too few vectors, or no weight, gets NaN. Predictivity is 1 - WPE.

    >>> weighted_permutation_entropy(np.arange(20.0), 3, 1).tolist()
    [0.0]
    """
    window = values.size if window is None else window
    if not shortest_window(dimension, delay) <= window <= values.size:
        return np.full(max(values.size - window + 1, 0), np.nan)
    patterns, weights = _embed(np.array(values, dtype=np.float64), dimension, delay)
    kinds = math.factorial(dimension)
    if kinds > patterns.size:
        seen, patterns = np.unique(patterns, return_inverse=True)
        kinds = seen.size
    entropy = _sliding_entropy(patterns, weights, kinds, window - (dimension - 1) * delay)
    return entropy / math.log(math.factorial(dimension))


@kernel
def _embed(values: Floats, dimension: int, delay: int) -> tuple[Integers, Floats]:
    """Each vector's pattern, as a Lehmer code, and its variance."""
    count = values.size - (dimension - 1) * delay
    patterns, weights = np.zeros(count, np.int64), np.zeros(count)
    for t in range(count):
        code, squares = 0, 0.0
        for i in range(dimension - 1):
            lower = 0
            for j in range(i + 1, dimension):
                step = values[t + j * delay] - values[t + i * delay]
                lower += step < 0.0
                squares += step * step
            code = code * (dimension - i) + lower
        patterns[t], weights[t] = code, squares / dimension**2
    return patterns, weights


@kernel
def _sliding_entropy(patterns: Integers, weights: Floats, kinds: int, span: int) -> Floats:
    """Entropy in nats of each run of `span` vectors, kept up by running sums."""
    entropy = np.full(patterns.size - span + 1, np.nan)
    mass, term = np.zeros(kinds), np.zeros(kinds)
    total = terms = peak = 0.0
    usable = start = stop = 0
    while start < entropy.size:
        entering = stop < start + span
        if not entering and total < 1e-4 * peak:
            # Large weights have left, and their rounding would swamp what remains: count afresh.
            mass[:], term[:] = 0.0, 0.0
            total = terms = peak = 0.0
            usable, stop = 0, start
            continue
        if entering:
            t, sign = stop, 1
            stop += 1
        else:
            if usable >= FEWEST_VECTORS and total > 0.0:
                entropy[start] = max(np.log(total) - terms / total, 0.0)
            t, sign = start, -1
            start += 1
        if not np.isnan(weights[t]):
            kind = patterns[t]
            usable += sign
            total += sign * weights[t]
            peak = max(peak, total)
            mass[kind] += sign * weights[t]
            terms -= term[kind]
            term[kind] = mass[kind] * np.log(mass[kind]) if mass[kind] > 0.0 else 0.0
            terms += term[kind]
    return entropy
