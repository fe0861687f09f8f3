"""One series' forecast: the method that the settings ask for, its backtest, and its ranges."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tourcast_core import combine, models
from tourcast_core.analyses.base import Panel, name_finder
from tourcast_core.analyses.forecast.settings import ForecastSettings
from tourcast_core.backtest import Backtest, Plan, backtest
from tourcast_core.combine.base import combined
from tourcast_core.errors import FitError
from tourcast_core.evaluation.ranges import Calibration, calibrate
from tourcast_core.memory import Memory
from tourcast_core.models.base import Model, Part
from tourcast_core.models.grey.rebuilt import RebuiltGrey
from tourcast_core.models.influences import Explained
from tourcast_core.models.regressors import Regressor
from tourcast_core.models.transforms import Damped
from tourcast_core.planning.events import Explanatory, occasions
from tourcast_core.progress import Progress
from tourcast_core.result import Note
from tourcast_core.series import Floats, Series

HEED_SHOCKS = ("auto", "recovery")
_PATHS = 1000
# A combiner learns from errors in consecutive periods.
_COMBINER_ORIGINS = 32


@dataclass(frozen=True, eq=False)
class Forecast:
    test: Backtest
    calibration: Calibration
    parts: Sequence[Part]
    regressors: tuple[Regressor, ...]
    heeds_shocks: bool  # False if the method takes a shock for normal periods

    @property
    def series(self) -> Series:
        return self.test.series

    @property
    def values(self) -> Floats:
        return self.calibration.spread.forecast

    @property
    def own(self) -> Floats:
        """What the method gave, before totals were made to add up."""
        return np.asarray(self.test.forecasts[-1])

    def moved_to(self, values: Floats) -> Forecast:
        """With other figures, and the ranges and sample paths around those."""
        spread = replace(self.calibration.spread, forecast=values)
        return replace(self, calibration=replace(self.calibration, spread=spread))

    def cut(self, horizon: int) -> Forecast:
        """Only the first periods."""
        if horizon >= self.values.size:
            return self
        whole = self.calibration.spread
        steps = {name: one[:horizon] for name, one in vars(whole).items() if one is not None}
        return replace(
            self,
            test=replace(self.test, forecasts=self.test.forecasts[:, :horizon]),
            calibration=replace(self.calibration, spread=replace(whole, **steps)),
            parts=[replace(part, path=part.path[:horizon]) for part in self.parts],
        )

    def paths(self, seed: int) -> Floats:
        """Possible futures, a row each."""
        return self.calibration.spread.paths(_draws(seed, self.values.size))


_made: Memory[Forecast | Note] = Memory(4096)


@lru_cache(maxsize=4)
def _draws(seed: int, horizon: int) -> Floats:
    half = np.random.default_rng(seed).standard_normal((_PATHS // 2, 2 * horizon + 1))
    return np.vstack([half, -half])


@dataclass(frozen=True)
class Request:
    """All that one series' own forecast depends on."""

    series: Series
    source: str  # no part of a series' identity, but printed on its charts
    horizon: int
    regressors: tuple[Regressor, ...]
    model: str
    members: tuple[str, ...]
    holidays: bool


# A series' request, given its horizon.
Requester = Callable[[Series, int], Request]


def requester(panel: Panel, settings: ForecastSettings) -> Requester:
    find = name_finder(panel.everything)
    events = [(find(event.series) if event.series else None, event) for event in settings.events]
    names = set(map(find, settings.explanatory))
    drivers = [one for one in panel.everything if one.name in names]

    def request(series: Series, horizon: int) -> Request:
        own = [event for name, event in events if name in (None, series.name)]
        others = () if series.name in names else drivers
        regressors: tuple[Regressor, ...] = (
            *occasions(own, settings.year_start),
            *(Explanatory.for_target(other, series) for other in others),
        )
        method = settings.model, settings.members, settings.holidays
        return Request(series, series.source, horizon, regressors, *method)

    return request


def make_forecasts(
    stage: str, requests: Sequence[Request], progress: Progress
) -> list[Forecast | Note]:
    """Each series by itself, or the reason that it has no forecast. Recent ones are remembered."""
    found = [_made.find(request) for request in requests]
    missing = [request for request, kept in zip(requests, found, strict=True) if kept is None]
    fresh = map(_made.keep, missing, progress.spread(stage, _attempt, missing))
    return [kept or next(fresh) for kept in found]


def _attempt(request: Request, progress: Progress) -> Forecast | Note:
    try:
        return _make(request, progress)
    except FitError as reason:
        return Note(f"Not forecast: {reason}.", request.series.name, warning=True)


def _make(request: Request, progress: Progress) -> Forecast:
    series, horizon, regressors = request.series, request.horizon, request.regressors
    length = len(series)
    if request.model in models.BY_ID:
        model = _model(models.BY_ID[request.model].model, regressors, request.holidays)
        test = backtest(series, model, Plan.leading_up_to_now(series, horizon), progress)
        _require_forecast(test)
        parts = test.fitted.parts(series, horizon) if test.fitted else []
        heeds = request.model in HEED_SHOCKS
    else:
        origins = tuple(range(max(length - _COMBINER_ORIGINS, 1), length + 1))
        plan = Plan(origins, horizon, refits=origins[::-8])
        combiner = combine.BY_ID[request.model].combiner
        forms = {id: combiner.member(models.BY_ID[id].model) for id in request.members}
        heeds = all(id in HEED_SHOCKS or isinstance(one, RebuiltGrey) for id, one in forms.items())
        members = {
            id: backtest(series, _model(form, regressors, request.holidays), plan, progress)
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
    return Forecast(
        test, calibrate(test, automatic=request.model == "auto"), parts, regressors, heeds
    )


def _require_forecast(test: Backtest) -> None:
    if test.last_failure:
        raise FitError(test.last_failure)


def _model(model: Model, regressors: tuple[Regressor, ...], holidays: bool) -> Model:
    if isinstance(model, Explained):
        return replace(model, regressors=regressors, holidays=holidays)
    return Explained(Damped(model), regressors)
