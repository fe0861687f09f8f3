"""Setting an issued series beside its actuals."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.evaluation.errors import mean_known, ratio, wape
from tourcast_core.planning.issued import Issue, Published
from tourcast_core.planning.ranking import Ranking, ranked
from tourcast_core.planning.totals import Sum, aligned, calendar_of
from tourcast_core.series import Flags, Floats, Kind, Series


@dataclass(frozen=True)
class Score:
    """All are fractions. Errors are shares of the actuals, and a positive bias is too high.

    The last two cover only the periods that were overridden.
    """

    error: float
    bias: float
    held80: float
    held95: float
    overridden_error: float
    model_error: float

    @property
    def verdict(self) -> str:
        gain = self.model_error - self.overridden_error
        if np.isnan(gain):
            return ""
        return "No difference" if abs(gain) < 0.0005 else "Helped" if gain > 0 else "Hurt"


@dataclass(frozen=True, eq=False)
class Match:
    """The arrays follow `forecast`, and `bounds` has a row for each of Published's.

    `ranking` is that of the whole issue.
    """

    issue: Issue
    published: Published
    ranking: Ranking
    history: Series | None
    forecast: Series
    model: Floats
    bounds: Floats
    actual: Floats

    @property
    def name(self) -> str:
        return self.forecast.name

    @cached_property
    def arrived(self) -> Flags:
        return ~np.isnan(self.actual + self.forecast.values)

    @cached_property
    def side(self) -> Floats:
        """1 above the 80% range and -1 below it, doubled beyond the 95% range; else 0 or NaN."""
        below, above = self.actual < self.bounds[::2], self.actual > self.bounds[1::2]
        return np.where(np.isnan(self.actual + self.bounds[0]), np.nan, above.sum(0) - below.sum(0))

    @property
    def run_outside(self) -> int:
        """How many of the latest actuals in a row lie on one side of the likely range."""
        sides = np.sign(self.side[~np.isnan(self.side)])[::-1]
        return int(np.cumprod(sides == sides[0]).sum()) if sides.size and sides[0] else 0


def ranking_of(issue: Issue) -> Ranking:
    names = {one.name for one in issue.series}
    parts: dict[str, list[str]] = defaultdict(list)
    for one in issue.series:
        if one.parts:
            parts[one.total or one.name] += [one.name] if one.total else one.parts
    sums = [
        Sum(total, tuple(name for name in own if name in names))
        for total, own in parts.items()
        if total in names
    ]
    return ranked((one.forecast for one in issue.series), sums)


def match(
    issue: Issue, published: Published, ranking: Ranking, data: Mapping[str, Series]
) -> Match:
    """Where the data is now coarser than the issue, the issue is summed, and loses its ranges."""
    forecast, model = published.forecast, published.model
    bounds = np.array([bound.values for bound in published.bounds])
    history = _history(published, data)
    if history is not None and history.frequency.per_year < forecast.frequency.per_year:
        scale = history.frequency, history.first.year_start
        forecast, model = forecast.coarsened(*scale), model.coarsened(*scale)
        bounds = np.full((4, len(forecast)), np.nan)
    elif history is not None and history.frequency is not forecast.frequency:
        history = history.coarsened(forecast.frequency, forecast.first.year_start)
    actual = np.full(len(forecast), np.nan) if history is None else along(history, forecast)
    return Match(issue, published, ranking, history, forecast, model.values, bounds, actual)


def _history(published: Published, data: Mapping[str, Series]) -> Series | None:
    if published.total is None:
        return data.get(published.name)
    if not data.keys() >= {published.total, *published.parts}:
        return None
    total = data[published.total]
    rest = total.values - sum(along(data[part], total) for part in published.parts)
    return Series(published.name, total.first, rest, unit=total.unit, source=total.source)


def along(series: Series, calendar: Series) -> Floats:
    """A series' values in another's periods, with NaN where it has none."""
    if calendar_of(series) != calendar_of(calendar):
        raise TourCastError("Its periods no longer match those of the issue.")
    return np.asarray(aligned([series], calendar.first, len(calendar))[0])


def score(matches: Sequence[Match]) -> Score:
    """Like counts weigh by their size. Otherwise each series weighs the same."""
    groups = {one.ranking.group_of[one.name] for one in matches}
    alike = len(groups) == 1 and matches[0].forecast.kind is Kind.COUNT
    sizes = [1.0 if alike else mean_known(np.abs(m.actual)) for m in matches]
    actual, forecast, model = np.hstack(
        [
            ratio(np.array([m.actual, m.forecast.values, m.model]), size)
            for m, size in zip(matches, sizes, strict=True)
        ]
    )
    outside = np.abs(np.concatenate([m.side for m in matches]))
    held80, held95 = (float(mean_known((outside <= most) + 0.0 * outside)) for most in (0, 1))
    misses = forecast - actual
    overridden = np.where(np.isclose(forecast, model, 1e-9, 0), np.nan, actual)
    return Score(
        float(wape(actual, forecast)),
        float(ratio(mean_known(misses), mean_known(np.abs(actual) + 0.0 * misses))),
        held80,
        held95,
        float(wape(overridden, forecast)),
        float(wape(overridden, model)),
    )


def markets(matches: Sequence[Match]) -> Sequence[Match]:
    """Without the totals, which would count the same visitors twice."""
    return [m for m in matches if m.published.total or not m.published.parts] or matches
