"""A real-coded genetic algorithm, compiled into each cost function that it minimises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tourcast_core.kernels import hot_kernel, inlined_kernel
from tourcast_core.series import Floats, Integers

_POPULATION = 32
_GENERATIONS = 200
_CROSSOVER = 0.9
# The search ends when the whole population is this close to its best cost.
_SETTLED = 1e-3


@hot_kernel
def _uniform(state: Integers) -> float:
    """Knuth's 64-bit congruential generator. Its own state keeps threads and versions apart."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return float((state[0] >> 33) & 0x7FFFFFFF) / 0x80000000


@hot_kernel
def _breed(
    genes: Floats, costs: Floats, parent: int, bounds: Floats, state: Integers, child: Floats
) -> None:
    """Cross a parent with a tournament's winner, and mutate by the gap between two others.

    Such gaps line up with the narrow valley that nearly identical members make, and shrink as
    the population settles. Mutating each gene on its own mostly steps out of the valley.
    """
    mate, rival = int(_uniform(state) * _POPULATION), int(_uniform(state) * _POPULATION)
    if costs[rival] < costs[mate]:
        mate = rival
    one, other = int(_uniform(state) * _POPULATION), int(_uniform(state) * _POPULATION)
    stride = 0.4 + 0.6 * _uniform(state)
    for gene in range(child.size):
        value = genes[parent, gene]
        if _uniform(state) < _CROSSOVER:
            value += stride * (genes[mate, gene] - value + genes[one, gene] - genes[other, gene])
        # Half-way to a bound, as genes that pile up on it could never leave.
        if value < bounds[0, gene]:
            value = 0.5 * (bounds[0, gene] + genes[parent, gene])
        elif value > bounds[1, gene]:
            value = 0.5 * (bounds[1, gene] + genes[parent, gene])
        child[gene] = value


@inlined_kernel
def evolve(
    cost_of: Callable[[Floats, Any], float], problem: Any, bounds: Floats, seed: int, trials: int
) -> Floats:
    """The best genes of each trial, between the two rows of `bounds`."""
    size = bounds.shape[1]
    genes, costs = np.empty((_POPULATION, size)), np.empty(_POPULATION)
    child, winners, state = np.empty(size), np.empty((trials, size)), np.empty(1, np.int64)
    state[0] = seed
    for trial in range(trials):
        best = 0
        for generation in range(_GENERATIONS):
            worst = 0.0
            for parent in range(_POPULATION):
                if generation:
                    _breed(genes, costs, parent, bounds, state, child)
                else:
                    for g in range(size):
                        child[g] = bounds[0, g] + _uniform(state) * (bounds[1, g] - bounds[0, g])
                cost = cost_of(child, problem)
                if generation == 0 or cost <= costs[parent]:
                    costs[parent] = cost
                    for g in range(size):
                        genes[parent, g] = child[g]
                    if cost < costs[best]:
                        best = parent
                worst = max(worst, costs[parent])
            if worst <= costs[best] * (1.0 + _SETTLED) + 1e-9:
                break
        for g in range(size):
            winners[trial, g] = genes[best, g]
    return winners
