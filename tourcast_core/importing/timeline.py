"""The period of each row, with every doubt settled by the whole column."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tourcast_core.importing.axis import Axis
from tourcast_core.importing.choices import named
from tourcast_core.importing.dates import FISCAL, NAMED, ORDERS, Readings
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.stamps import read_stamps
from tourcast_core.importing.weeks import placed
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Flags, Integers

NO_PERIOD = -1
_STRAY_DAYS = 20 * 365


@dataclass(frozen=True, eq=False)
class Timeline:
    """`of_row[row]` is a position in `periods`, or NO_PERIOD."""

    periods: list[Period]
    of_row: Integers

    def like(self, other: Timeline) -> Timeline:
        """With a period, too, for the rows that `other` dates from the row above."""
        same = np.full(len(other.periods) + 1, NO_PERIOD)
        dated = self.of_row != NO_PERIOD
        same[other.of_row[dated]] = self.of_row[dated]
        return Timeline(
            self.periods, np.where(other.of_row == NO_PERIOD, NO_PERIOD, same[other.of_row])
        )

    @cached_property
    def starts(self) -> Integers:
        return np.array([period.start for period in self.periods])

    @cached_property
    def per_year(self) -> Integers:
        return np.array([period.frequency.per_year for period in self.periods])

    @cached_property
    def is_mixed(self) -> bool:
        return bool((self.per_year != self.per_year[0]).any())


def read_timeline(axis: Axis, findings: Findings, within: str | None = None) -> Timeline:
    """`within` is the year or month that the axis lacks, once that is known."""
    grid = axis.grid
    of_row, first_rows, readings = read_stamps(axis, findings, within)
    dated: Flags = np.array([bool(reading) for reading in readings])
    of_row = np.where(dated, np.cumsum(dated) - 1, NO_PERIOD)[of_row]
    rows = first_rows[dated]
    if not len(rows):
        raise grid.error(0, axis.column, "the periods cannot be read. Write them as 2024-07.")
    periods = _settle(axis, rows, [reading for reading in readings if reading], findings)
    _check_years(axis, rows, periods)
    if len({period.year_start for period in periods if period.frequency.step == 12}) > 2:
        findings.assume("Each figure covers twelve months, and was put at the last of them.")
        periods = [Period(Frequency.MONTHLY, period.start + 11) for period in periods]
    regular = _regular(periods)
    before, after = periods[-1].frequency, regular[-1].frequency
    if before is not after and after is Frequency.WEEKLY:
        regular = placed(axis, rows, regular, findings)
        if regular[-1].start != periods[-1].start:
            last = grid.quote(rows[-1], axis.columns[-1])
            findings.assume(f"Weeks are named by their first day, so {last} is {regular[-1]}.")
    elif before is not after:
        findings.assume(
            f"Each date stands for a {after.noun}: {grid.quote(rows[-1], axis.columns[-1])} is "
            f"{regular[-1]}.",
            sure=before is Frequency.DAILY and regular[-1].year_start == 1,
        )
    return Timeline(regular, of_row)


def _settle(
    axis: Axis, rows: Integers, readings: list[Readings], findings: Findings
) -> list[Period]:
    """The one convention that reads every cell, or that alone makes a regular calendar."""
    grid, column, choices = axis.grid, axis.column, findings.choices
    conventions = [*([choices.date_order] if choices.date_order else ORDERS), FISCAL]
    if any(FISCAL in reading and ORDERS[0] not in reading for reading in readings):
        # Calendar years and months may stand among fiscal years, but 2011-12 is one of those.
        readings = [dict.fromkeys(ORDERS, r[FISCAL]) if FISCAL in r else r for r in readings]
    readings = [dict.fromkeys(ORDERS, r[NAMED]) if NAMED in r else r for r in readings]
    fits = {key: sum(key in reading for reading in readings) for key in conventions}
    if (most := max(fits.values())) < len(readings):
        best = next(key for key in conventions if fits[key] == most)
        row = next(row for row, read in zip(rows, readings, strict=True) if best not in read)
        raise grid.error(
            row,
            column,
            f"{grid.quote(row, column)} does not fit the way the other dates are read. "
            f"Write every date in the same way, or change {named('date_order')}.",
        )
    if not fits[FISCAL] and all(r.get("dmy") is r.get("mdy") is r.get("ymd") for r in readings):
        return [reading["ymd"] for reading in readings]
    options: dict[tuple[Period, ...], str] = {}
    for key in conventions:
        if fits[key] == most:
            options.setdefault(tuple(reading[key] for reading in readings), key)
    ranked = list(options)
    if len(ranked) > 1:
        ranked.sort(key=lambda periods: -_density(list(periods)))
    chosen = ranked[0]
    rival = ranked[1] if len(ranked) > 1 and FISCAL not in options.values() else None
    if rival and _density(list(rival)) > _density(list(chosen)) / 2:
        at = next(index for index in range(len(rows)) if chosen[index] != rival[index])
        days = [periods[at].first_day for periods in (chosen, rival)]
        raise grid.ask(
            rows[at],
            column,
            f"{grid.quote(rows[at], column)} could be {days[0]:%d %B %Y} or {days[1]:%d %B %Y}.",
            "date_order",
            {f"{p[at].first_day:%d %B %Y}": {"date_order": options[p]} for p in (chosen, rival)},
        )
    for row, reading, period in zip(rows, readings, chosen, strict=True):
        if len({reading.get(order) for order in ORDERS}) > 1 and period.frequency.in_days:
            text = f"{grid.quote(row, column)} is {period.first_day:%d %B %Y}."
            findings.assume(text, "date_order", options[chosen], sure=True)
            break
    return list(chosen)


def _density(periods: list[Period]) -> float:
    """The share of the calendar, from first to last, that these periods fill."""
    periods = _regular(periods)
    starts = {period.start for period in periods}
    return len(starts) / ((max(starts) - min(starts)) / periods[0].frequency.step + 1)


def _spacing(periods: list[Period]) -> int:
    """The step that all the periods keep to, or 1 if they are too few to tell."""
    starts = np.unique([period.start for period in periods])
    return int(np.gcd.reduce(np.diff(starts))) if len(starts) > 2 else 1


def _regular(periods: list[Period]) -> list[Period]:
    """Dates often stand for the week, month, quarter or year that holds them."""
    days = [period for period in periods if period.frequency is Frequency.DAILY]
    if days:
        dates = {period.first_day for period in days}
        monthly = len({(day.year, day.month) for day in dates}) == len(dates) and (
            len(dates) > 1 or len(days) < len(periods) or min(dates).day == 1
        )
        steady = len({day.day for day in dates}) == 1 or all(day.day > 25 for day in dates)
        unbroken = len(dates) > 3 and (max(dates) - min(dates)).days < 31 * len(dates)
        if monthly and (steady or unbroken):
            months = Period.of(Frequency.MONTHLY, 1970)
            periods = [months.containing(p.start) if p.frequency.in_days else p for p in periods]
        elif _spacing(days) == 7 and len(days) == len(periods):
            return [Period(Frequency.WEEKLY, period.start) for period in periods]
    if any(period.frequency is not Frequency.MONTHLY for period in periods):
        return periods
    step = _spacing(periods)
    at_an_end = periods[0].start % step in (0, step - 1)
    if days and step == 12 and not at_an_end and (month := periods[0].start % 12 + 1) % 3 < 2:
        # A fiscal year is dated by its last month (June) or by its first (July).
        back = 11 if month % 3 == 0 else 0
        return [
            Period(Frequency.YEARLY, p.start - back, (p.start - back) % 12 + 1) for p in periods
        ]
    if step == 3 or (days and step in (6, 12) and at_an_end):
        frequency = next(f for f in Frequency if f.step == step and not f.in_days)
        return [Period(frequency, period.start - period.start % step) for period in periods]
    return periods


def _check_years(axis: Axis, rows: Integers, periods: list[Period]) -> None:
    """Refuse years that are mistyped, or confused with days ("15-Jan")."""
    grid, column = axis.grid, axis.column
    days = np.array(
        [period.start if period.frequency.in_days else period.day for period in periods]
    )
    digits = sum(character.isdecimal() for character in grid.text(rows[-1], column))
    steps = np.diff([period.start for period in periods])
    monthly = len(steps) and periods[-1].frequency is Frequency.MONTHLY
    if monthly and axis.part is None and digits <= 2 and np.median(np.abs(steps)) >= 12:
        raise grid.error(
            rows[0],
            column,
            f"{grid.quote(rows[0], column)} seems to be a day without a year. "
            "Write the dates with their years in full.",
        )
    one_year = periods[days.argmin()].first_day.year == periods[days.argmax()].first_day.year
    daily = periods[0].frequency is Frequency.DAILY
    if (
        daily
        and axis.day is None
        and one_year
        and len(days) > 12
        and np.isin(np.abs(np.diff(days)), range(28, 32)).mean() > 0.8
    ):
        raise grid.error(
            rows[0],
            column,
            f"{grid.quote(rows[0], column)} seems to be a month and year that a spreadsheet took "
            "for a day (Jan-12 as 12 January). Write the months as 2012-01.",
        )
    order = np.argsort(days)
    gaps = np.diff(days[order])
    if len(gaps) > 1 and gaps.max() > max(_STRAY_DAYS, 10 * np.sort(gaps)[(len(gaps) - 1) // 2]):
        cut = int(gaps.argmax()) + 1
        strays = min(order[:cut], order[cut:], key=len)
        if len(strays) <= 2 or gaps.max() > 3 * _STRAY_DAYS:
            row = rows[strays[0]]
            raise grid.error(
                row,
                column,
                f"{grid.quote(row, column)} is {gaps.max() / 365.25:.0f} years away from the "
                "other periods. Correct its year, or remove it.",
            )
