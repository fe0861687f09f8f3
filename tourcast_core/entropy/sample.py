"""Sample entropy: how often stretches that look alike go on looking alike."""

import numpy as np

from tourcast_core.kernels import hot_kernel, kernel
from tourcast_core.series import Floats, Integers

FEWEST_VALUES = 24


def sample_entropy(
    values: Floats, window: int | None = None, dimension: int = 3, tolerance: float = 0.65
) -> Floats:
    """Sample entropy (Richman and Moorman, 2000) of every window, in nats: 0 or more.

    It is -log(A / B). B counts the pairs of stretches of `dimension - 1` values that stay within
    `tolerance` standard deviations of each other, and A those that still do one value later.
    A window that is too short, or has no such pair, gets NaN, never infinity.

    >>> sample_entropy(np.tile([1.0, 2.0, 3.0], 10)).tolist()
    [0.0]
    """
    window = values.size if window is None else window
    if not FEWEST_VALUES <= window <= values.size:
        return np.full(max(values.size - window + 1, 0), np.nan)
    return _sliding(np.array(values, dtype=np.float64), window, dimension, tolerance)


@kernel
def _sliding(values: Floats, window: int, dimension: int, tolerance: float) -> Floats:
    windows = values.size - window + 1
    radii = np.empty(windows)
    for start in range(windows):
        radii[start] = tolerance * _deviation(values[start : start + window])
    matches = np.zeros((2, windows), np.int64)
    _count_matches(values, window, dimension, radii, np.empty((3, values.size)), matches)
    entropy = np.full(windows, np.nan)
    for start in range(windows):
        if matches[1, start]:
            entropy[start] = np.log(matches[0, start] / matches[1, start])
    return entropy


@hot_kernel
def _deviation(values: Floats) -> float:
    """The population standard deviation; 0 if too few values are known, or all are equal."""
    count, total, squares, first = 0, 0.0, 0.0, np.nan
    for value in values:
        if not np.isnan(value):
            first = first if count else value
            count += 1
            total += value - first
            squares += (value - first) ** 2
    return float(np.sqrt(squares / count - (total / count) ** 2)) if count >= FEWEST_VALUES else 0.0


@hot_kernel
def _count_matches(
    values: Floats, window: int, dimension: int, radii: Floats, work: Floats, matches: Integers
) -> None:
    """Distances are worked out once for each lag, and shared by all the windows."""
    apart, shorter, longer = work[0], work[1], work[2]
    for lag in range(1, window - dimension + 1):
        later = values[lag:]
        for t in range(later.size):
            distance = abs(later[t] - values[t])
            apart[t] = np.inf if np.isnan(distance) else distance
        pairs = later.size - dimension + 1
        for t in range(pairs):
            shorter[t] = apart[t]
        for k in range(1, dimension - 1):
            shifted = apart[k:]
            for t in range(pairs):
                shorter[t] = max(shorter[t], shifted[t])
        shifted = apart[dimension - 1 :]
        for t in range(pairs):
            longer[t] = max(shorter[t], shifted[t])
            shorter[t] = np.inf if longer[t] == np.inf else shorter[t]
        inside = window - dimension + 1 - lag
        for start in range(radii.size):
            radius, near, still_near = radii[start], 0, 0
            short, long = shorter[start:], longer[start:]
            for t in range(inside):
                near += short[t] < radius
                still_near += long[t] < radius
            matches[0, start] += near
            matches[1, start] += still_near
