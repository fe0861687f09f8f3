"""Fano's bound on how often the next value can be called correctly."""

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.series import Floats

_LEAST = 1e-300


@kernel
def fano_bound(entropies: Floats, states: int) -> Floats:
    """The upper root P of S = -P log P - (1 - P) log(1 - P) + (1 - P) log(states - 1).

    Each entropy S is in nats. P runs from 1 at no entropy down to 1 / states at log(states).
    """
    bounds = np.full(entropies.size, np.nan)
    miss, most = _LEAST, 1.0 - 1.0 / states
    for i in range(entropies.size):
        if np.isnan(entropies[i]):
            continue
        # In the miss rate the right side is concave and rising, so after its first step Newton's
        # method climbs to the root without overshooting. The root before is a close start.
        if miss > 0.9 * most or entropies[i] <= 0.0:
            miss = _LEAST
        for _ in range(100 if entropies[i] > 0.0 else 0):
            slope = np.log((1.0 - miss) * (states - 1) / miss)
            step = (entropies[i] - miss * slope + np.log1p(-miss)) / slope
            miss = max(min(miss + step, most), _LEAST)
            if not abs(step) > 1e-13 or miss == most:
                break
        bounds[i] = 1.0 - miss
    return bounds
