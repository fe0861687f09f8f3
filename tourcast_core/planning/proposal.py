"""Finding the totals in a set of series, from their figures, their order and their names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from tourcast_core.planning.totals import Sum, aligned, calendar_of, counted_twice
from tourcast_core.series import Floats, Kind, Series

_PERIODS = 120
# What a sum may leave over: as a share of the total, and of the total's own ups and downs.
_NEAR, _STEADY = 0.02, 0.05
_MOST_SEARCHED = 80
# A series that is called a total needs only to hold the others, and to move with them.
_LEAST_COVERED, _LEAST_AGREEMENT = 0.4, 0.7
_CALLED_TOTAL = re.compile(
    r"\b(?:totale?s?|totaal|totalt|(?:ins)?gesamt|toplam|jumlah|ensemble|всего|итого)\b"
    r"|^all\b|^world$|合計|合计|總計|总计|総数|합계|총계|전체|รวม",
    re.IGNORECASE,
)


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


def _misfit(totals: Floats, sums: Floats) -> Floats:
    """The share that each row of `sums` leaves over; infinite if the match may be chance."""
    rests = totals - sums
    known = ~np.isnan(rests)
    totals, count = np.where(known, totals, np.nan), known.sum(axis=-1)
    share = np.nansum(np.abs(rests), axis=-1) / (np.nansum(totals, axis=-1) + 1e-300)
    wobble, moves = (np.nansum(np.abs(np.diff(rows)), axis=-1) for rows in (rests, totals))
    # The fewer the periods, the closer the match must be.
    strictness = np.minimum(count / 24, 1.0) ** 3
    convincing = (count >= 4) & (share <= _NEAR) & (wobble < _STEADY * strictness * moves)
    return np.asarray(np.where(convincing, share, np.inf))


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
        for order in self._orders():
            self._neighbours(order)
        self._crossings()
        if len(self._names) <= _MOST_SEARCHED:
            self._any_order()
        self._by_name()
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
        return bool(np.isfinite(_misfit(self._rows[total], self._rows[parts].sum(axis=0))))

    def _free(self) -> list[int]:
        return [row for row in range(len(self._names)) if row not in self._parts]

    def _orders(self) -> Iterator[list[int]]:
        """The file's order; then, for names such as “Port · Purpose”, by each part of them."""
        rows, words = list(range(len(self._names))), [name.split(" · ") for name in self._names]
        yield rows
        for place in range(-max(map(len, words)), -1):
            alike: dict[object, list[int]] = defaultdict(list)
            for row, own in enumerate(words):
                if len(own) >= -place:
                    alike[*own[:place], None, *own[place + 1 :]].append(row)
            if order := [row for group in alike.values() if len(group) > 2 for row in group]:
                yield order

    def _neighbours(self, order: list[int]) -> None:
        """Totals that stand just before or after their parts. Parts then make way for the next."""
        while True:
            runs, used = [*self._runs(order), *self._runs(order[::-1])], set[int]()
            for total, parts in sorted(runs, key=lambda run: len(run[1])):
                if used.isdisjoint(parts) and self._take(total, parts):
                    used.update(parts)
            if not used:
                return
            order = [row for row in order if row not in used]

    def _runs(self, order: list[int]) -> Iterator[tuple[int, list[int]]]:
        rows, sizes, count = self._rows[order], self._sizes[order], len(order)
        running, gaps = np.cumsum(np.nan_to_num(rows), axis=0), np.cumsum(np.isnan(rows), axis=0)
        reach, places = np.cumsum(sizes), np.arange(count)
        nearest = np.searchsorted(reach, reach + sizes)
        best, ends = np.full(count, np.inf), places.copy()
        for shift in (-2, -1, 0, 1):
            last = np.clip(nearest + shift, 0, count - 1)
            close = np.abs(reach[last] - reach - sizes) < 0.1 * sizes
            at = np.flatnonzero(close & (last > places + 1))
            sums = np.where(gaps[last[at]] > gaps[at], np.nan, running[last[at]] - running[at])
            misfit = _misfit(rows[at], sums)
            better = np.isfinite(misfit) & (misfit <= best[at] + 1e-12)
            best[at[better]], ends[at[better]] = misfit[better], last[at[better]]
        found = np.flatnonzero(np.isfinite(best))
        for place in found:
            # The last part may be a total too, whose own parts must be found while it is free.
            beyond = found[np.searchsorted(found, ends[place], "right") :][:1]
            if not (beyond.size and sizes[beyond[0]] < sizes[ends[place]]):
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

    def _any_order(self) -> None:
        """Among few series, a regression finds parts wherever they stand."""
        for total in np.argsort(self._sizes).tolist():
            while parts := self._regressed(total):
                if not (self._fits(total, parts) and self._take(total, self._gathered(parts))):
                    break
        for splits in self._splits.values():
            splits[:] = map(list, dict.fromkeys(tuple(self._gathered(one)) for one in splits))

    def _regressed(self, total: int) -> list[int]:
        rows, used = self._rows, self._beneath(total)
        smaller = (self._sizes < self._sizes[total]) & ~np.any(rows > 1.01 * rows[total], axis=1)
        others = [row for row in np.flatnonzero(smaller).tolist() if row not in used]
        known = ~np.isnan(rows[[total, *others]]).any(axis=0)
        if len(others) < 2 or known.sum() < len(others) + 4:
            return []
        design, target = rows[others][:, known].T, rows[total, known]
        if np.abs(design @ np.linalg.lstsq(design, target)[0] - target).sum() > _NEAR * sum(target):
            return []
        from scipy.optimize import nnls

        weights = nnls(design / target.max(), target / target.max(), maxiter=100 * len(others))[0]
        return [row for row, weight in zip(others, weights, strict=True) if weight > 0.5]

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
        for total in sorted(self._splits, key=lambda row: self._sizes[row]):
            for split in self._splits[total]:
                if kept.issuperset(split) and len(kept) > len(split):
                    kept = kept.difference(split) | {total}
        return sorted(kept)

    def _by_name(self) -> None:
        """A table that lists only the main markets, and the total of all."""
        free = self._free()
        total = max(free, key=lambda row: self._sizes[row])
        parts = [row for row in free if row != total]
        called = [row for row in free if _CALLED_TOTAL.search(self._names[row])]
        if total not in called or any(r not in self._splits for r in called if r != total):
            return
        if total in self._splits:
            self._splits[total][0] += [row for row in parts if self._is_empty(row)]
            return
        whole, covered = self._rows[total], self._rows[parts].sum(axis=0)
        known = ~np.isnan(whole + covered)
        whole, covered = whole[known], covered[known]
        if whole.size < 6 or not (np.ptp(np.diff(whole)) and np.ptp(np.diff(covered))):
            return
        if (
            np.all(covered <= whole + 0.005 * whole.mean())
            and covered.sum() >= _LEAST_COVERED * whole.sum()
            and np.corrcoef(np.diff(whole), np.diff(covered))[0, 1] >= _LEAST_AGREEMENT
        ):
            self._take(total, parts)

    def _is_empty(self, row: int) -> bool:
        return not np.nansum(self._rows[row])
