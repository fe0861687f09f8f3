"""Choosing WPE's dimension and delay for one series."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tourcast_core.entropy.ordinal import wpe_by_delay
from tourcast_core.progress import Progress
from tourcast_core.series import Floats, Integers

DIMENSIONS = range(3, 12)
_COUNTS_A_PATTERN = 100


@dataclass(frozen=True, eq=False)
class Tuning:
    """`entropy` has a row for each of DIMENSIONS and a column for each of `delays`."""

    delays: Integers
    entropy: Floats
    dimension: int
    delay: int


def long_enough(length: int, dimension: int) -> bool:
    """The rule N > 5 m! of Riedl, Müller and Wessel (2013)."""
    return length > 5 * math.factorial(dimension)


def counts_a_pattern(length: int, dimension: int, delay: int) -> float:
    """Garland, James and Bradley (2014) ask for about 100."""
    return max(length - (dimension - 1) * delay, 0) / math.factorial(dimension)


def tune(values: Floats, longest_delay: int, progress: Progress | None = None) -> Tuning | None:
    """The largest dimension with enough counts, or else 3, and its delay of least WPE.

    WPE also falls merely because vectors get few. So a dimension is never chosen by its WPE,
    and a delay must leave a vector for at least half of the periods. None if none has a score.
    """
    delays, known = np.arange(1, longest_delay + 1), int(np.count_nonzero(~np.isnan(values)))
    entropy = np.empty((len(DIMENSIONS), longest_delay))
    for row, dimension in enumerate(DIMENSIONS):
        if progress:
            progress.check()
        entropy[row] = wpe_by_delay(values, dimension, longest_delay)
    row = sum(counts_a_pattern(known, m, 1) >= _COUNTS_A_PATTERN for m in DIMENSIONS[1:])
    dimension = DIMENSIONS[row]
    fair = np.where((dimension - 1) * delays <= values.size / 2, entropy[row], np.nan)
    if np.isnan(fair).all():
        return None
    return Tuning(delays, entropy, dimension, int(delays[np.nanargmin(fair)]))
