"""Prophet (Taylor and Letham, 2018), by its own package. Each fit runs Stan as a child process."""

from __future__ import annotations

import logging
import tempfile
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from tourcast_core.errors import FitError
from tourcast_core.models.base import Fitted, Model
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Integers, Series

_LOGGERS = ("prophet", "prophet.models", "prophet.plot", "cmdstanpy")


@dataclass(frozen=True, eq=False)
class FittedProphet(Fitted):
    """A curve in time, so values newer than the fit do not move it.

    Only the coefficients are kept: the package's own object holds the whole history several times
    over, and its `predict` takes a third as long as a fit.
    """

    days: tuple[int, int]  # of the first and last known values, between which time runs 0 to 1
    unit: float
    trend: tuple[Floats, float, float, Floats]  # changes of slope, slope, level, and their times
    seasons: tuple[tuple[float, int], ...]  # each one's length in days, and number of harmonics
    effects: Floats
    mode: str

    def forecast(self, history: Series, horizon: int) -> Floats:
        package, days = _package().Prophet, (history.last + 1).days(horizon)
        times = (days - self.days[0]) / (self.days[1] - self.days[0])
        trend = package.piecewise_linear(times, *self.trend)
        waves = [package.fourier_series(_dates(days), *season) for season in self.seasons]
        effects = np.hstack(waves) @ self.effects if waves else 0.0
        return np.asarray(self.unit * (trend + effects * (1 if self.mode == "additive" else trend)))

    def describe(self) -> str:
        return f"Prophet with {self.mode} seasons" if self.seasons else "Prophet"


@dataclass(frozen=True)
class Prophet(Model):
    """The package's defaults, except that seasons grow with the level if nothing is negative."""

    def minimum_length(self, frequency: Frequency) -> int:
        # Prophet leaves the year's pattern out until its dates span two years.
        return max(2 * frequency.season + 2, 6)

    def estimate(self, history: Series) -> Fitted:
        curve = _package().Prophet(
            seasonality_mode="additive" if np.any(history.values < 0) else "multiplicative",
            yearly_seasonality=False if history.frequency is Frequency.YEARLY else "auto",
            uncertainty_samples=0,
        )
        frame = pd.DataFrame({"ds": _dates(history.days), "y": history.values})
        try:
            with tempfile.TemporaryDirectory("", "tourcast-", ignore_cleanup_errors=True) as folder:
                curve.fit(frame, output_dir=folder)
        except (OSError, RuntimeError) as error:
            # cmdstanpy wraps a failure to start Stan in the same error as a failed search.
            if isinstance(cause := error.__cause__ or error, OSError):
                reason = f"Prophet could not run, or use the temporary folder ({cause.strerror})"
                raise FitError(reason) from None
            raise FitError("Prophet's optimiser found no fit") from None
        first, last = history.days[~np.isnan(history.values)][[0, -1]].tolist()
        found = {name: np.array(values[0]) for name, values in curve.params.items()}
        return FittedProphet(
            (first, last),
            curve.y_scale,
            (found["delta"], found["k"].item(), found["m"].item(), curve.changepoints_t),
            tuple((one["period"], one["fourier_order"]) for one in curve.seasonalities.values()),
            found["beta"],
            curve.seasonality_mode,
        )


def _dates(days: Integers) -> pd.Series[pd.Timestamp]:
    return pd.Series(days.astype("datetime64[D]"))


@cache
def _package() -> Any:
    # Before the import, which itself complains of plotting libraries that are not needed.
    for name in _LOGGERS:
        logging.getLogger(name).disabled = True
    import prophet

    return prophet
