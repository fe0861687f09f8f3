"""How predictable each series is, by weighted permutation entropy and by Fano's bound."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.analyses.base import Analysis, Panel, Scope
from tourcast_core.analyses.charts import calendar_chart
from tourcast_core.chart import Axis, Bars, Chart, Line, Tone
from tourcast_core.entropy.fano import fano_bound
from tourcast_core.entropy.ordinal import shortest_window, weighted_permutation_entropy
from tourcast_core.entropy.sample import sample_entropy
from tourcast_core.evaluation.errors import mean_known
from tourcast_core.progress import Progress
from tourcast_core.result import SERIES, Best, Column, Format, Note, Result, Table
from tourcast_core.series import Floats, Series
from tourcast_core.settings import setting

WPE_PREDICTIVITY = Column(
    "wpe_predictivity",
    "Predictivity",
    Format.SCORE,
    "How consistent the year-on-year movement is, from 0 to 1: one minus the normalised "
    "weighted permutation entropy (WPE).",
    Best.HIGHEST,
)
_FANO = Column(
    "psi_max", "Fano's bound", Format.SCORE, "Ψmax: the ceiling that sample entropy implies."
)
_MOST_BARS = 30


@dataclass(frozen=True, kw_only=True)
class PredictivitySettings(Scope):
    window: int | None = setting(
        None,
        "Window",
        "Score every stretch of this many periods, and report the mean.",
        minimum=4,
        unset="The whole history",
    )
    dimension: int = setting(
        3, "Dimension", "Values in each pattern (m).", minimum=3, maximum=11, advanced=True
    )
    delay: int | None = setting(
        None,
        "Delay",
        "Periods between a pattern's values (τ).",
        minimum=1,
        unset="One seasonal cycle",
        advanced=True,
    )


@dataclass(frozen=True, eq=False)
class _Scores:
    series: Series
    wpe: Floats
    fano: Floats
    problem: str


def _score(series: Series, settings: PredictivitySettings) -> _Scores:
    window, delay = settings.window or len(series), settings.delay or series.frequency.season
    wpe = 1 - weighted_permutation_entropy(series.values, settings.dimension, delay, window)
    needed = max(shortest_window(settings.dimension, delay), window)
    problem = ""
    if min(window, len(series)) < needed:
        problem = f"Too short for a score, which needs {series.frequency.count(needed)}."
    elif np.isnan(wpe).all():
        problem = "Predictivity is undefined: too few values change from one cycle to the next."
    return _Scores(series, wpe, fano_bound(sample_entropy(series.values, window), window), problem)


def _ranking(table: Table) -> Chart:
    ranked = table.frame.dropna(subset="wpe_predictivity").nlargest(_MOST_BARS, "wpe_predictivity")
    names = tuple(ranked["series"])
    finding = f"{names[0]} moves most consistently from year to year." if names else ""
    bars = Bars("", np.arange(len(names)), ranked["wpe_predictivity"].to_numpy())
    return Chart(
        "ranking", "Predictivity", finding, Axis("Predictivity"), Axis(categories=names), (bars,)
    )


def _path(scores: _Scores) -> Chart:
    line = Line("", scores.series.days[-scores.wpe.size :], scores.wpe, Tone.FORECAST)
    finding = f"Predictivity ran from {np.nanmin(scores.wpe):.2f} to {np.nanmax(scores.wpe):.2f}."
    return calendar_chart(
        "path", "predictivity over time", finding, scores.series, [line], Axis("Predictivity")
    )


def _compute(panel: Panel, settings: PredictivitySettings, progress: Progress) -> Result:
    scored = progress.map("Scoring", lambda series: _score(series, settings), panel.chosen)
    rows = [(s.series.name, mean_known(s.wpe), mean_known(s.fano), s.wpe.size) for s in scored]
    columns = (SERIES, WPE_PREDICTIVITY, _FANO, Column("windows", "Windows", Format.INTEGER))
    table = Table.of_rows("predictivity", "Predictivity", columns, rows)
    paths = [_path(s) for s in scored if s.wpe.size > 1 and not s.problem]
    notes = tuple(Note(s.problem, s.series.name, warning=True) for s in scored if s.problem)
    return Result("How predictable", (table,), (_ranking(table), *paths), notes)


ANALYSIS = Analysis("predictivity", PredictivitySettings, _compute)
