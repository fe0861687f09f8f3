"""The one grade in words: how far a simple forecast has missed in normal times."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.analyses.predictivity.windows import usual_horizon
from tourcast_core.backtest import Plan, backtest
from tourcast_core.evaluation.errors import wape
from tourcast_core.models.growth import SeasonalGrowth
from tourcast_core.models.robust import median
from tourcast_core.models.shocks.diagnosis import State, diagnose
from tourcast_core.series import Flags, Series

# Each grade, and the error that it stays below.
LEVELS = {"Easy": 0.05, "Fairly easy": 0.10, "Hard": 0.20, "Very hard": np.inf}
_MOST_TRIALS, _FEWEST_PERIODS = 8, 3


@dataclass(frozen=True)
class Grade:
    """`level` is one of LEVELS; or, where `error` is NaN, the reason that there is none."""

    level: str
    error: float
    in_shock: bool
    trials: int = 0

    def __str__(self) -> str:
        if not self.in_shock:
            return self.level
        return "In a shock" + ("" if np.isnan(self.error) else f" (usually {self.level.lower()})")

    def sentence(self) -> str:
        if np.isnan(self.error):
            usual = f"No grade: {self.level.lower()}."
        else:
            tried = "a typical trial" if self.trials > 1 else "the only trial possible"
            usual = (
                f"{self.level} to forecast in normal times: a simple forecast missed by "
                f"{self.error:.1%} in {tried}."
            )
        return usual + (" It is in a shock now, so expect larger errors." if self.in_shock else "")


def grade(series: Series) -> Grade:
    """From the median error of the latest trials, each a year long, that no shock touched."""
    if np.fmin.reduce(series.values) == np.fmax.reduce(series.values) and len(series) > 1:
        return Grade("Never changes", np.nan, False)
    diagnosis, horizon = diagnose(series), usual_horizon(series.frequency)
    in_shock = bool(diagnosis.shocks) and diagnosis.shocks[-1].state is State.ONGOING
    known = ~np.isnan(series.values)
    origins, fair = _trials(series, known & ~diagnosis.in_shock)
    if not origins:
        disturbed = _trials(series, known)[0]
        reason = "Too few normal years" if disturbed else "Too little data"
        return Grade(reason, np.nan, in_shock)
    test = backtest(series, SeasonalGrowth(), Plan(origins, horizon, refits=()))
    error = median(wape(np.where(fair, test.actuals, np.nan), test.forecasts))
    level = next((name for name, limit in LEVELS.items() if error < limit), "Mostly zero")
    return Grade(level, error, in_shock, len(origins))


def _trials(series: Series, usable: Flags) -> tuple[tuple[int, ...], Flags]:
    """The origins, and which of their steps count: those usable both then and a cycle before."""
    season, horizon = series.frequency.season, usual_horizon(series.frequency)
    starts = np.maximum(np.arange(len(series) - horizon, season - horizon, -horizon), season)
    origins, steps = starts[::-1, None], np.arange(horizon)
    padded = np.append(usable, np.zeros(horizon + season, bool))
    fair = padded[origins + steps] & padded[origins - season + steps % season]
    kept = np.flatnonzero(2 * fair.sum(axis=1) >= horizon)[-_MOST_TRIALS:]
    enough = fair[kept].sum() >= _FEWEST_PERIODS
    return tuple(origins[kept, 0].tolist()) if enough else (), fair[kept]
