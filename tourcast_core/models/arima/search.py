"""Maximum likelihood for one ARMA shape and for a grid of shapes."""

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.arima.likelihood import (
    MOST_TERMS,
    Problem,
    Shape,
    misfit,
    misfit_slope,
    new_problem,
)
from tourcast_core.models.arima.polynomials import fill_polynomial, step_down
from tourcast_core.models.optimise import minimise
from tourcast_core.series import Floats

# In units of log-likelihood, far below any difference that could change a choice of order.
_TOLERANCE = 3e-3
# An inverse root past this is on the unit circle, for all that the data can tell.
_LARGEST_ROOT = 0.99

# A mixed model's likelihood has a peak for each cycle that its roots could settle on. These
# starts (two free AR numbers, then two MA) lie toward slow, middling and fast cycles.
_STARTS = np.array(
    [
        [1.0, 0.0, 1.0, 0.0],
        [1.0, -1.0, 1.0, -1.0],
        [0.0, 0.0, 1.3, -1.0],
        [-1.0, 0.0, 0.2, 1.0],
    ]
)


@kernel
def climb(free: Floats, problem: Problem) -> float:
    """Move `free`, a row for each polynomial, to a peak, and return the log-likelihood there."""
    shape = problem.shape
    point = pack(free, shape)
    observed = problem.columns.shape[1] - problem.gaps
    value = minimise(misfit, misfit_slope, point, problem, _TOLERANCE / observed)
    at = 0
    for block in range(4):
        for k in range(MOST_TERMS):
            free[block, k] = point[at + k] if k < shape[block] else 0.0
        at += shape[block]
    return float(-observed * (value + 0.5 * np.log(2.0 * np.pi * np.e)))


@kernel
def climb_shape(free: Floats, columns: Floats, gaps: int, shape: Shape) -> float:
    """`climb`, for callers in Python, to whom a Problem is slow to hand."""
    return climb(free, new_problem(columns, gaps, shape))


@kernel
def pack(free: Floats, shape: Shape) -> Floats:
    point = np.empty(shape[0] + shape[1] + shape[2] + shape[3])
    at = 0
    for block in range(4):
        for k in range(shape[block]):
            point[at] = free[block, k]
            at += 1
    return point


@kernel
def clear_of_circle(free: Floats, block: int) -> bool:
    """Whether one polynomial's roots keep off the unit circle, by the Schur-Cohn test."""
    terms = np.zeros(MOST_TERMS)
    fill_polynomial(free[block], block % 2 == 1, terms)
    for k in range(MOST_TERMS):
        terms[k] /= _LARGEST_ROOT ** (k + 1)
    return bool(np.isfinite(step_down(terms)))


@kernel
def climb_grid(columns: Floats, gaps: int, most: int, thorough: bool) -> tuple[Floats, Floats]:
    """The log-likelihood and free numbers of every ARMA(p, q) up to `most` terms of each kind.

    Each is climbed from white noise or, if `thorough`, from a nested fit and from other starts.
    """
    heights = np.full((most + 1, most + 1), -np.inf)
    peaks = np.zeros((most + 1, most + 1, 4, MOST_TERMS))
    for p in range(most + 1):
        for q in range(most + 1):
            if columns.shape[1] < columns.shape[0] + 2 * (p + q):
                continue
            problem = new_problem(columns, gaps, (p, q, 0, 0, 1))
            from_ar = q == 0 or (p > 0 and heights[p - 1, q] > heights[p, q - 1])
            nested = peaks[max(p - 1, 0), q] if from_ar else peaks[p, q - 1]
            many_peaks = q >= 2 or (q == 1 and p >= 2)
            for start in range(-1, len(_STARTS) if thorough and many_peaks else 0):
                free = nested.copy() if thorough and start < 0 else np.zeros((4, MOST_TERMS))
                for k in range(4 if start >= 0 else 0):
                    free[k // 2, k % 2] = _STARTS[start, k]
                height = climb(free, problem)
                if height > heights[p, q] + _TOLERANCE:
                    heights[p, q] = height
                    for k in range(2 * MOST_TERMS):
                        peaks[p, q, k % 2, k // 2] = free[k % 2, k // 2]
    return heights, peaks
