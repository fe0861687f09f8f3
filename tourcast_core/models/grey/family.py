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
# Values this many times above or below the latest belong to the fall or the climb of a shock.
_OTHER_LEVEL = 1.25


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
        return self._project(history, factors, latest, horizon)

    def rebuilt(self, history: Series, horizon: int, start: int, factors: Floats) -> Floats:
        """A forecast from the values since a break at `start`, given each period's factor."""
        # Factors learnt on logs cannot reach zero, so plain means say which seasons are shut.
        plain = rolling.seasonal_factors(history.values, history.frequency.season)
        plain = np.resize(plain, factors.size)
        factors = np.where(plain > rolling.SHUT, factors, plain)
        latest = rolling.latest_adjusted(history.values, factors, start, rolling.LONGEST)
        apart = (latest * _OTHER_LEVEL < latest[-1:]) | (latest > latest[-1:] * _OTHER_LEVEL)
        latest = latest[np.flatnonzero(apart).max(initial=-1) + 1 :]
        afresh = replace(self, windows=(rolling.LONGEST,))
        return afresh._project(history, factors, latest, horizon)

    def _project(self, history: Series, factors: Floats, latest: Floats, horizon: int) -> Floats:
        values = history.values
        if np.fmin.reduce(values) < 0:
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
        path *= factors[(values.size + np.arange(horizon)) % factors.size]
        years = np.arange(horizon) / history.frequency.per_year
        limits = np.minimum(_RUNAWAY + _RUNAWAY_A_YEAR * years, _RUNAWAY_AT_MOST)
        if not np.all(path <= limits * np.fmax.reduce(values)):
            raise FitError("its curve runs away to impossible values")
        if path.min() < 0:
            raise FitError("its curve turns negative")
        return path

    def describe(self) -> str:
        name = f"{'F' * self.fractional}{'NGBM' if self.bernoulli else 'GM'}(1,1)"
        sizes = " to ".join(map(str, sorted({min(self.windows), max(self.windows)})))
        return f"{name} on the last {sizes} values, as seasonally adjusted logs"
