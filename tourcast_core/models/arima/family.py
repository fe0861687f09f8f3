"""The ARIMA models: each is a way of choosing an order for the one engine."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.models.arima.differencing import differences_needed
from tourcast_core.models.arima.engine import Estimate, Order, Prediction, Sample, estimate_grid
from tourcast_core.models.arima.stepwise import first_order, search_stepwise
from tourcast_core.models.base import Fitted, Model, bridged
from tourcast_core.models.regressors import Regressor, design
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series

# AIC across differencing orders depends on the unit, so the values are put on one footing:
# typical changes of this size, as in a country's monthly count of persons.
_TYPICAL_CHANGE = 1e4


@dataclass(frozen=True)
class FittedArima(Fitted):
    estimate: Estimate
    regressors: tuple[Regressor, ...]
    unit: float

    def forecast(self, history: Series, horizon: int) -> Floats:
        return self._predict(history, horizon).mean * self.unit

    def residuals(self, history: Series) -> Floats:
        return self._predict(history, 0).residuals

    def _predict(self, history: Series, horizon: int) -> Prediction:
        sample = Sample(history.values / self.unit, design(self.regressors, history, horizon))
        return self.estimate.predict(sample, horizon)

    def describe(self) -> str:
        return str(self.estimate.order)


@dataclass(frozen=True)
class _ArimaModel(Model):
    regressors: tuple[Regressor, ...] = ()

    def minimum_length(self, frequency: Frequency) -> int:
        return 8

    def estimate(self, history: Series) -> Fitted:
        changes = np.diff(bridged(history.values))
        unit = float(np.sqrt(changes @ changes / changes.size)) / _TYPICAL_CHANGE
        rows = design(self.regressors, history, 0)
        varies = np.ptp(rows, axis=1) > 0
        kept = tuple(one for one, keep in zip(self.regressors, varies, strict=True) if keep)
        sample = Sample(history.values / unit, rows[varies])
        return FittedArima(self.choose(sample, history.frequency.season), kept, unit)

    @abstractmethod
    def choose(self, sample: Sample, season: int) -> Estimate: ...


@dataclass(frozen=True)
class Arima(_ArimaModel):
    """d by the KPSS test; then p and q up to 2, with or without a drift, by least AICc."""

    def choose(self, sample: Sample, season: int) -> Estimate:
        d = differences_needed(sample.values, 1)
        bases = [Order(d=d, constant=constant) for constant in ((True, False) if d else (True,))]
        estimates = [one for base in bases for one in estimate_grid(sample, base)]
        return _best(estimates, lambda one: one.aicc)


@dataclass(frozen=True)
class GridArima(_ArimaModel):
    """The predictivity paper's ARIMA: p, d and q up to 2 by least AIC, a mean only when d is 0.

    As in the paper, each order takes the peak that a local search finds.
    """

    def choose(self, sample: Sample, season: int) -> Estimate:
        bases = [Order(d=d, constant=d == 0) for d in range(3)]
        estimates = [one for base in bases for one in estimate_grid(sample, base, thorough=False)]
        return _best(estimates, lambda one: one.parameters - one.log_likelihood)


@dataclass(frozen=True)
class Sarima(_ArimaModel):
    """Differences by tests; then a stepwise search by AICc (Hyndman and Khandakar, 2008)."""

    def choose(self, sample: Sample, season: int) -> Estimate:
        return search_stepwise(sample, first_order(sample.values, season))


def _best(estimates: Iterable[Estimate], criterion: Callable[[Estimate], float]) -> Estimate:
    for candidate in sorted(estimates, key=criterion):
        if candidate.sound and candidate.invertible:
            return candidate
    raise FitError("no ARIMA order gave a sound fit")
