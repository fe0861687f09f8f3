"""Sample entropy: how often stretches that look alike go on looking alike."""

import numpy as np

from tourcast_core.kernels import hot_kernel, kernel
from tourcast_core.progress import Progress
from tourcast_core.series import Floats, Integers

FEWEST_VALUES = 24
# The work grows with the square of the window, so it is done in slices that can be cancelled.
_PAIRS_A_SLICE = 50_000_000


def sample_entropy(
    values: Floats,
    window: int | None = None,
    dimension: int = 3,
    tolerance: float = 0.65,
    step: int = 1,
    progress: Progress | None = None,
) -> Floats:
    """Sample entropy (Richman and Moorman, 2000) of windows `step` apart, in nats: 0 or more.

    It is -log(A / B). B counts the pairs of stretches of `dimension - 1` values that stay within
    `tolerance` standard deviations of each other, and A those that still do one value later.
    A window that is too short, or has no such pair, gets NaN, never infinity.

    >>> sample_entropy(np.tile([1.0, 2.0, 3.0], 10)).tolist()
    [0.0]
    """
    window = values.size if window is None else window
    if not FEWEST_VALUES <= window <= values.size:
        return np.full(max(values.size - window + 1, 0), np.nan)[::step]
    values = np.array(values, dtype=np.float64)
    radii = _radii(values, window, step, tolerance)
    matches, work = np.zeros((2, radii.size), np.int64), np.empty((3, values.size))
    lags, size = window - dimension + 1, _PAIRS_A_SLICE // (radii.size * window) + 1
    for first in range(1, lags, size):
        if progress:
            progress.check()
        part = first, min(first + size, lags)
        _count_matches(values, window, step, dimension, part, radii, work, matches)
    return np.asarray(np.log(matches[0] / np.where(matches[1], matches[1], np.nan)))


@kernel
def _radii(values: Floats, window: int, step: int, tolerance: float) -> Floats:
    radii = np.empty((values.size - window) // step + 1)
    for k in range(radii.size):
        radii[k] = tolerance * _deviation(values[k * step : k * step + window])
    return radii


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
    values: Floats,
    window: int,
    step: int,
    dimension: int,
    lags: tuple[int, int],
    radii: Floats,
    work: Floats,
    matches: Integers,
) -> None:
    """Distances are worked out once for each lag, and shared by all the windows."""
    apart, shorter, longer = work[0], work[1], work[2]
    for lag in range(lags[0], lags[1]):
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
        for k in range(radii.size):
            radius, near, still_near = radii[k], 0, 0
            short, long = shorter[k * step :], longer[k * step :]
            for t in range(inside):
                near += short[t] < radius
                still_near += long[t] < radius
            matches[0, k] += near
            matches[1, k] += still_near
