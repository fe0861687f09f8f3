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
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Floats, Series

_LOGGERS = ("prophet", "prophet.models", "prophet.plot", "cmdstanpy")


@dataclass(frozen=True, eq=False)
class FittedProphet(Fitted):
    """A curve in time, so values newer than the fit do not move it."""

    curve: Any

    def forecast(self, history: Series, horizon: int) -> Floats:
        predicted = self.curve.predict(_dates(history.last + 1, horizon))
        return np.array(predicted["yhat"], dtype=np.float64)

    def describe(self) -> str:
        seasons = f" with {self.curve.seasonality_mode} seasons" if self.curve.seasonalities else ""
        return f"Prophet{seasons}"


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
        frame = _dates(history.first, len(history)).assign(y=history.values)
        try:
            with tempfile.TemporaryDirectory("", "tourcast-", ignore_cleanup_errors=True) as folder:
                curve.fit(frame, output_dir=folder)
        except (OSError, RuntimeError) as error:
            # cmdstanpy wraps a failure to start Stan in the same error as a failed search.
            if isinstance(cause := error.__cause__ or error, OSError):
                reason = f"Prophet could not run, or use the temporary folder ({cause.strerror})"
                raise FitError(reason) from None
            raise FitError("Prophet's optimiser found no fit") from None
        return FittedProphet(curve)


def _dates(first: Period, count: int) -> pd.DataFrame:
    return pd.DataFrame({"ds": first.days(count).astype("datetime64[D]")})


@cache
def _package() -> Any:
    # Before the import, which itself complains of plotting libraries that are not needed.
    for name in _LOGGERS:
        logging.getLogger(name).disabled = True
    import prophet

    return prophet
