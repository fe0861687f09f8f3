"""The way back from a shock, as a share of the level before it. Times here are in years."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.base import Fitted, Model, bridged
from tourcast_core.models.shocks.blocks import Blocks
from tourcast_core.models.shocks.diagnosis import Diagnosis, Shock, State, diagnose
from tourcast_core.models.shocks.scan import COLLAPSE
from tourcast_core.periods import Frequency
from tourcast_core.series import Floats, Series

# A collapse goes on shaping the forecast for this long after it has ended.
AFTERMATH = 1.0
# Below the first share a market is shut, and nothing says when it opens. At the second it is open.
_SHUT, _OPEN = 0.05, 0.15


@dataclass(frozen=True)
class Course:
    """Where a recovery stands and where it is heading, as shares of the level before the shock."""

    share: float
    target: float
    rate: float  # the gap between the two shrinks by exp(-rate) a year
    wait: float = 0.0  # before it starts to
    swing: float = 0.0  # the share's mean move from month to month, over the last half-year

    def shares(self, horizon: int, per_year: int) -> Floats:
        years = np.maximum(np.arange(1, horizon + 1) / per_year - self.wait, 0.0)
        return np.asarray(self.target + (self.share - self.target) * np.exp(-self.rate * years))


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
    unused = np.isnan(series.values) | diagnosis.strays | (np.abs(diagnosis.excess) > COLLAPSE)
    usual = np.where(unused, np.nan, diagnosis.usual(shock, len(series)))
    count = math.ceil((len(series) - shock.start) / blocks.size)
    expected, actual = blocks.means(usual)[-count:], blocks.means(series.values)[-count:]
    telling = expected > 0.05 * np.fmax.reduce(expected)
    if not telling.any():
        return Course(1.0, 1.0, 0.0)
    shares, times = actual[telling] / expected[telling], np.flatnonzero(telling) / blocks.a_year
    times -= times[-1]
    say = (expected[telling] / expected[telling].max()) ** 2
    share, momentum, age = _standing(shares, times, say, max(blocks.a_year // 4, 2))

    duration, lowest = count / blocks.a_year, float(shares.min())
    stirring = max(share - shares[times >= -0.25].min(), 0.0)
    openness = min(max((share + stirring - _SHUT) / (_OPEN - _SHUT), 0.0), 1.0)
    # A young shock, or a rebound under way, points to a full return. Without either, most of a
    # shallow fall is likely to last, while about half of a closure comes back.
    evidence = max(math.exp(-duration / 0.42), -math.expm1(-max(momentum, 0.0) / 0.35))
    regained = min(0.15 + 0.4 * (1 - lowest), 1.0)
    regained += (1 - regained) * evidence
    # A market that is near or past its old level, and still rising, carries on past it.
    rising = min(max(momentum, 0.0), 1.0)
    ceiling = (max(share, 1.0) if rising else 1.0) + 0.08 * rising * min(share, 1.0) ** 2
    # A short shock mends fast and a long one slowly, and every recovery slows as it ages.
    rate = openness * 3.5 / (0.4 + duration) / (1 + (age / 3.5) ** 2)
    # While the series is still dropping, the bottom has not been seen.
    before = shares[-2] if shares.size > 1 else 1.0
    falling = blocks.a_year >= 12 and shares[-1] == lowest and before - lowest > 0.1
    moves = np.diff(shares[-7:]) if blocks.a_year >= 12 else shares[:0]
    swing = float(np.abs(moves).sum()) / max(moves.size, 1)
    target = share + regained * (ceiling - share)
    return Course(share, target, rate, 0.17 if falling else 0.0, swing)


@kernel
def _standing(
    shares: Floats, times: Floats, say: Floats, fewest: int
) -> tuple[float, float, float]:
    """The share now, its change a year, and the time since it left the bottom."""
    lowest, bottom = shares.min(), shares.size - 1
    while shares[bottom] > lowest + 0.2 * max(1.0 - lowest, 0.0):
        bottom -= 1
    age = -times[bottom]
    mass = mean_time = mean_share = squares = products = 0.0
    for t in range(max(min(bottom, shares.size - fewest), 0), shares.size):
        weight = say[t] * np.exp(times[t] / 1.3)
        mass += weight
        mean_time += weight * times[t]
        mean_share += weight * shares[t]
        squares += weight * times[t] ** 2
        products += weight * times[t] * shares[t]
    spread = squares - mean_time**2 / mass + 1e-3 * mass
    momentum = (products - mean_time * mean_share / mass) / spread
    # Early on only the latest value counts; as the recovery steadies, more of them do.
    mass = total = 0.0
    for t in range(shares.size):
        weight = say[t] * np.exp(times[t] / (0.03 + 0.17 * age))
        mass += weight
        total += weight * (shares[t] - 0.2 * momentum * times[t])
    return max(total / mass, 0.0), momentum, age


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
            usual = diagnosis.usual(shock, length + horizon)[length:]
            return usual * course_of(diagnosis, shock).shares(horizon, history.frequency.per_year)
        effects = diagnosis.seasons.along(length + horizon)
        adjusted = diagnosis.scale.shifted(bridged(diagnosis.cleaned.values), -effects[:length])
        level = adjusted[-max(history.frequency.per_year // 4, 1) :].mean()
        return diagnosis.scale.shifted(np.full(horizon, level), effects[length:])

    def describe(self) -> str:
        return "the current level, closing any gap that a shock has left"
