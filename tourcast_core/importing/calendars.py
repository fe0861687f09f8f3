"""What fiscal years and week numbers mean in one table."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tourcast_core.importing.axis import Axis
from tourcast_core.importing.captions import stated_opening
from tourcast_core.importing.dates import (
    FISCAL,
    NAMED,
    ORDERS,
    Part,
    Readings,
    in_year,
    is_year,
    read_period,
)
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.months import ENGLISH
from tourcast_core.periods import Frequency, Period

_USUAL_OPENING = 7
_OPENINGS = {ENGLISH[month - 1].title(): {"fiscal_start": month} for month in (1, 4, 7, 10)}


class Stamp(NamedTuple):
    """What rows say of their period. `row` is the first of the `uses` that say it."""

    row: int
    uses: int
    whole: str
    part: Part | None = None


class Calendar:
    """Settles what fiscal years and week numbers mean, from all the stamps of an axis."""

    def __init__(self, axis: Axis, stamps: list[Stamp], findings: Findings, stand_in: bool) -> None:
        self.axis, self.findings = axis, findings
        self.opening, self.for_end, self.all_fiscal = 1, False, False
        self.week_one: date | None = None
        placed = [stamp for stamp in stamps if stamp.part and read_period(stamp.whole)]
        finest = [(s, s.part) for s in placed if s.part and s.part.frequency is axis.frequency]
        steps = np.diff([part.month or part.number for _, part in finest])
        self.direction = -1 if (steps < 0).sum() > (steps > 0).sum() else 1
        if not stand_in:
            months = [(stamp, part.month) for stamp, part in finest if 1 <= part.month <= 12]
            self._settle_fiscal(stamps, months[:: self.direction])
        if axis.frequency is Frequency.WEEKLY and finest and not stand_in:
            self._settle_weeks([stamp for stamp, _ in finest], max(p.number for _, p in finest))

    def read(self, stamp: Stamp) -> Readings:
        readings = read_period(stamp.whole)
        if FISCAL in readings or NAMED in readings:
            readings = read_period(stamp.whole, self.opening, self.for_end)
        if stamp.part:
            years = {k: year for k, year in readings.items() if year.frequency is Frequency.YEARLY}
            readings = years or (readings if self.axis.part == self.axis.column else {})
        elif self.axis.day is None:
            return readings
        result = {}
        for convention, period in readings.items():
            with suppress(ValueError, OverflowError):
                period = self._within(period, stamp.part) if stamp.part else period
                if self.axis.day is not None:
                    day = int(self.axis.grid.text(stamp.row, self.axis.day).rstrip(".日일"))
                    period = Period.starting(period.first_day.replace(day=day))
                result[convention] = period
        # Whatever the year's spelling, the part has settled the period.
        settled = stamp.part and len(set(result.values())) == 1
        return dict.fromkeys(ORDERS, *set(result.values())) if settled else result

    def _within(self, whole: Period, part: Part) -> Period:
        year = whole.start // 12
        if whole.frequency is not Frequency.YEARLY:
            # "Nov 2019, Dec, Jan" runs on into the next year.
            period = in_year(year, part)
            passed = (
                period.frequency is whole.frequency and period.since(whole) * self.direction < 0
            )
            return in_year(year + self.direction, part) if passed else period
        if self.week_one and part.frequency is Frequency.WEEKLY:
            # Every year's weeks must start on the same weekday, to make one calendar.
            first = self.week_one.replace(year=year)
            first += timedelta((self.week_one.weekday() - first.weekday() + 3) % 7 - 3)
            return Period.starting(first, Frequency.WEEKLY) + (part.number - 1)
        if self.all_fiscal and whole.year_start == 1:
            return in_year(year - self.for_end, part, self.opening)
        return in_year(year, part, whole.year_start)

    def _settle_weeks(self, stamps: list[Stamp], most: int) -> None:
        row, year = stamps[0].row, min(read_period(stamps[0].whole).values(), key=str).start // 12
        start = (self.findings.choices.week_start or "").strip().lower()
        if start == "iso" or (not start and most >= 52):
            self.findings.assume("Weeks were numbered as in the ISO calendar.", "week_start")
            return
        with suppress(ValueError, OverflowError):
            month, day = map(int, re.split("[-/.]", start)[-2:])
            self.week_one = self.findings.week_one = self.findings.week_one or date(
                year, month, day
            )
            self.findings.assume(
                f"Week 1 starts on the {self.week_one:%A} nearest {day} {self.week_one:%B}.",
                "week_start",
                sure=True,
            )
            return
        raise self.axis.grid.ask(
            row,
            self.axis.columns[-1],
            "week numbers do not say on which days the weeks fall: week 1 may open the year or a "
            "season. Give its month and day, such as 06-09, or iso.",
            "week_start",
            {"The first week of the year (ISO)": {"week_start": "iso"}},
        )

    def _settle_fiscal(self, stamps: list[Stamp], months: list[tuple[Stamp, int]]) -> None:
        axis, choices = self.axis, self.findings.choices
        read = [(stamp, found) for stamp in stamps if (found := read_period(stamp.whole))]
        fiscal = [
            (s, found) for s, found in read if ORDERS[0] not in found and {FISCAL, NAMED} & {*found}
        ]
        wraps = [
            later
            for (earlier, before), (later, month) in pairwise(months)
            if earlier.whole == later.whole and earlier.uses == later.uses and before > 9
            if month == 1 and is_year(later.whole)
        ]
        if not fiscal and not wraps:
            self.opening = choices.fiscal_start or 1
            return
        openers = [month for (a, _), (b, month) in pairwise(months) if a.whole != b.whole]
        listed = Counter(openers or [month for _, month in months[:1]]).most_common(1)
        opening = choices.fiscal_start or (listed[0][0] if listed and listed[0][0] > 1 else None)
        opening = opening or stated_opening(axis.grid)
        stamp, readings = fiscal[0] if fiscal else (wraps[0], {})
        spans, quote = FISCAL in readings, f"“{stamp.whole}”"
        if opening is None:
            yearly = all(not s.part and is_year(s.whole) for s, _ in fiscal)
            if not yearly or wraps:
                cause = f"{quote} is in a fiscal year, and the file does not say when that starts."
                raise axis.grid.ask(stamp.row, axis.column, cause, "fiscal_start", _OPENINGS)
            # The month changes neither a year's name nor its figure.
            opening = _USUAL_OPENING if spans else 1
        japanese = "年度" in stamp.whole
        if not spans and opening > 1 and not choices.fiscal_name and not japanese:
            cause = (
                "the months pass from one calendar year to the next, but the year stays the same. "
                if wraps
                else ""
            ) + f"{quote} may name the year in which a fiscal year starts or ends."
            raise axis.grid.ask(stamp.row, axis.column, cause, "fiscal_name")
        self.opening, self.for_end, self.all_fiscal = opening, choices.fiscal_name == "end", True
        self.findings.assume(
            f"Fiscal years were taken to start in {ENGLISH[opening - 1].title()}.",
            "fiscal_start",
            opening,
            sure=bool(choices.fiscal_start or months),
            alternatives=_OPENINGS,
        )
