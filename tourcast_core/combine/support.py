"""Support vector regression, by sequential minimal optimisation (Fan, Chen and Lin, 2005)."""

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.series import Floats

_TUBE, _TOLERANCE, _MOST_STEPS = 0.1, 1e-3, 20_000


@kernel
def support_weights(likeness: Floats, outputs: Floats, penalty: float) -> tuple[Floats, float]:
    """Each row's weight and the intercept, given the kernel function between every two rows.

    A row has two multipliers: one from 0 to `penalty`, for lying above the tube, and one from
    `-penalty` to 0, for lying below it. Each step moves the pair that gains most.
    """
    count = outputs.size
    held, gains = np.zeros((2, count)), np.empty((2, count))
    for row in range(count):
        gains[0, row], gains[1, row] = outputs[row] - _TUBE, outputs[row] + _TUBE
    ceilings, floors = (penalty, 0.0), (0.0, -penalty)
    for _ in range(_MOST_STEPS):
        highest, lowest, most, step = -np.inf, np.inf, 0.0, 0.0
        up_side = up = down_side = down = 0
        for side in range(2):
            for row in range(count):
                if gains[side, row] >= highest and held[side, row] < ceilings[side]:
                    highest, up_side, up = gains[side, row], side, row
        for side in range(2):
            for row in range(count):
                gap = highest - gains[side, row]
                if gap >= 0.0 and held[side, row] > floors[side]:
                    lowest = min(lowest, gains[side, row])
                    bend = max(likeness[up, up] + likeness[row, row] - 2 * likeness[up, row], 1e-12)
                    if gap * gap / bend >= most:
                        most, step, down_side, down = gap * gap / bend, gap / bend, side, row
        if highest - lowest < _TOLERANCE:
            break
        above = ceilings[up_side] - held[up_side, up]
        below = held[down_side, down] - floors[down_side]
        step = min(step, above, below)
        # A multiplier that reaches its bound must stand exactly on it.
        held[up_side, up] = ceilings[up_side] - (above - step)
        held[down_side, down] = floors[down_side] + (below - step)
        for row in range(count):
            change = step * (likeness[up, row] - likeness[down, row])
            gains[0, row] -= change
            gains[1, row] -= change
    weights, total, free = np.zeros(count), 0.0, 0
    highest, lowest = -np.inf, np.inf
    for side in range(2):
        for row in range(count):
            weights[row] += held[side, row]
            if held[side, row] <= floors[side]:
                highest = max(highest, gains[side, row])
            elif held[side, row] >= ceilings[side]:
                lowest = min(lowest, gains[side, row])
            else:
                total, free = total + gains[side, row], free + 1
    return weights, total / free if free else (highest + lowest) / 2
