"""The automatic forecast: ordinary models on a repaired history, and a recovery on top."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.models.arima.family import Sarima
from tourcast_core.models.base import Fitted, Model
from tourcast_core.models.baseline import Naive, SeasonalGrowth, SeasonalNaive
from tourcast_core.models.ets.family import Ets, Theta
from tourcast_core.models.recovery import AFTERMATH, course_of, current_shock
from tourcast_core.models.shocks.diagnosis import State, diagnose
from tourcast_core.models.transforms import Damped, Logged, SeasonallyAdjusted
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series


@dataclass(frozen=True)
class Member:
    title: str
    model: Model
    weight: float


def _seasonal(model: Model) -> Model:
    return SeasonallyAdjusted(model, only_in_days=True)


MEMBERS = (
    Member("Theta", SeasonallyAdjusted(Theta()), 2),
    Member("Theta on logs", Logged(SeasonallyAdjusted(Theta())), 1),
    Member("Exponential smoothing", _seasonal(Ets()), 1),
    Member("Exponential smoothing on logs", _seasonal(Logged(Ets(multiplicative=False))), 1),
    Member("Seasonal ARIMA", _seasonal(Sarima()), 1),
    Member("Seasonal ARIMA on logs", _seasonal(Logged(Sarima())), 1),
    Member("Seasonal naive", _seasonal(SeasonalNaive()), 0.5),
    Member("Seasonal naive with growth", _seasonal(Logged(SeasonalGrowth())), 0.5),
)
_LAST_RESORT = Member("The last value", Naive(), 1)


@dataclass(frozen=True)
class Automatic(Model):
    def minimum_length(self, frequency: Frequency) -> int:
        return 1

    def estimate(self, history: Series) -> Fitted:
        cleaned, fits = diagnose(history).cleaned, {}
        for member in MEMBERS:
            with contextlib.suppress(FitError):
                fits[member] = Damped(member.model).fit(cleaned)
        return FittedAutomatic(fits or {_LAST_RESORT: _LAST_RESORT.model.fit(cleaned)})


@dataclass(frozen=True, eq=False)
class FittedAutomatic(Fitted):
    fits: dict[Member, Fitted]

    def forecast(self, history: Series, horizon: int) -> Floats:
        diagnosis, length = diagnose(history), len(history)
        paths = np.array([fit.forecast(diagnosis.cleaned, horizon) for fit in self.fits.values()])
        normal = np.average(paths, axis=0, weights=[member.weight for member in self.fits])
        shock = current_shock(diagnosis)
        if shock is None:
            return np.asarray(normal)
        year = history.frequency.per_year
        shares = course_of(diagnosis, shock).shares(np.arange(1, horizon + 1) / year)
        usual = diagnosis.usual(shock, length + horizon)[length:]
        if shock.state is State.ONGOING:
            return np.asarray(shares * (0.4 * normal + 0.6 * usual))
        say = 1 - (length - shock.stop) / year / AFTERMATH
        return np.asarray(say * shares * usual + (1 - say) * normal)

    def describe(self) -> str:
        return f"a combination of {len(self.fits)} models"
