"""Predictivity by length of history and by scale, before and after a shock."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from tourcast_core.analyses.base import Analysis, Panel
from tourcast_core.analyses.blocks import Block, period_names, stacked
from tourcast_core.analyses.lengths.charts import distribution_chart, length_charts
from tourcast_core.analyses.lengths.means import ERAS, Means, means_by_length
from tourcast_core.analyses.predictivity import columns
from tourcast_core.analyses.predictivity.charts import path_chart
from tourcast_core.analyses.predictivity.windows import (
    PAPER_SCALES,
    MainShock,
    at_scales,
    spell_shock,
    usual_windows,
)
from tourcast_core.chart import Chart
from tourcast_core.entropy.ordinal import weighted_permutation_entropy
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency
from tourcast_core.progress import Progress
from tourcast_core.result import PERIOD, SERIES, Column, Format, Note, Result
from tourcast_core.series import Floats, Series
from tourcast_core.settings import setting

_MEANS = (
    SERIES,
    columns.SCALE,
    Column("years", "Years", Format.INTEGER, "The length of each window."),
    Column("era", "Which windows", names=ERAS),
    *columns.READING,
    columns.WINDOWS,
)
_PATH = (SERIES, columns.WINDOW, PERIOD, columns.WPE_PREDICTIVITY)
_CAUTION = (
    "Short windows and coarse scales hold few patterns, which raises their scores by chance. To "
    "choose a scale or a length, use “Best scale and history”, which compares real forecasts."
)

_FEWEST_CALM_YEARS = 8


@dataclass(frozen=True, kw_only=True)
class LengthsSettings(MainShock):
    shortest: int = setting(5, "Fewest years", "The shortest history.", minimum=1, maximum=200)
    longest: int = setting(32, "Most years", "The longest history.", minimum=1, maximum=200)
    windows: tuple[int, ...] = setting(
        (),
        "Windows to follow",
        "Lengths, in periods, to show as a distribution and over time.",
        minimum=14,
        unset="12 and 24 years, or less",
        option="window",
    )
    dimension: int = setting(
        3, "Dimension", "Values in each pattern (m).", minimum=3, maximum=11, advanced=True
    )


@dataclass(frozen=True, eq=False)
class _Study:
    """`paths` has the predictivity of every window, for each length that is followed."""

    means: list[Means]
    paths: dict[int, Floats]
    charts: list[Chart]
    notes: list[Note]


def _study(settings: LengthsSettings, series: Series, progress: Progress) -> _Study:
    shock, frequency = settings.shock_in(series), series.frequency
    scales = (frequency,) if frequency is Frequency.YEARLY else PAPER_SCALES
    lengths = range(settings.shortest, settings.longest + 1)
    day = (series.first + shock.start).day if shock else None
    means = [
        means_by_length(coarse, lengths, settings.dimension, day, progress)
        for coarse in at_scales(series, scales, settings.year_start)
    ]
    study = _Study([one for one in means if one.figures[..., -1].any()], {}, [], [])
    if study.means:
        study.charts.extend(length_charts(series, study.means))
    else:
        problem = f"No window of {settings.shortest} to {settings.longest} years has a score."
        study.notes.append(Note(problem, series.name, warning=True))
    # Windows are sized to fit before the shock, unless that would leave them too few patterns.
    roomy = shock is not None and shock.start >= _FEWEST_CALM_YEARS * frequency.per_year
    calm = shock.start if shock and roomy else len(series)
    for window in sorted(set(settings.windows or usual_windows(calm, frequency))):
        shape = settings.dimension, frequency.season, window
        scores = 1 - weighted_permutation_entropy(series.values, *shape)
        if not np.isnan(scores).all():
            study.paths[window] = scores
            study.charts.append(distribution_chart(series, scores, shock))
            study.charts.append(path_chart(f"path-{window}", series, scores, shock))
    study.notes.append(Note(f"The shock studied: {spell_shock(series, shock)}.", series.name))
    return study


def compute(panel: Panel, settings: LengthsSettings, progress: Progress) -> Result:
    if settings.shortest > settings.longest:
        raise TourCastError("The shortest history must not be longer than the longest.")
    studies = progress.spread("Scoring each length", partial(_study, settings), panel.chosen)
    means: list[Block] = []
    paths: list[Block] = []
    for series, study in zip(progress.each("Gathering", panel.chosen), studies, strict=True):
        ends = period_names(series.first, len(series))
        means += [(series.name, *one.block()) for one in study.means]
        paths += [(series.name, n, ends[n - 1 :], scores) for n, scores in study.paths.items()]
    return Result(
        "Length, scale and shock",
        (
            stacked("means", "Means by length and scale", _MEANS, means, progress),
            stacked("paths", "Every window", _PATH, paths, progress, ("series", "window")),
        ),
        tuple(chart for study in studies for chart in study.charts),
        (Note(_CAUTION), *(note for study in studies for note in study.notes)),
    )


ANALYSIS = Analysis("lengths", LengthsSettings, compute)
