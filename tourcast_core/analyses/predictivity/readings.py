"""Everything that is measured on one series for the main table."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.analyses.blocks import Block, as_block
from tourcast_core.analyses.predictivity.charts import path_chart
from tourcast_core.analyses.predictivity.grade import Grade, grade
from tourcast_core.analyses.predictivity.windows import PAPER_SCALES, MainShock, Patterns, at_scales
from tourcast_core.chart import Chart
from tourcast_core.entropy.measures import Measure, Reading, read
from tourcast_core.entropy.ordinal import (
    share_of_ties,
    shortest_window,
    weighted_permutation_entropy,
)
from tourcast_core.entropy.shuffled import chance_band
from tourcast_core.models.robust import mean
from tourcast_core.models.seasonality import seasonal_strength
from tourcast_core.models.shocks.diagnosis import diagnose
from tourcast_core.progress import Progress
from tourcast_core.series import Series


@dataclass(frozen=True, eq=False)
class Readings:
    """`figures` go by their column's key. `path` shows each window's score, if there are many."""

    name: str
    grade: Grade
    figures: dict[str, float]
    by_scale: Block
    problem: str
    path: Chart | None


def take_readings(
    settings: Patterns, window: int | None, seed: int, series: Series, progress: Progress
) -> Readings:
    values, dimension, delay = series.values, settings.dimension, settings.delay_for(series)
    span = window or len(series)
    own = {
        measure: read(measure, values, span, dimension, delay, progress=progress)
        for measure in Measure
    }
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
        "windows": own[Measure.WPE].entropy.size,
    }
    rows = [(series.name, series.frequency.value, *_means(*pair)) for pair in own.items()]
    rows += _multiscale(series, settings, window)
    path = own[Measure.WPE].predictivity
    problem = why_no_score(series, span, dimension, delay) if np.isnan(path).all() else ""
    chart = None
    if path.size > 1 and not problem:
        chart = path_chart("path", series, path, MainShock().shock_in(series))
    return Readings(series.name, grade(series), figures, as_block(rows), problem, chart)


def _means(measure: Measure, reading: Reading) -> tuple[object, ...]:
    """The cells of the READING columns."""
    return measure.value, mean(reading.entropy), mean(reading.predictivity), mean(reading.fano)


def _multiscale(series: Series, settings: Patterns, window: int | None) -> list[tuple[object, ...]]:
    """WPE and sample entropy of the same span of time in longer periods, at the seasonal delay."""
    year, rows = series.frequency.per_year, []
    coarser = tuple(scale for scale in PAPER_SCALES if scale.per_year < year)
    for coarse in at_scales(series, coarser, settings.year_start):
        scale = coarse.frequency
        span = max(window * scale.per_year // year, 1) if window else len(coarse)
        for measure in (Measure.WPE, Measure.SAMPLE):
            reading = read(measure, coarse.values, span, settings.dimension, scale.season)
            rows.append((series.name, scale.value, *_means(measure, reading)))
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
