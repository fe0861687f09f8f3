"""The period of each row, with every doubt settled by the whole column."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from tourcast_core.importing.axis import SERIAL_DAYS, Axis
from tourcast_core.importing.choices import ImportChoices, named
from tourcast_core.importing.dates import FISCAL, ORDERS, Readings, in_year, read_part, read_period
from tourcast_core.importing.grid import BLANK, fill_down, first_places
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Flags, Integers

NO_PERIOD = -1
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_STRAY_DAYS = 20 * 365


@dataclass(frozen=True, eq=False)
class Timeline:
    """`of_row[row]` is a position in `periods`, or NO_PERIOD."""

    periods: list[Period]
    of_row: Integers
    notes: list[str]


def read_timeline(axis: Axis, choices: ImportChoices) -> Timeline:
    grid = axis.grid
    stamps = years = grid.cells[:, axis.column]
    if axis.part is not None:
        # A year is often written only once, above or beside its first month.
        stamps = years = fill_down(years)
        for column in axis.columns[1:]:
            stamps = pd.factorize(stamps)[0] * len(grid.contents) + grid.cells[:, column]
    of_row = pd.factorize(stamps)[0]
    first_rows = first_places(of_row)
    readings = [_read(axis, row, grid.word(years[row]), choices) for row in first_rows]
    dated: Flags = np.array([bool(reading) for reading in readings])
    of_row = np.where(dated, np.cumsum(dated) - 1, NO_PERIOD)[of_row]
    rows = first_rows[dated]
    if not len(rows):
        raise grid.error(0, axis.column, "the periods cannot be read. Write them as 2024-07.")
    periods = _settle(axis, rows, [reading for reading in readings if reading], choices)
    _check_years(axis, rows, periods)
    notes = []
    if periods[0].frequency is Frequency.MONTHLY and _spacing(periods) == 3:
        notes.append("The months are three apart, so each was read as the quarter that holds it.")
    return Timeline(_regular(periods), of_row, notes)


def _read(axis: Axis, row: int, text: str, choices: ImportChoices) -> Readings:
    grid = axis.grid
    if axis.serial and text.partition(".")[0].isdecimal():
        number = int(text.partition(".")[0])
        text = str(_EXCEL_DAY_ZERO + timedelta(number)) if number in SERIAL_DAYS else ""
    readings = read_period(text, choices.fiscal_start or 1)
    if axis.part is None:
        return readings
    years = {key: year for key, year in readings.items() if year.frequency is Frequency.YEARLY}
    if grid.cells[row, axis.part] == BLANK:
        return years if grid.cells[row, axis.column] != BLANK else {}
    text = grid.text(row, axis.part)
    part = (axis.part_frequency, int(text)) if text.isdecimal() else read_part(text)
    if part is None:
        return {}
    try:
        periods = {k: in_year(year.start // 12, part, year.year_start) for k, year in years.items()}
        if axis.day is None:
            return periods
        day = int(grid.text(row, axis.day))
        return {
            k: Period.starting(month.first_day.replace(day=day)) for k, month in periods.items()
        }
    except (ValueError, OverflowError):
        return {}


def _settle(
    axis: Axis, rows: Integers, readings: list[Readings], choices: ImportChoices
) -> list[Period]:
    """The one convention that reads every cell, or that alone makes a regular calendar."""
    grid, column = axis.grid, axis.column
    conventions = [*([choices.date_order] if choices.date_order else ORDERS), FISCAL]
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
    options: dict[tuple[Period, ...], str] = {}
    for key in conventions:
        if fits[key] == most:
            options.setdefault(tuple(reading[key] for reading in readings), key)
    ranked = sorted(options, key=lambda periods: -_density(list(periods)))
    chosen = ranked[0]
    rival = ranked[1] if len(ranked) > 1 and FISCAL not in options.values() else None
    if rival and _density(list(rival)) > _density(list(chosen)) / 2:
        at = next(index for index in range(len(rows)) if chosen[index] != rival[index])
        raise grid.error(
            rows[at],
            column,
            f"{grid.quote(rows[at], column)} could be {chosen[at].first_day:%d %B %Y} or "
            f"{rival[at].first_day:%d %B %Y}. Set {named('date_order')}.",
        )
    if options[chosen] == FISCAL and choices.fiscal_start is None:
        raise grid.error(
            rows[0],
            column,
            f"{grid.quote(rows[0], column)} is in a fiscal year, and the file does not say when "
            f"that starts. Set {named('fiscal_start')}.",
        )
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
            month = Period.of(Frequency.MONTHLY, 1970)
            periods = [month.containing(p.start) if p.frequency.in_days else p for p in periods]
        elif _spacing(days) == 7 and len(days) == len(periods):
            return [Period(Frequency.WEEKLY, period.start) for period in periods]
    if any(period.frequency is not Frequency.MONTHLY for period in periods):
        return periods
    step = _spacing(periods)
    at_an_end = periods[0].start % step in (0, step - 1)
    if step == 3 or (days and step in (6, 12) and at_an_end):
        frequency = next(f for f in Frequency if f.step == step and not f.in_days)
        return [Period(frequency, period.start - period.start % step) for period in periods]
    return periods


def _check_years(axis: Axis, rows: Integers, periods: list[Period]) -> None:
    """Refuse years that are mistyped, fiscal, or confused with days ("15-Jan")."""
    grid, column = axis.grid, axis.column
    days = np.array([period.day for period in periods])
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
    if monthly and axis.part is not None and abs(direction := np.median(steps)) == 1:
        for row in rows[1:][steps == -11 * direction]:
            raise grid.error(
                row,
                column,
                "the months pass from one calendar year to the next, but the year stays the same. "
                "Correct it, or write fiscal years as 2023/24.",
            )
    one_year = len({period.first_day.year for period in periods}) == 1
    daily = periods[0].frequency is Frequency.DAILY
    if (
        daily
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
    if len(gaps) > 2 and gaps.max() > max(_STRAY_DAYS, 10 * np.median(gaps)):
        cut = int(gaps.argmax()) + 1
        strays = min(order[:cut], order[cut:], key=len)
        if len(strays) <= 2:
            row = rows[strays[0]]
            raise grid.error(
                row,
                column,
                f"{grid.quote(row, column)} is {gaps.max() / 365.25:.0f} years away from the "
                "other periods. Correct its year, or remove it.",
            )
