"""Calendar periods, from a day to a fiscal year."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from tourcast_core.errors import TourCastError

EPOCH = date(1970, 1, 1).toordinal()
_EPOCH_MONTH = 1970 * 12
_FACTS = {
    "daily": (1, 365, "day"),
    "weekly": (7, 52, "week"),
    "monthly": (1, 12, "month"),
    "quarterly": (3, 4, "quarter"),
    "half-yearly": (6, 2, "half-year"),
    "yearly": (12, 1, "year"),
}


class Frequency(Enum):
    """How long a period is, finest first.

    `step` is a period's length: in days if `in_days`, and otherwise in months. `season` is the
    periods in the shortest seasonal cycle: a week for days, and otherwise a year. `year_lag` is
    those in a year's whole cycles: 364 days keep the weekdays in step.
    """

    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"
    QUARTERLY = "quarterly"
    HALF_YEARLY = "half-yearly"
    YEARLY = "yearly"

    def __init__(self, value: str) -> None:
        self.step, self.per_year, self.noun = _FACTS[value]
        self.in_days = self.per_year > 12
        self.season = 7 if self.noun == "day" else self.per_year
        self.year_lag = self.per_year // self.season * self.season

    def count(self, periods: int) -> str:
        """A length in words, such as "18 months"."""
        return f"{periods:,} {self.noun}{'' if periods == 1 else 's'}"


@dataclass(frozen=True, slots=True)
class Period:
    """One day, week, month, quarter, half-year or year.

    `start` is the first day, counted from 1970-01-01, for days and weeks; for the rest it is the
    first month, as `year * 12 + month - 1`. `year_start` is the month that opens the year in
    which quarters, half-years and years are numbered.
    """

    frequency: Frequency
    start: int
    year_start: int = 1

    @staticmethod
    def of(frequency: Frequency, year: int, number: int = 1, year_start: int = 1) -> Period:
        """Month, quarter or half `number` of the year that opens in `year`."""
        start = year * 12 + year_start - 1 + (number - 1) * frequency.step
        return Period(frequency, start, 1 if frequency is Frequency.MONTHLY else year_start)

    @staticmethod
    def starting(day: date, frequency: Frequency = Frequency.DAILY) -> Period:
        """The day, or the week that starts on it."""
        return Period(frequency, day.toordinal() - EPOCH)

    @staticmethod
    def parse(text: str, year_start: int = 1) -> Period:
        """Read a period as TourCast prints it. `year_start` places those written as 2024/25."""
        try:
            return _parse(text.strip().upper(), year_start)
        except ValueError:
            raise TourCastError(
                f"“{text}” is not a period. Write it as 2024, 2024-H1, 2024-Q3, 2024-07 or "
                "2024-07-15; a fiscal year such as 2024/25 also needs the month that starts it."
            ) from None

    def __add__(self, periods: int) -> Period:
        start = self.start + int(periods) * self.frequency.step
        return Period(self.frequency, start, self.year_start)

    def since(self, earlier: Period) -> int:
        """How many periods after `earlier` this one comes."""
        return (self.start - earlier.start) // self.frequency.step

    def days(self, count: int) -> NDArray[np.int64]:
        """The first day, counted from 1970-01-01, of this period and the `count - 1` after it."""
        starts = self.start + self.frequency.step * np.arange(count, dtype=np.int64)
        if self.frequency.in_days:
            return starts
        months = (starts - _EPOCH_MONTH).astype("datetime64[M]")
        return months.astype("datetime64[D]").astype(np.int64)

    def containing(self, day: float) -> Period:
        """The period of this one's calendar in which a day, counted from 1970-01-01, falls."""
        position = int(day // 1)
        if not self.frequency.in_days:
            month = np.datetime64(position, "D").astype("datetime64[M]")
            position = int(month.astype(np.int64)) + _EPOCH_MONTH
        return self + (position - self.start) // self.frequency.step

    @property
    def day(self) -> int:
        """The first day, counted from 1970-01-01."""
        return self.first_day.toordinal() - EPOCH

    @property
    def first_day(self) -> date:
        if self.frequency.in_days:
            return date.fromordinal(self.start + EPOCH)
        return date(self.start // 12, self.start % 12 + 1, 1)

    def labels(self, count: int) -> list[str]:
        """This period and the `count - 1` after it, as printed."""
        return [str(self + offset) for offset in range(count)]

    def __str__(self) -> str:
        if self.frequency.in_days:
            return self.first_day.isoformat()
        if self.frequency is Frequency.MONTHLY:
            return f"{self.start // 12:04d}-{self.start % 12 + 1:02d}"
        year, month = divmod(self.start - self.year_start + 1, 12)
        name = f"{year:04d}" if self.year_start == 1 else f"{year:04d}/{(year + 1) % 100:02d}"
        if self.frequency is Frequency.YEARLY:
            return name
        letter = "Q" if self.frequency is Frequency.QUARTERLY else "H"
        return f"{name}-{letter}{month // self.frequency.step + 1}"


def stretch_of_days(since: str, until: str, year_start: int = 1) -> tuple[int, int]:
    """The first day of one typed period, and the day after the last of another."""
    start, stop = Period.parse(since, year_start).day, (Period.parse(until, year_start) + 1).day
    if stop <= start:
        raise TourCastError(f"{until} comes before {since}. Put the earlier period first.")
    return start, stop


_PARTS = {"Q": Frequency.QUARTERLY, "H": Frequency.HALF_YEARLY}


def _parse(text: str, year_start: int) -> Period:
    if day := re.fullmatch(r"([12]\d{3})[-/.](\d\d?)[-/.](\d\d?)", text):
        return Period.starting(date(*map(int, day.groups())))
    block = re.fullmatch(r"([12]\d{3})(?:/(\d\d))?(?:[- ]?([QH])(\d))?", text)
    if block and (not block[2] or (year_start != 1 and int(block[2]) == (int(block[1]) + 1) % 100)):
        frequency = _PARTS.get(block[3], Frequency.YEARLY)
        year, number, opens = int(block[1]), int(block[4] or 1), year_start if block[2] else 1
    elif month := re.fullmatch(r"([12]\d{3})[-/.M ](\d\d?)", text):
        frequency, year, number, opens = Frequency.MONTHLY, int(month[1]), int(month[2]), 1
    else:
        raise ValueError(text)
    if not 1 <= number <= frequency.per_year:
        raise ValueError(text)
    return Period.of(frequency, year, number, opens)
