"""The way back from a shock, as a share of the level before it. Times here are in years."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.models.base import Fitted, Model, bridged
from tourcast_core.models.shocks.blocks import Blocks
from tourcast_core.models.shocks.diagnosis import Diagnosis, Shock, State, diagnose
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series

# A collapse goes on shaping the forecast for this long after it has ended.
AFTERMATH = 2.0
# Below the first share a market is shut, and nothing says when it will open. At the second it is open.
_SHUT, _OPEN = 0.05, 0.15


@dataclass(frozen=True)
class Course:
    """Where a recovery stands, and where it is heading."""

    share: float  # of the level before the shock, now
    momentum: float  # recent change in that share, a year
    rate: float  # the gap shrinks by exp(-rate) a year

    def shares(self, years: Floats) -> Floats:
        carried = 0.2 * self.momentum * 0.3 * -np.expm1(-years / 0.3)
        level = np.maximum(self.share + carried, 0.0)
        return np.asarray(level + (1.0 - level) * -np.expm1(-self.rate * years))


def current_shock(diagnosis: Diagnosis) -> Shock | None:
    """The shock that still bears on the forecast, if one does."""
    if not diagnosis.shocks:
        return None
    shock, series = diagnosis.shocks[-1], diagnosis.series
    since = (len(series) - shock.stop) / series.frequency.per_year
    lingers = shock.is_collapse and since < AFTERMATH and shock.start > 0
    return shock if shock.state is State.ONGOING or lingers else None


def course_of(diagnosis: Diagnosis, shock: Shock) -> Course:
    series, blocks = diagnosis.series, Blocks.of(diagnosis.series)
    usual = diagnosis.usual(shock, len(series)) + 0.0 * series.values
    count = -((shock.start - len(series)) // blocks.size)
    expected, actual = blocks.means(usual)[-count:], blocks.means(series.values)[-count:]
    known = expected > 0.05 * np.nanmax(expected)
    if not known.any():
        return Course(1.0, 0.0, 0.0)
    shares, times = actual[known] / expected[known], (np.flatnonzero(known) + 1 - known.size)
    times, say = times / blocks.a_year, (expected[known] / expected[known].max()) ** 2
    lowest = shares.min()
    reopened = np.flatnonzero(shares <= lowest + 0.2 * max(1 - lowest, 0))[-1]
    age = -times[reopened]

    start = min(reopened, max(shares.size - 3, 0))
    weights = (say * np.exp(times / 0.6))[start:]
    centred = times[start:] - np.average(times[start:], weights=weights)
    momentum = (
        (weights * centred)
        @ shares[start:]
        / ((weights * centred) @ centred + 1e-3 * weights.sum())
    )
    weights = say * np.exp((times - times[-1]) / (0.05 + 0.14 * age))
    share = max(np.average(shares - 0.3 * momentum * times, weights=weights), 0.0)

    duration = known.size / blocks.a_year
    openness = np.clip((share - _SHUT) / (_OPEN - _SHUT), 0, 1)
    rate = openness * 2.5 / (0.5 + duration) ** 0.8 / (1 + (age / 2) ** 2)
    return Course(float(share), float(momentum * (0.3 if momentum < 0 else openness)), float(rate))


@dataclass(frozen=True)
class Recovery(Model, Fitted):
    """The seasons as they were in normal times, at a level that is finding its way back."""

    def minimum_length(self, frequency: Frequency) -> int:
        return 4

    def estimate(self, history: Series) -> Fitted:
        return self

    def forecast(self, history: Series, horizon: int) -> Floats:
        diagnosis, length = diagnose(history), len(history)
        if shock := current_shock(diagnosis):
            years = np.arange(1, horizon + 1) / history.frequency.per_year
            usual = diagnosis.usual(shock, length + horizon)[length:]
            return usual * course_of(diagnosis, shock).shares(years)
        effects = diagnosis.seasons.along(length + horizon)
        adjusted = diagnosis.scale.shifted(bridged(diagnosis.cleaned.values), -effects[:length])
        level = adjusted[-max(history.frequency.per_year // 4, 1) :].mean()
        return diagnosis.scale.shifted(np.full(horizon, level), effects[length:])

    def describe(self) -> str:
        return "the current level, closing any gap that a shock has left"
