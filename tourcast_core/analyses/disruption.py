"""The shock study: error and predictivity at delay 1, as windows slide through a shock."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tourcast_core.analyses.base import Analysis, Panel
from tourcast_core.analyses.charts import calendar_chart
from tourcast_core.analyses.limits import limit_fits
from tourcast_core.analyses.predictivity.columns import AGREEMENT, WINDOWS, WPE_PREDICTIVITY
from tourcast_core.analyses.predictivity.windows import (
    MainShock,
    spell_shock,
    usual_horizon,
    usual_windows,
)
from tourcast_core.analyses.validate import tables
from tourcast_core.analyses.validate.trials import (
    HINDSIGHT,
    MODEL,
    MODEL_TITLES,
    Trial,
    Windows,
    distinct_models,
    run_trials,
    trial_notes,
)
from tourcast_core.chart import Axis, Chart, Line, Tone
from tourcast_core.evaluation.agreement import Agreement, rank_agreement, spearman_interval
from tourcast_core.progress import Progress
from tourcast_core.result import SERIES, Column, Format, Note, Result, Table
from tourcast_core.series import Floats, Series
from tourcast_core.settings import setting

_INTERVAL = "A 95% interval for Spearman's ρ that allows for overlapping windows."
_TOO_SMALL = "Far too small, as the windows overlap. Go by the interval for ρ."
_COLUMNS = (
    SERIES,
    MODEL,
    *tables.PAIRING,
    *(replace(c, help=_TOO_SMALL) if c.key.endswith("_p") else c for c in AGREEMENT),
    Column("spearman_low", "ρ, from", Format.DECIMAL, _INTERVAL),
    Column("spearman_high", "ρ, to", Format.DECIMAL, _INTERVAL),
)
_CAUTIONS = (
    "Neighbouring windows share nearly all their data, so the p-values are far too small. Go by "
    "the interval for ρ, which comes from a block bootstrap.",
    "Predictivity here is at delay 1, since a shock breaks the seasonal cycle. It is on another "
    "scale than the usual score, so do not compare the two.",
)
_TITLE = "Through a shock"
_YEARS_AFTER, _MOST_WINDOWS = 2, 120


@dataclass(frozen=True, kw_only=True)
class DisruptionSettings(MainShock):
    models: tuple[str, ...] = setting(
        ("arimax", "arima", "cir"),
        "Models",
        "The models to follow through the shock.",
        choices=MODEL_TITLES,
        option="model",
    )
    window: int | None = setting(
        None, "Window", "Periods that each fit sees.", minimum=14, unset="24 years, or less"
    )
    horizon: int | None = setting(
        None, "Horizon", "Periods forecast after each window.", minimum=1, unset="One year"
    )
    seed: int = setting(0, "Seed", "Fixes the bootstrap.", minimum=0, advanced=True)


class _Link(NamedTuple):
    """A score against an error, with the interval for Spearman's rho."""

    agreement: Agreement
    low: float
    high: float

    def sentence(self) -> str:
        if not (self.high < 0 or self.low > 0):
            return "Errors and predictivity show no clear link through this shock."
        return (
            f"Errors were {'smaller' if self.high < 0 else 'larger'} when predictivity was higher "
            f"(rank correlation {self.agreement.spearman:.2f} over {self.agreement.pairs} "
            "overlapping windows)."
        )


