"""Predictivity by length of history and by scale, before and after a shock."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tourcast_core.analyses.base import Analysis, Panel
from tourcast_core.analyses.lengths.charts import ERAS, distribution_chart, length_charts
from tourcast_core.analyses.predictivity import columns
from tourcast_core.analyses.predictivity.charts import path_chart
from tourcast_core.analyses.predictivity.readings import means_of
from tourcast_core.analyses.predictivity.windows import (
    PAPER_SCALES,
    MainShock,
    at_scales,
    spell_shock,
    usual_windows,
)
from tourcast_core.chart import Chart
from tourcast_core.entropy.measures import Measure, read
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency
from tourcast_core.progress import Progress
from tourcast_core.result import PERIOD, SERIES, Column, Format, Note, Result, Table
from tourcast_core.series import Series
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

Row = tuple[object, ...]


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
    means: list[Row]
    paths: list[Row]
    charts: list[Chart]
    notes: list[Note]


def _means(series: Series, shock_day: int | None, settings: LengthsSettings) -> Iterator[Row]:
    """A window is before the shock if all of it is, and after it otherwise."""
    scale = series.frequency
    longest = min(settings.longest, len(series) // scale.per_year)
    for years in range(settings.shortest, longest + 1):
        window, eras = years * scale.per_year, {"full": slice(None)}
        if shock_day is not None:
            calm = max(series.first.containing(shock_day).since(series.first) - window + 1, 0)
            eras |= {"pre": slice(calm), "post": slice(calm, None)}
        for measure in Measure:
            reading = read(measure, series.values, window, settings.dimension, scale.season)
            for era, part in eras.items():
                if count := np.count_nonzero(~np.isnan(reading.entropy[part])):
                    cells = means_of(measure, reading, part)
                    yield series.name, scale.value, years, era, *cells, count


def _study(series: Series, settings: LengthsSettings, progress: Progress) -> _Study:
    shock, frequency = settings.shock_in(series), series.frequency
    scales = (frequency,) if frequency is Frequency.YEARLY else PAPER_SCALES
    study = _Study([], [], [], [])
    for coarse in at_scales(series, scales, settings.year_start):
        for row in _means(coarse, (series.first + shock.start).day if shock else None, settings):
            progress.check()
            study.means.append(row)
    if study.means:
        frame = pd.DataFrame(study.means, columns=[column.key for column in _MEANS])
        study.charts.extend(length_charts(series, frame))
    else:
        problem = f"No window of {settings.shortest} to {settings.longest} years has a score."
        study.notes.append(Note(problem, series.name, warning=True))
    # Windows are sized to fit before the shock, unless that would leave them too few patterns.
    roomy = shock is not None and shock.start >= _FEWEST_CALM_YEARS * frequency.per_year
    calm = shock.start if shock and roomy else len(series)
    for window in sorted(set(settings.windows or usual_windows(calm, frequency))):
        wpe = read(Measure.WPE, series.values, window, settings.dimension, frequency.season)
        if not np.isnan(scores := wpe.predictivity).all():
            ends = zip((series.first + (window - 1)).labels(scores.size), scores, strict=True)
            study.paths.extend((series.name, window, *end) for end in ends)
            study.charts.append(distribution_chart(series, scores, shock))
            study.charts.append(path_chart(f"path-{window}", series, scores, shock))
    study.notes.append(Note(f"The shock studied: {spell_shock(series, shock)}.", series.name))
    return study


def compute(panel: Panel, settings: LengthsSettings, progress: Progress) -> Result:
    if settings.shortest > settings.longest:
        raise TourCastError("The shortest history must not be longer than the longest.")
    studies = progress.map(
        "Scoring each length", lambda series: _study(series, settings, progress), panel.chosen
    )
    means, paths = [r for s in studies for r in s.means], [r for s in studies for r in s.paths]
    return Result(
        "Length, scale and shock",
        (
            Table.of_rows("means", "Means by length and scale", _MEANS, means),
            Table.of_rows("paths", "Every window", _PATH, paths, ("series", "window")),
        ),
        tuple(chart for study in studies for chart in study.charts),
        (Note(_CAUTION), *(note for study in studies for note in study.notes)),
    )


ANALYSIS = Analysis("lengths", LengthsSettings, compute)
