"""A ledger's periods gathered into years, quarters or months."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tourcast_core.analyses.forecast import sums
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency, Period
from tourcast_core.planning.ledger import Ledger
from tourcast_core.series import Floats, Integers, Kind

ACTUAL, PART_ACTUAL, FORECAST = range(3)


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

    The blocks from `opening` on hold forecasts.
    """

    ledger: Ledger
    first: Period
    shares: Floats

    @staticmethod
    def of(ledger: Ledger, scale: Frequency, year_start: int) -> Blocks:
        first, count = ledger.first + -ledger.past, ledger.edges.size - 1
        return Blocks(ledger, *sums.whole_blocks(first, count, scale, year_start))

    @cached_property
    def opening(self) -> int:
        return int(self.shares[self.ledger.past :].any(axis=0).argmax())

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
        return sums.gathered(rows, self.shares) / self._divisors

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
        path = self.gathered(np.where(reached, ledger.no_shock, actuals))
        return np.where(reached @ self.shares > 0, path, np.nan)

    @cached_property
    def states(self) -> Integers:
        ahead = ~self.ledger.tree.known @ self.shares[self.ledger.past :]
        whole = np.isclose(ahead, self.shares.sum(axis=0))
        return np.select([ahead == 0, whole], [ACTUAL, FORECAST], PART_ACTUAL)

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
