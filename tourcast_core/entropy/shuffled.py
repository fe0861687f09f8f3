"""What a score comes to by chance alone: the same values, in random order."""

from functools import lru_cache

import numpy as np

from tourcast_core.entropy.ordinal import wpe_of_rows
from tourcast_core.series import Floats, Integers

COPIES = 200
_WINDOWS_SAMPLED = 10


def chance_band(
    values: Floats, dimension: int, delay: int, window: int, seed: int
) -> tuple[float, float]:
    """The WPE predictivity that the middle 90% of shuffled windows get.

    The copies are of windows spread evenly over the values. Gaps stay where they are.
    """
    if window > values.size:
        return np.nan, np.nan
    starts = np.linspace(0, values.size - window, _WINDOWS_SAMPLED if values.size > window else 1)
    copies = np.full((starts.size, COPIES // starts.size, window), np.nan)
    for group, start in enumerate(starts.astype(int)):
        stretch = values[start : start + window]
        known = np.flatnonzero(~np.isnan(stretch))
        orders = np.split(_orders(known.size, seed), starts.size)[group]
        copies[group][:, known] = stretch[known][orders]
    scores = 1 - wpe_of_rows(copies.reshape(COPIES, window), dimension, delay)
    scores = np.sort(scores[~np.isnan(scores)])
    tail = scores.size // 20
    return (float(scores[tail]), float(scores[-1 - tail])) if tail else (np.nan, np.nan)


@lru_cache(maxsize=8)
def _orders(length: int, seed: int) -> Integers:
    return np.random.default_rng(seed).permuted(np.tile(np.arange(length), (COPIES, 1)), axis=1)
