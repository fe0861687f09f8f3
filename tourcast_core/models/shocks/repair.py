"""Rewriting a history as the ordinary models should see it."""

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.robust import deviation, median
from tourcast_core.models.seasonality import local_line
from tourcast_core.models.shocks.scan import COLLAPSE
from tourcast_core.series import Flags, Floats, Integers

_LEAST_ONE_OFF = 0.2


@kernel
def doubtful(logs: Floats, year: int) -> Flags:
    """Periods at under half of what the same season reached in the four years before.

    The first year has none before it, so it is held against those after.
    """
    low = np.zeros(logs.size, np.bool_)
    for t in range(min(year, logs.size)):
        for later in range(t + year, min(t + 4 * year + 1, logs.size), year):
            low[t] = low[t] or logs[t] < logs[later] - 2.0 * COLLAPSE
    for t in range(year, logs.size):
        low[t] = low[t - year] and t < 3 * year and logs[t] < logs[t - year] + COLLAPSE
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


@kernel
def one_offs(adjusted: Floats, year: int, in_logs: bool) -> Floats:
    """How far each one-off value lies from its neighbours' median; 0 for all other periods."""
    length, reach = adjusted.size, max(min(year // 4, 3), 2)
    distances, around = np.full(length, np.nan), adjusted.copy()
    for t in range(length):
        around[t] = np.nan
        distances[t] = adjusted[t] - median(around[max(t - reach, 0) : t + reach + 1])
        around[t] = adjusted[t]
    usual, span = deviation(distances), max(3 * year, 12)
    excess = np.zeros(length)
    for t in range(length):
        # The latest value may be news, and so may a whole quarter: only a gross error is set aside.
        least = in_logs * max(COLLAPSE * ((year < 12) + (t == length - 1)), _LEAST_ONE_OFF)
        if abs(distances[t]) > max(5.0 * usual, least):
            nearby = deviation(distances[max(t - span, 0) : t + span])
            # Next to a step, a value is far from one side only.
            before = adjusted[t] - median(adjusted[max(t - reach, 0) : t])
            after = adjusted[t] - median(adjusted[t + 1 : t + reach + 1])
            stepped = before / distances[t] < 0.5 or after / distances[t] < 0.5
            if abs(distances[t]) > 5.0 * nearby and not stepped:
                excess[t] = distances[t]
    return excess


@kernel
def closed_seasons(values: Floats, in_shock: Flags, cycle: int) -> Flags:
    """For each period of the next cycle, whether its season has lately had nothing in it.

    That is zero in its last two normal cycles, or no report at all in three cycles or more. A
    break in the count that lasts a whole cycle says nothing of the seasons.
    """
    closed, in_break, start = np.zeros(cycle, np.bool_), np.zeros(values.size, np.bool_), 0
    for t in range(values.size):
        if not np.isnan(values[t]):
            in_break[start:t], start = t - start >= cycle, t + 1
    for step in range(cycle):
        zeros = gaps = 0
        for t in range(values.size - cycle + step, -1, -cycle):
            if values[t] > 0.0 and not in_shock[t]:
                break
            zeros += values[t] == 0.0 and not in_shock[t]
            gaps = gaps + (not in_break[t]) if np.isnan(values[t]) else -values.size
        closed[step] = zeros >= 2 or gaps >= 3
    return closed
