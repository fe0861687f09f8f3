"""Which series add up to which, and what is left over."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.periods import Period
from tourcast_core.series import Floats, Kind, Series
from tourcast_core.settings import Settings, setting

OTHER = "Other"


@dataclass(frozen=True, kw_only=True)
class Total(Settings):
    total: str = setting("", "Total", "The series that is a total.", unset="", editor="series")
    parts: tuple[str, ...] = setting(
        (), "Parts", "What they leave over becomes “Other”.", unset="", editor="series"
    )
    split: str = setting(
        "",
        "Split",
        "Only for a total that is split in two ways, such as by market and by port: name each way.",
        unset="",
    )


@dataclass(frozen=True)
class Sum:
    """`total` is its `parts` and a remainder."""

    total: str
    parts: tuple[str, ...]


def bottom_up(sums: Sequence[Sum]) -> list[Sum]:
    """Each sum after those of its parts. A total's own sums keep their order."""
    below: dict[str, list[str]] = defaultdict(list)
    for one in sums:
        below[one.total] += one.parts
    try:
        places = {name: k for k, name in enumerate(TopologicalSorter(below).static_order())}
    except CycleError as cycle:
        raise TourCastError(f"Under Totals, {cycle.args[1][0]} is a part of itself.") from None
    return sorted(sums, key=lambda one: places[one.total])


def counted_twice(parts: Sequence[str], first_splits: Mapping[str, Sequence[str]]) -> str | None:
    """A series that is reached twice among these parts and theirs, if one is."""
    seen, waiting = set(), list(parts)
    while waiting:
        if (name := waiting.pop()) in seen:
            return name
        seen.add(name)
        waiting += first_splits.get(name, ())
    return None


def check(sums: Sequence[Sum], series: Mapping[str, Series]) -> None:
    """Refuse sums of the planner's that cannot be right."""
    first_splits: dict[str, tuple[str, ...]] = {}
    for one in bottom_up(sums):
        total = series[one.total]
        for member in (total, *(series[name] for name in one.parts)):
            if member.kind is not Kind.COUNT:
                raise TourCastError(f"Under Totals, {member.name} is a rate, so does not add up.")
            if calendar_of(member) != calendar_of(total):
                raise TourCastError(
                    f"Under Totals, the periods of {member.name} are not those of {total.name}."
                )
        if twice := counted_twice(one.parts, first_splits):
            raise TourCastError(f"Under Totals, {twice} is counted twice in {one.total}.")
        first_splits.setdefault(one.total, one.parts)


def calendar_of(series: Series) -> tuple[object, ...]:
    return series.frequency, series.first.start % series.frequency.step


def families(sums: Sequence[Sum]) -> list[list[Sum]]:
    """The sums in sets that share no series, each bottom up."""
    linked: dict[str, list[str]] = defaultdict(list)
    for one in sums:
        linked[one.total] += one.parts
        for name in one.parts:
            linked[name].append(one.total)
    family: dict[str, str] = {}
    for one in sums:
        waiting = [one.total]
        while waiting:
            family.setdefault(name := waiting.pop(), one.total)
            waiting += linked.pop(name, ())
    grouped: dict[str, list[Sum]] = defaultdict(list)
    for one in bottom_up(sums):
        grouped[family[one.total]].append(one)
    return list(grouped.values())


def aligned(series: Sequence[Series], first: Period, count: int, before: float = np.nan) -> Floats:
    """A row for each series over `count` periods, with `before` where it has yet to start."""
    rows = np.full((len(series), count), np.nan)
    for row, one in zip(rows, series, strict=True):
        start = one.first.since(first)
        inside = one.values[max(-start, 0) : max(count - start, 0)]
        row[: max(start, 0)] = before
        row[max(start, 0) : max(start, 0) + inside.size] = inside
    return rows


def remainder(name: str, total: Series, parts: Sequence[Series]) -> Series:
    """What the parts leave over. Until a part is first reported, that includes the part."""
    values = total.values - aligned(parts, total.first, len(total), 0.0).sum(axis=0)
    values[np.abs(values) <= 1e-9 * np.abs(total.values)] = 0.0
    label = f"{total.name}, less its parts"
    return Series(name, total.first, values, label, total.unit, total.source, marks=total.marks)


def is_remainder(name: str) -> bool:
    """Whether a remainder could be called this."""
    return name == OTHER or name.startswith(f"{OTHER} (")


def remainder_names(sums: Sequence[Sum], taken: Sequence[str]) -> dict[Sum, str]:
    """Plain “Other” where there is just one highest total; the rest are named after theirs."""
    parts = {name for one in sums for name in one.parts}
    tops = {one.total for one in sums} - parts
    used, names = {name.casefold() for name in taken}, {}
    for one in sums:
        name, copy = OTHER if tops == {one.total} else f"{OTHER} ({one.total})", 0
        while name.casefold() in used:
            copy += 1
            name = f"{OTHER} ({one.total}{f', {copy}' if copy > 1 else ''})"
        used.add(name.casefold())
        names[one] = name
    return names
