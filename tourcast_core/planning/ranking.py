"""Which series lead, and which may be compared or added. Sizes count only among like series."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tourcast_core.planning.measures import Measure, is_overall, measure_of, unit_of
from tourcast_core.planning.totals import Sum, bottom_up, families
from tourcast_core.series import Kind, Series

_RECENT_YEARS, _YEAR_DAYS = 3, 366


@dataclass(frozen=True, eq=False)
class Ranking:
    """`groups` are the names of like series, the leading group and its leading series first."""

    groups: tuple[tuple[str, ...], ...]
    measures: dict[str, Measure]

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: k for k, name in enumerate(name for own in self.groups for name in own)}

    @cached_property
    def group_of(self) -> dict[str, int]:
        return {name: k for k, own in enumerate(self.groups) for name in own}

    def leading(self, among: Collection[str]) -> list[str]:
        """The series that leads among these, and then those that are like it."""
        kept = set(among)
        return next(filter(None, ([n for n in own if n in kept] for own in self.groups)), [])


def ranked(
    series: Iterable[Series], sums: Sequence[Sum] = (), explanatory: Collection[str] = ()
) -> Ranking:
    """By measure. Within one, totals come first, then the largest, then any that have stopped."""
    read = [(one, measure_of(one), _size(one)) for one in series]
    measures = {one.name: measure for one, (measure, _), _ in read}
    measures |= dict.fromkeys(explanatory, Measure.EXPLANATORY)
    _settle(measures, sums)
    beneath: Counter[str] = Counter()
    for own in bottom_up(sums):
        beneath[own.total] = max(beneath[own.total], sum(1 + beneath[name] for name in own.parts))
    alike: dict[tuple[Measure, str, str], list[tuple[str, float, int]]] = defaultdict(list)
    for one, (_, word), size in read:
        measure = measures[one.name]
        # Rooms are not like beds, nor prices like GDP.
        key = measure, word * (measure > Measure.UNNAMED), unit_of(one)
        alike[key].append((one.name, size, (one.last + 1).day))

    def in_order(group: list[tuple[str, float, int]]) -> tuple[str, ...]:
        current = statistics.median_high(end for *_, end in group) - _YEAR_DAYS
        # The total of a few, such as one region's among the world's, has only its size to go on.
        whole = {name for name, *_ in group if 2 * (beneath[name] + 1) >= max(len(group), 3)}
        group = sorted(group, key=lambda one: (one[2] < current, one[0] not in whole, -one[1]))
        return tuple(name for name, *_ in group)

    groups = sorted(
        map(in_order, alike.values()),
        key=lambda own: (measures[own[0]], not beneath[own[0]], not is_overall(own[0]), -len(own)),
    )
    return Ranking(tuple(groups), measures)


def _size(series: Series) -> float:
    """In a recent year. Rates have none, and so keep the file's order."""
    year = series.frequency.per_year
    recent = series.values[-_RECENT_YEARS * year :]
    recent = recent[~np.isnan(recent)]
    return year * float(np.abs(recent).mean()) if recent.size and series.kind is Kind.COUNT else 0.0


def _settle(measures: dict[str, Measure], sums: Sequence[Sum]) -> None:
    """Tell from the other series what those with no word of their own measure."""
    summed: set[str] = set()
    for family in families(sums):
        members = [name for one in family for name in (one.total, *one.parts)]
        if (shared := measures[family[-1].total]) is Measure.UNNAMED:
            shared = statistics.mode(measures[name] for name in members[::-1])
        shared = Measure.VISITORS if shared is Measure.UNNAMED else shared
        measures |= dict.fromkeys(members, shared)
        summed.update(members)
    unnamed = [name for name, measure in measures.items() if measure is Measure.UNNAMED]
    demand = [n for n, measure in measures.items() if measure <= Measure.NIGHTS and n not in summed]
    named = sum(measures[name] is Measure.VISITORS for name in demand)
    # Beside "Arrivals" they may be anything. Beside a few such as "Day visitors" they are markets.
    if len(unnamed) > named and not any(map(is_overall, demand)):
        measures |= dict.fromkeys(unnamed, Measure.VISITORS)
