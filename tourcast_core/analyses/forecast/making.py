"""One series' forecast: the method that the settings ask for, its backtest, and its ranges."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tourcast_core import combine, models
from tourcast_core.analyses.base import Panel, find_names
from tourcast_core.analyses.forecast.settings import ForecastSettings
from tourcast_core.backtest import Backtest, Plan, backtest
from tourcast_core.combine.base import combined
from tourcast_core.errors import FitError
from tourcast_core.evaluation.ranges import Calibration, calibrate
from tourcast_core.models.base import Model, Part
from tourcast_core.models.influences import Explained
from tourcast_core.models.regressors import Regressor
from tourcast_core.models.transforms import Damped
from tourcast_core.planning.events import Explanatory, occasions
from tourcast_core.progress import Progress
from tourcast_core.series import Floats, Series

_PATHS = 1000
# A combiner learns from errors in consecutive periods.
_COMBINER_ORIGINS = 32


@dataclass(frozen=True, eq=False)
class Forecast:
    test: Backtest
    calibration: Calibration
    parts: Sequence[Part]
    regressors: tuple[Regressor, ...]

    @property
    def series(self) -> Series:
        return self.test.series

    @property
    def values(self) -> Floats:
        return self.calibration.spread.forecast

    def paths(self, seed: int) -> Floats:
        """Possible futures, a row each."""
        return self.calibration.spread.paths(_draws(seed, self.values.size))


@lru_cache(maxsize=4)
def _draws(seed: int, horizon: int) -> Floats:
    half = np.random.default_rng(seed).standard_normal((_PATHS // 2, 2 * horizon + 1))
    return np.vstack([half, -half])


def make_forecast(
    series: Series, panel: Panel, settings: ForecastSettings, progress: Progress
) -> Forecast:
    """Raises FitError, with the reason, if the series cannot be forecast."""
    horizon, length = settings.horizon_for(series.frequency), len(series)
    regressors = _regressors(series, panel, settings)
    if settings.model in models.BY_ID:
        model = _model(models.BY_ID[settings.model].model, regressors, settings.holidays)
        test = backtest(series, model, Plan.leading_up_to_now(series, horizon), progress)
        _require_forecast(test)
        parts = test.fitted.parts(series, horizon) if test.fitted else []
    else:
        origins = tuple(range(max(length - _COMBINER_ORIGINS, 1), length + 1))
        plan = Plan(origins, horizon, refits=origins[::-8])
        combiner = combine.BY_ID[settings.model].combiner
        forms = {id: combiner.member(models.BY_ID[id].model) for id in settings.members}
        members = {
            id: backtest(series, _model(form, regressors, settings.holidays), plan, progress)
            for id, form in forms.items()
        }
        test = combined(list(members.values()), combiner, progress)
        _require_forecast(test)
        weights = np.full(len(members), np.nan) if test.weights is None else test.weights
        parts = [
            Part(models.TITLES[id], member.fitted.describe(), weight, member.forecasts[-1])
            for (id, member), weight in zip(members.items(), weights.tolist(), strict=True)
            if member.fitted and not member.last_failure
        ]
    return Forecast(test, calibrate(test, typical=settings.model == "auto"), parts, regressors)


def _require_forecast(test: Backtest) -> None:
    if test.last_failure:
        raise FitError(test.last_failure)


def _model(model: Model, regressors: tuple[Regressor, ...], holidays: bool) -> Model:
    if isinstance(model, Explained):
        return replace(model, regressors=regressors, holidays=holidays)
    return Explained(Damped(model), regressors)


def _regressors(series: Series, panel: Panel, settings: ForecastSettings) -> tuple[Regressor, ...]:
    events = [
        event
        for event in settings.events
        if not event.series or series.name in find_names(panel.everything, [event.series])
    ]
    drivers = find_names(panel.everything, settings.explanatory)
    explanatory = [
        Explanatory.for_target(other, series)
        for other in (panel.everything if drivers and series.name not in drivers else ())
        if other.name in drivers
    ]
    return (*occasions(events, settings.year_start), *explanatory)
