"""The study's charts."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tourcast_core.analyses.charts import actual_line, calendar_chart
from tourcast_core.analyses.combine.findings import ahead, best, verdict
from tourcast_core.analyses.combine.ranks import Contest
from tourcast_core.analyses.combine.study import NAIVE, TITLES, Case
from tourcast_core.chart import Axis, Bars, Chart, Line, Points, Span, Tone

_LEVEL = 0.05


def case_charts(case: Case, suffix: str) -> Iterator[Chart]:
    """`suffix` keeps the ids of several horizons apart."""
    yield _errors(case, "errors" + suffix)
    yield _members(case, "members" + suffix)
    if any(trial.weights is not None for trial in case.together):
        yield _weights(case, "weights" + suffix)


def _errors(case: Case, id: str) -> Chart:
    kinds = (
        ("Combination", case.together, Tone.FORECAST),
        ("Single model", [trial for trial in case.alone if trial.method != NAIVE], Tone.MUTED),
        ("Naive forecast", [case.naive], Tone.HIGHLIGHT),
    )
    order = sorted((trial for _, trials, _ in kinds for trial in trials), key=lambda t: t.error)
    bars = tuple(
        Bars(
            label,
            np.array([order.index(trial) for trial in trials]),
            np.array([trial.error / 100 for trial in trials]),
            tone,
        )
        for label, trials, tone in kinds
    )
    series = case.series
    x = Axis("Average miss (shorter is better)", percent=True)
    y = Axis(categories=tuple(TITLES[trial.method] for trial in order))
    title = f"{series.name}: errors {ahead(case)}"
    return Chart(id, title, verdict(case), x, y, bars, series.name, series.source)


def _members(case: Case, id: str) -> Chart:
    series, winner, tested = case.series, best(case.together), case.tested
    days = series.days[case.targets[tested]]
    lines = [
        Line(TITLES[trial.method], days, trial.forecasts[tested], colour, dashed=True, thin=True)
        for colour, trial in enumerate(case.alone, start=1)
    ]
    lines.append(Line(TITLES[winner.method], days, winner.forecasts[tested], Tone.FORECAST))
    errors = [trial.error for trial in case.alone]
    finding = (
        f"{TITLES[winner.method]} missed by {winner.error:.1f}% on average, and its models alone "
        f"by {min(errors):.1f}% to {max(errors):.1f}%."
    )
    view = float(days[0]), float(days[-1])
    title = f"forecasts made {ahead(case)}"
    return calendar_chart(id, title, finding, series, [actual_line(series), *lines], limits=view)


def _weights(case: Case, id: str) -> Chart:
    series = case.series
    weighted = {trial: trial.weights for trial in case.together if trial.weights is not None}
    trial = best(list(weighted))
    weights = weighted[trial]
    finding = f"{TITLES[trial.method]} gives every model the same weight."
    if np.ptp(weights) >= 0.005:
        finding = (
            f"{TITLES[trial.method]} leans most on {TITLES[trial.members[weights.argmax()]]}, "
            f"with a weight of {weights.max():.2f}."
        )
    y = Axis(categories=tuple(TITLES[member] for member in trial.members))
    bars = (Bars("", np.arange(weights.size), weights),)
    title = f"{series.name}: weights {ahead(case)}"
    return Chart(id, title, finding, Axis("Weight"), y, bars, series.name, series.source)


def critical_difference(contest: Contest, source: str) -> Chart:
    """Each bar is one critical difference long, so methods differ where their bars do not meet."""
    ranking, names = contest.ranking, tuple(TITLES[id] for id in contest.ranks)
    ranks, gap = np.array([*contest.ranks.values()]), ranking.critical_difference(_LEVEL)
    places = np.arange(ranks.size, dtype=np.float64)
    behind = np.count_nonzero(ranks >= ranks[0] + gap) if ranking.p_value < _LEVEL else 0
    finding = f"{names[0]} ranks first over {ranking.cases} tests, " + (
        f"and is clearly ahead of {behind} of the other {ranks.size - 1} methods."
        if behind
        else "but its lead over every other method could be luck."
    )
    ends = (ranks[:, None] + [-gap / 2, gap / 2, np.nan]).ravel()
    layers = (
        Span(
            f"Critical difference ({gap:.1f})", ranks[0] - gap / 2, ranks[0] + gap / 2, Tone.MUTED
        ),
        Line("No overlap: a real difference", ends, places.repeat(3), Tone.FORECAST),
        Points("", ranks, places),
    )
    title = f"Which differences are real, combining {contest.size} models"
    x = Axis("Mean rank (1 is best)")
    return Chart("ranks", title, finding, x, Axis(categories=names), layers, source=source)
