"""Seeing a shock in its first month, which no series can tell from an error by itself."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tourcast_core.models.robust import deviation, median
from tourcast_core.models.shocks.diagnosis import diagnose
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Mark, Series

_FEWEST_SERIES, _FEWEST_MONTHS = 3, 25
_LEAST_FALL, _SIGNIFICANT = 0.2, 3.0  # in logs, and in units of a series' own noise
# A month that is only partly counted takes the same share from all, and scores about 1 on this.
_UNEVEN = 3.0


def with_onsets(series: Sequence[Series]) -> tuple[Series, ...]:
    """With a shock marked in the last month, where most series fell sharply and unevenly in it.

    The planner's own marks come later, so they have the last word.
    """
    by_end: dict[Period, list[Series]] = defaultdict(list)
    for one in series:
        if one.frequency is Frequency.MONTHLY and len(one) >= _FEWEST_MONTHS:
            by_end[one.last].append(one)
    struck = {one.name for group in by_end.values() for one in _struck(group)}
    return tuple(
        replace(one, marks=(Mark(one.last.day, None), *one.marks)) if one.name in struck else one
        for one in series
    )


def _struck(group: Sequence[Series]) -> list[Series]:
    """Of series that end together, those whose shock only the others reveal."""
    needed = max(_FEWEST_SERIES, len(group) / 2)
    # This costs next to nothing, and settles nearly every file.
    if sum(one.values[-1] < 0.85 * one.values[-13] for one in group) < needed:
        return []
    unseen, falls, noises = [], [], []
    for one in group:
        diagnosis = diagnose(one)
        levels = diagnosis.adjusted
        fall, noise = median(levels[-7:-1]) - levels[-1], deviation(np.diff(levels[-61:-1]))
        if diagnosis.scale.offset is not None and fall > max(_SIGNIFICANT * noise, _LEAST_FALL):
            falls.append(fall)
            noises.append(max(noise, 0.01))
            if not diagnosis.in_shock[-1]:
                unseen.append(one)
    if len(falls) < needed:
        return []
    unevenness = np.mean(((np.array(falls) - np.median(falls)) / noises) ** 2)
    return unseen if unevenness > _UNEVEN else []
