"""Compiled steps that split values into a trend and a pattern that changes over the cycles."""

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.robust import median
from tourcast_core.series import Floats

# Past this, a state for each season is too many to estimate: adjust the series first.
LONGEST_SEASON = 24
_MEMORIES = np.array([0.2, 0.35, 0.5, 0.65, 0.8, 0.95])
_RECENCY = 0.9


@kernel
def centred_average(values: Floats, season: int) -> Floats:
    """The mean of one whole cycle around each period; NaN where that cycle is incomplete."""
    half = season // 2
    average = np.full(values.size, np.nan)
    for t in range(half, values.size - half):
        total = 0.0
        for k in range(t - half, t + half + 1):
            total += values[k]
        if season % 2 == 0:
            total -= 0.5 * (values[t - half] + values[t + half])
        average[t] = total / season
    return average


@kernel
def local_line(values: Floats, reach: float) -> Floats:
    """A straight line fitted around each period, with weights that end `reach` periods away."""
    length, half = values.size, int(reach)
    known, heights = np.zeros(length + 2 * half), np.zeros(length + 2 * half)
    for t in range(length):
        if not np.isnan(values[t]):
            known[half + t], heights[half + t] = 1.0, values[t]
    mass, xs, xx = np.zeros(length), np.zeros(length), np.zeros(length)
    ys, xy, smooth = np.zeros(length), np.zeros(length), np.full(length, np.nan)
    # One distance at a time for all periods, so that the inner loops vectorise.
    for k in range(2 * half + 1):
        x = (k - half) / (reach + 1.0)
        weight, counted, beside = (1.0 - x * x) ** 2, known[k:], heights[k:]
        for t in range(length):
            mass[t] += weight * counted[t]
            xs[t] += weight * x * counted[t]
            xx[t] += weight * x * x * counted[t]
        for t in range(length):
            ys[t] += weight * beside[t]
            xy[t] += weight * x * beside[t]
    for t in range(length):
        if mass[t] > 0.0:
            mean_x, mean_y = xs[t] / mass[t], ys[t] / mass[t]
            # The small ridge keeps the slope tame where only a few neighbours are known.
            slope = (xy[t] / mass[t] - mean_x * mean_y) / (xx[t] / mass[t] - mean_x**2 + 0.01)
            smooth[t] = mean_y - slope * mean_x
    return smooth


@kernel
def pattern_of(deviations: Floats, trust: Floats, season: int, memory: float) -> Floats:
    """Each season's weighted mean over nearby cycles, for every period and one cycle beyond.

    A cycle's weight is its trust times `memory` to the power of its distance.
    """
    length = deviations.size
    pattern, mass = np.zeros(length + season), np.zeros(length + season)
    for position in range(season):
        total = weight = 0.0
        for t in range(position, length + season, season):
            total, weight = total * memory, weight * memory
            if t < length and trust[t] > 0.0 and not np.isnan(deviations[t]):
                total += trust[t] * deviations[t]
                weight += trust[t]
            pattern[t], mass[t] = total, weight
        total = weight = 0.0
        for t in range(position + (length + season - 1 - position) // season * season, -1, -season):
            total, weight = total * memory, weight * memory
            mass[t] += weight
            pattern[t] = (pattern[t] + total) / mass[t] if mass[t] > 0.0 else 0.0
            if t < length and trust[t] > 0.0 and not np.isnan(deviations[t]):
                total += trust[t] * deviations[t]
                weight += trust[t]
    return pattern


@kernel
def seasonal_pattern(values: Floats, season: int, memory: float, tuned: bool) -> Floats:
    """An additive pattern for every period and one cycle beyond. NaN values are passed over.

    Trend and pattern are refined in turn, and values far from both lose their say. If `tuned`,
    the memory moves toward the one that has best foreseen each next cycle.
    """
    length = values.size
    trend, rough = centred_average(values, season), local_line(values, 2.0 * season)
    trust, work = np.ones(length), np.empty(length)
    for t in range(length):
        work[t] = values[t] - (rough[t] if np.isnan(trend[t]) else trend[t])
    pattern = pattern_of(work, trust, season, memory)
    for _ in range(3):
        for t in range(length):
            work[t] = values[t] - pattern[t]
        trend = local_line(work, float(season))
        for t in range(length):
            trust[t] = abs(work[t] - trend[t])
            work[t] = values[t] - trend[t]
        typical = 3.0 * median(trust) + 1e-300
        for t in range(length):
            trust[t] = max(1.0 / max(trust[t] / typical, 1.0) ** 2, 1e-6)
        pattern = pattern_of(work, trust, season, memory)
    if tuned:
        for t in range(length):
            trust[t] = np.sqrt(trust[t])
        pattern = pattern_of(work, trust, season, _best_memory(work, trust, season, memory))
    return pattern


@kernel
def _best_memory(deviations: Floats, trust: Floats, season: int, usual: float) -> float:
    """The mean of the memories on trial, weighted by their likelihood and nearness to `usual`."""
    scores = np.zeros(_MEMORIES.size)
    for k in range(scores.size):
        missed = count = 1e-300
        for position in range(season):
            total = weight = 0.0
            for t in range(position, deviations.size, season):
                if not np.isnan(deviations[t]):
                    if t >= 2 * season and weight > 0.0:
                        recency = _RECENCY ** ((deviations.size - t) // season)
                        missed += recency * abs(deviations[t] - total / weight)
                        count += recency
                    total = total * _MEMORIES[k] + trust[t] * deviations[t]
                    weight = weight * _MEMORIES[k] + trust[t]
        scores[k] = -0.5 * count * np.log(missed) - 0.5 * ((_MEMORIES[k] - usual) / 0.2) ** 2
    best, total, mass = scores.max(), 0.0, 0.0
    for k in range(scores.size):
        total += np.exp(scores[k] - best) * _MEMORIES[k]
        mass += np.exp(scores[k] - best)
    return total / mass


def seasonal_strength(values: Floats, season: int) -> float:
    """The share of the variance around the trend that a fixed seasonal pattern explains: 0 to 1.

    It is adjusted for the pattern's own freedom, so that noise scores about 0 at any length.
    """
    detrended = values - local_line(values, 1.5 * season)
    pattern = pattern_of(detrended, np.ones(values.size), season, 1.0)[: values.size]
    known = np.count_nonzero(~np.isnan(values))
    total = np.nansum(detrended**2)
    if known <= season + 1 or total == 0:
        return 0.0
    unexplained = np.nansum((detrended - pattern) ** 2) / total * (known - 1) / (known - season)
    return max(1.0 - float(unexplained), 0.0)
