"""Applying the planner's edits to series, and saying what they did."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency, Period
from tourcast_core.project.parts import Correction, Edit
from tourcast_core.series import Kind, Series
from tourcast_core.wording import listed

_LAST_EDITS: WeakKeyDictionary[Series, tuple[object, Series, list[Remark]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Remark:
    text: str
    warning: bool = False


def position(series: Series, period: Period) -> int | None:
    """Where a period stands in a series, if it is one of its periods."""
    place = period.since(series.first)
    return place if 0 <= place < len(series) and series.first + place == period else None


def figure(value: float | None) -> float | None:
    """A value as a Correction holds it."""
    return None if value is None or math.isnan(value) else float(value)


def edited(series: Series, edit: Edit) -> tuple[Series, list[Remark]]:
    """Remembered, so that one more edit does not redo those of every other series."""
    # Series that differ only in their label or source are equal.
    last, asked = _LAST_EDITS.get(series), (edit, series.label, series.source)
    if last is None or last[0] != asked:
        last = _LAST_EDITS[series] = (asked, *_edited(series, edit))
    return last[1], last[2]


def _edited(series: Series, edit: Edit) -> tuple[Series, list[Remark]]:
    """Each correction applies at the scale at which it was made, before or after coarsening."""
    remarks: list[Remark] = []
    if edit.kind:
        series = replace(series, kind=edit.kind)
    series, waiting = _corrected(series, edit.corrections, remarks)
    if edit.scale:
        series = _rescaled(series, edit.scale, edit.year_start, remarks)
        series, waiting = _corrected(series, waiting, remarks)
    if waiting:
        periods = listed([str(correction.period) for correction in waiting])
        remarks.append(Remark(f"Not in this series, so not corrected: {periods}.", warning=True))
    return series, remarks


def _corrected(
    series: Series, corrections: Sequence[Correction], remarks: list[Remark]
) -> tuple[Series, list[Correction]]:
    values, waiting = series.values.copy(), []
    for fix in corrections:
        if (place := position(series, fix.period)) is None:
            waiting.append(fix)
            continue
        now = figure(values[place])
        text = f"{fix.period} is corrected from {_spelled(fix.was)} to {_spelled(fix.value)}."
        revised = now not in (fix.was, fix.value)
        remarks.append(Remark(text + revised * f" The data now says {_spelled(now)}.", revised))
        values[place] = math.nan if fix.value is None else fix.value
    return series.with_values(values), waiting


def _spelled(value: float | None) -> str:
    return "no figure" if value is None else f"{value:,.12g}"


def _rescaled(series: Series, scale: Frequency, year_start: int, remarks: list[Remark]) -> Series:
    try:
        coarse = coarsened(series, scale, year_start)
    except TourCastError as problem:
        remarks.append(Remark(f"Left {series.frequency.value}. {problem}", warning=True))
        return series
    verb = "Summed" if series.kind is Kind.COUNT else "Averaged"
    remarks.append(
        Remark(
            f"{verb} from {series.frequency.noun}s into {scale.noun}s. "
            f"A {scale.noun} that is only partly counted has no figure."
        )
    )
    return coarse


def coarsened(series: Series, frequency: Frequency, year_start: int) -> Series:
    coarse = series.coarsened(frequency, year_start).trimmed()
    if not len(coarse):
        raise TourCastError(f"{series.name} does not cover one whole {frequency.noun}.")
    return coarse


def summed(name: str, members: Sequence[Series]) -> tuple[Series, list[Remark]]:
    """A sum has a figure only where every member has one: a gap is never taken for zero."""
    _check_alike(members)
    coarsest = min(members, key=lambda one: one.frequency.per_year).first
    names = listed([one.name for one in members])
    remarks = [Remark(f"The sum of {names}.")]
    if any(one.frequency is not coarsest.frequency for one in members):
        remarks.append(Remark(f"It is {coarsest.frequency.value}, as its coarsest member is."))
    members = [_on_calendar(one, coarsest) for one in members]
    first = min((one.first for one in members), key=lambda period: period.start)
    total = np.zeros(max(one.last.since(first) for one in members) + 1)
    for one in members:
        before = one.first.since(first)
        total[before : before + len(one)] += one.values
        total[:before] = total[before + len(one) :] = np.nan
    source = "; ".join(dict.fromkeys(one.source for one in members if one.source))
    whole = Series(name, first, total, f"Sum of {names}", members[0].unit, source)
    group = whole.trimmed()
    if not len(group):
        raise TourCastError(f"There is no {first.frequency.noun} in which all have a figure.")
    if group.first != whole.first:
        late = _lacking(members, group.first + -1)
        remarks.append(Remark(f"It starts in {group.first}, for lack of {late} before.", True))
    if group.last != whole.last:
        early = _lacking(members, group.last + 1)
        remarks.append(Remark(f"It ends in {group.last}, for lack of {early} after.", True))
    if (gaps := np.flatnonzero(np.isnan(group.values))).size:
        count, earliest = first.frequency.count(gaps.size), group.first + gaps[0]
        text = f"It has no figure for {count} in which a member has none, the first being"
        remarks.append(Remark(f"{text} {earliest} ({_lacking(members, earliest)}).", True))
    return group, remarks


def _check_alike(members: Sequence[Series]) -> None:
    if len(members) < 2:
        raise TourCastError("A group needs two series or more.")
    if rates := [one.name for one in members if one.kind is Kind.RATE]:
        raise TourCastError(f"Rates cannot be added up: {listed(rates)}.")
    if len(units := {one.unit.casefold() for one in members if one.unit}) > 1:
        raise TourCastError(f"Their units differ: {listed(sorted(units))}.")


def _on_calendar(series: Series, calendar: Period) -> Series:
    if series.frequency is not calendar.frequency:
        series = coarsened(series, calendar.frequency, calendar.year_start)
    if (series.first.start - calendar.start) % calendar.frequency.step:
        noun = calendar.frequency.noun
        raise TourCastError(f"The {noun}s of {series.name} start on other dates than the rest.")
    return series


def _lacking(members: Sequence[Series], period: Period) -> str:
    places = ((one, period.since(one.first)) for one in members)
    return listed([s.name for s, at in places if not 0 <= at < len(s) or np.isnan(s.values[at])])
