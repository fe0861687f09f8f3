"""Lag polynomials 1 - c1 B - c2 B^2 ..., and their partial autocorrelations."""

import numpy as np

from tourcast_core.kernels import hot_kernel
from tourcast_core.series import Floats


@hot_kernel
def fill_polynomial(free: Floats, may_touch_circle: bool, terms: Floats) -> None:
    """Map free numbers to partial autocorrelations, and those to a stable polynomial.

    An MA optimum often lies on the unit circle, which the sine reaches in a finite distance.
    """
    for k in range(free.size):
        terms[k] = np.sin(free[k]) if may_touch_circle else 1 - 2 / (1 + np.exp(2 * free[k]))
        step_up(terms, k)


@hot_kernel
def step_up(terms: Floats, k: int) -> None:
    """One Durbin-Levinson step: `terms[k]` is the next partial autocorrelation."""
    for j in range((k + 1) // 2):
        low, high = terms[j], terms[k - 1 - j]
        terms[j], terms[k - 1 - j] = low - terms[k] * high, high - terms[k] * low


@hot_kernel
def step_down(terms: Floats) -> float:
    """Turn coefficients into partial autocorrelations, in place.

    Returns the AR process's variance for unit innovations: infinite if it is not stationary.
    """
    variance = 1.0
    for k in range(terms.size - 1, -1, -1):
        partial = terms[k]
        if not abs(partial) < 1.0 - 1e-9:
            return np.inf
        inflation = 1.0 / (1.0 - partial * partial)
        variance *= inflation
        for j in range((k + 1) // 2):
            low, high = terms[j], terms[k - 1 - j]
            terms[j] = (low + partial * high) * inflation
            terms[k - 1 - j] = (high + partial * low) * inflation
    return variance