def _windows(series: Series, shock: range | None, settings: DisruptionSettings) -> Windows | str:
    """From the last window before the shock to two years after it; or why there are none."""
    if shock is None:
        return "It has no shock. To study one that was missed, set when it starts."
    frequency = series.frequency
    length = settings.window or usual_windows(shock.start, frequency)[1]
    horizon = settings.horizon or usual_horizon(frequency)
    last = min(len(series) - horizon, shock.stop + _YEARS_AFTER * frequency.per_year)
    origins = np.arange(max(shock.start, length), last + 1)
    if origins.size < 2:
        return (
            f"Too few windows of {frequency.count(length)} end in or after the shock with "
            f"{frequency.count(horizon)} left to test on."
        )
    step = -(-origins.size // _MOST_WINDOWS) if frequency.in_days else 1
    return Windows(series, origins[::step], length, horizon, 3, 1, shock)


def _link(trial: Trial, score: Floats, error: str, seed: int) -> _Link:
    windows, pair = trial.windows, (score, trial.errors[error])
    block = max(min(-(-windows.horizon // windows.step), windows.origins.size // 3), 2)
    return _Link(rank_agreement(*pair), *spearman_interval(*pair, block, seed))


def _links(trial: Trial, seed: int) -> dict[tuple[str, str], _Link]:
    return {
        (error, score.key): _link(trial, values, error, seed)
        for error in ("rmspe", "mase")
        for score, values in zip(tables.SCORES, (trial.wpe, trial.fano), strict=True)
    }


def _stretched(label: str, days: Floats, values: Floats, form: str, tone: Tone) -> Line:
    """A line from its lowest at 0 to its highest at 1, so that unlike units share one axis."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    shown = f"{label} ({low:{form}} to {high:{form}})"
    return Line(shown, days, (values - low) / ((high - low) or 1), tone, tone is Tone.MUTED)


def _charts(
    trials: Sequence[Trial], links: Mapping[Trial, Mapping[tuple[str, str], _Link]]
) -> Iterator[Chart]:
    windows, series = trials[0].windows, trials[0].windows.series
    days = series.days[windows.origins - 1].astype(float)
    limits = days[0], days[-1]
    scored = [trial for trial in trials if not np.isnan(trial.errors["rmspe"]).all()]
    for trial in scored:
        title, sizes = MODEL_TITLES[trial.model], trial.errors["rmspe"]
        finding = links[trial]["rmspe", WPE_PREDICTIVITY.key].sentence()
        figures = (
            ("RMSPE", sizes, ",.0%", Tone.HIGHLIGHT),
            ("Predictivity at delay 1", trial.wpe, ".2f", Tone.FORECAST),
            ("Fano's bound", trial.fano, ".3f", Tone.MUTED),
        )
        lines = [_stretched(n, days, v, f, t) for n, v, f, t in figures if not np.isnan(v).all()]
        y = Axis("Each from its lowest (0) to its highest (1)")
        heading = f"predictivity and the error of {title}"
        yield calendar_chart(trial.model, heading, finding, series, lines, y, limits)
    if scored := [trial for trial in scored if not np.isnan(trial.means["mase"])]:
        best = min(scored, key=lambda trial: trial.means["mase"])
        finding = (
            f"{MODEL_TITLES[best.model]} did best through the shock, missing by "
            f"{best.means['mase']:.1f} times the usual change from one cycle to the next."
        )
        lines = [
            Line(MODEL_TITLES[t.model], days, t.errors["mase"], k) for k, t in enumerate(scored)
        ]
        heading = "scaled error through the shock"
        yield calendar_chart("errors", heading, finding, series, lines, Axis("MASE"), limits)


def compute(panel: Panel, settings: DisruptionSettings, progress: Progress) -> Result:
    models, all_windows, dates, notes = distinct_models(settings.models), [], [], []
    for series in progress.each("Finding shocks", panel.chosen):
        shock = settings.shock_in(series)
        windows, span = _windows(series, shock, settings), spell_shock(series, shock)
        if isinstance(windows, str):
            dates.append((series.name, span, 0))
            notes.append(Note(f"Left out. {windows}", series.name, warning=True))
        else:
            all_windows.append(windows)
            dates.append((series.name, span, windows.origins.size))
            notes.append(Note(f"The shock studied: {span}.", series.name))
    shocks = Table.of_rows("shocks", "Shocks", (SERIES, Column("shock", "Shock"), WINDOWS), dates)
    if not all_windows:
        return Result(_TITLE, (shocks,), notes=tuple(notes))
    limit_fits(sum(count for *_, count in dates), models, "Choose fewer series or models.")
    trials = run_trials(all_windows, models, progress)
    every = [trial for group in trials for trial in group]
    found = progress.map("Correlating", lambda trial: _links(trial, settings.seed), every)
    links = dict(zip(every, found, strict=True))
    rows = [
        (trial.windows.series.name, trial.model, *keys, *link.agreement, link.low, link.high)
        for trial, own in links.items()
        for keys, link in own.items()
    ]
    return Result(
        _TITLE,
        (
            Table.of_rows("correlations", "Predictivity against error", _COLUMNS, rows),
            tables.errors_table(trials),
            tables.windows_table(trials, progress),
            shocks,
        ),
        tuple(
            chart for group in progress.each("Drawing", trials) for chart in _charts(group, links)
        ),
        (
            *([Note(HINDSIGHT, warning=True)] if "arimax" in models else []),
            *map(Note, _CAUTIONS),
            *notes,
            *(note for group in trials for note in trial_notes(group)),
        ),
    )


ANALYSIS = Analysis("disruption", DisruptionSettings, compute)
