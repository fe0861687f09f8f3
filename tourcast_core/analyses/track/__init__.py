"""How the issued forecasts have done against the actuals that came after them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.analyses.base import Analysis, Panel, Scope
from tourcast_core.analyses.track import charts, tables
from tourcast_core.analyses.track.scoring import Match, markets, match, ranking_of, score
from tourcast_core.errors import TourCastError
from tourcast_core.planning.issued import Issue
from tourcast_core.progress import Progress
from tourcast_core.result import Note, Result
from tourcast_core.settings import setting


@dataclass(frozen=True, kw_only=True)
class TrackSettings(Scope):
    """Nobody types `issues`: a project fills them in."""

    issues: tuple[Issue, ...] = setting((), "Issues", "The forecasts to score.", unset="None")


def _compute(panel: Panel, settings: TrackSettings, progress: Progress) -> Result:
    if not settings.issues:
        raise TourCastError(
            "No forecast has been issued, so there is nothing to score. Issue one in the Track "
            "panel, or with “tourcast issue PROJECT --name NAME”."
        )
    by_issue, notes = _matched(panel, settings, progress)
    matches = [one for own in by_issue for one in own]
    by_series: dict[str, list[Match]] = {}
    for one in matches:
        by_series.setdefault(one.name, []).append(one)
    latest = [charts.latest_scored(own) for own in by_series.values()]
    outside = sorted((one for one in latest if one.run_outside), key=lambda one: -one.run_outside)
    findings = [charts.finding(markets(own)) for own in by_issue]
    drawn = [charts.series_chart(own) for own in by_series.values()]
    for own, said in zip(reversed(by_issue), reversed(findings), strict=True):
        if not np.isnan(score(own).bias):
            drawn.append(charts.bias_chart(own, said))
            break
    if settings.until:
        notes.append(Note(f"Actuals after {settings.until} are not seen, as “Until” is set."))
    return Result(
        "Track record",
        (
            tables.figures(matches),
            tables.issues(by_issue),
            tables.scores(matches),
            tables.alerts(outside),
            tables.changes(by_issue),
        ),
        tuple(drawn),
        (*map(Note, reversed(findings)), *map(_alert, outside), *notes),
        first_shown="scores" if any(one.arrived.any() for one in matches) else "",
    )


def _matched(
    panel: Panel, settings: TrackSettings, progress: Progress
) -> tuple[list[list[Match]], list[Note]]:
    data, chosen = {one.name: one for one in panel.everything}, {s.name for s in panel.chosen}
    by_issue, notes = [], []
    progress.begin("Scoring", len(settings.issues))
    for issue in settings.issues:
        matches, ranking = [], ranking_of(issue)
        for published in issue.series:
            if settings.series and published.name not in chosen:
                continue
            try:
                one = match(issue, published, ranking, data)
                reason = "" if one.history is not None else "It is not in the data."
                if not len(one.forecast):
                    reason = f"It does not cover one whole {one.forecast.frequency.noun}."
            except TourCastError as problem:
                reason = str(problem)
            if reason:
                one = match(issue, published, ranking, {})
                notes.append(Note(f"Not scored in “{issue.name}”. {reason}", one.name, True))
            matches.append(one)
        by_issue += [matches] if matches else []
        progress.advance()
    if not by_issue:
        raise TourCastError("No issue has a forecast of the series that you chose.")
    return by_issue, notes


def _alert(one: Match) -> Note:
    at = int(np.flatnonzero(one.arrived)[-1])
    side, run = tables.SIDES[int(one.side[at])], one.run_outside
    text = f"{side} the likely range of “{one.issue.name}” in {one.forecast.first + at}"
    lasting = f", and outside it for {one.forecast.frequency.count(run)} in a row" * (run > 1)
    # One period in five falls just outside an 80% range by chance alone.
    return Note(f"{text}{lasting}.", one.name, warning=run > 1 or abs(one.side[at]) > 1)


ANALYSIS = Analysis("track", TrackSettings, _compute)
