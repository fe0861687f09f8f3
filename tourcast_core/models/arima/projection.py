"""Residuals and forecasts, for fixed ARMA coefficients."""

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.arima.likelihood import Problem, Shape, misfit, new_problem
from tourcast_core.models.arima.search import pack
from tourcast_core.series import Floats, Integers


@kernel
def difference(rows: Floats, ordinary: int, seasonal: int, season: int) -> Floats:
    count, length = rows.shape
    work = rows.copy()
    for step in range(ordinary + seasonal):
        lag = 1 if step < ordinary else season
        length -= lag
        for i in range(count):
            for t in range(length):
                work[i, t] = work[i, t + lag] - work[i, t]
    return work[:, : max(length, 0)].copy()


@kernel
def project(
    free: Floats,
    columns: Floats,
    gaps: Integers,
    shape: Shape,
    differences: tuple[int, int],
    values: Floats,
    terms: Floats,
) -> tuple[Floats, Floats, float, Floats, Floats]:
    """The forecast, the innovations and their variance, the coefficients, and the filled values.

    `terms` has an undifferenced row for each regressor and any constant, running on past `values`
    to the end of the forecast.
    """
    problem, length = new_problem(columns, gaps.size, shape), values.size
    coefficients, innovations, variance = _smooth(pack(free, shape), problem)
    filled, errors, explained = values.copy(), np.empty(length), np.zeros(terms.shape[1])
    for k in range(gaps.size):
        filled[gaps[k]] -= coefficients[k]
    for k in range(len(terms)):
        for t in range(explained.size):
            explained[t] += coefficients[gaps.size + k] * terms[k, t]
    for t in range(length):
        errors[t] = filled[t] - explained[t]
    ahead = explained.size - length
    path = _extend(errors, innovations, problem, differences[0], differences[1], ahead)
    for h in range(ahead):
        path[h] += explained[length + h]
    return path, innovations, variance, coefficients[gaps.size :], filled


@kernel
def _smooth(point: Floats, problem: Problem) -> tuple[Floats, Floats, float]:
    """The regression coefficients, the expected innovations and their variance."""
    misfit(point, problem)
    products, filtered, system = problem.products, problem.filtered, problem.system
    last, length, reach = products.shape[0] - 1, filtered.shape[1], system.shape[0]
    weights = np.ones(last + 1)
    for i in range(last - 1, -1, -1):
        weights[i] = 0.0
        for j in range(i + 1, last + 1):
            weights[i] -= products[j, i] * weights[j]
    innovations = np.zeros(length)
    for i in range(last + 1):
        for t in range(length):
            innovations[t] += weights[i] * filtered[i, t]
    for k in range(reach):
        presample = 0.0
        for i in range(last + 1):
            presample += weights[i] * system[k, reach + i]
        for t in range(length - k):
            innovations[t + k] -= presample * filtered[last + 1, t]
    coefficients = np.empty(last)
    for i in range(last):
        coefficients[i] = -weights[i]
    return coefficients, innovations, products[last, last] / (length - problem.gaps)


@kernel
def _extend(
    errors: Floats, innovations: Floats, problem: Problem, ordinary: int, seasonal: int, ahead: int
) -> Floats:
    """Forecasts of the undifferenced errors."""
    reach, season = problem.system.shape[0], problem.shape[4]
    span = reach + ordinary + seasonal * season
    ar, ma = np.zeros(span + 1), problem.lags[1]
    ar[0] = -1.0
    for k in range(reach):
        ar[k + 1] = problem.lags[0, k]
    for step in range(ordinary + seasonal):
        lag = 1 if step < ordinary else season
        for k in range(span, lag - 1, -1):
            ar[k] -= ar[k - lag]
    path = np.zeros(ahead)
    for h in range(ahead):
        for k in range(1, span + 1):
            path[h] += ar[k] * (path[h - k] if k <= h else errors[errors.size + h - k])
        for k in range(h, reach):
            path[h] -= ma[k] * innovations[innovations.size + h - 1 - k]
    return path
