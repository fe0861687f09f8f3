"""Holidays that move from month to month, and so are not part of a seasonal pattern."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from tourcast_core.models.regressors import Occasion
from tourcast_core.periods import EPOCH, Period
from tourcast_core.series import Floats, Series

# The package's lunar calendars end with 2100.
_YEARS = range(1950, 2101)


@dataclass(frozen=True)
class Holiday:
    """Days `before` to `after` a feast, as the `holidays` package names it for one country."""

    name: str
    country: str
    feast: str
    before: int
    after: int

    def along(self, history: Series, horizon: int) -> Floats:
        length = len(history) + horizon
        # Rounded up, so that every origin of a backtest shares one cached row.
        return _shares(self, history.first, 1 << length.bit_length())[:length]

    def largest_share(self, series: Series) -> float:
        """The most of one period that it covers."""
        return min((self.after - self.before + 1) * series.frequency.per_year / 365, 1.0)


# Trips that are counted on arrival bunch up before a feast, and nights fall on and after it.
HOLIDAYS = (
    Holiday("Easter", "SG", "Good Friday", -1, 3),
    Holiday("the week before Easter", "SG", "Good Friday", -8, -2),
    Holiday("the week after Easter", "SG", "Good Friday", 4, 9),
    Holiday("Ascension and Whitsun", "SG", "Good Friday", 41, 64),
    Holiday("Lunar New Year", "SG", "Chinese New Year", -2, 4),
    Holiday("the run-up to Lunar New Year", "SG", "Chinese New Year", -16, -3),
    Holiday("the days after Lunar New Year", "SG", "Chinese New Year", 5, 16),
    Holiday("Ramadan", "SG", "Eid al-Fitr", -30, -2),
    Holiday("Eid al-Fitr", "SG", "Eid al-Fitr", -1, 6),
    Holiday("Eid al-Adha", "SG", "Eid al-Adha", -3, 4),
    Holiday("Mid-Autumn", "KR", "Chuseok", -2, 2),
    Holiday("Diwali", "SG", "Diwali", -2, 6),
)


@cache
def _feasts(country: str) -> dict[str, list[int]]:
    """The first day of each feast, counted from 1970-01-01."""
    from holidays import country_holidays

    calendar = country_holidays(country, years=_YEARS, observed=False, language="en_US")
    feasts: dict[str, list[int]] = {}
    for day in sorted(calendar):
        for name in calendar.get_list(day):
            days = feasts.setdefault(name.removesuffix(" (estimated)"), [])
            if not days or day.toordinal() - EPOCH > days[-1] + 7:
                days.append(day.toordinal() - EPOCH)
    return feasts


@lru_cache(maxsize=1024)
def _shares(holiday: Holiday, first: Period, length: int) -> Floats:
    """The share of each period that the holiday covers, less its season's usual share."""
    days = _feasts(holiday.country)[holiday.feast]
    occasion = Occasion("", tuple((day + holiday.before, day + holiday.after + 1) for day in days))
    shares = occasion.shares(first, length)
    if not first.frequency.in_days:
        year, known = first.frequency.per_year, first.containing(days[0])
        usual = occasion.shares(known, year * (len(_YEARS) - 5)).reshape(-1, year).mean(axis=0)
        edges = first.days(length)
        inside = (edges >= known.day) & (edges <= days[-1])
        shares -= inside * usual[(first.since(known) + np.arange(length)) % year]
    shares.flags.writeable = False
    return shares
