"""The exact Gaussian likelihood of a regression with seasonal ARMA errors.

Filtering the data as if nothing came before them gives residuals `e = a + H c`, where `a` are the
innovations, `c` is what the unseen past adds to the first few periods, and the columns of `H`
are shifted impulse responses. Integrating `c` out (Ljung and Box, 1979) takes one small linear
system, which is several times cheaper than a Kalman filter. Regression coefficients and the
variance are concentrated out. A missing value is a dummy regressor that is integrated out too
(Gómez, Maravall and Peña, 1999).
"""

from typing import NamedTuple

import numpy as np

from tourcast_core.kernels import hot_kernel, kernel
from tourcast_core.models.arima.polynomials import fill_polynomial, step_down, step_up
from tourcast_core.series import Floats

MOST_TERMS = 3  # in each of the four polynomials
# Keeps a decaying response out of the denormal range, where some processors crawl.
_TINY = 1e-100

Shape = tuple[int, int, int, int, int]  # p, q, seasonal P, seasonal Q, season


class Problem(NamedTuple):
    """Differenced data, an ARMA shape, and room for the likelihood's working."""

    columns: Floats  # rows: a dummy for each gap, the regressors, the series
    gaps: int
    shape: Shape
    factors: Floats  # rows: the AR, MA, seasonal AR and seasonal MA coefficients
    lags: Floats  # rows: the multiplied-out AR and MA coefficients from lag 1, then scratch
    filtered: Floats  # `columns` after filtering, then the impulse response
    square: Floats  # the covariance of c, and H'H
    system: Floats  # I + cov(c) H'H, beside one right-hand side for each column
    loadings: Floats  # H'e for each column
    products: Floats  # the columns' weighted cross-products, then their LDL' factors


@kernel
def presample_size(shape: Shape) -> int:
    p, q, seasonal_p, seasonal_q, season = shape
    return max(p + seasonal_p * season, q + seasonal_q * season)


@kernel
def new_problem(columns: Floats, gaps: int, shape: Shape) -> Problem:
    reach = presample_size(shape)
    count, length = columns.shape
    return Problem(
        columns,
        gaps,
        shape,
        np.zeros((4, MOST_TERMS)),
        np.zeros((7, 2 * reach + 2)),
        np.zeros((count + 2, length)),
        np.zeros((2, reach + 1, reach + 1)),
        np.zeros((reach, reach + count)),
        np.zeros((count, reach)),
        np.zeros((count, count)),
    )


@hot_kernel
def misfit(point: Floats, problem: Problem) -> float:
    """Minus the log-likelihood for each observation, without its constant."""
    columns, gaps, shape, factors, lags, filtered, square, system, loadings, products = problem
    count, length = columns.shape
    reach = system.shape[0]
    ar_reach, ma_reach = shape[0] + shape[2] * shape[4], shape[1] + shape[3] * shape[4]
    _set_coefficients(point, shape, factors, lags)
    _filter(columns, shape, factors, lags[0, :ar_reach], filtered)
    if not _presample_covariance(lags, ar_reach, ma_reach, square[0]):
        return np.inf
    determinant = _integrate_presample(filtered, square, system, loadings)
    for i in range(count):
        for j in range(i + 1):
            total = _dot(filtered[i], filtered[j], length)
            for k in range(reach):
                total -= loadings[i, k] * system[k, reach + j]
            products[i, j] = total
    _factorise(products)
    penalty = np.log(determinant)
    for i in range(gaps):
        if products[i, i] > 0.0:
            penalty += np.log(products[i, i])
    observed = length - gaps
    value = 0.5 * (np.log(products[count - 1, count - 1] / observed) + penalty / observed)
    return value if np.isfinite(value) else np.inf


@hot_kernel
def misfit_slope(point: Floats, value: float, slope: Floats, problem: Problem) -> None:
    for i in range(point.size):
        kept = point[i]
        point[i] = kept + 1e-6
        slope[i] = (misfit(point, problem) - value) * 1e6
        point[i] = kept


@hot_kernel
def _dot(first: Floats, second: Floats, length: int) -> float:
    total = 0.0
    for t in range(length):
        total += first[t] * second[t]
    return total


@hot_kernel
def _set_coefficients(point: Floats, shape: Shape, factors: Floats, lags: Floats) -> None:
    at = 0
    for block in range(4):
        fill_polynomial(point[at : at + shape[block]], block % 2 == 1, factors[block])
        at += shape[block]
    for side in range(2):
        row = lags[side]
        for k in range(row.size):
            row[k] = 0.0
        for k in range(shape[side]):
            row[k] = factors[side, k]
        for j in range(shape[side + 2]):
            lag = (j + 1) * shape[4]
            row[lag - 1] += factors[side + 2, j]
            for k in range(shape[side]):
                row[lag + k] -= factors[side + 2, j] * factors[side, k]


@hot_kernel
def _add_lagged(target: Floats, source: Floats, lag: int, weight: float) -> None:
    later = target[lag:]
    for t in range(later.size):
        later[t] += weight * source[t]


