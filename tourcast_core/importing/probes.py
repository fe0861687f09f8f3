"""What one column shows of the periods in it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.dates import read_day, read_part, read_period
from tourcast_core.importing.grid import Grid
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Floats

SERIAL_DAYS = range(20_000, 60_000)  # Excel's day numbers from 1954 to 2064
_COUNTED = (
    (words.WEEK, Frequency.WEEKLY, 53),
    (words.MONTH, Frequency.MONTHLY, 13),
    (words.QUARTER, Frequency.QUARTERLY, 5),
    (words.HALF, Frequency.HALF_YEARLY, 2),
    (words.DAY, Frequency.DAILY, 31),
    (words.DATE, Frequency.DAILY, 31),
)


@dataclass(frozen=True)
class Probe:
    """`whole` periods have their year, and `parts` such as "July" lack it; a column may have both.

    `counted` parts are bare numbers. `serial` periods are Excel's day numbers.
    """

    column: int
    heading: str
    distinct: int
    frequency: Frequency
    spelled: bool = True
    whole: bool = True
    parts: bool = False
    counted: bool = False
    serial: bool = False

    @property
    def headed(self) -> bool:
        return words.names_time(self.heading)

    @property
    def yearly(self) -> bool:
        return self.frequency is Frequency.YEARLY


def probe(grid: Grid, numbers: Numbers, column: int, chosen: bool = False) -> Probe | None:
    """None unless the column holds periods. Plain numbers must also look like a calendar."""
    contents = grid.sample(column)
    numeric = numbers.sorts[contents] == Sort.NUMBER
    amounts = numbers.with_point[contents[numeric]]
    heading = ""
    for text, is_number in zip(map(grid.word, contents.tolist()), numeric.tolist(), strict=True):
        if is_number or read_period(text) or read_part(text):
            break
        heading = words.fold(text)
    headed = chosen or words.names_time(heading)
    counts = headed and len(amounts) * 2 >= max(len(contents) - 4, 1)
    if counts and (found := _numbered(column, heading, amounts)):
        return found
    if figures := len(amounts) > 3 and len(amounts) * 2 > len(contents):
        # Most columns are plain figures, which a few of their cells show.
        some = contents[numeric][:: max(len(amounts) // 6, 1)]
        if not any(map(read_period, grid.words(some))):
            return None
    texts = grid.words(contents)
    if not figures and (found := _days(column, heading, texts)):
        return found
    readings = [read_period(text) for text in texts]
    dated = np.array([bool(reading) for reading in readings], bool)
    periods = [next(iter(reading.values())) for reading in readings if reading]
    parts = [
        part
        for text, read in zip(texts, dated, strict=True)
        if not read and (part := read_part(text))
    ]
    enough = len(set(parts)) >= 2 and (len(parts) + len(periods)) * 2 >= min(len(texts), 24)
    if enough or (parts and headed and not periods) or (len(set(parts)) > 2 and not numeric.any()):
        finest = max((part.frequency for part in parts), key=lambda one: one.per_year)
        whole = any(not period.frequency.in_days for period in periods)
        return Probe(column, heading, len(parts) + len(periods), finest, True, whole, True)
    if not dated.any() or (numeric & ~dated).sum() > dated.sum() / (2 if headed else 4):
        return None
    spelled = bool((dated & ~numeric).sum() * 2 > dated.sum())
    if not headed and (len(periods) == 1 or (dated.sum() < 3 and dated.mean() < 0.25)):
        return None
    if not (headed or spelled or _is_calendar(periods)):
        return None
    finest = max((period.frequency for period in periods), key=lambda one: one.per_year)
    return Probe(column, heading, len(periods), finest, spelled)


def _is_calendar(periods: list[Period]) -> bool:
    if len(periods) < 4 and len({period.frequency for period in periods}) > 1:
        return False
    steps = np.abs([b.since(a) for a, b in pairwise(periods)])
    if periods[0].frequency.per_year > 1:
        return bool(np.isin(steps, (1, 3, 7, 28, 29, 30, 31)).mean() >= 0.6)
    years = np.array([period.start // 12 for period in periods])
    in_order = (
        len(np.unique(np.sign(np.diff(years)))) == 1 and 1950 <= min(years) <= max(years) < 2050
    )
    chosen_years = in_order and len(years) > 2 and np.isin(steps, (1, 2, 3, 4, 5, 10)).all()
    return bool((steps == 1).mean() >= 0.6 or chosen_years)


def _numbered(column: int, heading: str, amounts: Floats) -> Probe | None:
    if len(amounts) > 1 and all(amount // 1 in SERIAL_DAYS for amount in amounts[:3]):
        steps = np.abs(np.diff(amounts))
        if np.isin(steps, (1, 7, 28, 29, 30, 31, 90, 91, 92, 365, 366)).mean() > 0.8:
            return Probe(column, heading, len(amounts), Frequency.DAILY, False, serial=True)
    for word, frequency, most in _COUNTED:
        if word.search(heading) and ((amounts >= 0) & (amounts <= most) & (amounts % 1 == 0)).all():
            return Probe(column, heading, len(amounts), frequency, False, False, True, True)
    return None


def _days(column: int, heading: str, texts: list[str]) -> Probe | None:
    """Days such as "15 Jan", when they cannot be the months of 2015."""
    days = {
        text: day
        for text in texts
        if not text[0].isdecimal() or not text[-1].isdecimal()
        if (day := read_day(text))
    }
    if len(days) < 2 or len(days) * 2 < len(texts):
        return None
    if all(day.number == day.month for day in days.values()):
        return None
    if all(read_period(text) for text in days) and len({day.number for day in days.values()}) < 28:
        return None
    if len({day.month for day in days.values()}) * 2 > len(days):
        return None
    return Probe(column, heading, len(days), Frequency.DAILY, True, False, True)
