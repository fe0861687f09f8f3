"""How far a good forecast of a series can be expected to miss, judged from the series alone.

The constants were fitted to the automatic forecast's errors on real tourism series.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.recovery import course_of, current_shock
from tourcast_core.models.shocks.diagnosis import diagnose
from tourcast_core.series import Floats, Series

# Errors have heavier tails than the normal, the more so downward (Tukey's h distribution).
_BELOW, _ABOVE = (0.91, 0.088), (0.98, 0.02)
# Without a limit, the far tail of a wide range would swamp any sum of sample paths.
_FARTHEST_RISE = 3.0


@dataclass(frozen=True, eq=False)
class Spread:
    """The uncertainty around a forecast, on the scale log(value + offset).

    A series that goes below zero has no `offset`, and its errors are in its own unit. An error
    has three parts: `noise` is one period's own, `wander` builds up from period to period, and
    `drift` runs the same way throughout. Each is a standard deviation for every step ahead.
    """

    forecast: Floats
    offset: Floats | None
    noise: Floats
    wander: Floats
    drift: Floats

    @property
    def deviation(self) -> Floats:
        return np.asarray(np.sqrt(self.noise**2 + self.wander**2 + self.drift**2))

    def widened(self, factor: float) -> Spread:
        parts = {name: factor * getattr(self, name) for name in ("noise", "wander", "drift")}
        return replace(self, **parts)

    def reaching(self, other: Floats) -> Spread:
        """With more drift wherever the likely range would not just take in another forecast."""
        apart = self.surprises(other) * self.deviation
        lacking = np.maximum((0.8 * apart) ** 2 - self.deviation**2, 0.0)
        return replace(self, drift=np.sqrt(self.drift**2 + lacking))

    def surprises(self, actuals: Floats) -> Floats:
        """Errors, in standard deviations."""
        errors = actuals - self.forecast
        if self.offset is not None:
            errors = np.log((np.maximum(actuals, 0) + self.offset) / (self.forecast + self.offset))
        return np.asarray(errors / (self.deviation + 1e-300))

    def interval(self, level: float) -> tuple[Floats, Floats]:
        """The range that should hold a share `level` of the actuals."""
        reach = NormalDist().inv_cdf(0.5 + level / 2)
        low, high = self._at(np.array([[-reach], [reach]]))
        return low, high

    def paths(self, draws: Floats) -> Floats:
        """Possible futures, from standard normal `draws`: a row of 2 * horizon + 1 for each.

        Sum them for the range of a year. For a total, give its parts correlated draws.
        """
        horizon = self.forecast.size
        walk = np.cumsum(draws[:, horizon:-1], axis=1) / np.sqrt(np.arange(1, horizon + 1))
        errors = self.noise * draws[:, :horizon] + self.wander * walk + self.drift * draws[:, -1:]
        return self._at(errors / (self.deviation + 1e-300))

    def _at(self, normal: Floats) -> Floats:
        size, tail = (np.where(normal < 0, *pair) for pair in zip(_BELOW, _ABOVE, strict=True))
        errors = self.deviation * size * normal * np.exp(tail * normal**2)
        if self.offset is None:
            return np.asarray(self.forecast + errors)
        grown = (self.forecast + self.offset) * np.expm1(np.minimum(errors, _FARTHEST_RISE))
        return np.asarray(np.maximum(self.forecast + grown, 0.0))


def expected_spread(history: Series, forecast: Floats) -> Spread:
    diagnosis, horizon, year = diagnose(history), forecast.size, history.frequency.per_year
    offset, years = diagnosis.scale.offset, np.arange(1, horizon + 1) / year
    unit = float(np.nanmean(np.abs(history.values))) if offset is None else 1.0
    set_aside = np.where(diagnosis.in_shock, np.nan, diagnosis.excess)
    logs, lag = diagnosis.scale.forward(history.values), history.frequency.year_lag
    short = _typical_change(diagnosis.adjusted - set_aside, 1, year, 0.05 * unit, np.inf)
    long = _typical_change(logs - set_aside, lag, year, 0.1 * unit, np.inf)
    # One wild year should not widen the ranges for long, and extremes tend back to the ordinary.
    long = np.sqrt(long * _typical_change(logs - set_aside, lag, year, 0.1 * unit, 2 * long))
    long = long**0.9 * (0.08 * unit) ** 0.1
    elapsed = years
    if history.frequency.in_days:
        # Weather and holidays last for days, so neighbouring values understate the noise.
        short = max(short, 0.7 * long)
    if year > 1:
        # Seasons learnt from a few normal years take in noise, which then seems less than it is.
        short *= 1 + 2 / max(int(np.count_nonzero(~np.isnan(set_aside))) / year, 1) ** 2
        if not history.frequency.in_days:
            short = short**0.95 * (0.04 * unit) ** 0.05
        # A change on the year before is partly the two periods' own noise, which does not build up.
        long = np.sqrt(max(long**2 - 0.5 * short**2, 0.3 * long**2))
        elapsed = np.minimum(years, years**0.7)
    # Part of the noise is a misjudged level, which every step shares.
    own_noise, level = (1.02, 0.42) if year > 1 else (0.8, 0.85)
    noise, wander = np.full(horizon, own_noise * short), 0.84 * long * np.sqrt(elapsed)
    drift = np.hypot(0.02 * unit * years, level * short)
    if offset is None:
        return Spread(forecast, None, noise, wander, drift)
    shock, offsets = current_shock(diagnosis), np.full(horizon, offset)
    if shock is None:
        return Spread(forecast, offsets, noise, wander, drift)

    # In a shock the doubt is a share of the usual level, however little is left of that level.
    course = course_of(diagnosis, shock)
    usual = diagnosis.usual(shock, len(history) + horizon)[-horizon:]
    gap = min(abs(1 - course.share), 1.0)
    offsets += 0.45 * gap * usual
    own, of_usual = (forecast + offset) / (forecast + offsets), usual / (forecast + offsets)
    unsettled = np.minimum(years, 3.0) * (0.24 * gap) ** 2 + np.minimum(years, 1.0) * 0.015**2
    wander = np.hypot(own * wander, of_usual * np.sqrt(unsettled))
    rise = course.shares(horizon, year) - course.share
    # A series that is still dropping may have far to go, unless it has nearly reached zero.
    plunge = 1.4 * gap**2 * (1 - gap) if course.wait else 0.0
    # The more a recovery lurches, the less sure is the point that it has reached.
    astray = np.sqrt((0.26 * rise) ** 2 + plunge**2 + (0.5 * course.swing) ** 2)
    drift = np.hypot(own * drift, of_usual * astray)
    return Spread(forecast, offsets, own * noise, wander, drift)


@kernel
def _typical_change(values: Floats, lag: int, year: int, guess: float, cap: float) -> float:
    """The mean size of a change over `lag` periods, with recent years counting most.

    Half of any steady growth is taken to be foreseeable. The `guess` counts as one change.
    """
    fading = 0.8 ** (1.0 / max(year, 2))
    weight, mass, total = 1.0, 0.0, 0.0
    for t in range(values.size - 1, lag - 1, -1):
        if not np.isnan(values[t] - values[t - lag]):
            mass += weight
            total += weight * (values[t] - values[t - lag])
        weight *= fading if mass > 0.0 else 1.0
    foreseen = 0.5 * total / mass if mass > 1.0 and lag > year // 2 else 0.0
    weight, sizes = 1.0, 0.0
    for t in range(values.size - 1, lag - 1, -1):
        if not np.isnan(values[t] - values[t - lag]):
            sizes += weight * min(abs(values[t] - values[t - lag] - foreseen), cap) + 1e-300
        weight *= fading if sizes > 0.0 else 1.0
    return (sizes + guess) / (mass + 1.0)
