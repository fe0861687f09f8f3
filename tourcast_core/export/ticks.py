"""Where the marks of a calendar axis stand, and what they say."""

import math
from collections.abc import Iterator
from datetime import date

from tourcast_core.periods import EPOCH, Frequency, Period

# Zooming out must not run off the calendar.
_FIRST_DAY = date(1000, 1, 1).toordinal() - EPOCH
_LAST_DAY = date(9000, 1, 1).toordinal() - EPOCH
_YEAR_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000)


def calendar_ticks(calendar: Period, low: float, high: float, most: int) -> list[tuple[float, str]]:
    """At most `most` round dates between two positions, never finer than the calendar's periods."""
    if not (math.isfinite(low) and math.isfinite(high)):
        return []
    low, high = max(low, _FIRST_DAY), min(high, _LAST_DAY)
    if low > high:
        return []
    for origin, step in _spacings(calendar):
        before = origin.containing(low)
        first = math.ceil((before.since(origin) + (before.day < low)) / step) * step
        offsets = range(first, origin.containing(high).since(origin) + 1, step)
        if len(offsets) <= most:
            return [(float((origin + i).day), _label(origin + i)) for i in offsets]
    return []


def _spacings(calendar: Period) -> Iterator[tuple[Period, int]]:
    """A period that carries a mark and the periods from one mark to the next, closest first."""
    frequency = calendar.frequency
    if frequency is Frequency.DAILY:
        yield from ((calendar, days) for days in (1, 2))
        monday = Period.starting(date(2001, 1, 1), Frequency.WEEKLY)
        yield from ((monday, weeks) for weeks in (1, 2))
    elif frequency is Frequency.WEEKLY:
        yield from ((calendar, weeks) for weeks in (1, 2))
    if frequency.per_year >= 12:
        yield from ((Period.of(Frequency.MONTHLY, 0), months) for months in (1, 2, 3, 6))
    elif frequency is not Frequency.YEARLY:
        opening = Period.of(frequency, 0, 1, calendar.year_start)
        yield from ((opening, step) for step in range(1, frequency.per_year // 2 + 1))
    year = Period.of(Frequency.YEARLY, 0, 1, calendar.year_start)
    yield from ((year, years) for years in _YEAR_STEPS)


def _label(period: Period) -> str:
    day = period.first_day
    if period.frequency.in_days:
        return f"{day.day} {day:%b %Y}"
    return f"{day:%b %Y}" if period.frequency is Frequency.MONTHLY else str(period)
