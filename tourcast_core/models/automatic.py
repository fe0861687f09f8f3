"""The automatic forecast: ordinary models on a repaired history, and a recovery on top."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.kernels import kernel
from tourcast_core.models.arima.family import Sarima
from tourcast_core.models.base import Fitted, Model, Part
from tourcast_core.models.baseline import Naive, SeasonalNaive
from tourcast_core.models.ets.family import Ets, Theta
from tourcast_core.models.growth import GrowingBest, GrowingLevel, SeasonalGrowth
from tourcast_core.models.recovery import AFTERMATH, Recovery, course_of, current_shock
from tourcast_core.models.robust import deviation, median
from tourcast_core.models.shocks.diagnosis import State, diagnose
from tourcast_core.models.transforms import Damped, Logged, SeasonallyAdjusted
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series


@dataclass(frozen=True)
class Member:
    """`weights` are for days and weeks, for months to half-years, and for years.

    Days and weeks are noisy, so steady levels get more say. A few yearly values cannot carry the
    more flexible models.
    """

    title: str
    model: Model
    weights: tuple[float, float, float]

    def weight_for(self, frequency: Frequency) -> float:
        return self.weights[0 if frequency.in_days else 2 if frequency is Frequency.YEARLY else 1]


def _seasonal(model: Model) -> Model:
    return SeasonallyAdjusted(model, own_season=True)


MEMBERS = (
    Member("Current level with growth", SeasonallyAdjusted(GrowingLevel()), (3, 4, 2)),
    Member("Last quarter's level with growth", SeasonallyAdjusted(GrowingLevel(0.25)), (4, 0, 0)),
    Member("Last year's level with growth", SeasonallyAdjusted(GrowingLevel(1.0)), (5, 2, 0)),
    Member("Seasonal naive with growth", _seasonal(SeasonalGrowth()), (2, 2, 12)),
    Member("A year before, with growth", SeasonalGrowth(yearly=True), (5, 0, 0)),
    Member("Seasonal naive", _seasonal(SeasonalNaive()), (0, 1, 0)),
    Member("Best recent year with growth", GrowingBest(), (0, 0, 4)),
    Member("Theta", SeasonallyAdjusted(Theta()), (2, 2, 0)),
    Member("Theta on logs", Logged(SeasonallyAdjusted(Theta())), (0, 1, 1)),
    Member("Exponential smoothing", _seasonal(Ets()), (0, 2, 0)),
    Member("Exponential smoothing on logs", _seasonal(Logged(Ets(False))), (2, 2, 0)),
    Member("Seasonal ARIMA", _seasonal(Sarima()), (2, 2, 1)),
    Member("Seasonal ARIMA on logs", _seasonal(Logged(Sarima())), (0, 2, 0)),
)
_LAST_RESORT = Member("The last value", Naive(), (1, 1, 1))
_RECOVERY_WEIGHT = 0.7


@dataclass(frozen=True)
class Automatic(Model):
    def minimum_length(self, frequency: Frequency) -> int:
        return 1

    def estimate(self, history: Series) -> Fitted:
        cleaned, fits = diagnose(history).cleaned, {}
        for member in MEMBERS:
            if member.weight_for(history.frequency):
                with contextlib.suppress(FitError):
                    fits[member] = Damped(member.model).fit(cleaned)
        return FittedAutomatic(fits or {_LAST_RESORT: _LAST_RESORT.model.fit(cleaned)})


@dataclass(frozen=True, eq=False)
class FittedAutomatic(Fitted):
    fits: dict[Member, Fitted]

    def forecast(self, history: Series, horizon: int) -> Floats:
        weights, paths = self._weighted_paths(history, horizon)
        return np.asarray(weights @ paths)

    def describe(self) -> str:
        if _LAST_RESORT in self.fits:
            return "the last value, as the history is too short for any model"
        return f"a weighted mean of {len(self.fits)} models"

    def parts(self, history: Series, horizon: int) -> list[Part]:
        weights, paths = self._weighted_paths(history, horizon)
        names = [(member.title, fit.describe()) for member, fit in self.fits.items()]
        names.append(("Recovery from the shock", Recovery().describe()))
        return [Part(*names[k], float(weights[k]), paths[k]) for k in np.flatnonzero(weights)]

    def residuals(self, history: Series) -> Floats:
        """The mean of those of the members that have them, outside shocks, each on one scale."""
        diagnosis = diagnose(history)
        found = [fit.residuals(diagnosis.cleaned) for fit in self.fits.values()]
        found = [errors / errors.std() for errors in found if errors.size and errors.std() > 0]
        if not found:
            return np.empty(0)
        count = min(errors.size for errors in found)
        return np.asarray(np.mean([e[-count:] for e in found], 0)[~diagnosis.in_shock[-count:]])

    def _weighted_paths(self, history: Series, horizon: int) -> tuple[Floats, Floats]:
        """A row for each member and, while a shock bears on the series, one for the recovery."""
        diagnosis, length, year = diagnose(history), len(history), history.frequency.per_year
        paths = np.array([fit.forecast(diagnosis.cleaned, horizon) for fit in self.fits.values()])
        _rein_in(paths)
        in_season = ~diagnosis.shut_ahead(horizon)
        if diagnosis.scale.offset is not None:
            paths = in_season * np.maximum(paths, 0.0)
        weights = np.array([member.weight_for(history.frequency) for member in self.fits], float)
        weights /= weights.sum()
        shock = current_shock(diagnosis)
        if shock is None:
            return weights, paths
        shares = course_of(diagnosis, shock).shares(horizon, year)
        usual = diagnosis.usual(shock, length + horizon)[length:]
        recovering = in_season * shares * usual
        if shock.state is State.ONGOING:
            # The members forecast a world without the shock, so they too are scaled down.
            say, paths = _RECOVERY_WEIGHT, paths * shares
        else:
            say = 1 - (length - shock.stop) / year / AFTERMATH
        return np.append(weights * (1 - say), say), np.vstack([paths, recovering])


@kernel
def _rein_in(paths: Floats) -> None:
    """Hold each member near the others, so that one that runs away cannot take the mean along."""
    for step in range(paths.shape[1] if len(paths) > 3 else 0):
        column = paths[:, step].copy()
        centre = median(column)
        reach = max(4.0 * deviation(column), 0.1 * abs(centre))
        for k in range(column.size):
            paths[k, step] = min(max(column[k], centre - reach), centre + reach)
