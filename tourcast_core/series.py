"""A series of values on a regular calendar."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency, Period

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


class Kind(Enum):
    """A count sums over longer periods; a rate averages."""

    COUNT = "count"
    RATE = "rate"


@dataclass(frozen=True)
class Mark:
    """The planner's word that a stretch was a shock, or was not.

    Days count from 1970-01-01, and `stop` is the day after the last; None if it is not over.
    """

    start: int
    stop: int | None
    shock: bool = True


@dataclass(frozen=True, eq=False)
class Series:
    """One value for each period from `first` on. A gap is NaN, never zero."""

    name: str
    first: Period
    values: Floats
    label: str = ""
    unit: str = ""
    source: str = ""
    kind: Kind = Kind.COUNT
    marks: tuple[Mark, ...] = ()

    def __post_init__(self) -> None:
        values = np.ascontiguousarray(self.values, dtype=np.float64)
        if values.ndim != 1:
            raise TourCastError(f"{self.name} must be one column of numbers.")
        if values.flags.writeable:
            values = values.copy()
            values.flags.writeable = False
        object.__setattr__(self, "values", values)

    def __reduce__(self) -> tuple[object, ...]:
        """Through the constructor, so that the values come back read-only."""
        return Series, tuple(getattr(self, field.name) for field in fields(self))

    def __len__(self) -> int:
        return len(self.values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Series) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        digest = hashlib.blake2b(self.values.tobytes(), digest_size=16).hexdigest()
        calendar = str(self.first), self.first.start, self.frequency.value
        return self.name, calendar, self.kind.value, self.unit, self.marks, digest

    @cached_property
    def extent(self) -> tuple[int, float, float]:
        """How many values are known, and the lowest and highest of them (NaN if none is)."""
        known = self.values[~np.isnan(self.values)]
        return (known.size, known.min(), known.max()) if known.size else (0, math.nan, math.nan)

    @property
    def frequency(self) -> Frequency:
        return self.first.frequency

    @property
    def last(self) -> Period:
        return self.first + (len(self) - 1)

    @property
    def days(self) -> Integers:
        """Each period's first day, counted from 1970-01-01: its place on a calendar axis."""
        return self.first.days(len(self))

    def with_values(self, values: ArrayLike, first: Period | None = None) -> Series:
        """The same series with other values, and perhaps another calendar."""
        return Series(
            self.name,
            first or self.first,
            np.asarray(values, dtype=np.float64),
            self.label,
            self.unit,
            self.source,
            self.kind,
            self.marks,
        )

    def part(self, start: int, stop: int) -> Series:
        """The periods at positions `start` to `stop - 1`."""
        if start == 0 and stop >= len(self):
            return self
        return self.with_values(self.values[start:stop], self.first + start if start else None)

    def trimmed(self) -> Series:
        """Without the gaps before the first value and after the last."""
        if len(self) and not math.isnan(self.values[0] + self.values[-1]):
            return self
        known = np.flatnonzero(~np.isnan(self.values))
        return self.part(int(known[0]), int(known[-1]) + 1) if known.size else self.part(0, 0)

    def between(self, since: Period | None, until: Period | None) -> Series:
        """The periods that lie wholly inside the bounds, which may be of any frequency."""
        if since is None and until is None:
            return self
        edges = self.first.days(len(self) + 1)
        start = int(np.searchsorted(edges[:-1], since.day)) if since else 0
        stop = int(np.searchsorted(edges[1:], (until + 1).day, "right")) if until else len(self)
        return self.part(start, max(start, stop))

    def coarsened(self, frequency: Frequency, year_start: int = 1) -> Series:
        """Summed, or averaged if a rate, into longer periods.

        A period that is only partly counted is a gap, or is left out at either end. A week that
        straddles two months is shared between them by its days.
        """
        if frequency.per_year > self.frequency.per_year:
            raise TourCastError(
                f"{self.name} is {self.frequency.value}, so it cannot be made {frequency.value}."
            )
        if not len(self) or (frequency is self.frequency and frequency.per_year >= 12):
            return self
        if self.frequency is Frequency.WEEKLY:
            share = 7 if self.kind is Kind.COUNT else 1
            days = np.repeat(self.values / share, 7)
            daily = self.with_values(days, Period(Frequency.DAILY, self.first.start))
            return daily.coarsened(frequency, year_start)
        first = _calendar(frequency, year_start).containing(self.first.day)
        if first.day < self.first.day:
            first += 1
        edges = self.first.days(len(self) + 1)
        blocks = first.days(max(first.containing(edges[-1]).since(first), 0) + 1)
        cuts = np.searchsorted(edges, blocks)
        if cuts.size < 2:
            return self.with_values([], first)
        if np.any(edges[cuts] != blocks):
            raise TourCastError(
                f"The {self.frequency.noun}s of {self.name} do not fit into "
                f"{frequency.noun}s of a year that starts in month {year_start}."
            )
        sums = np.add.reduceat(self.values[: cuts[-1]], cuts[:-1])
        return self.with_values(sums if self.kind is Kind.COUNT else sums / np.diff(cuts), first)


def _calendar(frequency: Frequency, year_start: int) -> Period:
    if frequency.in_days:
        return Period(frequency, 4)  # 1970-01-05, a Monday
    return Period.of(frequency, 1970, 1, year_start)


def fingerprint(series: Iterable[Series]) -> str:
    """A short hash that changes whenever a name, a period or a value does."""
    identities = repr([one._identity for one in series])
    return hashlib.blake2b(identities.encode(), digest_size=8).hexdigest()
