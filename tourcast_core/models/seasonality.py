"""Seasonal patterns that may change over the years, learned from the periods one trusts."""

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.series import Floats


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
    smooth = np.full(values.size, np.nan)
    half = int(reach)
    for t in range(values.size):
        mass = mean_x = mean_y = xx = xy = 0.0
        for k in range(max(t - half, 0), min(t + half + 1, values.size)):
            if not np.isnan(values[k]):
                x = (k - t) / (reach + 1.0)
                weight = (1.0 - x * x) ** 2
                mass += weight
                mean_x += weight * x
                mean_y += weight * values[k]
                xx += weight * x * x
                xy += weight * x * values[k]
        if mass > 0.0:
            mean_x, mean_y = mean_x / mass, mean_y / mass
            # The small ridge keeps the slope tame where only a few neighbours are known.
            slope = (xy / mass - mean_x * mean_y) / (xx / mass - mean_x**2 + 0.01)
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


def seasonal_pattern(values: Floats, season: int, memory: float = 0.8) -> Floats:
    """An additive pattern for every period and one cycle beyond. NaN values are passed over."""
    trust = np.ones(values.size)
    rough = local_line(values, 2.0 * season)
    average = centred_average(values, season)
    trend = np.where(np.isnan(average), rough, average)
    pattern = pattern_of(values - trend, trust, season, memory)
    for _ in range(2):
        trend = local_line(values - pattern[: values.size], float(season))
        remainder = np.abs(values - trend - pattern[: values.size])
        typical = 2.5 * np.nanmedian(remainder) + 1e-12 * np.nanmax(np.abs(values)) + 1e-300
        trust = 1.0 / np.maximum(remainder / typical, 1.0) ** 2
        pattern = pattern_of(values - trend, trust, season, memory)
    return pattern


def continued(pattern: Floats, season: int, length: int) -> Floats:
    """The first `length` values, with the last cycle repeated as often as needed."""
    extra = max(length - pattern.size, 0)
    return np.concatenate([pattern[:length], np.resize(pattern[-season:], extra)])
