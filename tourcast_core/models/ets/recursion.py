"""The exponential smoothing recursion, its likelihood, and the gradient by a backward pass."""

from typing import NamedTuple

import numpy as np

from tourcast_core.kernels import hot_kernel, kernel
from tourcast_core.models.optimise import minimise
from tourcast_core.series import Floats

NONE, ADDITIVE, MULTIPLICATIVE, DAMPED = 0, 1, 2, 3
# A parameter vector holds alpha, beta, gamma and phi; then the first level, slope and seasons.
LEVEL, SLOPE, SEASONS = 4, 5, 6
_LOWEST_PHI, _HIGHEST_PHI = 0.8, 0.98
_FLOOR = 1e-4
_TOLERANCE = 5e-3


class Problem(NamedTuple):
    values: Floats
    error: int
    trend: int
    seasonal: int
    units: Floats  # the size of one step of the optimiser, for each first state
    parameters: Floats
    state: Floats  # laid out as `parameters`, after the last value
    trail: Floats  # rows: each period's level plus slope, season and slope
    totals: Floats  # the sum of squared errors, and how many there are


@kernel
def new_problem(values: Floats, form: tuple[int, int, int], parameters: Floats) -> Problem:
    size = parameters.size
    return Problem(
        values.copy(),
        form[0],
        form[1],
        form[2],
        np.ones(size),
        parameters.copy(),
        np.zeros(size),
        np.zeros((3, values.size)),
        np.zeros(2),
    )


@hot_kernel
def run(problem: Problem) -> float:
    """Smooth the values. Returns minus the log-likelihood for each, without its constant."""
    values, error, _, seasonal, _, parameters, state, trail, totals = problem
    alpha, beta, gamma, phi = parameters[0], parameters[1], parameters[2], parameters[3]
    for k in range(state.size):
        state[k] = parameters[k]
    level, slope, seasons = state[LEVEL], state[SLOPE], state[SEASONS:]
    squares, logs, product, count, position = 0.0, 0.0, 1.0, 0, 0
    lowest = np.inf
    for t in range(values.size):
        base, season = level + phi * slope, seasons[position]
        trail[0, t], trail[1, t], trail[2, t] = base, season, slope
        level, slope = base, phi * slope
        if not np.isnan(values[t]):
            if seasonal == MULTIPLICATIVE:
                expected, surprise = base * season, values[t] / season - base
                seasons[position] += gamma * (values[t] / base - season)
                lowest = min(lowest, base)
            else:
                expected, surprise = base + season, values[t] - season - base
                seasons[position] += gamma * surprise
            level += alpha * surprise
            slope += beta * surprise
            count += 1
            if error == MULTIPLICATIVE:
                squares += (values[t] / expected - 1.0) ** 2
                lowest = min(lowest, expected)
                product *= expected
                if not 1e-100 < product < 1e100:
                    logs, product = logs + np.log(product), 1.0
            else:
                squares += (values[t] - expected) ** 2
        position = position + 1 if position + 1 < seasons.size else 0
    state[LEVEL], state[SLOPE] = level, slope
    # The floor keeps a perfect fit finite.
    totals[0], totals[1] = squares + 1e-18, count
    value = 0.5 * np.log(totals[0] / count) + (logs + np.log(product)) / count
    return value if lowest > 0.0 and np.isfinite(value) else np.inf


@hot_kernel
def _misfit(point: Floats, problem: Problem) -> float:
    """Squared sines keep each rate in its bounds, which an optimum often touches."""
    parameters, trend = problem.parameters, problem.trend
    alpha = parameters[0] = _share(point[0])
    parameters[1] = alpha * _share(point[1]) if trend else 0.0
    parameters[2] = (1.0 - alpha) * _share(point[2]) if problem.seasonal else 0.0
    damping = _LOWEST_PHI + (_HIGHEST_PHI - _LOWEST_PHI) * _share(point[3])
    parameters[3] = damping if trend == DAMPED else 1.0
    for k in range(LEVEL, point.size):
        parameters[k] = point[k] * problem.units[k]
    return run(problem)


@hot_kernel
def _share(free: float) -> float:
    return float(_FLOOR + (1.0 - 2.0 * _FLOOR) * np.sin(free) ** 2)


