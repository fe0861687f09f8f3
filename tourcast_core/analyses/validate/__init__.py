"""Does a higher predictivity go with smaller errors? Models are tried on sliding windows."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tourcast_core.analyses.base import Analysis, Panel
from tourcast_core.analyses.charts import calendar_chart
from tourcast_core.analyses.limits import limit_fits
from tourcast_core.analyses.predictivity import charts
from tourcast_core.analyses.predictivity.windows import (
    MainShock,
    Patterns,
    usual_horizon,
    usual_windows,
)
from tourcast_core.analyses.validate import tables
from tourcast_core.analyses.validate.trials import (
    HINDSIGHT,
    MODEL_TITLES,
    Trial,
    Windows,
    distinct_models,
    run_trials,
    trial_notes,
)
from tourcast_core.chart import Axis, Bars, Chart, Line
from tourcast_core.errors import TourCastError
from tourcast_core.evaluation.agreement import rank_agreement
from tourcast_core.periods import Period
from tourcast_core.progress import Progress
from tourcast_core.result import FollowUp, Note, Result
from tourcast_core.series import Series
from tourcast_core.settings import setting

_MOST_IN_DAYS = 100


@dataclass(frozen=True, kw_only=True)
class ValidateSettings(MainShock, Patterns):
    models: tuple[str, ...] = setting(
        ("arima", "sarima", "cir"),
        "Models",
        "The models to try. Prophet takes far longer than the rest.",
        choices=MODEL_TITLES,
        option="model",
    )
    window: int | None = setting(
        None, "Window", "Periods that each fit sees.", minimum=4, unset="12 years, or less"
    )
    horizon: int | None = setting(
        None, "Horizon", "Periods forecast after each window.", minimum=1, unset="One year"
    )
    most_windows: int | None = setting(
        None,
        "Most windows",
        "Try at most this many windows of each series, evenly spaced.",
        minimum=1,
        unset=f"All ({_MOST_IN_DAYS} for days and weeks)",
        advanced=True,
    )


def _windows(series: Series, settings: ValidateSettings) -> Windows:
    frequency = series.frequency
    length = settings.window or usual_windows(len(series), frequency)[0]
    horizon = settings.horizon or usual_horizon(frequency)
    count = len(series) - horizon - length + 1
    if count < 1:
        raise TourCastError(
            f"It needs {frequency.count(length + horizon)} for one window and its test, and has "
            f"{len(series):,}. Choose a shorter window or horizon."
        )
    step = -(-count // (settings.most_windows or (_MOST_IN_DAYS if frequency.in_days else count)))
    while math.gcd(step, frequency.season) > 1:  # or some seasons would never be an origin
        step += 1
    origins = np.arange(len(series) - horizon, length - 1, -step)[::-1]
    delay = settings.delay_for(series)
    return Windows(series, origins, length, horizon, settings.dimension, delay, None)


def _last_before_closure(all_windows: list[Windows]) -> Period | None:
    """If most series all but close while being tested: where the data could stop instead."""
    ends = [
        one.series.first + (one.shock.start - 1)
        for one in all_windows
        if one.shock and one.shock.start >= one.length + one.horizon and one.nears_zero(one.shock)
    ]
    if 2 * len(ends) <= len(all_windows):
        return None
    return sorted(ends, key=lambda period: period.day)[len(ends) // 2]


def _scatter(errors: pd.DataFrame, model: str, swamped: bool) -> Iterator[Chart]:
    """Percentage errors through a closure only say how near zero each series came."""
    key = "mase" if swamped else "rmspe"
    rows = errors[errors["model"] == model].dropna(subset=["wpe_predictivity", key])
    scores, sizes = rows["wpe_predictivity"].to_numpy(), rows[key].to_numpy()
    if len(rows) > 2:
        finding = charts.tracking_sentence("predictivity", rank_agreement(scores, sizes))
        yield charts.scatter_chart(
            f"scatter-{model}",
            f"Predictivity against the error of {MODEL_TITLES[model]}",
            finding + (" The tests run through a closure." if swamped else ""),
            list(rows["series"]),
            (Axis("Mean predictivity"), scores),
            (Axis(f"Mean {key.upper()}", percent=not swamped), sizes),
        )


def _models_chart(errors: pd.DataFrame, tests: pd.DataFrame) -> Iterator[Chart]:
    shared = errors.pivot(index="series", columns="model", values="mase")
    shared = shared.dropna(axis="columns", how="all").dropna()
    if len(shared) and shared.shape[1] > 1:
        means = shared.mean().sort_values()
        names, leaders = tuple(MODEL_TITLES[model] for model in means.index), means.index[:2]
        # The test over all series comes first.
        duel = tests[tests["first"].isin(leaders) & tests["second"].isin(leaders)].iloc[0]
        lead = "is unlikely to be" if duel["p_value"] < charts.SIGNIFICANT else "could be"
        finding = f"The smallest errors come from {names[0]}. Its lead {lead} chance."
        x = Axis("Mean MASE (1 is as repeating the last cycle)")
        bars = Bars("", np.arange(len(names)), means.to_numpy())
        yield Chart("models", "Models compared", finding, x, Axis(categories=names), (bars,))


def _error_path(trials: list[Trial]) -> Iterator[Chart]:
    windows, scored = trials[0].windows, [t for t in trials if not np.isnan(t.means["mase"])]
    if not scored:
        return
    series, best = windows.series, min(scored, key=lambda trial: trial.means["mase"])
    days = series.days[windows.origins - 1]
    lines = [Line(MODEL_TITLES[t.model], days, t.errors["mase"], trials.index(t)) for t in scored]
    worst = windows.ends[int(np.nanargmax(best.errors["mase"]))]
    finding = (
        f"Mean MASE is {'lowest at ' if len(scored) > 1 else ''}{best.means['mase']:.2f} for "
        f"{MODEL_TITLES[best.model]}, whose worst forecast was made in {worst}."
    )
    limits = float(days[0]), float((series.first + int(windows.origins[-1])).day)
    title = "error of the forecast made at each date"
    yield calendar_chart("errors", title, finding, series, lines, Axis("MASE"), limits)


def _notes(trials: list[list[Trial]], models: list[str]) -> Iterator[Note]:
    yield Note(
        "Each model is fitted afresh to every window and tested on the periods after it. "
        "Predictivity is of the same window. If it is a useful guide, it correlates negatively "
        "with error; with few series, even a strong correlation can be chance."
    )
    if "arimax" in models:
        yield Note(HINDSIGHT, warning=True)
    if (step := max(group[0].windows.step for group in trials)) > 1:
        yield Note(f"Windows are up to {step} periods apart. Raise “Most windows” to try more.")
    for group in trials:
        if "arimax" in models and not group[0].windows.shock:
            yield Note("It has no shock, so ARIMAX is plain ARIMA.", group[0].windows.series.name)
        yield from trial_notes(group)


def compute(panel: Panel, settings: ValidateSettings, progress: Progress) -> Result:
    models, all_windows, left_out = distinct_models(settings.models), [], []
    for series in panel.chosen:
        try:
            all_windows.append(_windows(series, settings))
        except TourCastError as problem:
            left_out.append(Note(f"Left out. {problem}", series.name, warning=True))
    if not all_windows:
        raise TourCastError(f"There is nothing to test. {left_out[0]}")
    count = sum(one.origins.size for one in all_windows)
    limit_fits(count, models, "Choose fewer series or models, or lower “Most windows”.")
    all_windows = [
        replace(one, shock=settings.shock_in(one.series))
        for one in progress.each("Finding shocks", all_windows)
    ]
    trials = run_trials(all_windows, models, progress)
    errors = tables.errors_table(trials)
    tests = [tables.tests_table(trials, progress)] if len(models) > 1 else []
    calm = _last_before_closure(all_windows)
    swamped = f"A shock swamps the percentage errors: set “Until” to {calm} for normal times."
    drawn = (
        *(chart for model in models for chart in _scatter(errors.frame, model, calm is not None)),
        *(chart for test in tests for chart in _models_chart(errors.frame, test.frame)),
        *(chart for group in progress.each("Drawing", trials) for chart in _error_path(group)),
    )
    return Result(
        "Test against forecasts",
        (errors, tables.correlations_table(errors), *tests, tables.windows_table(trials, progress)),
        charts.credited(drawn, panel.chosen),
        (*_notes(trials, models), *([Note(swamped, warning=True)] if calm else []), *left_out),
        (FollowUp("Test normal times only", "validate", {"until": str(calm)}),) if calm else (),
    )


ANALYSIS = Analysis("validate", ValidateSettings, compute)
