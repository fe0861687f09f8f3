"""A series' seasonal effects: over the year, and for daily data over the week too."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.base import bridged
from tourcast_core.models.robust import deviation, mean
from tourcast_core.models.seasonality import local_line, pattern_of, seasonal_pattern
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Floats, Integers

# How much of a cycle's say is left one cycle later.
_YEAR_MEMORY = 0.7
_WEEK_MEMORY = 0.95
BLOCKS_A_YEAR = 13
# One cycle cannot tell its pattern from noise. In tourism, about this share of it comes back.
_FIRST_SHARE = 0.85


@dataclass(frozen=True, eq=False)
class Seasons:
    """Additive effects from `first` on. Past the data, the last cycle repeats.

    `cycle` has a value for each period. `yearly` is for days and weeks, which do not fit a year
    evenly: it has a value for each of a year's 365 or 52 slots.
    """

    first: Period
    cycle: Floats | None = None
    yearly: Floats | None = None

    @property
    def is_flat(self) -> bool:
        return self.cycle is None and self.yearly is None

    def along(self, length: int) -> Floats:
        frequency, effects = self.first.frequency, np.zeros(length)
        if self.cycle is not None:
            effects += _pick(self.cycle, np.arange(length), frequency.season)
        if self.yearly is not None:
            effects += _pick(self.yearly, _slots(self.first, length), frequency.per_year)
        return effects


def learn_seasons(values: Floats, first: Period, tuned: bool = False) -> Seasons:
    """Learn from the values that are not NaN, so blank out those that are not to be trusted.

    If `tuned`, the pattern changes as fast as the values show it to. That forecasts better, but
    would take in part of a shock, so it is for values that have been cleaned.
    """
    frequency, cycle, yearly = first.frequency, None, None
    if frequency is not Frequency.WEEKLY and 2 <= frequency.season <= values.size:
        memory = _WEEK_MEMORY if frequency is Frequency.DAILY else _YEAR_MEMORY
        if values.size < 2 * frequency.season:
            cycle = _FIRST_SHARE * _first_pattern(values, frequency.season)
        else:
            cycle = _shrunk_pattern(values.copy(), frequency.season, memory, tuned)
    if frequency.in_days and values.size >= frequency.per_year:
        yearly = _yearly(values if cycle is None else values - cycle[: values.size], first)
    return Seasons(first, cycle, yearly)


def _first_pattern(values: Floats, season: int) -> Floats:
    """From one cycle and a part. One that plainly runs one way has a trend (Theil and Sen's)."""
    first, (earlier, later) = bridged(values)[:season], np.triu_indices(season, 1)
    slopes = (first[later] - first[earlier]) / (later - earlier)
    one_way = season >= 12 and abs(np.sign(slopes).mean()) > 0.8
    changes = np.append(values[season:] - values[:-season], one_way * season * np.median(slopes))
    detrended = values - mean(changes) * np.arange(values.size) / season
    pattern = pattern_of(detrended - mean(detrended), np.ones(values.size), season, 1.0)
    return np.asarray(pattern - pattern[:season].mean())


@kernel
def _pick(pattern: Floats, positions: Integers, cycle: int) -> Floats:
    picked = np.empty(positions.size)
    for t in range(positions.size):
        beyond = max(positions[t] - pattern.size + cycle, 0) // cycle
        picked[t] = pattern[positions[t] - beyond * cycle]
    return picked


@kernel
def _shrunk_pattern(values: Floats, season: int, memory: float, tuned: bool) -> Floats:
    """Less the share that noise alone would have put there."""
    pattern = seasonal_pattern(values, season, memory, tuned)
    steps, known = np.empty(values.size - season), 0
    for t in range(steps.size):
        steps[t] = values[t + season] - values[t]
        known += not np.isnan(steps[t])
    for t in range(steps.size - 1):
        steps[t] = steps[t + 1] - steps[t]
    cycles = min(1.0 + known / season, (1.0 + memory) / (1.0 - memory))
    noise, signal = deviation(steps[:-1]) ** 2 / (4.0 * cycles), 0.0
    for value in pattern:
        signal += value * value / pattern.size
    share = max(1.0 - noise / signal, 0.0) if noise > 0.0 else 1.0
    for t in range(pattern.size):
        pattern[t] *= share
    return pattern


def _slots(first: Period, length: int) -> Integers:
    """Each period's place in the calendar, counted from the start of the first one's year."""
    middles = (first.days(length) + first.frequency.step // 2).astype("datetime64[D]")
    years = middles.astype("datetime64[Y]")
    day, year = (middles - years).astype(np.int64), years.astype(np.int64)
    day -= (year % 4 == 2) & (day >= 59)  # 29 February shares a slot with the 28th
    count = first.frequency.per_year
    return np.asarray((year - year[0]) * count + day * count // 365)


def _yearly(values: Floats, first: Period) -> Floats:
    """A smooth curve through the year, plus the sharp peaks that come back on the same date."""
    count, slots = first.frequency.per_year, _slots(first, values.size)
    grid = np.full((slots[-1] // count + 1) * count, np.nan)
    grid[slots] = values
    blocks = _block_means(grid, count)
    adjusted = blocks - seasonal_pattern(blocks, BLOCKS_A_YEAR, _YEAR_MEMORY, False)[: blocks.size]
    if values.size < 2 * count:
        start, stop = slots[[0, -1]] * BLOCKS_A_YEAR // count + (0, 1)
        own = blocks[start:stop]
        adjusted[start:stop] = own - _first_pattern(own, BLOCKS_A_YEAR)[: own.size]
    middles = (np.arange(blocks.size) + 0.5) * count / BLOCKS_A_YEAR
    trend = bridged(local_line(adjusted, 2.0 * BLOCKS_A_YEAR))
    deviations = grid - np.interp(np.arange(grid.size), middles, trend)
    known, ones, reach = ~np.isnan(deviations), np.ones(grid.size), count / 26
    nearby = local_line(deviations, reach)
    smooth = pattern_of(nearby, ones, count, _YEAR_MEMORY)
    sharp = pattern_of(deviations - nearby, ones, count, _YEAR_MEMORY)
    years = np.clip(known.reshape(-1, count).sum(axis=0), 1, 5)
    noise = np.resize(deviation(deviations - nearby) ** 2 / years, sharp.size)
    return np.asarray(smooth + sharp**3 / (sharp**2 + 4 * noise + 1e-300))


@kernel
def _block_means(grid: Floats, count: int) -> Floats:
    blocks = np.empty(grid.size // count * BLOCKS_A_YEAR)
    for k in range(blocks.size):
        blocks[k] = mean(grid[k * count // BLOCKS_A_YEAR : (k + 1) * count // BLOCKS_A_YEAR])
    return blocks
