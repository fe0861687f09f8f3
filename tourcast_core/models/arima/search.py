"""Maximum likelihood for one ARMA shape, and the two searches over shapes."""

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
from tourcast_core.models.optimise import minimise
from tourcast_core.series import Floats

# In units of log-likelihood, far below any difference that could change a choice of order.
_TOLERANCE = 3e-3
# An AR root this near the unit circle is a fixed cycle or trend posing as a stationary one.
_LARGEST_PARTIAL = 0.998

# A mixed model's likelihood has a peak for each cycle that its roots could settle on. These
# starts (two free AR numbers, then two MA) lie toward slow, middling and fast cycles.
_STARTS = np.array(
    [
        [1.0, 0.0, 1.0, 0.0],
        [1.0, -1.0, 1.0, -1.0],
        [0.0, 0.0, 1.3, -1.0],
        [-1.0, 0.0, 0.2, 1.0],
        [-1.0, -1.0, -1.0, -1.0],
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
def pack(free: Floats, shape: Shape) -> Floats:
    point = np.empty(shape[0] + shape[1] + shape[2] + shape[3])
    at = 0
    for block in range(4):
        for k in range(shape[block]):
            point[at] = free[block, k]
            at += 1
    return point


@kernel
def is_stable(free: Floats) -> bool:
    """Whether the AR roots keep clear of the unit circle."""
    for k in range(MOST_TERMS):
        if np.tanh(max(abs(free[0, k]), abs(free[2, k]))) > _LARGEST_PARTIAL:
            return False
    return True


@kernel
def climb_grid(columns: Floats, gaps: int, most_p: int, most_q: int) -> tuple[Floats, Floats]:
    """The log-likelihood and free numbers of every ARMA(p, q) up to the limits."""
    heights = np.full((most_p + 1, most_q + 1), -np.inf)
    peaks = np.zeros((most_p + 1, most_q + 1, 4, MOST_TERMS))
    for p in range(most_p + 1):
        for q in range(most_q + 1):
            if columns.shape[1] < columns.shape[0] + 2 * (p + q):
                continue
            problem = new_problem(columns, gaps, (p, q, 0, 0, 1))
            # Starting from the better of the nested fits, a larger model is never the worse.
            from_ar = q == 0 or (p > 0 and heights[p - 1, q] > heights[p, q - 1])
            nested = peaks[max(p - 1, 0), q] if from_ar else peaks[p, q - 1]
            for start in range(-1, len(_STARTS) if q >= 2 or (q and p >= 2) else 0):
                free = nested.copy() if start < 0 else np.zeros((4, MOST_TERMS))
                for k in range(4 if start >= 0 else 0):
                    free[k // 2, k % 2] = _STARTS[start, k]
                height = climb(free, problem)
                if height > heights[p, q] + _TOLERANCE:
                    heights[p, q] = height
                    for k in range(2 * MOST_TERMS):
                        peaks[p, q, k % 2, k // 2] = free[k % 2, k // 2]
    return heights, peaks
