"""Which rows the outlook shows. A remainder can be asked for by name, like any series."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tourcast_core.analyses.base import Panel, apply_scope, find_names
from tourcast_core.analyses.forecast.settings import ForecastSettings
from tourcast_core.analyses.forecast.together import Together, sums_in
from tourcast_core.planning.totals import is_remainder, remainder_names
from tourcast_core.progress import Progress
from tourcast_core.result import Note
from tourcast_core.series import Series


def scoped(
    series: Sequence[Series], settings: ForecastSettings, progress: Progress
) -> tuple[Panel, list[Note]]:
    """A remainder comes of forecasting its total, so that is chosen in its place."""
    own = {one.name.casefold() for one in series}
    asked = {name.strip().casefold() for name in settings.series} - own
    if not any(is_remainder(name.capitalize()) for name in asked):
        return apply_scope(series, settings, progress)
    panel, _ = apply_scope(series, replace(settings, series=()), progress)
    named = remainder_names(sums_in(panel, settings)[0], [one.name for one in panel.everything])
    totals = {name: one.total for one, name in named.items()}
    known = [*(replace(series[0], name=name) for name in totals), *series]
    chosen = tuple(totals.get(name, name) for name in find_names(known, settings.series))
    return apply_scope(series, replace(settings, series=chosen), progress)


def places_of(panel: Panel, together: Together, typed: Sequence[str]) -> dict[str, float]:
    """The file's order. A remainder follows its parts, if asked for or if all its sum is."""
    order = {one.name: float(place) for place, one in enumerate(panel.everything)}
    known = [*panel.everything, *(one for family in together.families for one in family.series)]
    wanted = set(find_names(known, typed) or order)
    places = {name: place for name, place in order.items() if name in wanted}
    for family in together.families:
        beneath: dict[str, list[float]] = {}
        for split in family.tree.splits:
            total, *parts, rest = (family.series[row].name for row in (split.total, *split.parts))
            taken = [place for name in parts for place in (order[name], *beneath.get(name, ()))]
            beneath.setdefault(total, taken)
            if rest in wanted or wanted.issuperset([total, *parts]):
                # Among parts that are scattered, it would seem to belong to some other total.
                scattered = max(taken) - min(taken) >= 2 * len(taken)
                places[rest] = order[total] + 0.25 if scattered else max(taken) + 0.5
    return places
