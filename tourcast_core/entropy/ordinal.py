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
    return _ordinal_entropy(values, dimension, delay, window, weighted=True)


def permutation_entropy(
    values: Floats, dimension: int, delay: int, window: int | None = None
) -> Floats:
    """Permutation entropy (Bandt and Pompe, 2002): as WPE, but every vector counts the same.

    >>> permutation_entropy(np.arange(20.0), 3, 1).tolist()
    [0.0]
    """
    entropy = _ordinal_entropy(values, dimension, delay, window, weighted=False)
    # Values that never change make one pattern, which would read as perfectly predictable.
    undefined = np.isnan(weighted_permutation_entropy(values, dimension, delay, window))
    return np.where(undefined, np.nan, entropy)


def wpe_of_rows(rows: Floats, dimension: int, delay: int) -> Floats:
    """The WPE of each row, taken whole."""
    count, length = rows.shape
    if length < shortest_window(dimension, delay):
        return np.full(count, np.nan)
    patterns, weights, kinds = _patterns(rows.ravel(), dimension, delay)
    entropy = _row_entropy(patterns, weights, kinds, length - (dimension - 1) * delay, length)
    return entropy / most_entropy(dimension)


def wpe_by_delay(values: Floats, dimension: int, longest: int) -> Floats:
    """The WPE of all the values, at each delay from 1 to `longest`."""
    entropy = _entropy_by_delay(np.array(values, dtype=np.float64), dimension, longest)
    return entropy / most_entropy(dimension)


def most_entropy(dimension: int) -> float:
    """In nats: that of m! equally likely patterns."""
    return math.log(math.factorial(dimension))


def share_of_ties(values: Floats, dimension: int, delay: int) -> float:
    """The share of vectors that hold two equal values, whose order is then only a convention."""
    count = max(values.size - (dimension - 1) * delay, 0)
    vectors = np.sort([values[i * delay :][:count] for i in range(dimension)], axis=0)
    whole = vectors[:, ~np.isnan(vectors[-1])]
    return float((whole[1:] == whole[:-1]).any(axis=0).mean()) if whole.size else np.nan


def _ordinal_entropy(
    values: Floats, dimension: int, delay: int, window: int | None, weighted: bool
) -> Floats:
    window = values.size if window is None else window
    if not shortest_window(dimension, delay) <= window <= values.size:
        return np.full(max(values.size - window + 1, 0), np.nan)
    patterns, weights, kinds = _patterns(values, dimension, delay)
    if not weighted:
        weights = np.where(np.isnan(weights), np.nan, 1.0)
    entropy = _sliding_entropy(patterns, weights, kinds, window - (dimension - 1) * delay)
    return entropy / most_entropy(dimension)


def _patterns(values: Floats, dimension: int, delay: int) -> tuple[Integers, Floats, int]:
    """Each vector's pattern and weight, and how many cells it takes to count the patterns."""
    patterns, weights = _embed(np.array(values, dtype=np.float64), dimension, delay)
    kinds = math.factorial(dimension)
    return patterns, weights, _renumber(patterns) if kinds > patterns.size else kinds


@kernel
def _renumber(patterns: Integers) -> int:
    """Number the patterns as they first appear, since few of the m! do, and count them."""
    size = 16
    while size < 2 * patterns.size:
        size *= 2
    codes, numbers, kinds = np.full(size, -1), np.empty(size, np.int64), 0
    for t in range(patterns.size):
        cell = (patterns[t] * 2654435761 >> 16) & (size - 1)
        while codes[cell] >= 0 and codes[cell] != patterns[t]:
            cell = (cell + 1) & (size - 1)
        if codes[cell] < 0:
            codes[cell], numbers[cell], kinds = patterns[t], kinds, kinds + 1
        patterns[t] = numbers[cell]
    return kinds


@kernel
def _entropy_by_delay(values: Floats, dimension: int, longest: int) -> Floats:
    entropy = np.full(longest, np.nan)
    for delay in range(1, min(longest, (values.size - FEWEST_VECTORS) // (dimension - 1)) + 1):
        patterns, weights = _embed(values, dimension, delay)
        kinds = _renumber(patterns)
        entropy[delay - 1] = _row_entropy(patterns, weights, kinds, patterns.size, values.size)[0]
    return entropy


@kernel
def _embed(values: Floats, dimension: int, delay: int) -> tuple[Integers, Floats]:
    """Each vector's pattern, as a Lehmer code, and its variance."""
    count = values.size - (dimension - 1) * delay
    patterns, weights = np.zeros(count, np.int64), np.zeros(count)
    for i in range(dimension - 1):
        for t in range(count):
            patterns[t] *= dimension - i
        for j in range(i + 1, dimension):
            earlier, later = values[i * delay :], values[j * delay :]
            for t in range(count):
                step = later[t] - earlier[t]
                patterns[t] += step < 0.0
                weights[t] += step * step
    for t in range(count):
        weights[t] /= dimension**2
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


@kernel
def _row_entropy(patterns: Integers, weights: Floats, kinds: int, span: int, length: int) -> Floats:
    """Entropy in nats of the first `span` vectors in each `length`."""
    entropy, mass = np.full((patterns.size - span) // length + 1, np.nan), np.zeros(kinds)
    for row in range(entropy.size):
        total, terms, usable = 0.0, 0.0, 0
        for t in range(row * length, row * length + span):
            if not np.isnan(weights[t]):
                mass[patterns[t]] += weights[t]
                total += weights[t]
                usable += 1
        for kind in range(kinds):
            if mass[kind] > 0.0:
                terms -= mass[kind] / total * np.log(mass[kind] / total)
                mass[kind] = 0.0
        if usable >= FEWEST_VECTORS and total > 0.0:
            entropy[row] = terms
    return entropy
