"""Automatic ETS, and the Theta method, which is simple smoothing with a drift."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.models.base import Fitted, Model, bridged
from tourcast_core.models.ets.engine import Estimate, Form, Sample
from tourcast_core.models.ets.recursion import ADDITIVE, DAMPED, MULTIPLICATIVE, NONE
from tourcast_core.models.seasonality import LONGEST_SEASON
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series

_LEAST_WEIGHT = 0.02


@dataclass(frozen=True)
class Ets(Model):
    """Every admissible form, averaged with Akaike weights (Kolassa, 2011)."""

    multiplicative: bool = True

    def minimum_length(self, frequency: Frequency) -> int:
        return 6

    def estimate(self, history: Series) -> Fitted:
        unit, season = float(np.nanmean(np.abs(history.values))), history.frequency.season
        sample = Sample(history.values / unit, season)
        seasonal = 1 < season <= LONGEST_SEASON and len(history) >= 2 * season
        _, lowest, _ = history.extent
        positive = self.multiplicative and bool(lowest > 0)
        estimates = [sample.estimate(form) for form in _forms(seasonal, positive)]
        scores = np.array([estimate.aicc for estimate in estimates])
        if not np.isfinite(scores.min()):
            raise FitError("no form of exponential smoothing could be fitted")
        weights = np.exp((scores.min() - scores) / 2)
        kept = [i for i in np.argsort(-weights) if weights[i] >= _LEAST_WEIGHT]
        return _FittedEts([estimates[i] for i in kept], weights[kept] / weights[kept].sum(), unit)


def _forms(seasonal: bool, positive: bool) -> list[Form]:
    kinds = (ADDITIVE, MULTIPLICATIVE) if positive else (ADDITIVE,)
    seasons = (NONE, *kinds) if seasonal else (NONE,)
    forms = itertools.product(kinds, (NONE, ADDITIVE, DAMPED), seasons)
    # Additive errors with a multiplicative season have no finite variance.
    return [form for form in forms if (form[0], form[2]) != (ADDITIVE, MULTIPLICATIVE)]


@dataclass(frozen=True, eq=False)
class _FittedEts(Fitted):
    estimates: list[Estimate]
    weights: Floats
    unit: float

    def forecast(self, history: Series, horizon: int) -> Floats:
        values = history.values / self.unit
        paths = np.array([estimate.predict(values, horizon) for estimate in self.estimates])
        return np.asarray(self.unit * (self.weights @ paths))

    def residuals(self, history: Series) -> Floats:
        return self.estimates[0].residuals(history.values / self.unit)

    def describe(self) -> str:
        return str(self.estimates[0]) + (" and forms near it" if len(self.estimates) > 1 else "")


@dataclass(frozen=True)
class Theta(Model):
    """Simple smoothing plus half the straight-line trend (Hyndman and Billah, 2003)."""

    def minimum_length(self, frequency: Frequency) -> int:
        return 4

    def estimate(self, history: Series) -> Fitted:
        unit = float(np.nanmean(np.abs(history.values)))
        smoothing = Sample(history.values / unit, 1).estimate((ADDITIVE, NONE, NONE))
        times = np.arange(len(history)) - (len(history) - 1) / 2
        slope = float(times @ bridged(history.values) / (times @ times))
        return _FittedTheta(smoothing, slope / 2, unit)


@dataclass(frozen=True)
class _FittedTheta(Fitted):
    smoothing: Estimate
    drift: float
    unit: float

    def forecast(self, history: Series, horizon: int) -> Floats:
        alpha = self.smoothing.parameters[0]
        lag = (1 - (1 - alpha) ** len(history)) / alpha
        level = self.unit * self.smoothing.predict(history.values / self.unit, 1)[0]
        return np.asarray(level + self.drift * (np.arange(horizon) + lag))

    def describe(self) -> str:
        return "Theta"
