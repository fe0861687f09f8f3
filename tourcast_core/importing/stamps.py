"""Putting each row's period together from its year, month and day, wherever those are written."""

from __future__ import annotations

import re
from datetime import timedelta

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.axis import Axis
from tourcast_core.importing.calendars import Calendar, Stamp
from tourcast_core.importing.captions import year_in
from tourcast_core.importing.dates import (
    Part,
    Readings,
    read_day,
    read_part,
    read_period,
)
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.grid import BLANK, fill_down, first_places, number_rows
from tourcast_core.importing.months import respelled
from tourcast_core.importing.probes import SERIAL_DAYS
from tourcast_core.periods import Frequency
from tourcast_core.series import Integers

YEARLY_TOTALS = "Yearly totals"


def read_stamps(
    axis: Axis, findings: Findings, within: str | None
) -> tuple[Integers, Integers, list[Readings]]:
    """Each row's stamp, and each stamp's first row and readings.

    `within` is the year or month that the axis lacks. Without it, a stand-in is used.
    """
    grid = axis.grid
    wholes = grid.cells[:, axis.column]
    if axis.part is not None and not axis.lacks:
        wholes = _carried(axis, axis.part)
    elif axis.day is not None:
        wholes = wholes if axis.day == axis.column else fill_down(wholes)
    parts = grid.cells[:, axis.part] if axis.part is not None else wholes
    keys = [wholes]
    if axis.part is not None:
        keys.append(parts := fill_down(parts) if axis.day is not None else parts)
    if axis.day is not None:
        keys.append(grid.cells[:, axis.day])
    of_row = number_rows(keys)
    rows, counts = first_places(of_row), np.bincount(of_row).tolist()
    stand_in = "2020-01" if axis.lacks is Frequency.MONTHLY else "2020"
    stamps = []
    for row, count in zip(rows.tolist(), counts, strict=True):
        whole = (within or stand_in) if axis.lacks else grid.word(wholes[row])
        stamps.append(_stamp(axis, Stamp(row, count, whole), grid.word(parts[row]), findings))
    reader = Calendar(axis, stamps, findings, bool(axis.lacks and within is None))
    return of_row, rows, [reader.read(stamp) for stamp in stamps]


def _carried(axis: Axis, part: int) -> Integers:
    """A year is often written only once: beside its first month, above it, or after its last."""
    grid, cells = axis.grid, axis.grid.cells[:, axis.column]
    is_year, number = np.zeros(grid.size, bool), np.zeros(grid.size, np.int64)
    for content in grid.distinct(cells).tolist():
        readings = read_period(grid.word(content)).values()
        is_year[content] = any(not period.frequency.in_days for period in readings)
    for content in grid.distinct(grid.cells[:, part]).tolist():
        found = _part(axis, grid.word(content))
        number[content] = found.number if found and found.frequency is axis.frequency else 0
    years, numbers = np.where(is_year[cells], cells, BLANK), number[grid.cells[:, part]]
    if years.any() and numbers.any() and (numbers > 0).argmax() < (years > 0).argmax():
        steps = np.diff(fill_down(numbers), prepend=0)
        backwards = steps * np.sign(np.median(steps[numbers > 0])) < 0
        backwards[(numbers > 0).argmax()] = False
        cycles = np.cumsum(backwards)
        if cycles[years > 0].tolist() == list(range(cycles[-1] + 1)):
            return np.asarray(years[years > 0][cycles])
    return fill_down(years if part == axis.column else cells)


def _part(axis: Axis, text: str) -> Part | None:
    if axis.frequency is Frequency.DAILY:
        return read_day(text)
    if not (counted := re.fullmatch(r"(\d\d?)(?:\.0?)?", text)):
        return read_part(text)
    number = int(counted[1])
    if axis.frequency.per_year <= 12 and number in (0, axis.frequency.per_year + 1):
        return Part(Frequency.YEARLY, 1)
    return Part(axis.frequency, number, number if axis.frequency is Frequency.MONTHLY else 0)


def _stamp(axis: Axis, stamp: Stamp, text: str, findings: Findings) -> Stamp:
    grid = axis.grid
    if axis.serial and (digits := text.partition(".")[0]).isdecimal() and len(digits) < 9:
        day = grid.day_zero + timedelta(int(digits)) if int(digits) in SERIAL_DAYS else ""
        return stamp._replace(whole=str(day))
    understood = read_period(text) or (axis.part is not None and _part(axis, text))
    mended = text if understood or len(text) > 25 else respelled(text)
    if not understood and (read_period(mended) or (axis.part is not None and read_part(mended))):
        findings.assume(f"“{text}” was read as “{mended.title()}”.")
        text = mended
    if axis.part is None:
        return stamp if axis.lacks or text == stamp.whole else stamp._replace(whole=text)
    if axis.frequency is not Frequency.DAILY and not axis.lacks and read_period(text):
        return stamp._replace(whole=text)
    year = stamp.whole
    if not read_period(year):
        year = "" if words.GROWTH.search(words.fold(year)) else year_in(year)[0]
    if part := _part(axis, text):
        return stamp._replace(whole=year, part=part)
    own_row = not text and grid.cells[stamp.row, axis.column] != BLANK
    total = words.TOTAL.search(words.fold(text)) and findings.keeps(YEARLY_TOTALS)
    return stamp._replace(whole=year if own_row or total else "")
