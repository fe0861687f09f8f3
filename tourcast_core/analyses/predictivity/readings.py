"""Everything that is measured on one series for the main table."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.analyses.predictivity.grade import Grade, grade
from tourcast_core.analyses.predictivity.windows import PAPER_SCALES, Patterns, at_scales
from tourcast_core.entropy.measures import Measure, Reading, read
from tourcast_core.entropy.ordinal import (
    share_of_ties,
    shortest_window,
    weighted_permutation_entropy,
)
from tourcast_core.entropy.shuffled import chance_band
from tourcast_core.evaluation.errors import mean_known
from tourcast_core.models.robust import mean
from tourcast_core.models.seasonality import seasonal_strength
from tourcast_core.models.shocks.diagnosis import diagnose
from tourcast_core.series import Floats, Series


@dataclass(frozen=True, eq=False)
class Readings:
    """`path` is the WPE predictivity of each window, and `figures` go by their column's key."""

    series: Series
    grade: Grade
    path: Floats
    figures: dict[str, float]
    by_scale: list[tuple[object, ...]]
    problem: str


def take_readings(series: Series, settings: Patterns, window: int | None, seed: int) -> Readings:
    values, dimension, delay = series.values, settings.dimension, settings.delay_for(series)
    span = window or len(series)
    own = {measure: read(measure, values, span, dimension, delay) for measure in Measure}
    diagnosis, season = diagnose(series), series.frequency.season
    normal = np.where(diagnosis.in_shock, np.nan, values)
    low, high = chance_band(values, dimension, delay, span, seed)
    seasonal = season > 1 and np.count_nonzero(~np.isnan(normal)) >= 2 * season
    figures = {
        "wpe_predictivity": mean(own[Measure.WPE].predictivity),
        "chance_low": low,
        "chance_high": high,
        "wpe_normal": 1 - mean(weighted_permutation_entropy(normal, dimension, delay, span)),
        "seasonal_strength": (
            seasonal_strength(diagnosis.scale.forward(normal), season) if seasonal else np.nan
        ),
        "psi_max": mean(own[Measure.SAMPLE].fano),
        "pe_predictivity": mean(own[Measure.PERMUTATION].predictivity),
        "shannon_predictivity": mean(own[Measure.SHANNON].predictivity),
        "ties": share_of_ties(values, dimension, delay),
    }
    rows = [(series.name, series.frequency.value, *means_of(*pair)) for pair in own.items()]
    rows += _multiscale(series, settings, window)
    path = own[Measure.WPE].predictivity
    problem = why_no_score(series, span, dimension, delay) if np.isnan(path).all() else ""
    return Readings(series, grade(series), path, figures, rows, problem)


def means_of(
    measure: Measure, reading: Reading, windows: slice = slice(None)
) -> tuple[object, ...]:
    """The cells of the READING columns."""
    stacked = np.array([reading.entropy, reading.predictivity, reading.fano])[:, windows]
    return measure.value, *mean_known(stacked).tolist()


def _multiscale(series: Series, settings: Patterns, window: int | None) -> list[tuple[object, ...]]:
    """WPE and sample entropy of the same span of time in longer periods, at the seasonal delay."""
    year, rows = series.frequency.per_year, []
    coarser = tuple(scale for scale in PAPER_SCALES if scale.per_year < year)
    for coarse in at_scales(series, coarser, settings.year_start):
        scale = coarse.frequency
        span = max(window * scale.per_year // year, 1) if window else len(coarse)
        for measure in (Measure.WPE, Measure.SAMPLE):
            reading = read(measure, coarse.values, span, settings.dimension, scale.season)
            rows.append((series.name, scale.value, *means_of(measure, reading)))
    return rows


def why_no_score(series: Series, window: int, dimension: int, delay: int) -> str:
    count, needed = series.frequency.count, shortest_window(dimension, delay)
    if len(series) < max(needed, window):
        return f"Too short for a score, which needs {count(max(needed, window))}."
    if window < needed:
        return f"The window is too short for a score, which needs {count(needed)}."
    rising = np.where(np.isnan(series.values), np.nan, series.days)
    if np.isnan(weighted_permutation_entropy(rising, dimension, delay, window)).all():
        return "Too many values are missing for a score."
    return "Predictivity is undefined: too few values change from one cycle to the next."
