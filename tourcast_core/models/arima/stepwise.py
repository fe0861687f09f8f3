"""The stepwise search for a seasonal ARIMA order."""

from __future__ import annotations

import contextlib
import itertools
from dataclasses import replace
from functools import cache

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.models.arima.differencing import differences_needed
from tourcast_core.models.arima.engine import Estimate, Order, Sample, estimate
from tourcast_core.models.seasonality import LONGEST_SEASON, seasonal_strength
from tourcast_core.series import Floats

_STRONG_SEASON = 0.5
_MOST_TERMS = {"p": 3, "q": 3, "seasonal_p": 1, "seasonal_q": 1}
_STEPS = (
    {"p": 1},
    {"q": 1},
    {"seasonal_p": 1},
    {"seasonal_q": 1},
    {"p": 1, "q": 1},
    {"p": 1, "q": -1},
)


def first_order(values: Floats, season: int) -> Order:
    """The differences that the values need, with one MA term of each kind: the airline model."""
    if not 1 < season <= LONGEST_SEASON or values.size < 2 * season + 3:
        d = differences_needed(values, 1)
        return Order(d=d, q=1, constant=True)
    seasonal_d = int(seasonal_strength(values, season) > _STRONG_SEASON)
    d = differences_needed(values[season:] - values[:-season] if seasonal_d else values, 1)
    return Order(0, d, 1, 0, seasonal_d, 1, season, constant=d + seasonal_d < 2)


def search_stepwise(sample: Sample, order: Order) -> Estimate:
    """Move to the best neighbouring order until none is better."""
    best = estimate(sample, order)
    if not (sample.gaps.size or len(sample.regressors)):
        return _descend(sample, best)
    # Gaps and regressors make each fit dear, so the search runs on what the first fit leaves.
    plain = Sample(best.predict(sample, 0).cleared)
    found = _descend(plain, estimate(plain, order, best))
    return estimate(sample, found.order, found)


def _descend(sample: Sample, best: Estimate) -> Estimate:
    tried, lowest = {best.order}, best.aicc if best.sound else np.inf
    while True:
        origin = best
        for order in _neighbours(origin.order):
            if order not in tried:
                tried.add(order)
                with contextlib.suppress(FitError):
                    candidate = estimate(sample, order, origin)
                    if candidate.aicc < lowest and candidate.sound:
                        best, lowest = candidate, candidate.aicc
        if best is origin:
            if not best.sound:
                raise FitError("no ARIMA order gave a sound fit")
            return best


@cache
def _neighbours(order: Order) -> tuple[Order, ...]:
    found = []
    for step, sign in itertools.product(_STEPS, (1, -1)):
        terms = {name: getattr(order, name) + sign * size for name, size in step.items()}
        allowed = all(0 <= count <= _MOST_TERMS[name] for name, count in terms.items())
        if allowed and (order.season > 1 or terms.keys() <= {"p", "q"}):
            found.append(replace(order, **terms))
    if order.d + order.seasonal_d == 1:
        found.append(replace(order, constant=not order.constant))
    return tuple(found)
