"""Finding the totals in a set of series, from their figures, their order and their names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from tourcast_core.planning.matching import adds_up, holds, misfit, regressed, sifted
from tourcast_core.planning.totals import Sum, aligned, calendar_of, counted_twice
from tourcast_core.series import Floats, Kind, Series

_PERIODS = 120
# Regression takes all of a few series at once, and sifts the unplaced ones among more.
_FEW, _MOST_SIFTED = 80, 400
_CALLED_TOTAL = re.compile(
    r"\b(?:totale?s?|totaal|totalt|(?:ins)?gesamt|toplam|jumlah|ensemble|всего|итого)\b"
    r"|^all\b|^world$|合計|合计|總計|总计|総数|합계|총계|전체|รวม",
    re.IGNORECASE,
)

# Sets of series whose names differ in the same one part, each as that part and the series' row.
Facet = list[dict[str, int]]


@lru_cache(maxsize=4)
def propose(series: tuple[Series, ...]) -> tuple[Sum, ...]:
    alike: dict[object, list[Series]] = defaultdict(list)
    for one in series:
        if one.kind is Kind.COUNT and len(one) and not np.any(one.values < 0):
            alike[calendar_of(one), one.unit].append(one)
    found: list[Sum] = []
    for group in alike.values():
        while len(group) > 2:
            ends = np.array([one.last.since(group[0].first) for one in group])
            end = int(np.sort(ends)[ends.size // 2])
            near = np.abs(ends - end) <= group[0].frequency.per_year
            current = [one for one, keep in zip(group, near, strict=True) if keep]
            rows = aligned(current, group[0].first + (end + 1 - _PERIODS), _PERIODS)
            found += _Search([one.name for one in current], rows).run()
            group = [one for one, keep in zip(group, near, strict=True) if not keep]
    return tuple(found)


def _facets(names: Sequence[str]) -> list[Facet]:
    """For names such as “Port · Purpose”: by port, then by purpose."""
    words, facets = [name.split(" · ") for name in names], []
    for place in range(max(map(len, words))):
        alike: dict[object, dict[str, int]] = defaultdict(dict)
        for row, own in enumerate(words):
            if len(own) > max(place, 1):
                alike[*own[:place], None, *own[place + 1 :]][own[place]] = row
        facets.append([group for group in alike.values() if len(group) > 2])
    return [facet for facet in reversed(facets) if facet]


class _Search:
    """Series are known here by their rows."""

    def __init__(self, names: Sequence[str], rows: Floats) -> None:
        self._names, self._rows = names, rows
        latest = np.nansum(rows[:, -12:], axis=1)
        self._sizes = latest / np.maximum((~np.isnan(rows[:, -12:])).sum(axis=1), 1)
        self._splits: dict[int, list[list[int]]] = {}
        self._first: dict[str, list[str]] = {}
        self._parts: set[int] = set()

    def run(self) -> list[Sum]:
        everything, facets = list(range(len(self._names))), _facets(self._names)
        for facet in facets:
            self._neighbours([group.values() for group in facet])
        self._neighbours([everything])
        self._crossings()
        if len(everything) <= _FEW or not facets:
            self._any_order(everything)
        for facet in facets:
            self._by_example(facet)
        for facet in facets:
            for group in facet:
                self._by_name(group)
        if not (facets and self._splits):
            self._by_name({name: row for row, name in enumerate(self._names)})
        return [
            Sum(self._names[total], tuple(self._names[part] for part in sorted(parts)))
            for total, splits in self._splits.items()
            for parts in splits
        ]

    def _take(self, total: int, parts: list[int]) -> bool:
        names, sizes = [self._names[part] for part in parts], self._sizes[parts]
        # Parts are smaller than their total, which also rules out any circle of sums.
        sound = np.count_nonzero(sizes) > 1 and sizes.max() < self._sizes[total]
        again = any(set(parts) & set(split) for split in self._splits.get(total, ()))
        if not sound or again or counted_twice(names, self._first):
            return False
        self._splits.setdefault(total, []).append(parts)
        self._first.setdefault(self._names[total], names)
        self._parts.update(parts)
        return True

    def _fits(self, total: int, parts: list[int]) -> bool:
        return adds_up(self._rows[total], self._rows[parts])

    def _free(self, rows: Iterable[int]) -> list[int]:
        return [row for row in rows if row not in self._parts]

    def _neighbours(self, groups: Sequence[Iterable[int]]) -> None:
        """Totals that stand just before or after their parts. Parts then make way for the next."""
        homes = {row: place for place, group in enumerate(groups) for row in group}
        order = list(homes)
        while True:
            runs, used = [*self._runs(order, homes), *self._runs(order[::-1], homes)], set[int]()
            for total, parts in sorted(runs, key=lambda run: len(run[1])):
                if used.isdisjoint(parts) and self._fits(total, parts):
                    known = set(parts) in map(set, self._splits.get(total, ()))
                    used.update(parts if known or self._take(total, parts) else ())
            if not used:
                return
            order = [row for row in order if row not in used]

    def _runs(self, order: list[int], homes: dict[int, int]) -> Iterator[tuple[int, list[int]]]:
        rows, sizes, count = self._rows[order], self._sizes[order], len(order)
        running, gaps = np.cumsum(np.nan_to_num(rows), axis=0), np.cumsum(np.isnan(rows), axis=0)
        reach, places = np.cumsum(sizes), np.arange(count)
        nearest = np.searchsorted(reach, reach + sizes)
        best, ends = np.full(count, np.inf), places.copy()
        home = np.array([homes[row] for row in order])
        furthest = np.flatnonzero(np.diff(home, append=-1))
        furthest = furthest[np.searchsorted(furthest, places)]
        for shift in (-2, -1, 0, 1):
            last = np.clip(nearest + shift, 0, furthest)
            close = np.abs(reach[last] - reach - sizes) < 0.1 * sizes
            at = np.flatnonzero(close & (last > places + 1))
            sums = np.where(gaps[last[at]] > gaps[at], np.nan, running[last[at]] - running[at])
            left = misfit(rows[at], sums)
            better = np.isfinite(left) & (left <= best[at] + 1e-12)
            best[at[better]], ends[at[better]] = left[better], last[at[better]]
        found = np.flatnonzero(np.isfinite(best))
        for place in found:
            # The last part may be a total too, whose own parts must be found while it is free.
            beyond = found[np.searchsorted(found, ends[place], "right") :][:1]
            nested = beyond.size and home[beyond[0]] == home[place]
            if not (nested and sizes[beyond[0]] < sizes[ends[place]]):
                yield order[place], order[place + 1 : ends[place] + 1]

    def _crossings(self) -> None:
        """In a grid, such as port by purpose, the columns add up as the rows do."""
        for total, splits in list(self._splits.items()):
            for across in list(splits):
                inner = [sorted(self._splits.get(part, [[]])[0]) for part in across]
                for heads in splits:
                    if heads is not across and all(len(one) == len(heads) for one in inner):
                        for head, *cells in zip(sorted(heads), *inner, strict=True):
                            if head != total and self._fits(head, cells):
                                self._take(head, cells)

    def _any_order(self, pool: list[int]) -> None:
        """A regression finds parts wherever they stand."""
        if len(self._free(pool)) > _MOST_SIFTED:
            return
        placed = -1
        # Each sum that is found leaves fewer series to sift for the others.
        while placed < (placed := len(self._parts)):
            for total in sorted(self._offered(pool), key=self._size):
                while parts := self._regressed(total, pool):
                    if not (self._fits(total, parts) and self._take(total, self._gathered(parts))):
                        break
        for splits in (self._splits[row] for row in pool if row in self._splits):
            splits[:] = map(list, dict.fromkeys(tuple(self._gathered(one)) for one in splits))

    def _offered(self, pool: list[int]) -> list[int]:
        return pool if len(pool) <= _FEW else self._free(pool)

    def _regressed(self, total: int, pool: list[int]) -> list[int]:
        whole, used = self._rows[total], self._beneath(total)
        others = np.array([row for row in self._offered(pool) if row not in used], dtype=np.int64)
        smaller = self._sizes[others] < self._sizes[total]
        others = others[smaller & ~np.any(self._rows[others] > 1.01 * whole, axis=1)]
        if others.size < 2:
            return []
        if others.size > _FEW or (kept := regressed(whole, self._rows[others])) is None:
            kept = sifted(whole, self._rows[others])
        return list(others[kept].tolist())

    def _by_example(self, facet: Facet) -> None:
        """What adds up in the fullest set of names is tried in the others."""
        model = max(facet, key=lambda group: (len(group), self._sizes[[*group.values()]].sum()))
        self._any_order(list(model.values()))
        words = {row: word for word, row in model.items()}
        for total in sorted(words.keys() & self._splits.keys(), key=self._size):
            for split in [one for one in self._splits[total] if words.keys() >= set(one)]:
                for group in (group for group in facet if words[total] in group):
                    parts = [group[words[part]] for part in split if words[part] in group]
                    if parts and self._fits(group[words[total]], parts):
                        self._take(group[words[total]], parts)

    def _beneath(self, total: int) -> set[int]:
        """The series under a total, and any other totals that are made of some of them."""
        under, waiting = set(), [total]
        while waiting:
            for parts in self._splits.get(waiting.pop(), ()):
                waiting += [part for part in parts if part not in under]
                under.update(parts)
        return under | {row for row, splits in self._splits.items() if under & set(splits[0])}

    def _gathered(self, parts: list[int]) -> list[int]:
        """With each subtotal in place of its parts, where all of them are there."""
        kept = set(parts)
        for total in sorted(self._splits, key=self._size):
            for split in self._splits[total]:
                if kept.issuperset(split) and len(kept) > len(split):
                    kept = kept.difference(split) | {total}
        return sorted(kept)

    def _by_name(self, named: Mapping[str, int]) -> None:
        """A table that lists only the main markets, and the total of all."""
        rows = set(named.values())
        inner = {
            part
            for row in rows
            for split in self._splits.get(row, ())
            if rows.issuperset(split)
            for part in split
        }
        total, *parts = sorted(rows - inner, key=self._size, reverse=True)
        called = [row for word, row in named.items() if _CALLED_TOTAL.search(word)]
        if total not in called or any(r not in self._splits for r in called if r in parts):
            return
        own = [split for split in self._splits.get(total, ()) if rows.issuperset(split)]
        if own:
            own[0] += [row for row in parts if not np.nansum(self._rows[row])]
        elif holds(self._rows[total], self._rows[parts]):
            self._take(total, parts)

    def _size(self, row: int) -> float:
        return float(self._sizes[row])
