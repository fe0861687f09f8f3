"""Freezing the outlook as an issue."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from tourcast_core.analyses.base import Panel, apply_scope, in_years_of
from tourcast_core.analyses.outlook import OutlookSettings, planned
from tourcast_core.analyses.outlook.baseline import baseline_of
from tourcast_core.planning.issued import Issue, Published
from tourcast_core.progress import Progress
from tourcast_core.result import Note
from tourcast_core.series import Series
from tourcast_core.settings import fields_of

Place = tuple[tuple[str, ...], str | None]  # Published's parts and total


def freeze(
    name: str, day: date, series: Sequence[Series], settings: OutlookSettings, progress: Progress
) -> tuple[Issue, list[Note]]:
    """The issue, and a warning for each series that has no forecast and so is not in it."""
    figures, (panel, notes) = planned(series, settings, progress), apply_scope(series, settings)
    places, published = _places(panel, settings, progress), []
    for one in figures:
        final, model, lo80, hi80, lo95, hi95 = (
            Series(one.name, one.first, values, "", one.series.unit, kind=one.series.kind)
            for values in (one.final, one.model, one.lo80, one.hi80, one.lo95, one.hi95)
        )
        parts, total = places.get(one.name, ((), None))
        published.append(Published(final, model, (lo80, hi80, lo95, hi95), parts, total))
    values = ((field, getattr(settings, field.name)) for field in fields_of(OutlookSettings))
    basis = tuple(f"{f.label}: {f.spell(value)}" for f, value in values if value != f.default)
    names = {one.name for one in figures}
    reason = f"It could not be forecast, so is not in “{name}”."
    absent = [Note(reason, one.name, True) for one in panel.chosen if one.name not in names]
    return Issue(name, day, tuple(published), basis), [*(n for n in notes if n.warning), *absent]


def _places(panel: Panel, settings: OutlookSettings, progress: Progress) -> dict[str, Place]:
    places: dict[str, Place] = {}
    for sheet in baseline_of(panel, in_years_of(panel, settings), progress).sheets:
        series = sheet.ledger.series
        for split in sheet.ledger.tree.splits:
            total, *parts, rest = (series[row].name for row in (split.total, *split.parts))
            places.setdefault(total, (tuple(parts), None))
            places[rest] = tuple(parts), total
    return places
