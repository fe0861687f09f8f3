"""What a combiner is, and how it is rolled along its members' backtests."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from tourcast_core.backtest import Backtest
from tourcast_core.kernels import kernel
from tourcast_core.models.base import Model
from tourcast_core.progress import Progress
from tourcast_core.series import Flags, Floats, Integers

# Random methods are run this often, and their forecasts averaged.
TRIALS = 10
# A combination stays within this share beyond its lowest and highest members.
_LEEWAY = 0.25


@dataclass(frozen=True, eq=False)
class Evidence:
    """The members' past forecasts for `step` periods ahead, and what then happened, oldest first.

    `ages` counts the periods from each of those to the latest known. Values are in units of the
    actuals' mean size.
    """

    forecasts: Floats
    actuals: Floats
    ages: Floats
    step: int = 1
    season: int = 1

    @property
    def errors(self) -> Floats:
        return self.forecasts - self.actuals[:, None]

    @property
    def shares(self) -> Floats:
        """What turns absolute errors into their MAPE. An actual near zero cannot take it over."""
        return np.asarray(1 / (np.maximum(np.abs(self.actuals), 0.1) * self.actuals.size))


class Rule(ABC):
    """What a combiner has learnt. `weights` has a figure for each member, where that is sense."""

    weights: Floats | None = None

    @abstractmethod
    def apply(self, forecasts: Floats) -> Floats:
        """Combine an array of origins by steps by members into one of origins by steps.

        The origins are those of the evidence and then later ones, in its units. The result for
        one origin may draw on earlier ones, but never on a later one.
        """

    def further(self) -> Rule:
        """The rule for further steps, which have no evidence of their own."""
        return self


@dataclass(frozen=True, eq=False)
class WeightedMean(Rule):
    weights: Floats

    def apply(self, forecasts: Floats) -> Floats:
        return forecasts @ self.weights


class Combiner(ABC):
    """A frozen dataclass of settings.

    With fewer than `fewest` past errors the members are simply averaged. Along a backtest it
    learns `lessons` times (at each origin, if None), and afresh at each of `steps` ahead.
    """

    fewest: ClassVar[int] = 3
    lessons: ClassVar[int | None] = 8
    steps: ClassVar[tuple[int, ...]] = (1, 2, 3, 6, 12)

    @abstractmethod
    def learn(self, evidence: Evidence) -> Rule: ...

    def member(self, model: Model) -> Model:
        """The form of a model to backtest for this combiner."""
        return model


@dataclass(frozen=True)
class Holdout:
    """The paper's design: one step ahead, learnt once at `origin` and tested from there on."""

    origin: int
    step: int


def combined(
    members: Sequence[Backtest],
    combiner: Combiner,
    progress: Progress | None = None,
    holdout: Holdout | None = None,
) -> Backtest:
    """The combination's own backtest. A member that fails at an origin sits that origin out."""
    progress = progress or Progress()
    first = members[0]
    stacked = np.stack([member.forecasts for member in members], axis=-1)
    present = ~np.isnan(stacked[:, 0])
    teams = present @ (1 << np.arange(len(members)))
    forecasts, weights = np.full(first.forecasts.shape, np.nan), None
    edges = [step - 1 for step in combiner.steps if step <= stacked.shape[1]] + [stacked.shape[1]]
    spans = [(holdout.step - 1, holdout.step)] if holdout else list(pairwise(edges))
    lessons = [*_lesson_rows(first, combiner, holdout), len(stacked)]
    for team in set(teams[lessons[0] :].tolist()) - {0}:
        own, usable = teams == team, (teams & team) == team
        playing = present[own.argmax()]
        theirs, rows = np.ascontiguousarray(stacked[:, :, playing]), np.flatnonzero(own)
        cuts = np.searchsorted(rows, lessons).tolist()
        for (start, stop), (low, high) in zip(pairwise(lessons), pairwise(cuts), strict=True):
            if low < high:
                values, rule = _teach(
                    first, theirs[:stop], usable, start, spans, combiner, progress
                )
                forecasts[rows[low:high]] = values[rows[low:high]]
        if own[-1] and rule.weights is not None:
            weights = np.zeros(len(members))
            weights[playing] = rule.weights
    lowest, highest = np.fmin.reduce(stacked, axis=-1), np.fmax.reduce(stacked, axis=-1)
    forecasts = forecasts.clip(lowest - _LEEWAY * abs(lowest), highest + _LEEWAY * abs(highest))
    failures = {origin: first.failures[origin] for origin in first.origins[teams == 0].tolist()}
    return Backtest(first.series, first.origins, forecasts, failures, weights=weights)


def _lesson_rows(test: Backtest, combiner: Combiner, holdout: Holdout | None) -> list[int]:
    count, start = len(test.origins), 0
    if holdout:
        start = int(np.searchsorted(test.origins, holdout.origin))
    if combiner.lessons is None:
        return list(range(start, count))
    if holdout:
        return [start]
    spread = np.linspace(min(combiner.fewest, count - 1), count - 1, combiner.lessons)
    return sorted({0, *spread.astype(int).tolist()})


def _teach(
    test: Backtest,
    forecasts: Floats,
    usable: Flags,
    row: int,
    spans: list[tuple[int, int]],
    combiner: Combiner,
    progress: Progress,
) -> tuple[Floats, Rule]:
    """Learn from what is known at `row`, and combine that row and the later ones.

    A span of steps with too few errors keeps the rule of the one before. The first is returned.
    """
    count, _, size = forecasts.shape
    values, season = np.full(forecasts.shape[:2], np.nan), test.series.frequency.season
    rule: Rule = WeightedMean(np.full(size, 1 / size))
    rules, sequence, unit = [], usable[:count], 1.0
    for near, far in spans:
        progress.check()
        past, seen, ages, rows, level = _known(
            forecasts, test.actuals, test.origins, usable, row, near
        )
        if size > 1 and seen.size >= combiner.fewest and level > 0:
            unit, sequence = level, rows
            rule = combiner.learn(Evidence(past, seen, ages, near + 1, season))
        else:
            rule = rule.further()
        values[sequence, near:far] = unit * rule.apply(forecasts[sequence, near:far] / unit)
        rules.append(rule)
    return values, rules[0]


@kernel
def _known(
    forecasts: Floats, actuals: Floats, origins: Integers, usable: Flags, row: int, near: int
) -> tuple[Floats, Floats, Floats, Flags, float]:
    """One step's evidence at `row`; its rows together with the later ones; and its unit."""
    count, _, size = forecasts.shape
    past, seen, ages = np.empty((count, size)), np.empty(count), np.empty(count)
    rows, known, total = np.empty(count, np.bool_), 0, 0.0
    for t in range(count):
        age = origins[row] - 1 - near - origins[t]
        rows[t] = usable[t] and (age < 0 or not np.isnan(actuals[t, near]))
        if rows[t] and age >= 0:
            for member in range(size):
                past[known, member] = forecasts[t, near, member]
            seen[known], ages[known] = actuals[t, near], age
            known, total = known + 1, total + abs(actuals[t, near])
    unit = total / known
    # Rounding gives a random search the very same problem in any unit.
    for t in range(known):
        seen[t] = np.rint(seen[t] / unit * 1e7) / 1e7
        for member in range(size):
            past[t, member] = np.rint(past[t, member] / unit * 1e7) / 1e7
    return past[:known], seen[:known], ages[:known], rows, unit
