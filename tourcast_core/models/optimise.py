"""The quasi-Newton minimiser that the compiled models share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tourcast_core.kernels import hot_kernel, inlined_kernel
from tourcast_core.series import Floats

_MOST_STEPS = 200
_LONGEST_STEP = 1.0


@inlined_kernel
def minimise(
    value_at: Callable[[Floats, Any], float],
    slope_at: Callable[[Floats, float, Floats, Any], None],
    point: Floats,
    problem: Any,
    tolerance: float,
) -> float:
    """Move `point` to a local minimum by BFGS, and return the value there.

    `slope_at` fills in the gradient, and is only asked about the point last given to `value_at`.
    The search stops after two steps running that gain less than `tolerance`.
    """
    size = point.size
    inverse = np.zeros((size, size))
    work = np.zeros((5, size))
    slope, last_slope, direction, trial, scratch = work[0], work[1], work[2], work[3], work[4]
    for i in range(size):
        inverse[i, i] = 1.0
    value = value_at(point, problem)
    length, small_gains = 0.0, 0
    for step in range(_MOST_STEPS if size and np.isfinite(value) else 0):
        slope_at(point, value, slope, problem)
        if step:
            _update_inverse(inverse, direction, length, slope, last_slope, scratch)
        descent = _find_direction(inverse, slope, last_slope, direction)
        if not descent < -0.01 * tolerance:
            break
        length, reached = 1.0, np.inf
        for _ in range(12):
            for i in range(size):
                trial[i] = point[i] + length * direction[i]
            reached = value_at(trial, problem)
            if reached <= value + 1e-4 * length * descent:
                break
            parabola = -0.5 * descent * length / (reached - value - descent * length)
            length *= min(parabola, 0.5) if parabola > 0.1 else 0.1
        if not reached < value:
            break
        small_gains = small_gains + 1 if value - reached < tolerance else 0
        value = reached
        for i in range(size):
            point[i] = trial[i]
        if small_gains == 2:
            break
    return value


@hot_kernel
def _find_direction(inverse: Floats, slope: Floats, last_slope: Floats, direction: Floats) -> float:
    """Fill in the step to try, and return the slope along it."""
    longest = _LONGEST_STEP
    for i in range(slope.size):
        total = 0.0
        for j in range(slope.size):
            total -= inverse[i, j] * slope[j]
        direction[i] = total
        last_slope[i] = slope[i]
        longest = max(longest, abs(total))
    descent = 0.0
    for i in range(slope.size):
        direction[i] *= _LONGEST_STEP / longest
        descent += direction[i] * slope[i]
    return descent


@hot_kernel
def _update_inverse(
    inverse: Floats,
    direction: Floats,
    length: float,
    slope: Floats,
    last_slope: Floats,
    scratch: Floats,
) -> None:
    size = slope.size
    curvature, weighted = 0.0, 0.0
    for i in range(size):
        total = 0.0
        for j in range(size):
            total += inverse[i, j] * (slope[j] - last_slope[j])
        scratch[i] = total
        curvature += length * direction[i] * (slope[i] - last_slope[i])
        weighted += total * (slope[i] - last_slope[i])
    if not curvature > 1e-14:
        # The surface bends downward here, so longer steps are in order.
        for i in range(size):
            for j in range(size):
                inverse[i, j] *= 2.0
        return
    across = length / curvature
    along = (1.0 + weighted / curvature) * length * across
    for i in range(size):
        for j in range(size):
            crossed = direction[i] * scratch[j] + scratch[i] * direction[j]
            inverse[i, j] += along * direction[i] * direction[j] - across * crossed
