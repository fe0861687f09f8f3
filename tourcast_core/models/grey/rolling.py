"""From arrivals to a grey forecast and back: seasonal factors, logs and the rolling window."""

import math
from functools import lru_cache

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.grey.curve import fit_curve
from tourcast_core.series import Floats

SHORTEST, LONGEST = 4, 10
# A curve through so few values is followed for this many steps, and then left to level off.
TRUSTED_STEPS = 4
_FADE = 0.7
# Logs are taken in a unit that puts the window's mean here, as tens of thousands roughly do for
# the paper's markets. The fractional and Bernoulli curves would otherwise depend on the unit.
_LEVEL = 3.5
# A value, or a season, below this share of the mean is all but shut.
SHUT = 0.05
_TRIALS = 15


@kernel
def seasonal_factors(values: Floats, season: int) -> Floats:
    """Each season's mean over the overall mean. All are 1 until a cycle has been seen."""
    sums, counts, factors = np.zeros(season), np.zeros(season), np.ones(season)
    total, known, first = 0.0, 0, 0
    # Zeros before a market opens say nothing of its seasons.
    while first < values.size and not values[first] > 0:
        first += 1
    for t in range(first, values.size):
        if not math.isnan(values[t]):
            sums[t % season] += values[t]
            counts[t % season] += 1
            total, known = total + values[t], known + 1
    for s in range(season if values.size - first > season and total > 0 else 0):
        if counts[s]:
            factors[s] = sums[s] / counts[s] * known / total
    return factors


@kernel
def latest_adjusted(values: Floats, factors: Floats, start: int, count: int) -> Floats:
    """The last `count` adjusted values from `start` on, passing over gaps and shut seasons."""
    latest, place = np.empty(count), count
    for t in range(values.size - 1, start - 1, -1):
        factor = factors[t % factors.size]
        if factor > SHUT and not math.isnan(values[t]):
            place -= 1
            latest[place] = values[t] / factor
            if place == 0:
                break
    return latest[place:]


@kernel
def extend(window: Floats, fractional: bool, bernoulli: bool, horizon: int) -> Floats:
    """The values after a window, from a curve through its logs. Too few values are just held."""
    size, path = window.size, np.empty(horizon)
    mean, lowest, highest = 0.0, np.inf, 0.0
    for value in window:
        mean, lowest, highest = mean + value / size, min(lowest, value), max(highest, value)
    if size < SHORTEST or highest - lowest <= 1e-9 * highest:
        for step in range(horizon):
            path[step] = window[-1] if size else np.nan
        return path
    lift, logs, curve = (
        max(SHUT * mean - lowest, 0.0),
        np.empty(size),
        np.empty(size + TRUSTED_STEPS),
    )
    for k in range(size):
        logs[k] = _LEVEL + math.log((window[k] + lift) / mean)
    fit_curve(logs, fractional, bernoulli, curve)
    level, slope = 0.0, curve[-1] - curve[-2]
    for step in range(horizon):
        if step < TRUSTED_STEPS:
            level = curve[size + step]
        else:
            slope *= _FADE
            level += slope
        path[step] = mean * math.exp(level - _LEVEL) - lift
    return path


def window_errors(values: Floats, season: int, fractional: bool, bernoulli: bool) -> Floats:
    """The summed percentage errors of each window (rows) at each step, on the latest periods."""
    first = max(values.size - _TRIALS, min(LONGEST, values.size - SHORTEST))
    origins = np.arange(max(first - TRUSTED_STEPS + 1, SHORTEST), values.size)
    paths = [_recalled(values[:end].tobytes(), season, fractional, bernoulli) for end in origins]
    targets = origins[:, None, None] + np.arange(TRUSTED_STEPS)
    actuals = np.append(values, np.zeros(TRUSTED_STEPS))[targets]
    tested = (targets >= first) & (actuals > 0)
    forecasts = np.reshape(paths, (-1, LONGEST - SHORTEST + 1, TRUSTED_STEPS))
    # One miss at a closure would otherwise settle the choice alone.
    misses = np.fmin(np.abs(forecasts / np.where(tested, actuals, 1.0) - 1.0), 1.0)
    return np.asarray((misses * tested).sum(axis=0))


@lru_cache(maxsize=64)
def _recalled(history: bytes, season: int, fractional: bool, bernoulli: bool) -> Floats:
    """Fits at nearby origins have most of their trials in common."""
    return _trials(np.frombuffer(history), season, fractional, bernoulli)


@kernel
def _trials(values: Floats, season: int, fractional: bool, bernoulli: bool) -> Floats:
    """The forecast from each window (rows) at each step."""
    paths = np.empty((LONGEST - SHORTEST + 1, TRUSTED_STEPS))
    factors = seasonal_factors(values, season)
    latest = latest_adjusted(values, factors, 0, LONGEST)
    for row in range(paths.shape[0]):
        window = latest[max(latest.size - SHORTEST - row, 0) :]
        path = extend(window, fractional, bernoulli, paths.shape[1])
        for step in range(paths.shape[1]):
            paths[row, step] = path[step] * factors[(values.size + step) % season]
    return paths
