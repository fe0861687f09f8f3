"""Likely ranges: the expected spread, resized by how the same method did at earlier origins."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.backtest import Backtest
from tourcast_core.evaluation.uncertainty import Spread, expected_spread
from tourcast_core.models.recovery import Recovery
from tourcast_core.models.shocks.diagnosis import diagnose
from tourcast_core.series import Flags, Floats

LEVELS = (0.8, 0.95)
_MEAN_SURPRISE = 0.8  # of a forecast whose spread is just right
_MEMORY_YEARS = 3.5
# Past errors this many times those expected are more than bad luck.
_PLAINLY_WRONG = 1.6


@dataclass(frozen=True, eq=False)
class Calibration:
    """`held` has, for each of LEVELS, the share of past actuals inside the range given then."""

    spread: Spread
    held: tuple[float, ...]
    checked: int


def calibrate(test: Backtest, automatic: bool) -> Calibration:
    """The spread of the last origin's forecast, which must not have failed.

    A few dozen overlapping errors are thin evidence. For the `automatic` forecast, which the
    expected spread was fitted to, they get a quarter of the say until they show it to be plainly
    wrong; for any other method, and for days and weeks, most of it. Other methods' past errors
    say little of how they will fare in a recovery, so their ranges also take in the recovery
    model's forecast.
    """
    rows = np.flatnonzero(~np.isnan(test.forecasts[:, 0]))
    origins, actuals, targets = test.origins[rows], test.actuals[rows], test.targets[rows]
    histories = [test.series.part(0, origin) for origin in origins]
    spreads = [expected_spread(*pair) for pair in zip(histories, test.forecasts[rows], strict=True)]
    surprises = np.array(
        [spread.surprises(row) for spread, row in zip(spreads, actuals, strict=True)]
    )
    year = test.series.frequency.per_year
    typical = automatic and not test.series.frequency.in_days
    sizes = np.minimum(np.abs(surprises), 4.0 if typical else 20.0)
    inside, checked = np.zeros(len(LEVELS)), 0
    for row, history in enumerate(histories):
        fair = (targets < len(history)) & ~np.isnan(sizes)
        for shock in diagnose(history).shocks:
            # No range is meant to hold a shock that had not shown itself yet.
            fair &= (targets < shock.start) | (origins[:, None] >= shock.start + max(year // 6, 1))
        size = _mean_size(sizes, fair, (len(history) - origins) / year)
        doubted = max(size / (_PLAINLY_WRONG if typical else 1.0), 1.0)
        spread = spreads[row].widened(size**0.25 * doubted**0.6)
        if not automatic:
            spread = spread.reaching(Recovery().forecast(history, spread.forecast.size))
        checked += int(np.count_nonzero(~np.isnan(actuals[row])))
        for k, (low, high) in enumerate(map(spread.interval, LEVELS)):
            inside[k] += np.count_nonzero((low <= actuals[row]) & (actuals[row] <= high))
    return Calibration(spread, tuple((inside / max(checked, 1)).tolist()), checked)


def _mean_size(sizes: Floats, fair: Flags, ages: Floats) -> float:
    """Past errors over those expected. One origin's errors go together, so they count for less."""
    if not fair.any():
        return 1.0
    say = np.exp(-np.maximum(ages, 0) / _MEMORY_YEARS) / np.sqrt(np.maximum(fair.sum(axis=1), 1))
    weights = (fair * say[:, None])[fair]
    return max(float(weights @ sizes[fair] / weights.sum()) / _MEAN_SURPRISE, 0.05)