@hot_kernel
def _filter(columns: Floats, shape: Shape, factors: Floats, ar: Floats, filtered: Floats) -> None:
    count, length = columns.shape
    for i in range(count):
        for t in range(length):
            filtered[i, t] = columns[i, t]
        for k in range(ar.size):
            if ar[k] != 0.0:
                _add_lagged(filtered[i], columns[i], k + 1, -ar[k])
    for t in range(length):
        filtered[count, t] = 0.0
    filtered[count, 0] = 1.0
    season = shape[4]
    for i in range(count + 1 if shape[3] else 0):
        for start in range(season, length, season):
            block = filtered[i, start : start + season]
            for j in range(min(shape[3], start // season)):
                _add_lagged(block, filtered[i, start - (j + 1) * season :], 0, factors[3, j])
    # Two rows at a time, as each recursion waits on its own last value.
    c1, c2, c3 = factors[1, 0], factors[1, 1], factors[1, 2]
    for i in range(0, count + 1 if shape[1] else 0, 2):
        upper, lower = filtered[i], filtered[i + 1]
        u1 = u2 = u3 = l1 = l2 = l3 = 0.0
        for t in range(length):
            u1, u2, u3 = upper[t] + _TINY + c3 * u3 + c2 * u2 + c1 * u1, u1, u2
            l1, l2, l3 = lower[t] + _TINY + c3 * l3 + c2 * l2 + c1 * l1, l1, l2
            upper[t], lower[t] = u1, l1
    for t in range(length):
        filtered[count + 1, t] = 0.0


@hot_kernel
def _presample_covariance(lags: Floats, p: int, q: int, covariance: Floats) -> bool:
    """Fill in cov(c) for unit innovations. False if the AR part is not stationary."""
    ar, ma, pure, terms, mixed, psi = lags[0], lags[1], lags[2], lags[3], lags[4], lags[5]
    reach = max(p, q)
    # Autocovariances of the pure AR part: down to partial autocorrelations, and up again.
    for k in range(p):
        terms[k] = ar[k]
    pure[0] = step_down(terms[:p])
    if not np.isfinite(pure[0]):
        return False
    for k in range(p + q if p else 0):
        if k < p:
            step_up(terms, k)
        total = 0.0
        for j in range(min(k + 1, p)):
            total += terms[j] * pure[k - j]
        pure[k + 1] = total
    for k in range(p + 1):
        mixed[k] = 0.0
    for j in range(q + 1 if p else 0):
        weight = (-ma[j - 1] if j else 1.0) + _dot(ma, ma[j:], q - j)
        for k in range(1, p + 1):
            mixed[k] += weight * (pure[k + j] + (pure[abs(k - j)] if j else 0.0))
    psi[0] = 1.0
    for k in range(q):
        total = ar[k] - ma[k]
        for j in range(min(k, p)):
            total += ar[j] * psi[k - j]
        psi[k + 1] = total
    for j in range(reach):
        first_row = _dot(ar[j:], mixed[1:], p - j) - _dot(ma[j:], psi[1:], q - j)
        covariance[0, j] = covariance[j, 0] = first_row
    for i in range(reach - 1, 0, -1):
        own, gain = ar[i] * covariance[0, 0] + covariance[0, i + 1], ar[i] - ma[i]
        for j in range(i, reach):
            covariance[i, j] = covariance[j, i] = (
                ar[j] * own
                + ar[i] * covariance[0, j + 1]
                + covariance[i + 1, j + 1]
                + gain * (ar[j] - ma[j])
            )
    return True


@hot_kernel
def _integrate_presample(
    filtered: Floats, square: Floats, system: Floats, loadings: Floats
) -> float:
    """Leave each column's expected c beside the system, and return the system's determinant."""
    count, reach = loadings.shape
    length = filtered.shape[1]
    response, covariance, gram = filtered[count], square[0], square[1]
    for j in range(reach):
        total = _dot(response[j:], response, length - j)
        for i in range(reach - j):
            gram[i, i + j] = gram[i + j, i] = total
            total -= response[length - 1 - i] * response[length - 1 - i - j]
        for i in range(count):
            loadings[i, j] = _dot(filtered[i, j:], response, length - j)
    for i in range(reach):
        for j in range(reach):
            system[i, j] = _dot(covariance[i], gram[j], reach)
        system[i, i] += 1.0
        for j in range(count):
            system[i, reach + j] = _dot(covariance[i], loadings[j], reach)
    return _solve(system)


@hot_kernel
def _solve(system: Floats) -> float:
    """Gaussian elimination with row pivots, in place."""
    size, width = system.shape
    determinant = 1.0
    for k in range(size):
        pivot = k
        for i in range(k + 1, size):
            if abs(system[i, k]) > abs(system[pivot, k]):
                pivot = i
        for j in range(k, width if pivot != k else 0):
            system[k, j], system[pivot, j] = system[pivot, j], system[k, j]
        determinant *= abs(system[k, k])
        system[k, k] = 1.0 / system[k, k]
        for i in range(k + 1, size):
            _add_lagged(system[i, k + 1 :], system[k, k + 1 :], 0, -system[i, k] * system[k, k])
    for j in range(size, width):
        for k in range(size - 1, -1, -1):
            total = system[k, j]
            for i in range(k + 1, size):
                total -= system[k, i] * system[i, j]
            system[k, j] = total * system[k, k]
    return determinant


@hot_kernel
def _factorise(products: Floats) -> None:
    """LDL' in place. A regressor that adds nothing to those before it gets no coefficient."""
    count = products.shape[0]
    for i in range(count):
        whole = products[i, i]
        for j in range(i):
            products[j, i] = products[i, j]
            for k in range(j):
                products[j, i] -= products[k, i] * products[j, k]
            products[i, j] = products[j, i] / products[j, j] if products[j, j] > 0.0 else 0.0
            products[i, i] -= products[i, j] * products[j, i]
        if i < count - 1 and not products[i, i] > 1e-9 * whole + _TINY:
            products[i, i] = 0.0
