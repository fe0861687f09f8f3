"""A ledger's periods gathered into years, quarters or months, with the ranges of their sums."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from tourcast_core.analyses.forecast.making import Forecast
from tourcast_core.analyses.forecast.settings import ForecastSettings
from tourcast_core.analyses.forecast.sums import COLLAPSED, QUANTILES, YEARS_BACK
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency, Period
from tourcast_core.planning.ledger import Ledger
from tourcast_core.series import Flags, Floats, Integers, Kind

ACTUAL, PART_ACTUAL, FORECAST = range(3)
_STEPS = 200  # between the quantiles that are kept


def year_of(day: float, year_start: int) -> Period:
    return Period.of(Frequency.YEARLY, 1970, 1, year_start).containing(day)


def typed_year(text: str, year_start: int, what: str) -> Period:
    year = Period.parse(text, year_start)
    if year.frequency is not Frequency.YEARLY or year.year_start != year_start:
        raise TourCastError(
            f"{what} must be a year such as {year_of(year.day, year_start)}, not {text}."
        )
    return year


@dataclass(frozen=True, eq=False)
class Blocks:
    """`shares` has how much of each period (a row) lies in each block (a column).

    The blocks from `opening` on hold forecasts. For those, `misses` has each series' quantiles of
    the outcome less the forecast, along its last axis.
    """

    ledger: Ledger
    first: Period
    shares: Floats
    opening: int
    misses: Floats

    @staticmethod
    def of(
        ledger: Ledger, forecasts: Sequence[Forecast], scale: Frequency, settings: ForecastSettings
    ) -> Blocks:
        own, edges = ledger.first, ledger.edges
        first = Period.of(scale, 1970, 1, settings.year_start)
        coarser = scale.per_year < own.frequency.per_year
        if not coarser or not (own.frequency.in_days or own.containing(first.day).day == first.day):
            first = own
        first = first.containing(edges[0] - 1) + 1
        days = first.days(first.containing(edges[-1]).since(first) + 1)
        shares = np.column_stack([ledger.shares(*pair) for pair in pairwise(days)])
        opening = int(shares[ledger.past :].any(axis=0).argmax())
        misses = np.empty((len(forecasts), shares.shape[1] - opening, _STEPS + 1), np.float32)
        for row, one in enumerate(forecasts):
            weights = shares[-one.values.size :, opening:]
            if one.series.kind is Kind.RATE:
                weights = weights / shares[:, opening:].sum(axis=0)
            sums = np.sort(((one.paths(settings.seed) - one.values) @ weights).T)
            misses[row] = sums[:, np.linspace(0, sums.shape[1] - 1, _STEPS + 1).round().astype(int)]
        return Blocks(ledger, first, shares, opening, misses)

    @property
    def count(self) -> int:
        return int(self.shares.shape[1])

    @cached_property
    def labels(self) -> list[str]:
        return self.first.labels(self.count)

    def place(self, period: Period) -> int | None:
        """The column of the block that a period is, if it is one."""
        place = self.first.containing(period.day).since(self.first)
        same = period.frequency is self.first.frequency and (self.first + place).day == period.day
        return place if same and 0 <= place < self.count else None

    @cached_property
    def _divisors(self) -> Floats:
        rates = np.array([one.kind is Kind.RATE for one in self.ledger.series])
        return np.where(rates[:, None], self.shares.sum(axis=0), 1.0)

    def gathered(self, rows: Floats) -> Floats:
        """Figures for every period, past and to come, by block. A block with a gap is NaN."""
        sums = np.nan_to_num(rows) @ self.shares / self._divisors
        return np.where(np.isnan(rows) @ self.shares > 0, np.nan, sums)

    @cached_property
    def _past(self) -> Floats:
        return self.gathered(np.hstack([self.ledger.history, np.zeros_like(self.ledger.model)]))

    def figures(self, values: Floats) -> Floats:
        """The actuals, and then these forecasts."""
        return np.asarray(self._past + values @ self.shares[self.ledger.past :] / self._divisors)

    @cached_property
    def no_shock(self) -> Floats:
        ledger = self.ledger
        actuals = np.hstack([ledger.history, np.full_like(ledger.model, np.nan)])
        reached = ~np.isnan(ledger.no_shock)
        sums = self.gathered(np.where(reached, ledger.no_shock, actuals))
        return np.where(reached @ self.shares > 0, sums, np.nan)

    @cached_property
    def states(self) -> Integers:
        ahead = ~self.ledger.tree.known @ self.shares[self.ledger.past :]
        whole = np.isclose(ahead, self.shares.sum(axis=0))
        return np.select([ahead == 0, whole], [ACTUAL, FORECAST], PART_ACTUAL)

    def bounds(self, figures: Floats) -> Floats:
        """At each of QUANTILES, NaN for actuals. An override moves a range as a whole."""
        tree, steps = self.ledger.tree, [round(_STEPS * share) for share in QUANTILES]
        bounds = np.full((len(steps), *figures.shape), np.nan)
        misses = np.moveaxis(self.misses[:, :, steps], 2, 0)
        bounds[:, :, self.opening :] = figures[:, self.opening :] + misses
        lowest = self.figures(self.ledger.model * tree.known) + tree.floors[:, None]
        return np.where(self.states == ACTUAL, np.nan, np.maximum(bounds, lowest))

    def chance(self, row: int, place: int, shortfall: float) -> float:
        """Of the outcome passing the figure by `shortfall` or more."""
        if self.states[row, place] == ACTUAL:
            return float(shortfall <= 0)
        return float(np.mean(self.misses[row, place - self.opening] >= shortfall))

    def growth(self, figures: Floats) -> tuple[Floats, Flags]:
        """The change on the year before, and where that year had collapsed, leaving none."""
        lag = self.first.frequency.per_year
        padded = np.hstack([np.full((len(figures), (YEARS_BACK + 1) * lag), np.nan), figures])
        earlier = [padded[:, k * lag : k * lag + self.count] for k in range(YEARS_BACK + 1)]
        before = earlier[-1]
        collapsed = (before <= 0) | (before < COLLAPSED * np.fmax.reduce(earlier))
        return figures / np.where(collapsed, np.nan, before) - 1, collapsed & ~np.isnan(figures)

    def of_base(self, figures: Floats, base: Period) -> Floats:
        """Each figure as a share of the same part of the base year."""
        lag, start = (
            self.first.frequency.per_year,
            self.first.containing(base.day).since(self.first),
        )
        same = start + (np.arange(self.count) - start) % lag
        inside = (same >= 0) & (same < self.count)
        bases = np.where(inside, figures[:, np.clip(same, 0, self.count - 1)], np.nan)
        return np.asarray(figures / np.where(bases > 0, bases, np.nan))
