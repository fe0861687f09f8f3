"""GM(1,1), NGBM(1,1), FGM(1,1) and FNGBM(1,1), as one model with two switches."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tourcast_core.errors import FitError
from tourcast_core.models.base import Fitted, Model
from tourcast_core.models.grey import rolling
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series

# A forecast has run away beyond this multiple of the largest value on record: at the first step,
# for each further year, and at most.
_RUNAWAY, _RUNAWAY_A_YEAR, _RUNAWAY_AT_MOST = 2.0, 0.5, 8.0


@dataclass(frozen=True)
class Grey(Model, Fitted):
    """A grey model on seasonally adjusted logs, rolled along to stand on the latest values.

    `windows` has the number of values to stand on for each step ahead, the last serving all
    further steps. Fitting chooses them, where they are not given, by their recent errors.
    """

    fractional: bool = False
    bernoulli: bool = False
    windows: tuple[int, ...] = ()

    def minimum_length(self, frequency: Frequency) -> int:
        return rolling.SHORTEST

    def estimate(self, history: Series) -> Grey:
        if self.windows:
            return self
        errors = rolling.window_errors(
            history.values, history.frequency.season, self.fractional, self.bernoulli
        )
        # Of windows that do equally well the longest is the steadiest.
        best = rolling.LONGEST - errors[::-1].round(9).argmin(axis=0)
        return replace(self, windows=tuple(best.tolist()))

    def window_at(self, step: int) -> int:
        return self.windows[min(step, len(self.windows)) - 1]

    def forecast(self, history: Series, horizon: int) -> Floats:
        factors = rolling.seasonal_factors(history.values, history.frequency.season)
        latest = rolling.latest_adjusted(history.values, factors, 0, max(self.windows))
        return self.project(history, factors, latest, horizon)

    def project(self, history: Series, factors: Floats, latest: Floats, horizon: int) -> Floats:
        """Extend the `latest` adjusted values, put the seasons back, and check the outcome."""
        _, lowest, highest = history.extent
        if lowest < 0:
            raise FitError("grey models cannot take negative values")
        if not latest.size:
            raise FitError("it has no recent values to stand on")
        paths = {
            window: rolling.extend(latest[-window:], self.fractional, self.bernoulli, horizon)
            for window in set(self.windows[:horizon])
        }
        path = paths[self.window_at(horizon)].copy()
        for step, window in enumerate(self.windows[:horizon]):
            path[step] = paths[window][step]
        path *= factors[(len(history) + np.arange(horizon)) % factors.size]
        years = np.arange(horizon) / history.frequency.per_year
        limits = np.minimum(_RUNAWAY + _RUNAWAY_A_YEAR * years, _RUNAWAY_AT_MOST)
        if not (path <= limits * highest).all():
            raise FitError("its curve runs away to impossible values")
        if path.min() < 0:
            raise FitError("its curve turns negative")
        return path

    @property
    def name(self) -> str:
        return f"{'F' * self.fractional}{'NGBM' if self.bernoulli else 'GM'}(1,1)"

    def describe(self) -> str:
        sizes = " to ".join(map(str, sorted({min(self.windows), max(self.windows)})))
        return f"{self.name} on the last {sizes} values, as seasonally adjusted logs"
