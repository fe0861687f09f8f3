"""What every forecasting model is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series


@dataclass(frozen=True, eq=False)
class Part:
    """One member of a forecast, which is the weighted sum of its members' paths."""

    title: str
    form: str
    weight: float
    path: Floats


class Fitted(ABC):
    """A model whose parameters are fixed."""

    @abstractmethod
    def forecast(self, history: Series, horizon: int) -> Floats:
        """The `horizon` periods after `history`.

        `history` is what the model was fitted to, or that with newer values after it. These
        are taken in without estimating anything again.
        """

    @abstractmethod
    def describe(self) -> str:
        """The form that the fit took, such as "ARIMA(1,1,0)"."""

    def parts(self, history: Series, horizon: int) -> list[Part]:
        """The members behind the forecast, if it has any."""
        return []

    def residuals(self, history: Series) -> Floats:
        """The fit's one-step errors up to the last period, in any unit, if it has them."""
        return np.empty(0)


class Model(ABC):
    """A frozen dataclass of settings. Subclasses write `estimate`; callers use `fit`."""

    @abstractmethod
    def minimum_length(self, frequency: Frequency) -> int:
        """The fewest values that the model can be fitted to."""

    @abstractmethod
    def estimate(self, history: Series) -> Fitted:
        """Fit a history that is long enough and not constant. It may have gaps."""

    def fit(self, history: Series) -> Fitted:
        known, lowest, highest = history.extent
        needed = self.minimum_length(history.frequency)
        if known < needed:
            raise FitError(f"too short: it needs {history.frequency.count(needed)} and has {known}")
        if highest - lowest <= 1e-12 * abs(highest):
            return _Unchanging()
        return self.estimate(history)


@dataclass(frozen=True)
class _Unchanging(Fitted):
    def forecast(self, history: Series, horizon: int) -> Floats:
        return np.full(horizon, bridged(history.values)[-1])

    def describe(self) -> str:
        return "the one value that the series has held"


def bridged(values: Floats) -> Floats:
    """With straight lines across the gaps, and the nearest value held at either end."""
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    positions = np.arange(values.size)
    return np.asarray(np.interp(positions, positions[~gaps], values[~gaps]))
