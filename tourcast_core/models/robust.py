"""Small compiled statistics that pass over NaN, and give NaN when nothing is known."""

import numpy as np

from tourcast_core.kernels import hot_kernel, kernel
from tourcast_core.series import Floats

_MAD_TO_DEVIATION = 1.4826


@hot_kernel
def mean(values: Floats) -> float:
    total, count = 0.0, 0
    for value in values:
        if not np.isnan(value):
            total += value
            count += 1
    return total / count if count else np.nan


@kernel
def median(values: Floats) -> float:
    known, count = np.empty(values.size), 0
    for value in values:
        if not np.isnan(value):
            known[count] = value
            count += 1
    if count == 0:
        return np.nan
    upper = _select(known[:count], count // 2)
    return upper if count % 2 else 0.5 * (upper + _select(known[: count // 2], count // 2 - 1))


@kernel
def deviation(values: Floats) -> float:
    """The standard deviation that the median distance from the median implies."""
    centre, distances = median(values), np.empty(values.size)
    for t in range(values.size):
        distances[t] = abs(values[t] - centre)
    return _MAD_TO_DEVIATION * median(distances)


@hot_kernel
def _select(values: Floats, rank: int) -> float:
    """Hoare's selection. numba's own median takes seconds to compile."""
    low, high = 0, values.size - 1
    while low < high:
        pivot, i, j = values[rank], low, high
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        low, high = (i if j < rank else low), (j if rank < i else high)
    return float(values[rank])
