"""The curve behind all four grey models: dX/dt + aX = bX^power, for X accumulated to an order.

Order 1 and power 0 give GM(1,1). NGBM(1,1) frees the power, FGM(1,1) the order, FNGBM(1,1) both.
"""

import math

import numpy as np

from tourcast_core.kernels import hot_kernel, kernel
from tourcast_core.series import Floats

_LEAST_ORDER, _MOST_POWER = 0.05, 0.5
_GRID, _HALVINGS = 6, 8
# How far beyond the window's values a searched curve may run, in multiples of their range.
_REACH = 1.5


@hot_kernel
def accumulate(values: Floats, order: float, totals: Floats) -> None:
    """Fill in running totals of any order. The opposite order undoes them."""
    for k in range(values.size):
        totals[k] = values[k]
    weight = 1.0
    for lag in range(1, values.size):
        weight *= (lag + order - 1.0) / lag
        for k in range(lag, values.size):
            totals[k] += weight * values[k - lag]


@hot_kernel
def _coefficients(totals: Floats, logs: Floats, power: float) -> tuple[float, float]:
    """a and b by least squares, with each step's midpoint standing for X."""
    mm = md = dd = ms = ds = 0.0
    for k in range(1, totals.size):
        middle, step = 0.5 * (totals[k] + totals[k - 1]), totals[k] - totals[k - 1]
        driver = math.exp(power * logs[k]) if power else 1.0
        mm += middle * middle
        md += middle * driver
        dd += driver * driver
        ms += middle * step
        ds += driver * step
    determinant = mm * dd - md * md
    return (md * ds - dd * ms) / determinant, (mm * ds - md * ms) / determinant


@hot_kernel
def prepare(values: Floats, order: float, bernoulli: bool, room: Floats) -> None:
    """Fill in what all powers share: the totals, and the logs of their midpoints.

    `room` has three rows as long as the curve. The last is for the response.
    """
    accumulate(values, order, room[0])
    for k in range(1, values.size if bernoulli else 0):
        room[1, k] = math.log(0.5 * (room[0, k] + room[0, k - 1]))


@hot_kernel
def respond(values: Floats, order: float, power: float, room: Floats, curve: Floats) -> None:
    """Fill `curve` with the fitted values and those that follow, in a prepared `room`."""
    a, b = _coefficients(room[0, : values.size], room[1], power)
    rest, totals = 1.0 - power, room[2]
    rate = a * rest
    # The response as a recurrence, which unlike b / a stays sound as a goes to 0.
    decay, gain = math.exp(-rate), b * rest * (-math.expm1(-rate) / rate if rate else 1.0)
    level, totals[0] = values[0] ** rest if power else values[0], values[0]
    for k in range(1, curve.size):
        level = level * decay + gain
        totals[k] = level ** (1.0 / rest) if power else level
    accumulate(totals, -order, curve)


@hot_kernel
def _misfit(values: Floats, order: float, power: float, room: Floats, curve: Floats) -> float:
    """The sum of relative errors, or infinity for a curve that is out of bounds or runs away."""
    if not (_LEAST_ORDER <= order <= 1.0 and abs(power) <= _MOST_POWER):
        return np.inf
    respond(values, order, power, room, curve)
    error, lowest, highest = 0.0, values[0], values[0]
    for k in range(1, values.size):
        error += abs(curve[k] - values[k]) / values[k]
        lowest, highest = min(lowest, values[k]), max(highest, values[k])
    reach = _REACH * (highest - lowest)
    for k in range(values.size, curve.size):
        if not lowest - reach <= curve[k] <= highest + reach:
            return np.inf
    return error if error < np.inf else np.inf


@kernel
def fit_curve(
    values: Floats, fractional: bool, bernoulli: bool, curve: Floats
) -> tuple[float, float]:
    """Fill in the curve of least MAPE through positive values, and return its order and power.

    The best curves lie along a narrow valley, so each order tried gets its own best power.
    """
    room = np.empty((3, curve.size))
    least, order, power = np.inf, 1.0, 0.0
    stride = (1.0 - _LEAST_ORDER) / _GRID
    for turn in range(_GRID + 1 + 2 * _HALVINGS if fractional else 1):
        if turn <= _GRID:
            trial = max(1.0 - turn * stride, _LEAST_ORDER)
        elif (turn - _GRID) % 2:
            stride, centre = stride / 2, order
            trial = centre + stride
        else:
            trial = centre - stride
        error, suited = _best_power(values, trial, bernoulli, room, curve)
        # Rounding must not break a tie, or the unit of the data could.
        if error < least - 1e-10:
            least, order, power = error, trial, suited
    prepare(values, order, bernoulli, room)
    respond(values, order, power, room, curve)
    return order, power


@hot_kernel
def _best_power(
    values: Floats, order: float, free: bool, room: Floats, curve: Floats
) -> tuple[float, float]:
    prepare(values, order, free, room)
    least, power, stride = _misfit(values, order, 0.0, room, curve), 0.0, _MOST_POWER
    for _ in range(_HALVINGS + 1 if free else 0):
        stride, centre = stride / 2, power
        for trial in (centre + stride, centre - stride):
            error = _misfit(values, order, trial, room, curve)
            if error < least - 1e-10:
                least, power = error, trial
                break
    return least, power
