"""Fitting the forms of exponential smoothing (Hyndman, Koehler, Ord and Snyder, 2008)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.models.base import bridged
from tourcast_core.models.ets import recursion
from tourcast_core.models.ets.recursion import DAMPED, LEVEL, MULTIPLICATIVE, SEASONS, SLOPE
from tourcast_core.models.seasonality import seasonal_pattern
from tourcast_core.series import Floats

Form = tuple[int, int, int]  # error, trend, season
_LETTERS = ("N", "A", "M", "Ad")
_FIRST_CYCLES = 5


@dataclass(frozen=True, eq=False)
class Estimate:
    form: Form
    parameters: Floats
    log_likelihood: float
    observations: int

    @property
    def aicc(self) -> float:
        _, trend, seasonal = self.form
        count = 3 + 2 * bool(trend) + (trend == DAMPED)
        count += self.parameters.size - SEASONS if seasonal else 0
        spare = self.observations - count - 1
        if spare <= 0:
            return np.inf
        return -2 * self.log_likelihood + 2 * count * self.observations / spare

    def predict(self, values: Floats, horizon: int) -> Floats:
        return recursion.project(values, self.form, self.parameters, horizon)

    def residuals(self, values: Floats) -> Floats:
        problem = recursion.new_problem(np.array(values), self.form, self.parameters)
        recursion.run(problem)
        base, season, _ = problem.trail
        expected = base * season if self.form[2] == MULTIPLICATIVE else base + season
        errors = values / expected - 1 if self.form[0] == MULTIPLICATIVE else values - expected
        return np.asarray(np.nan_to_num(errors))

    def __str__(self) -> str:
        return f"ETS({','.join(_LETTERS[part] for part in self.form)})"


class Sample:
    """Values of about unit size, where NaN is missing, and first guesses at their states."""

    def __init__(self, values: Floats, season: int) -> None:
        self.values, self.season = values, season
        self._opening = bridged(values)[: max(_FIRST_CYCLES * season, 10)]
        changes = np.diff(bridged(values))
        if 1 < season < changes.size:
            changes = (changes[season:] - changes[:-season]) / 2
        self._noise = float(np.abs(changes).mean()) + 1e-6
        yearly = self._opening[season:] - self._opening[:-season]
        self._slope = float(yearly.mean()) / season if yearly.size else 0.0
        self._starts: dict[int, Floats] = {}

    def estimate(self, form: Form) -> Estimate:
        _, trend, seasonal = form
        if seasonal not in self._starts:
            self._starts[seasonal] = self._start(seasonal)
        start = self._starts[seasonal].copy()
        start[SLOPE] = self._slope if trend else 0.0
        return Estimate(form, *recursion.climb(self.values, form, start, self._noise))

    def _start(self, seasonal: int) -> Floats:
        start = np.zeros(SEASONS + (self.season if seasonal else 1))
        adjusted = self._opening[: max(self.season, 3)]
        if seasonal == MULTIPLICATIVE:
            start[SEASONS:] = np.exp(self._first_cycle(np.log(self._opening)))
            adjusted = adjusted / np.resize(start[SEASONS:], adjusted.size)
        elif seasonal:
            start[SEASONS:] = self._first_cycle(self._opening)
            adjusted = adjusted - np.resize(start[SEASONS:], adjusted.size)
        start[LEVEL] = adjusted.mean()
        return start

    def _first_cycle(self, values: Floats) -> Floats:
        return seasonal_pattern(np.array(values), self.season, 0.8, False)[: self.season]
