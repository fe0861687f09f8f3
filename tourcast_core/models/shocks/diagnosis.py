"""What happened to a series, and what it would have looked like had nothing happened."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache

import numpy as np

from tourcast_core.models.base import bridged
from tourcast_core.models.robust import mean, median
from tourcast_core.models.seasons import Seasons, learn_seasons
from tourcast_core.models.shocks import scan
from tourcast_core.models.shocks.blocks import Blocks
from tourcast_core.models.shocks.repair import closed_seasons, doubtful, one_offs, repair
from tourcast_core.models.transforms import LogScale
from tourcast_core.series import Flags, Floats, Integers, Series

# A season this far below the year's average, in logs, is all but shut: it hides the level.
_SHUT_SEASON = -1.6


class State(Enum):
    RECOVERED = "back at its earlier level"
    SETTLED = "settled below its earlier level"
    ONGOING = "not over"


_STATES = {
    scan.RECOVERED: State.RECOVERED,
    scan.SETTLED: State.SETTLED,
    scan.ONGOING: State.ONGOING,
}


@dataclass(frozen=True)
class Shock:
    """Positions in the series; `stop` is one past the last. `depth` is the share lost at worst.

    `base` is the seasonally adjusted level before it, in logs. A shock that starts at 0 was under
    way when the data begin, and its base is the level reached since.
    """

    start: int
    trough: int
    stop: int
    depth: float
    state: State
    base: float

    @property
    def is_collapse(self) -> bool:
        return self.depth > 0.5


@dataclass(frozen=True, eq=False)
class Diagnosis:
    series: Series
    scale: LogScale
    seasons: Seasons
    adjusted: Floats  # seasonally adjusted logs; NaN where they say nothing of the level
    shocks: tuple[Shock, ...]
    jumps: tuple[int, ...]

    @cached_property
    def in_shock(self) -> Flags:
        return _mask(self.shocks, len(self.series))

    @cached_property
    def excess(self) -> Floats:
        """How far each one-off value lies from its neighbours, in logs; 0 for the other periods."""
        normal = np.where(self.in_shock, np.nan, self.adjusted)
        return one_offs(normal, self.series.frequency.per_year, self.scale.offset is not None)

    @cached_property
    def strays(self) -> Flags:
        """The one-off values of the latest shock, which say nothing of the way back from it."""
        adjusted, year = self.adjusted, self.series.frequency.per_year
        if not self.shocks:
            return self.in_shock
        lone = scan.lone_values(adjusted, year)
        # A reopening can multiply arrivals in a month, but not to far above their old level.
        before = np.fmax(self.shocks[-1].base, adjusted[max(adjusted.size - 2, 0)])
        known = year == 12 and self.shocks[-1].start > 0
        lone[-1] = known and adjusted[-1] > before + 0.5 * scan.COLLAPSE
        return lone & _mask(self.shocks[-1:], lone.size)

    @property
    def one_offs(self) -> Integers:
        return np.flatnonzero((self.excess != 0) | self.strays)

    @cached_property
    def calmed(self) -> Series:
        """With gaps and shocks filled in, and earlier levels moved to meet any lasting shift."""
        series = self.series
        if not (self.shocks or self.jumps or np.isnan(series.values).any()):
            return series
        effects = self.seasons.along(len(series))
        levels = self.scale.forward(series.values) - effects
        stretches = np.array([(s.start, s.stop, s.base) for s in self.shocks]).reshape(-1, 3)
        jumps, year = np.array(self.jumps, dtype=np.int64), series.frequency.per_year
        repair(levels, self.adjusted, stretches, jumps, year)
        values = self.scale.back(bridged(levels) + effects)
        return series.with_values(values if self.scale.offset is None else np.maximum(values, 0))

    @cached_property
    def cleaned(self) -> Series:
        """`calmed`, and without its one-off values too."""
        if not self.excess.any():
            return self.calmed
        return self.series.with_values(self.scale.shifted(self.calmed.values, -self.excess))

    def shut_ahead(self, horizon: int) -> Flags:
        """The periods ahead that fall in a closed season, of the week or of the year."""
        values, frequency = self.series.values, self.series.frequency
        shut = np.zeros(horizon, dtype=bool)
        if self.scale.offset is not None and not values[-frequency.year_lag :].min() > 0:
            for cycle in {frequency.season, frequency.year_lag} - {1}:
                shut |= np.resize(closed_seasons(values, self.in_shock, cycle), horizon)
        return shut

    def usual(self, shock: Shock, length: int) -> Floats:
        """The level before a shock, held with its seasons, for `length` periods from the start."""
        return np.maximum(self.scale.back(shock.base + self.seasons.along(length)), 0.0)


@lru_cache(maxsize=256)
def diagnose(series: Series) -> Diagnosis:
    """Read a series' shocks, using nothing but its own values and the planner's marks."""
    scale, year = LogScale.suiting(series.values), series.frequency.per_year
    logs = scale.forward(series.values)
    if scale.offset is None:
        # Without a floor of zero there is no share to lose.
        seasons = learn_seasons(logs, series.first)
        return Diagnosis(series, scale, seasons, logs - seasons.along(logs.size), (), ())
    blocks = Blocks.of(series)
    left_out = doubted = doubtful(logs, series.frequency.year_lag)
    for _ in range(2):
        seasons = _seasons_without(left_out, logs, series)
        effects = seasons.along(logs.size)
        adjusted = np.where((effects < _SHUT_SEASON) & (logs < 0.5), np.nan, logs - effects)
        shocks, jumps = _breaks(adjusted, doubted, blocks)
        shocks = _marked(shocks, series, adjusted)
        found = _mask(shocks, logs.size)
        if np.count_nonzero(~found) < 3 * year:
            # With so few normal years, the open part of a shock must help to show the seasons.
            found &= ~(adjusted > max((s.base for s in shocks), default=0.0) - scan.COLLAPSE)
        if np.array_equal(found, left_out):
            break
        left_out = found
    measured = tuple(_measured(shock, adjusted, blocks, scale) for shock in shocks)
    return Diagnosis(series, scale, seasons, adjusted, measured, jumps)


def _seasons_without(left_out: Flags, logs: Floats, series: Series) -> Seasons:
    """With under a year left, or little more after a climb, the seasons cannot be told apart."""
    year = series.frequency.per_year
    needed = 1.25 * year if left_out[:year].any() else year
    if left_out.any() and np.count_nonzero(~left_out) < needed:
        return Seasons(series.first)
    return learn_seasons(np.where(left_out, np.nan, logs), series.first)


def _breaks(
    adjusted: Floats, doubted: Flags, blocks: Blocks
) -> tuple[list[Shock], tuple[int, ...]]:
    shocks, jumps = [], []
    found = scan.scan(
        blocks.means(adjusted), blocks.means(doubted.astype(float)) > 0.5, blocks.a_year
    )
    for kind, first, after, base in found.tolist():
        start = blocks.turning_point(adjusted, int(first))
        if kind == scan.JUMP:
            jumps.append(start)
        else:
            stop = max(blocks.position(int(after)), start + 1)
            shocks.append(Shock(start, start, stop, 0.0, _STATES[int(kind)], base))
    return shocks, tuple(jumps)


def _marked(shocks: list[Shock], series: Series, adjusted: Floats) -> list[Shock]:
    """Each of the planner's marks replaces the shocks that it touches."""
    length, half_year = len(series), max(series.frequency.per_year // 2, 1)
    for mark in series.marks:
        start = max(series.first.containing(mark.start).since(series.first), 0)
        stop = length
        if mark.stop is not None:
            stop = min(series.first.containing(mark.stop - 1).since(series.first) + 1, length)
        if start >= stop:
            continue
        shocks = [shock for shock in shocks if shock.stop <= start or shock.start >= stop]
        after = median(adjusted[stop : stop + half_year])
        base = median(adjusted[max(start - half_year, 0) : start]) if start else after
        if mark.shock and not np.isnan(base):
            ended = State.SETTLED if after < base - 0.05 else State.RECOVERED
            state = State.ONGOING if stop == length else ended
            shocks.append(Shock(start, start, stop, 0.0, state, base))
    return sorted(shocks, key=lambda shock: shock.start)


def _measured(shock: Shock, adjusted: Floats, blocks: Blocks, scale: LogScale) -> Shock:
    inside = np.nan_to_num(adjusted[shock.start : shock.stop], nan=np.inf)
    trough = shock.start + int(inside.argmin())
    around = adjusted[max(trough - blocks.size // 2, shock.start) : trough + blocks.size // 2 + 1]
    lowest, before = scale.back(np.array([mean(around), shock.base]))
    depth = float(np.clip(1 - lowest / before, 0, 1)) if before > 0 else 0.0
    return replace(shock, trough=trough, depth=depth)


def _mask(shocks: list[Shock] | tuple[Shock, ...], length: int) -> Flags:
    mask = np.zeros(length, dtype=bool)
    for shock in shocks:
        mask[shock.start : shock.stop] = True
    return mask
