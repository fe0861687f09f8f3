"""The whole predictivity study in one run: every other analysis of the panel, gathered."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from tourcast_core.analyses import advice, disruption, lengths, tune, validate
from tourcast_core.analyses.base import Analysis, Panel, find_names
from tourcast_core.analyses.limits import limit_series
from tourcast_core.analyses.predictivity import columns, scores
from tourcast_core.analyses.predictivity.windows import (
    PAPER_SCALES,
    MainShock,
    at_scales,
    usual_windows,
)
from tourcast_core.analyses.validate.trials import MODEL_TITLES
from tourcast_core.chart import Axis, Chart, Line
from tourcast_core.errors import TourCastError
from tourcast_core.planning.proposal import propose
from tourcast_core.planning.ranking import Ranking, ranked
from tourcast_core.progress import Progress
from tourcast_core.result import Column, Format, Note, Result, Table
from tourcast_core.series import Series
from tourcast_core.settings import setting

_FEWEST_CALM_YEARS = 5
_MOST_LINES = 10
_PAPER_MODELS, _MOST_FOR_PROPHET = ("arima", "sarima", "prophet", "cir"), 12


@dataclass(frozen=True, kw_only=True)
class StudySettings(MainShock):
    focus: str | None = setting(
        None,
        "Main series",
        "The series that is tuned, and followed through lengths, scales and the shock.",
        unset="The leading one",
        editor="series",
    )
    models: tuple[str, ...] = setting(
        (),
        "Models to compare",
        f"Prophet takes far longer than the rest, so past {_MOST_FOR_PROPHET} series it is "
        "left out unless chosen.",
        unset="The paper's four",
        choices=MODEL_TITLES,
        option="model",
        advanced=True,
    )
    most_windows: int = setting(
        12,
        "Windows to compare on",
        "Compare the models on at most this many windows of each series.",
        minimum=1,
        advanced=True,
    )


def _panel(series: Sequence[Series]) -> Panel:
    return Panel(tuple(series), tuple(series))


def _data(series: Sequence[Series], focus: Series, ranking: Ranking) -> Result:
    alike = ranking.groups[ranking.group_of[focus.name]]
    by_name = {one.name: one for one in series if one.frequency is focus.frequency}
    shown = [by_name[name] for name in alike if name in by_name][:_MOST_LINES]
    lines = tuple(Line(one.name, one.days, one.values, k) for k, one in enumerate(shown))
    finding = f"{focus.name} peaked in {focus.first + int(np.nanargmax(focus.values))}."
    axes = Axis(calendar=focus.first), Axis(focus.unit)
    return Result(
        "", (), (Chart("history", "The data", finding, *axes, lines, None, focus.source),)
    )


def _before_shock(series: Sequence[Series], focus: Series, shock: range | None) -> list[Series]:
    """Every series up to the main one's shock, if that leaves enough to work on."""
    if shock is None or shock.start < _FEWEST_CALM_YEARS * focus.frequency.per_year:
        return list(series)
    cut = (one.between(None, focus.first + (shock.start - 1)).trimmed() for one in series)
    return [one for one in cut if len(one)]


