"""The one ARIMA engine: arrays in, fits and forecasts out."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.models.arima.likelihood import MOST_TERMS, Shape, presample_size
from tourcast_core.models.arima.projection import difference, project
from tourcast_core.models.arima.search import clear_of_circle, climb_grid, climb_shape
from tourcast_core.models.base import bridged
from tourcast_core.series import Floats

# Each gap costs a regressor. Past this many, the oldest are bridged by straight lines instead.
MOST_GAPS = 48


@dataclass(frozen=True)
class Order:
    """ARIMA(p,d,q)(P,D,Q)[season]. A `constant` is a mean, or a drift after differencing."""

    p: int = 0
    d: int = 0
    q: int = 0
    seasonal_p: int = 0
    seasonal_d: int = 0
    seasonal_q: int = 0
    season: int = 1
    constant: bool = False

    @property
    def shape(self) -> Shape:
        return self.p, self.q, self.seasonal_p, self.seasonal_q, self.season

    def __str__(self) -> str:
        text = f"ARIMA({self.p},{self.d},{self.q})"
        if self.seasonal_p or self.seasonal_d or self.seasonal_q:
            text += f"({self.seasonal_p},{self.seasonal_d},{self.seasonal_q})[{self.season}]"
        drifts = self.constant and self.d + self.seasonal_d > 0
        return f"{text} with drift" if drifts else text


class Sample:
    """Values, where NaN is missing, and a row for each regressor, which may run further."""

    def __init__(self, values: Floats, regressors: Floats | None = None) -> None:
        self.length = values.size
        self.regressors = np.empty((0, values.size)) if regressors is None else regressors
        self.gaps = np.flatnonzero(np.isnan(values))[-MOST_GAPS:]
        self.values = bridged(values)
        self._columns: dict[tuple[int, ...], Floats] = {}

    def columns(self, order: Order) -> Floats:
        """Differenced rows: a dummy for each gap, the regressors, a constant, the values."""
        key = order.d, order.seasonal_d, order.season, order.constant
        if key not in self._columns:
            self._columns[key] = self._differenced(order)
        return self._columns[key]

    def _differenced(self, order: Order) -> Floats:
        gaps, count = self.gaps.size, len(self.regressors)
        rows = np.zeros((gaps + count + order.constant + 1, self.length))
        rows[np.arange(gaps), self.gaps] = 1.0
        rows[gaps : gaps + count] = self.regressors[:, : self.length]
        rows[-1] = self.values - self.centre(order)
        rows = difference(rows, order.d, order.seasonal_d, order.season)
        if order.constant:
            rows[-2] = 1.0
        return rows

    def centre(self, order: Order) -> float:
        """Taken off where the constant is a mean, so that sums of squares keep their digits."""
        return float(self.values[-1]) if order.constant and not order.d + order.seasonal_d else 0.0


@dataclass(frozen=True, eq=False)
class Prediction:
    mean: Floats
    residuals: Floats
    variance: float
    effects: Floats  # a coefficient for each regressor
    cleared: Floats  # the values without the regressors' effects, and with the gaps estimated


@dataclass(frozen=True, eq=False)
class Estimate:
    """`free` holds the ARMA coefficients in the optimiser's terms."""

    order: Order
    free: Floats
    log_likelihood: float
    observations: int
    regressors: int

    @property
    def parameters(self) -> int:
        return sum(self.order.shape[:4]) + self.order.constant + self.regressors + 1

    @property
    def sound(self) -> bool:
        """False for a broken likelihood, or a fixed cycle or trend posing as a stationary one."""
        stationary = clear_of_circle(self.free, 0) and clear_of_circle(self.free, 2)
        return stationary and math.isfinite(self.log_likelihood)

    @property
    def invertible(self) -> bool:
        return clear_of_circle(self.free, 1)

    @property
    def aicc(self) -> float:
        spare = self.observations - self.parameters - 1
        if spare <= 0:
            return np.inf
        return -2 * self.log_likelihood + 2 * self.parameters * self.observations / spare

    def predict(self, sample: Sample, horizon: int) -> Prediction:
        """Forecast a sample, which may be longer than the one estimated on."""
        order, count, centre = self.order, len(sample.regressors), sample.centre(self.order)
        terms = np.empty((count + order.constant, sample.length + horizon))
        if count:
            terms[:count] = sample.regressors[:, : sample.length + horizon]
        if order.constant:
            terms[-1] = _constant_path(order, sample.length + horizon)
        columns, differences = sample.columns(order), (order.d, order.seasonal_d)
        path, residuals, variance, coefficients, filled = project(
            self.free, columns, sample.gaps, order.shape, differences, sample.values - centre, terms
        )
        effects = coefficients[:count]
        cleared = filled + centre - effects @ terms[:count, : sample.length]
        return Prediction(path + centre, residuals, variance, effects, cleared)


def _constant_path(order: Order, length: int) -> Floats:
    """The polynomial in time that differencing turns into ones."""
    degree = order.d + order.seasonal_d
    divisor = math.factorial(degree) * order.season**order.seasonal_d
    return np.asarray(np.arange(float(length)) ** degree / divisor)


def estimate(sample: Sample, order: Order, start: Estimate | None = None) -> Estimate:
    """Maximum likelihood for one order, climbing from `start` or from white noise."""
    if max(order.shape[:4]) > MOST_TERMS:
        raise FitError(f"ARIMA takes at most {MOST_TERMS} terms of each kind")
    columns = sample.columns(order)
    count, length = columns.shape
    if length < max(presample_size(order.shape) + 1, count + sum(order.shape[:4])):
        raise FitError(f"too short for {order}")
    free = np.zeros((4, MOST_TERMS)) if start is None else start.free.copy()
    height = climb_shape(free, columns, sample.gaps.size, order.shape)
    return Estimate(order, free, height, length - sample.gaps.size, len(sample.regressors))


def estimate_grid(sample: Sample, base: Order, thorough: bool = True) -> list[Estimate]:
    """`base` with every p and q up to 2. Unless `thorough`, each stops at the nearest peak."""
    columns = sample.columns(base)
    heights, peaks = climb_grid(columns, sample.gaps.size, 2, thorough)
    observed, regressors = columns.shape[1] - sample.gaps.size, len(sample.regressors)
    return [
        Estimate(_with_terms(base, p, q), peaks[p, q], height, observed, regressors)
        for p, row in enumerate(heights.tolist())
        for q, height in enumerate(row)
    ]


@lru_cache(maxsize=256)
def _with_terms(base: Order, p: int, q: int) -> Order:
    return replace(base, p=p, q=q)
