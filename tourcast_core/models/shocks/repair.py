"""Rewriting a history as the ordinary models should see it."""

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.robust import median
from tourcast_core.models.seasonality import local_line
from tourcast_core.models.shocks.scan import COLLAPSE
from tourcast_core.series import Flags, Floats, Integers


@kernel
def doubtful(logs: Floats, year: int) -> Flags:
    """Periods at under half of what the same season reached in the four years before."""
    low = np.zeros(logs.size, np.bool_)
    for t in range(year, logs.size):
        for back in range(year, min(4 * year, t) + 1, year):
            low[t] = low[t] or logs[t] < logs[t - back] - COLLAPSE
    return low


@kernel
def repair(levels: Floats, adjusted: Floats, shocks: Floats, jumps: Integers, year: int) -> None:
    """Fill each shock (a row of start, stop and base) and close each jump, in place.

    A shock is held at its base. All that came before a lasting change of level is moved to meet
    it, so that the change is followed but is not mistaken for a trend.
    """
    length, quarter = levels.size, max(year // 4, 1)
    steps = np.zeros(length + 1)
    for k in range(len(shocks)):
        start, stop, base = int(shocks[k, 0]), int(shocks[k, 1]), shocks[k, 2]
        following = int(shocks[k + 1, 0]) if k + 1 < len(shocks) else length
        smooth = local_line(adjusted[start : min(stop + year, following)], 0.75 * year)
        for t in range(start, stop):
            # Once the market is open and steady, its swings are news about the seasons.
            steady = t - start >= year and smooth[t - start - quarter] > base - COLLAPSE
            swing = adjusted[t] - smooth[t - start]
            levels[t] = base + (swing if steady and abs(swing) < 0.5 * COLLAPSE else 0.0)
        steps[stop] = median(adjusted[stop : min(stop + quarter, following)]) - base
    for t in jumps:
        span = max(year // 2, 3)
        steps[t] = median(adjusted[t : t + span]) - median(adjusted[max(t - span, 0) : t])
    moved = 0.0
    for t in range(length - 1, -1, -1):
        moved += 0.0 if np.isnan(steps[t + 1]) else steps[t + 1]
        levels[t] += moved