def _by_length_and_scale(
    calm: Sequence[Series], focus: Series, year_start: int, progress: Progress
) -> Result:
    """The paper's ARIMA on a short and a long window, then on the short one at coarser scales."""
    own = focus.frequency
    short, long = usual_windows(len(focus), own)
    plans = [(own, window) for window in sorted({short, long})] + [
        (scale, window)
        for scale in PAPER_SCALES
        if scale.per_year < own.per_year
        and (window := short * scale.per_year // own.per_year) >= 16
    ]
    runs = []
    for scale, window in plans:
        data = [
            coarse
            for one in progress.each("Summing", calm)
            for coarse in at_scales(one, (scale,), year_start)
        ]
        settings = validate.ValidateSettings(models=("arima",), window=window)
        runs.append((scale, window, validate.compute(_panel(data), settings, progress)))

    def stacked(id: str, title: str) -> Table:
        first = runs[0][2].table(id)
        kept = [column for column in first.columns if column.key not in ("window", "model")]
        heads = (columns.SCALE, Column("window", "Window", Format.INTEGER), *kept)
        frames = [run.table(id).frame.assign(scale=s.value, window=w) for s, w, run in runs]
        frame = pd.concat(frames, ignore_index=True).astype({"window": "Int64"})
        return Table(id, title, heads, frame[[c.key for c in heads]], ("scale", "window"))

    charts = [
        replace(chart, id=f"{s.value}-{w}", title=f"{chart.title}, windows of {s.count(w)}")
        for s, w, run in runs
        for chart in run.charts
        if chart.series is None
    ]
    tables = stacked("errors", "Errors"), stacked("correlations", "Correlations")
    return Result("", tables, tuple(charts), tuple(n for *_, run in runs for n in run.notes))


def _parts(
    panel: Panel,
    focus: Series,
    calm: list[Series],
    ranking: Ranking,
    settings: StudySettings,
    progress: Progress,
) -> Iterator[tuple[str, str, Callable[[], Result]]]:
    """Each part's id, its name, and how to run it."""
    year: dict[str, Any] = {"year_start": settings.year_start}
    dates: dict[str, Any] = year | {
        "shock_start": settings.shock_start,
        "shock_end": settings.shock_end,
    }
    alone, calm_focus = _panel([focus]), next(one for one in calm if one.name == focus.name)
    comparison = validate.ValidateSettings(
        models=settings.models, most_windows=settings.most_windows, **year
    )
    for id, name, compute, data, own in (
        ("scores", "Scores", scores.compute, panel, scores.PredictivitySettings(**year)),
        ("advice", "Advice", advice.compute, panel, advice.AdviceSettings(**year)),
        ("tune", "Tuning", tune.compute, alone, tune.TuneSettings()),
        ("lengths", "Lengths", lengths.compute, alone, lengths.LengthsSettings(**dates)),
        ("shock", "Shock", disruption.compute, alone, disruption.DisruptionSettings(**dates)),
        ("models", "Models", validate.compute, _panel(calm), comparison),
    ):
        run: Callable[..., Result] = compute
        yield id, name, partial(run, data, own, progress)
    scales = partial(_by_length_and_scale, calm, calm_focus, settings.year_start, progress)
    yield "arima", "ARIMA", scales
    yield "data", "Data", partial(_data, panel.chosen, focus, ranking)


def _gathered(parts: Sequence[tuple[str, str, Result]], notes: Sequence[Note]) -> Result:
    return Result(
        "The whole study",
        tuple(
            replace(table, id=f"{id}-{table.id}", title=f"{name}: {table.title}")
            for id, name, part in parts
            for table in part.tables
        ),
        tuple(replace(c, id=f"{id}-{c.id}") for id, _, part in parts for c in part.charts),
        tuple(dict.fromkeys((*notes, *(note for *_, part in parts for note in part.notes)))),
    )


def _compute(panel: Panel, settings: StudySettings, progress: Progress) -> Result:
    limit_series(len(panel.chosen), "The whole study", "Choose fewer, or run “How predictable”.")
    ranking = ranked(panel.chosen, propose(panel.chosen))
    name = find_names(panel.chosen, [settings.focus or ranking.groups[0][0]])[0]
    focus = next(one for one in panel.chosen if one.name == name)
    calm = _before_shock(panel.chosen, focus, settings.shock_in(focus))
    until = next(one.last for one in calm if one.name == focus.name)
    notes = [
        Note(
            f"Tuning, lengths and the shock are studied on {focus.name}. The models and ARIMA "
            f"are tested on every series up to {until}."
        )
    ]
    if not settings.models:
        few = len(panel.chosen) <= _MOST_FOR_PROPHET
        models = tuple(id for id in _PAPER_MODELS if few or id != "prophet")
        settings = replace(settings, models=models)
        if not few:
            notes.append(Note("Prophet is slow on so many series. Tick it to have it compared."))
    parts: list[tuple[str, str, Result]] = []
    for id, name, run in _parts(panel, focus, calm, ranking, settings, progress):
        try:
            parts.append((id, name, run()))
        except TourCastError as problem:
            notes.append(Note(f"The part “{name}” is left out. {problem}", warning=True))
        if parts:
            progress.preview(lambda: _gathered(parts, notes))
    return _gathered(parts, notes)


ANALYSIS = Analysis("study", StudySettings, _compute)
