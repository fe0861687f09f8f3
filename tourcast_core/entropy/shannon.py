"""Shannon entropy: how evenly the values spread over their range, whatever their order."""

import math

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.series import Floats

FEWEST_VALUES = 12


def sturges_bins(window: int) -> int:
    return math.ceil(math.log2(window)) + 1


def shannon_entropy(values: Floats, window: int | None = None) -> Floats:
    """Shannon entropy of every window, divided by its maximum: from 0 to 1.

    A window's range is cut into bins of equal width, as many as Sturges' rule gives. A window
    with too few values, or only one value, gets NaN.

    >>> shannon_entropy(np.arange(15.0)).round(6).tolist()
    [1.0]
    """
    window = values.size if window is None else window
    if not FEWEST_VALUES <= window <= values.size:
        return np.full(max(values.size - window + 1, 0), np.nan)
    bins = sturges_bins(window)
    return _sliding(np.array(values, dtype=np.float64), window, bins) / math.log(bins)


@kernel
def _sliding(values: Floats, window: int, bins: int) -> Floats:
    entropy, counts = np.full(values.size - window + 1, np.nan), np.zeros(bins)
    for start in range(entropy.size):
        lowest, highest, known = np.inf, -np.inf, 0
        for value in values[start : start + window]:
            if not np.isnan(value):
                lowest, highest, known = min(lowest, value), max(highest, value), known + 1
        if known < FEWEST_VALUES or highest == lowest:
            continue
        per_unit = bins / (highest - lowest)
        for value in values[start : start + window]:
            if not np.isnan(value):
                # The nudge keeps a value on an edge in the same bin in any unit.
                counts[min(int((value - lowest) * per_unit + 1e-9), bins - 1)] += 1.0
        entropy[start] = 0.0
        for cell in range(bins):
            if counts[cell]:
                entropy[start] -= counts[cell] / known * np.log(counts[cell] / known)
                counts[cell] = 0.0
    return entropy
