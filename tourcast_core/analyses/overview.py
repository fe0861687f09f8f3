"""A first look at the data: each series' span, and how predictable it is."""

from __future__ import annotations

import numpy as np

from tourcast_core.analyses.base import Analysis, Panel, Scope
from tourcast_core.analyses.charts import actual_line, calendar_chart
from tourcast_core.analyses.predictivity import WPE_PREDICTIVITY
from tourcast_core.chart import Chart
from tourcast_core.entropy.ordinal import weighted_permutation_entropy
from tourcast_core.progress import Progress
from tourcast_core.result import SERIES, Column, Format, Result, Table
from tourcast_core.series import Series

_COLUMNS = (
    SERIES,
    Column("frequency", "Frequency"),
    Column("first", "First"),
    Column("last", "Last"),
    Column("gaps", "Gaps", Format.INTEGER, "Periods with no value between the first and the last."),
    Column("latest", "Latest value", Format.AMOUNT),
    WPE_PREDICTIVITY,
)


def _look_at(series: Series) -> tuple[tuple[object, ...], Chart]:
    frequency = series.frequency
    score = 1 - weighted_permutation_entropy(series.values, 3, frequency.season)[0]
    gaps = int(np.isnan(series.values).sum())
    span = str(series.first), str(series.last)
    row = (series.name, frequency.value, *span, gaps, series.values[-1], score)
    finding = f"{frequency.count(len(series))}, from {series.first} to {series.last}."
    return row, calendar_chart("history", "history", finding, series, [actual_line(series)])


def _compute(panel: Panel, settings: Scope, progress: Progress) -> Result:
    rows, charts = zip(*progress.map("Looking at each series", _look_at, panel.chosen), strict=True)
    return Result("Overview", (Table.of_rows("overview", "Overview", _COLUMNS, rows),), charts)


ANALYSIS = Analysis("overview", Scope, _compute)
