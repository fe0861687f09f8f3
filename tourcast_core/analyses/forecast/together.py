"""Forecasting a panel so that its totals add up. Every forecast that is shown comes from here."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tourcast_core.analyses.base import Panel, find_names, name_finder
from tourcast_core.analyses.forecast.making import Forecast, Requester, make_forecasts, requester
from tourcast_core.analyses.forecast.onset import with_onsets
from tourcast_core.analyses.forecast.settings import ForecastSettings
from tourcast_core.errors import TourCastError
from tourcast_core.evaluation.uncertainty import expected_spread
from tourcast_core.periods import Period
from tourcast_core.planning import totals
from tourcast_core.planning.proposal import propose
from tourcast_core.planning.reconcile import minimum_trace
from tourcast_core.planning.totals import Sum, aligned
from tourcast_core.planning.tree import Split, Tree
from tourcast_core.progress import Progress
from tourcast_core.result import Note
from tourcast_core.series import Floats, Series

# The last period to forecast, given the last that the horizon reaches.
Reach = Callable[[Period], Period]


@dataclass(frozen=True, eq=False)
class Family:
    """Series that are tied by sums, or one that stands alone. Remainders come last.

    `values` start at `first`, and are actuals for any series that runs later than the others.
    """

    series: tuple[Series, ...]
    forecasts: tuple[Forecast, ...]
    first: Period
    values: Floats
    tree: Tree


@dataclass(frozen=True, eq=False)
class Together:
    """`sums` are all those of the panel; `families` only those of the chosen series."""

    families: list[Family]
    sums: list[Sum]
    chosen: set[str]
    notes: list[Note]

    @property
    def forecasts(self) -> dict[str, Forecast]:
        return {one.series.name: one for family in self.families for one in family.forecasts}


def forecast_together(
    panel: Panel, settings: ForecastSettings, progress: Progress, reach: Reach = lambda last: last
) -> Together:
    panel = replace(panel, everything=with_onsets(panel.everything))
    series, chosen = {s.name: s for s in panel.everything}, {s.name for s in panel.chosen}
    sums, notes = sums_in(panel, settings)
    others = totals.remainder_names(sums, list(series))
    related = [group for group in totals.families(sums) if chosen & set(_members(group))]
    ends: dict[str, Period] = {}
    for names in (*([name] for name in chosen), *map(_members, related)):
        last = max((series[name].last for name in names), key=lambda period: period.start)
        ends |= dict.fromkeys(names, reach(last + settings.horizon_for(last.frequency)))

    request = requester(panel, settings)
    requests = [request(series[n], ends[n].since(series[n].last)) for n in series if n in ends]
    outcomes = make_forecasts("Forecasting", requests, progress)
    made = {one.series.name: one for one in outcomes if isinstance(one, Forecast)}
    notes = [n for n in (*outcomes, *notes) if isinstance(n, Note) and n.series in chosen]
    if chosen.isdisjoint(made):
        raise TourCastError(str(notes[0]))

    usable = []
    for one in (one for group in related for one in group):
        kept = Sum(one.total, tuple(name for name in one.parts if name in made))
        if one.total in made and kept.parts:
            others[kept] = others[one]
            usable.append(kept)
    wholes = {
        one: totals.remainder(others[one], series[one.total], [series[n] for n in one.parts])
        for one in usable
    }
    rests = _rests(wholes, ends, series, request, progress)
    groups = totals.families(usable)
    alone = (chosen & set(made)).difference(*map(_members, groups))
    places = {name: place for place, name in enumerate(made)}
    families = [
        _family([made[n] for n in sorted(_members(group), key=places.__getitem__)], group, rests)
        for group in groups
    ]
    families = [
        _reconciled(one, settings.reconcile) for one in progress.each("Adding up", families)
    ]
    singles = [one for name, one in made.items() if name in alone]
    families += [_family([one], [], {}) for one in progress.each("Gathering", singles)]
    return Together(families, sums, chosen, notes)


def _rests(
    remainders: Mapping[Sum, Series],
    ends: Mapping[str, Period],
    series: Mapping[str, Series],
    request: Requester,
    progress: Progress,
) -> dict[Sum, tuple[Series, Forecast]]:
    """Each total's remainder, forecast from the periods in which all its parts are counted."""
    requests = []
    for one, whole in remainders.items():
        latest = max((series[name].first for name in one.parts), key=lambda period: period.start)
        if not len(recent := whole.between(latest, None).trimmed()):
            raise TourCastError(f"{one.total} and its parts have no period in common.")
        requests.append(request(recent, ends[one.total].since(recent.last)))
    outcomes, rests = make_forecasts("Adding up", requests, progress), {}
    for (one, whole), asked, outcome in zip(remainders.items(), requests, outcomes, strict=True):
        if isinstance(outcome, Note):
            # Many methods cannot take a remainder that goes below zero.
            automatic = replace(asked, model="auto", regressors=())
            (outcome,) = make_forecasts("Adding up", [automatic], progress)
        if isinstance(outcome, Note):
            raise TourCastError(str(outcome))
        rests[one] = whole.trimmed(), outcome
    return rests


def _members(sums: Sequence[Sum]) -> list[str]:
    return list(dict.fromkeys(name for one in sums for name in (*one.parts, one.total)))