@hot_kernel
def _gradient(point: Floats, value: float, gradient: Floats, problem: Problem) -> None:
    """Each `to_` name is the misfit's derivative with respect to that quantity."""
    values, error, trend, seasonal, units, parameters, _, trail, totals = problem
    alpha, beta, gamma, phi = parameters[0], parameters[1], parameters[2], parameters[3]
    to_seasons = gradient[SEASONS:]
    for k in range(to_seasons.size):
        to_seasons[k] = 0.0
    to_alpha = to_beta = to_gamma = to_phi = to_level = to_slope = 0.0
    per_square, per_count = 1.0 / totals[0], 1.0 / totals[1]
    position = values.size % to_seasons.size
    for t in range(values.size - 1, -1, -1):
        position = position - 1 if position else to_seasons.size - 1
        actual, base, season, to_base = values[t], trail[0, t], trail[1, t], to_level
        if not np.isnan(actual):
            expected = base * season if seasonal == MULTIPLICATIVE else base + season
            if error == MULTIPLICATIVE:
                share = actual / expected
                to_expected = (per_count - (share - 1.0) * share * per_square) / expected
            else:
                to_expected = (expected - actual) * per_square
            to_surprise, to_season = alpha * to_level + beta * to_slope, to_seasons[position]
            if seasonal == MULTIPLICATIVE:
                adjusted, index = actual / season, actual / base
                surprise, drift = adjusted - base, index - season
                to_base += to_expected * season - to_surprise - gamma * to_season * index / base
                to_seasons[position] += (
                    to_expected * base - to_surprise * adjusted / season - gamma * to_season
                )
            else:
                surprise = drift = actual - expected
                shared = to_expected - to_surprise - gamma * to_season
                to_base += shared
                to_seasons[position] += shared
            to_alpha += surprise * to_level
            to_beta += surprise * to_slope
            to_gamma += drift * to_season
        to_phi += (to_base + to_slope) * trail[2, t]
        to_level, to_slope = to_base, phi * (to_base + to_slope)
    to_alpha += (to_beta * beta / alpha) - (to_gamma * gamma / (1.0 - alpha))
    gradient[0] = to_alpha
    gradient[1] = to_beta * alpha if trend else 0.0
    gradient[2] = to_gamma * (1.0 - alpha) if seasonal else 0.0
    gradient[3] = to_phi * (_HIGHEST_PHI - _LOWEST_PHI) if trend == DAMPED else 0.0
    gradient[LEVEL], gradient[SLOPE] = to_level, to_slope
    for k in range(point.size):
        gradient[k] *= (1.0 - 2.0 * _FLOOR) * np.sin(2.0 * point[k]) if k < LEVEL else units[k]


@kernel
def climb(
    values: Floats, form: tuple[int, int, int], start: Floats, noise: float
) -> tuple[Floats, float, int]:
    """The parameters at a peak of the likelihood, its logarithm, and the values counted in it.

    The first states are as in `start`. `noise` is a rough size of the one-step errors.
    """
    problem = new_problem(values, form, start)
    point, units = np.zeros(start.size), problem.units
    point[0], point[1], point[2], point[3] = 0.6, 0.15, 0.35, 1.2
    step = 0.5 * noise * np.sqrt(problem.values.size)
    units[LEVEL], units[SLOPE] = step, 0.05 * step if problem.trend else 0.0
    for k in range(SEASONS, point.size):
        relative = step / start[LEVEL] if problem.seasonal == MULTIPLICATIVE else step
        units[k] = 0.6 * relative if problem.seasonal else 0.0
    for k in range(LEVEL, point.size):
        point[k] = start[k] / units[k] if units[k] else 0.0
    minimise(_misfit, _gradient, point, problem, _TOLERANCE / problem.values.size)
    value, count = _misfit(point, problem), int(problem.totals[1])
    return problem.parameters, -count * (value + 0.5 * np.log(2.0 * np.pi * np.e)), count


@kernel
def project(values: Floats, form: tuple[int, int, int], parameters: Floats, ahead: int) -> Floats:
    problem = new_problem(values, form, parameters)
    run(problem)
    level, slope, seasons = problem.state[LEVEL], problem.state[SLOPE], problem.state[SEASONS:]
    path = np.empty(ahead)
    for h in range(ahead):
        slope *= parameters[3]
        level += slope
        season = seasons[(values.size + h) % seasons.size]
        path[h] = level * season if form[2] == MULTIPLICATIVE else level + season
    return path
