"""Distances between rows, and centres spread among them."""

import math

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.series import Floats, Integers


@kernel
def squared_distances(rows: Floats, others: Floats) -> Floats:
    distances = np.zeros((len(rows), len(others)))
    for i in range(len(rows)):
        for j in range(len(others)):
            for k in range(rows.shape[1]):
                distances[i, j] += (rows[i, k] - others[j, k]) ** 2
    return distances


@kernel
def spread_centres(rows: Floats, most: int, seed: int) -> Integers:
    """Up to `most` different rows, by greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    count, chosen = len(rows), np.empty(most, np.int64)
    np.random.seed(seed)  # numba keeps this generator apart from NumPy's, and for each thread
    chosen[0] = int(np.random.random() * count)
    nearest = squared_distances(rows[chosen[0] : chosen[0] + 1], rows)[0]
    for node in range(1, most):
        total = nearest.sum()
        if total == 0.0:
            return chosen[:node]
        least, best = np.inf, nearest
        for _ in range(2 + int(math.log(most))):
            pick, left = 0, np.random.random() * total - nearest[0]
            while left > 0.0 and pick < count - 1:
                pick += 1
                left -= nearest[pick]
            nearer = squared_distances(rows[pick : pick + 1], rows)[0]
            for row in range(count):
                nearer[row] = min(nearer[row], nearest[row])
            # Two rows that only serve each other tie, and rounding must not choose between them.
            if nearer.sum() < least * (1.0 - 1e-9):
                least, best, chosen[node] = nearer.sum(), nearer, pick
        nearest = best
    return chosen
