"""How predictable each series is: its grade, its entropy scores, and what they are worth."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from tourcast_core.analyses.base import Analysis, Panel
from tourcast_core.analyses.blocks import stacked
from tourcast_core.analyses.predictivity import charts, columns
from tourcast_core.analyses.predictivity.readings import Readings, take_readings
from tourcast_core.analyses.predictivity.windows import Patterns
from tourcast_core.chart import Axis, Bars, Chart, Tone
from tourcast_core.evaluation.agreement import Agreement, rank_agreement
from tourcast_core.progress import Progress
from tourcast_core.result import SERIES, Column, FollowUp, Format, Note, Result, Table
from tourcast_core.settings import setting
from tourcast_core.wording import listed

_CHANCE = "Nine in ten shuffled copies of the same values score between these two."
_FIGURES = (
    columns.WPE_PREDICTIVITY,
    Column("chance_low", "Chance, from", Format.SCORE, _CHANCE),
    Column("chance_high", "Chance, to", Format.SCORE, _CHANCE),
    Column("wpe_normal", "Outside shocks", Format.SCORE, "Predictivity with shocks left out."),
    Column(
        "seasonal_strength",
        "Seasonal strength",
        Format.DECIMAL,
        "From 0 to 1: how much of the movement around the trend repeats with the seasons.",
    ),
    columns.FANO,
    Column("pe_predictivity", "Unweighted", Format.SCORE, "One minus permutation entropy."),
    Column("shannon_predictivity", "Shannon", Format.SCORE, "One minus Shannon entropy."),
    Column("ties", "Ties", Format.PERCENT, "The share of patterns that hold equal values."),
    columns.WINDOWS,
)
_RANK = Column("rank", "Rank", Format.INTEGER, "1 is the easiest to forecast.")
_READINGS = {
    "wpe_predictivity": "predictivity",
    "wpe_normal": "predictivity outside shocks",
    "seasonal_strength": "seasonal strength",
    "psi_max": "Fano's bound",
    "pe_predictivity": "unweighted predictivity",
    "shannon_predictivity": "Shannon predictivity",
}
_MANY_TIES = 0.25


@dataclass(frozen=True, kw_only=True)
class PredictivitySettings(Patterns):
    window: int | None = setting(
        None,
        "Window",
        "Score every stretch of this many periods, and report the mean.",
        minimum=4,
        unset="The whole history",
    )
    seed: int = setting(0, "Seed", "Fixes the shuffles.", minimum=0, advanced=True)


def _main_table(taken: Sequence[Readings]) -> Table:
    ranks = pd.Series([one.grade.error for one in taken], dtype=float).rank(method="min")
    rows = [
        (
            *(one.name, str(one.grade), one.grade.error, rank),
            *(one.figures[column.key] for column in _FIGURES),
        )
        for one, rank in zip(taken, ranks, strict=True)
    ]
    heads = (SERIES, columns.GRADE, columns.TYPICAL_ERROR, _RANK, *_FIGURES)
    return Table.of_rows("predictivity", "Predictivity", heads, rows)


def _tracking_table(agreements: dict[str, Agreement]) -> Table:
    names = {key: name[0].upper() + name[1:] for key, name in _READINGS.items()}
    heads = (Column("reading", "Reading", names=names), *columns.AGREEMENT)
    rows = [(key, *agreement) for key, agreement in agreements.items()]
    return Table.of_rows("tracking", "Readings against error", heads, rows)


def _tracking_charts(frame: pd.DataFrame, agreements: dict[str, Agreement]) -> Iterator[Chart]:
    known = [key for key in agreements if not np.isnan(agreements[key].spearman)]
    if not known:
        return
    known.sort(key=lambda key: agreements[key].spearman)
    sizes = np.array([agreements[key].spearman for key in known])
    sure = np.array([agreements[key].spearman_p < charts.SIGNIFICANT for key in known])
    trusted = [_READINGS[key] for key, yes in zip(known, sure & (sizes < 0), strict=True) if yes]
    finding = "In this file no reading clearly goes with smaller errors, so go by the grade."
    if trusted:
        finding = (
            f"In this file the best guide to small errors is a high {trusted[0]}; "
            f"{len(trusted)} of {len(known)} readings do better than chance."
        )
    kinds = (("Unlikely to be chance", sure, Tone.FORECAST), ("Could be chance", ~sure, Tone.MUTED))
    yield Chart(
        "tracking",
        "Which readings track real error",
        finding,
        Axis("Rank correlation with error (-1 is ideal)", limits=(-1, 1)),
        Axis(categories=tuple(_READINGS[key][0].upper() + _READINGS[key][1:] for key in known)),
        tuple(
            Bars(label, np.flatnonzero(m), sizes[m], tone) for label, m, tone in kinds if m.any()
        ),
    )
    yield charts.scatter_chart(
        "scatter",
        "Predictivity against error",
        charts.tracking_sentence("predictivity", agreements["wpe_predictivity"]),
        list(frame["series"]),
        (Axis("Predictivity"), frame["wpe_predictivity"].to_numpy()),
        (Axis("Typical error", percent=True), frame["typical_error"].to_numpy()),
    )


def _notes(taken: Sequence[Readings], settings: PredictivitySettings) -> Iterator[Note]:
    yield from map(Note, columns.MEANING)
    if settings.delay is not None:
        yield Note("Scores at different delays are on different scales: do not compare them.")
    if hard := [one.name for one in taken if one.grade.level in ("Hard", "Very hard")]:
        yield Note(
            f"For {listed(hard, 5)}, plan with the forecast's likely range rather than "
            "its single figure, and review it often."
        )
    for one in taken:
        name = one.name
        if one.problem:
            yield Note(one.problem, name, warning=True)
        elif one.figures["ties"] > _MANY_TIES:
            ties = f"{one.figures['ties']:.0%} of its patterns hold equal values"
            yield Note(f"{ties}, which makes its scores less telling.", name)

    if shaken := [one.name for one in taken if one.grade.in_shock]:
        yield Note(
            f"In a shock now: {listed(shaken, 10)}. Expect larger errors than the grade "
            "says; a high predictivity now only means that the fall is consistent.",
            warning=True,
        )


def compute(panel: Panel, settings: PredictivitySettings, progress: Progress) -> Result:
    work = partial(take_readings, settings, settings.window, settings.seed)
    taken = progress.spread("Scoring", work, panel.chosen)
    table = _main_table(taken)
    frame, errors = table.frame, table.frame["typical_error"].to_numpy()
    agreements = {key: rank_agreement(frame[key].to_numpy(), errors) for key in _READINGS}
    measures = stacked(
        "measures",
        "Every measure and scale",
        (SERIES, columns.SCALE, *columns.READING),
        [one.by_scale for one in taken],
        progress,
    )
    drawn = (
        *filter(None, (charts.ranking_chart(frame), charts.chance_chart(frame))),
        *_tracking_charts(frame, agreements),
        *(one.path for one in taken if one.path),
    )
    return Result(
        "How predictable",
        (table, _tracking_table(agreements), measures),
        charts.credited(drawn, panel.chosen),
        tuple(_notes(taken, settings)),
        (FollowUp("Find the best scale and history", "advice", {}),),
    )


ANALYSIS = Analysis("predictivity", PredictivitySettings, compute)