def sums_in(panel: Panel, settings: ForecastSettings) -> tuple[list[Sum], list[Note]]:
    return _current(_sums(panel, settings), {one.name: one for one in panel.everything})


def _sums(panel: Panel, settings: ForecastSettings) -> Sequence[Sum]:
    if settings.reconcile == "none":
        return ()
    if not settings.totals:
        drivers = find_names(panel.everything, settings.explanatory)
        return propose(tuple(one for one in panel.everything if one.name not in drivers))
    splits: dict[tuple[str, str], list[str]] = {}
    find = name_finder(panel.everything)
    for row in settings.totals:
        if not (row.total and row.parts):
            raise TourCastError("Under Totals, each row needs a total and its parts.")
        total, *parts = map(find, (row.total, *row.parts))
        splits.setdefault((total, row.split.strip().casefold()), []).extend(parts)
    sums = [Sum(total, tuple(dict.fromkeys(parts))) for (total, _), parts in splits.items()]
    totals.check(sums, {one.name: one for one in panel.everything})
    return list(dict.fromkeys(sums))


def _current(sums: Sequence[Sum], series: Mapping[str, Series]) -> tuple[list[Sum], list[Note]]:
    """Without the parts that end more than a year before or after their total."""
    kept, notes = [], []
    for one in sums:
        last = series[one.total].last
        apart = [n for n in one.parts if abs(series[n].last.since(last)) > last.frequency.per_year]
        text = f"It ends over a year apart from {one.total}, so it is not counted as a part."
        notes += [Note(text, name, warning=True) for name in apart]
        if parts := tuple(name for name in one.parts if name not in apart):
            kept.append(Sum(one.total, parts))
    return kept, notes


def _family(
    members: list[Forecast], sums: Sequence[Sum], rests: Mapping[Sum, tuple[Series, Forecast]]
) -> Family:
    series = (*(one.series for one in members), *(rests[one][0] for one in sums))
    forecasts = (*members, *(rests[one][1] for one in sums))
    first = min((one.last for one in series), key=lambda period: period.start) + 1
    count = (series[0].last + forecasts[0].values.size).since(first) + 1
    values = aligned(series, first, count)
    known = np.arange(count) < np.array([[count - one.values.size] for one in forecasts])
    values[~known] = np.concatenate([one.values for one in forecasts])
    rows = {one.name: row for row, one in enumerate(series)}
    splits = [
        Split(rows[one.total], np.array([*(rows[name] for name in one.parts), len(members) + k]))
        for k, one in enumerate(sums)
    ]
    signed = [k >= len(members) or np.any(one.values < 0) for k, one in enumerate(series)]
    shape = np.array([_shape(one, first, count) for one in series])
    shape[: len(members)] += 1e-9 * (shape.max() or 1.0)
    # An actual that is missing cannot be held, so it stands at nothing until it is settled.
    tree = Tree(splits, known & ~np.isnan(values), np.where(np.array(signed), -np.inf, 0.0), shape)
    return Family(series, forecasts, first, np.nan_to_num(values), tree)


def _shape(series: Series, first: Period, count: int) -> Floats:
    """The mean size of each season over the last years, from `first` on."""
    lag = series.frequency.year_lag
    past = np.abs(aligned([series], first + -8 * lag, 8 * lag).reshape(8, lag))
    return np.resize(np.nansum(past, axis=0) / np.maximum((past >= 0).sum(axis=0), 1), count)


def _reconciled(family: Family, method: str) -> Family:
    tree, values = family.tree, family.values.copy()
    if method == "mint":
        deviations = np.zeros_like(values)
        for row, one in zip(deviations, family.forecasts, strict=True):
            row[-one.values.size :] = _deviation(one)
        values = minimum_trace(values, deviations, _past_errors(family), tree.splits)
        values = np.maximum(values, tree.floors[:, None])
    tree.settle(values, tree.known, changed=False)
    forecasts = tuple(
        one.moved_to(row[-one.values.size :])
        for one, row in zip(family.forecasts, values, strict=True)
    )
    return replace(family, forecasts=forecasts, values=values)


def _deviation(forecast: Forecast) -> Floats:
    """In the series' unit. It is not calibrated, so that the horizon has no say in a figure."""
    series = forecast.series
    _, lowest, highest = series.extent
    if lowest == highest:
        return np.zeros(forecast.values.size)
    spread = expected_spread(series, forecast.values)
    return spread.deviation * (1.0 if spread.offset is None else forecast.values)


def _past_errors(family: Family) -> Floats:
    """The one-step errors of each series' tests, as shares, with a column for each period."""
    found = []
    for one in family.forecasts:
        ours, actuals = one.test.forecasts[:, 0], one.test.actuals[:, 0]
        shares = (actuals - ours) / (np.abs(actuals) + np.abs(ours) + 1e-300)
        found.append(
            dict(zip(one.test.origins + one.series.first.since(family.first), shares, strict=True))
        )
    periods = sorted(set().union(*found))
    errors = np.array([[own.get(period, np.nan) for period in periods] for own in found])
    return np.asarray(errors[:, ~np.isnan(errors).all(axis=0)])
