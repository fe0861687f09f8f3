"""Holidays, events and explanatory series, as a wrapper that any model can wear."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.models.arima.engine import Estimate, Order, Sample, estimate
from tourcast_core.models.base import Fitted, Model, Part
from tourcast_core.models.holidays import HOLIDAYS
from tourcast_core.models.regressors import Regressor, design
from tourcast_core.models.seasons import learn_seasons
from tourcast_core.models.shocks.diagnosis import Diagnosis, diagnose
from tourcast_core.models.transforms import LogScale
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series

# A squared t-ratio. With a dozen holidays on trial, chance passes this in about 1 series in 70.
_EVIDENCE = 10.5
_MOST_HOLIDAYS = 4
_YEARS_USED = 15


@dataclass(frozen=True)
class Explained(Model):
    """Take out the effects of `regressors`, and of the holidays that help; then put them back.

    Effects are shares of the level, estimated outside shocks by a regression with ARIMA errors.
    """

    model: Model
    regressors: tuple[Regressor, ...] = ()
    holidays: bool = False

    def minimum_length(self, frequency: Frequency) -> int:
        return self.model.minimum_length(frequency)

    def estimate(self, history: Series) -> Fitted:
        try:
            influences = self._influences(diagnose(history))
        except FitError:
            influences = None
        if influences is None:
            return self.model.fit(history)
        return FittedExplained(self.model.fit(influences.removed(history)), influences)

    def _influences(self, diagnosis: Diagnosis) -> Influences | None:
        history, year = diagnosis.series, diagnosis.series.frequency.per_year
        on_trial = HOLIDAYS if self.holidays and 4 <= year <= len(history) // 2 else ()
        candidates = (*self.regressors, *on_trial)
        if not candidates:
            return None
        start = 0 if self.regressors else max(len(history) - _YEARS_USED * year, 0)
        rows = design(candidates, history, 0)
        logs, doubted = _evidence(diagnosis, rows[: len(self.regressors)])
        rows[len(self.regressors) :, diagnosis.in_shock] = 0.0
        order = Order(0, 1, 1, 0, 1, 1, year)
        if history.frequency.in_days or len(history) < 3 * year or year == 1:
            order, logs = Order(1, 1, 1), _without_short_cycle(logs, history)
        logs, doubted, rows = (logs - doubted)[start:], doubted[start:], rows[:, start:]
        chosen = [k for k in range(len(self.regressors)) if np.ptp(rows[k]) > 0]
        errors = estimate(Sample(logs, rows[chosen]), order)
        trials = [k for k in range(len(self.regressors), len(rows)) if np.ptp(rows[k]) > 1e-9]
        chosen = _add_helpful(errors, logs, rows, chosen, trials)
        if not chosen:
            return None
        explained = errors.predict(Sample(logs, rows[chosen]), 0).effects @ rows[chosen]
        # A doubted value that the chosen regressors go some way to explain is evidence after all.
        sample = Sample(logs + doubted * (explained * doubted > 0.2 * doubted**2), rows[chosen])
        effects = estimate(sample, order, errors).predict(sample, 0).effects
        return Influences(tuple(candidates[k] for k in chosen), effects, diagnosis.scale)


def _evidence(diagnosis: Diagnosis, given: Floats) -> tuple[Floats, Floats]:
    """The logs that effects are estimated from, with shocks filled in, and the part in doubt.

    In doubt are the two largest one-off values: a holiday must not be chosen just to explain a
    typing error. What the planner's `given` regressors may explain is left as it is.
    """
    unexplained, values = ~given.any(axis=0), diagnosis.calmed.values
    if len(given):
        values = np.where(diagnosis.in_shock & unexplained, values, diagnosis.series.values)
    doubted = diagnosis.excess * unexplained
    doubted[np.argsort(-np.abs(doubted))[2:]] = 0.0
    return diagnosis.scale.forward(values), doubted


def _without_short_cycle(logs: Floats, history: Series) -> Floats:
    """A yearly curve through days or weeks is left in, as it would swallow part of each holiday."""
    cycle = learn_seasons(logs, history.first).cycle
    return logs if cycle is None else logs - cycle[: logs.size]


def _add_helpful(
    errors: Estimate, logs: Floats, rows: Floats, chosen: list[int], trials: list[int]
) -> list[int]:
    """Add the best row on trial, for as long as one lowers the error variance beyond doubt."""

    def variance(indices: list[int]) -> float:
        return errors.predict(Sample(logs, rows[indices]), 0).variance

    reached = variance(chosen)
    for _ in range(min(_MOST_HOLIDAYS, len(trials))):
        lowest, best = min((variance([*chosen, k]), k) for k in trials if k not in chosen)
        spare = errors.observations - len(chosen) - 15
        if not (lowest > 1e-12 and spare * np.log(reached / lowest) > _EVIDENCE):
            break
        chosen, reached = [*chosen, best], lowest
    return chosen


@dataclass(frozen=True, eq=False)
class Influences:
    regressors: tuple[Regressor, ...]
    effects: Floats
    scale: LogScale

    def removed(self, history: Series) -> Series:
        effects = self.effects @ design(self.regressors, history, 0)
        return history.with_values(self._shifted(history.values, -effects))

    def restored(self, history: Series, forecast: Floats) -> Floats:
        effects = self.effects @ design(self.regressors, history, forecast.size)
        return self._shifted(forecast, effects[len(history) :])

    def _shifted(self, values: Floats, effects: Floats) -> Floats:
        """A closed market stays at zero, whatever the occasion."""
        return values + effects if self.scale.offset is None else values * np.exp(effects)


@dataclass(frozen=True)
class FittedExplained(Fitted):
    inner: Fitted
    influences: Influences

    def forecast(self, history: Series, horizon: int) -> Floats:
        plain = self.inner.forecast(self.influences.removed(history), horizon)
        return self.influences.restored(history, plain)

    def describe(self) -> str:
        return self.inner.describe()

    def parts(self, history: Series, horizon: int) -> list[Part]:
        parts = self.inner.parts(self.influences.removed(history), horizon)
        return [replace(part, path=self.influences.restored(history, part.path)) for part in parts]

    def residuals(self, history: Series) -> Floats:
        return self.inner.residuals(self.influences.removed(history))
