"""Joining a later download's series to those that a project has."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tourcast_core.result import Note
from tourcast_core.series import Floats, Series
from tourcast_core.wording import listed

# A series under a new name is known by its figures: this share of at least so many, unchanged.
_SAME_SHARE, _FEWEST_FIGURES = 0.8, 8
_MOST_PAIRS = 40_000
_LARGE_REVISION, _OTHER_SCALE, _PER_CENT_APART = 0.25, 200, 10


def continued(
    old: Sequence[Series], new: Sequence[Series], keep_history: bool = True
) -> tuple[list[Series], list[Note], bool]:
    """The new series under their known names, what was done, and whether history was kept."""
    series, notes = _under_known_names(old, new)
    earlier = {one.name: one for one in old} if keep_history else {}
    whole = [_with_history(earlier.get(one.name), one) for one in series]
    if longer := [a.name for a, b in zip(whole, series, strict=True) if a is not b]:
        notes.append(Note(f"Periods before the file's first are kept for {listed(longer)}."))
    return whole, notes, bool(longer)


def names_of(series: Sequence[Series]) -> set[str]:
    return {one.name for one in series}


def same_calendar(old: Series, new: Series) -> bool:
    return old.frequency is new.frequency and old.first + new.first.since(old.first) == new.first


def side_by_side(old: Series, new: Series) -> tuple[Series, Floats]:
    """The old series and the new values, both over every period that either has."""
    shift = new.first.since(old.first)
    start = min(shift, 0)
    both = np.full((2, max(len(old), shift + len(new)) - start), np.nan)
    both[0, -start : len(old) - start] = old.values
    both[1, shift - start : shift - start + len(new)] = new.values
    return old.with_values(both[0], old.first + start), both[1]


def _under_known_names(
    old: Sequence[Series], new: Sequence[Series]
) -> tuple[list[Series], list[Note]]:
    """Publishers reword their headings, and settings must not be cut off by that."""
    had, has = names_of(old), names_of(new)
    gone, came = [s for s in old if s.name not in has], [s for s in new if s.name not in had]
    if len(gone) * len(came) > _MOST_PAIRS:
        return list(new), []
    pairs = [(a.name, b.name) for a in gone for b in came if _same_figures(a, b)]
    claims = Counter(name for pair in pairs for name in pair)
    known = {now: was for was, now in pairs if claims[was] == claims[now] == 1}
    said = "“{}” has the figures of “{}”, so it keeps that name."
    notes = [Note(said.format(*pair)) for pair in known.items()]
    return [replace(s, name=known[s.name]) if s.name in known else s for s in new], notes


def _same_figures(old: Series, new: Series) -> bool:
    if not same_calendar(old, new):
        return False
    before, after = side_by_side(old, new)
    shared = ~np.isnan(before.values + after)
    same = after[before.values == after]
    return bool(np.unique(same).size >= _FEWEST_FIGURES and same.size >= _SAME_SHARE * shared.sum())


def _with_history(old: Series | None, new: Series) -> Series:
    if old is None or not same_calendar(old, new) or new.first.since(old.first) <= 0:
        return new
    if other_meaning(old, new):
        return new
    before, after = side_by_side(old, new)
    start = new.first.since(old.first)
    values = np.append(before.values[:start], after[start : start + len(new)])
    return new.with_values(values, old.first)


def other_meaning(old: Series, new: Series) -> bool:
    """Whether the unit is another, or most figures have moved too far to be mere revisions."""
    before, after = side_by_side(old, new)
    shared = ~np.isnan(before.values + after)
    far = np.abs(after - before.values) > _LARGE_REVISION * np.abs(before.values)
    units = {one.unit.casefold() for one in (old, new) if one.unit}
    if (old.unit == "%") != (new.unit == "%"):  # 65% may have been stored as 0.65
        low, high = sorted(np.nanmean(np.abs(one.values)) for one in (old, new))
        if low < high / _PER_CENT_APART:
            return True
    return len(units) > 1 or bool(far.sum() > max(shared.sum() / 2, 2))


def other_scale(old: Series, new: Series) -> bool:
    """Whether the added figures seem to be in another unit, which needs no shared period."""
    before, after = side_by_side(old, new)
    had, added = np.abs(before.values), np.abs(after[np.isnan(before.values)])
    had, added = had[had > 0][-old.frequency.per_year :], added[added > 0]
    if not had.size or not added.size:
        return False
    return bool(abs(np.log(added).mean() - np.log(had).mean()) > np.log(_OTHER_SCALE))
