"""A first look at the data: each series' span, grade and predictivity."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tourcast_core.analyses.base import Analysis, Panel, Scope
from tourcast_core.analyses.charts import actual_line, calendar_chart
from tourcast_core.analyses.predictivity.columns import (
    GRADE,
    MEANING,
    TYPICAL_ERROR,
    WPE_PREDICTIVITY,
)
from tourcast_core.analyses.predictivity.grade import Grade, grade
from tourcast_core.chart import Chart
from tourcast_core.entropy.ordinal import weighted_permutation_entropy
from tourcast_core.progress import Progress
from tourcast_core.result import SERIES, Column, Format, Note, Result, Table
from tourcast_core.series import Series

_COLUMNS = (
    SERIES,
    GRADE,
    TYPICAL_ERROR,
    WPE_PREDICTIVITY,
    Column("frequency", "Frequency"),
    Column("first", "First"),
    Column("last", "Last"),
    Column("gaps", "Gaps", Format.INTEGER, "Periods with no value between the first and the last."),
    Column("latest", "Latest value", Format.AMOUNT),
)
# Grades take a millisecond each, so a long list is shown before they are all in.
_FIRST_BATCH = 200

Facts = tuple[object, ...]


def _facts(series: Series) -> Facts:
    score = 1 - weighted_permutation_entropy(series.values, 3, series.frequency.season)[0]
    gaps = int(np.isnan(series.values).sum())
    span = str(series.first), str(series.last)
    return series.name, score, series.frequency.value, *span, gaps, series.values[-1]


def _look_at(series: Series, progress: Progress) -> tuple[Grade, Chart]:
    graded = grade(series)
    title = f"{series.frequency.count(len(series))}, from {series.first} to {series.last}"
    chart = calendar_chart("history", title, graded.sentence(), series, [actual_line(series)])
    return graded, chart


def _result(facts: Sequence[Facts], looks: Sequence[tuple[Grade, Chart]]) -> Result:
    grades = [(str(graded), graded.error) for graded, _ in looks]
    grades += [("", np.nan)] * (len(facts) - len(looks))
    rows = [(name, *graded, *rest) for (name, *rest), graded in zip(facts, grades, strict=True)]
    table = Table.of_rows("overview", "Overview", _COLUMNS, rows)
    return Result("Overview", (table,), tuple(chart for _, chart in looks), (*map(Note, MEANING),))


def _compute(panel: Panel, settings: Scope, progress: Progress) -> Result:
    facts = [_facts(series) for series in progress.each("Scoring each series", panel.chosen)]
    stage, first, rest = (
        "Grading each series",
        panel.chosen[:_FIRST_BATCH],
        panel.chosen[_FIRST_BATCH:],
    )
    looks = [_look_at(series, progress) for series in progress.each(stage, first)]
    if rest:
        progress.preview(lambda: _result(facts, looks))
        looks += progress.spread(stage, _look_at, rest)
    return _result(facts, looks)


ANALYSIS = Analysis("overview", Scope, _compute)
