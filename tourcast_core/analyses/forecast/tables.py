"""The forecast's tables: each is its columns, and the rows that one series gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from tourcast_core.analyses.forecast.making import Forecast
from tourcast_core.analyses.forecast.record import Record
from tourcast_core.analyses.forecast.sums import by_year
from tourcast_core.analyses.forecast.why import diagnosis_behind
from tourcast_core.evaluation.ranges import LEVELS
from tourcast_core.models.shocks.diagnosis import diagnose
from tourcast_core.periods import Period
from tourcast_core.result import PERIOD, SERIES, Column, Format, Table
from tourcast_core.series import Floats

Row = tuple[object, ...]

FIGURES = (
    Column("forecast", "Forecast", Format.AMOUNT),
    Column("lo80", "Low (80%)", Format.AMOUNT, "One actual in ten should fall below this."),
    Column("hi80", "High (80%)", Format.AMOUNT, "One actual in ten should rise above this."),
    Column("lo95", "Low (95%)", Format.AMOUNT, "One actual in forty should fall below this."),
    Column("hi95", "High (95%)", Format.AMOUNT, "One actual in forty should rise above this."),
)
_YEARS = (
    SERIES,
    Column("period", "Year"),
    *FIGURES,
    Column("change", "On the year before", Format.PERCENT),
    Column("actual_periods", "Actual periods", Format.INTEGER, "How many are already known."),
)
_ACCURACY = (
    SERIES,
    Column(
        "error",
        "Error",
        Format.PERCENT,
        "Absolute errors up to the horizon or a year, over the actuals.",
    ),
    Column("naive_error", "Error of repeating last season", Format.PERCENT),
    Column("bias", "Bias", Format.PERCENT, "Above zero, the forecasts ran too high."),
    Column("held80", "80% range held", Format.PERCENT),
    Column("held95", "95% range held", Format.PERCENT),
    Column("origins", "Tests", Format.INTEGER, "The earlier dates that it was tested from."),
    Column("ljung_box_p", "Errors are chance (p)", Format.SCORE, "The Ljung-Box test's p-value."),
)
_MEMBERS = (
    SERIES,
    Column("member", "Member"),
    Column("weight", "Weight", Format.PERCENT),
    Column("mean", "Mean forecast", Format.AMOUNT),
    Column("form", "Form"),
)
_SHOCKS = (
    SERIES,
    Column("kind", "What"),
    Column("start", "From"),
    Column("trough", "Lowest"),
    Column("end", "Until"),
    Column("depth", "Fall at the lowest", Format.PERCENT),
    Column("state", "State"),
)
DETAILS = (
    ("years", "By year", _YEARS),
    ("accuracy", "Past accuracy", _ACCURACY),
    ("members", "Members", _MEMBERS),
    ("shocks", "Shocks", _SHOCKS),
)


def figures(forecast: Forecast) -> Floats:
    spread = forecast.calibration.spread
    bounds = [bound for level in LEVELS for bound in spread.interval(level)]
    return np.column_stack([forecast.values, *bounds])


def forecast_table(blocks: Sequence[tuple[str, Period, Floats]]) -> Table:
    """From each series' name, first forecast period and figures."""
    labels = {(first, len(block)): first for _, first, block in blocks}
    spelled = {key: first.labels(key[1]) for key, first in labels.items()}
    frame = pd.DataFrame(
        np.vstack([block for *_, block in blocks]), columns=[c.key for c in FIGURES]
    )
    frame.insert(0, "period", [text for _, first, b in blocks for text in spelled[first, len(b)]])
    frame.insert(0, "series", [name for name, _, block in blocks for _ in range(len(block))])
    return Table("forecast", "Forecast", (SERIES, PERIOD, *FIGURES), frame)


def detail_rows(
    forecast: Forecast, record: Record, paths: Floats, year_start: int
) -> tuple[list[Row], ...]:
    """The series' rows for each of DETAILS."""
    name, calibration = forecast.series.name, forecast.calibration
    years: list[Row] = []
    for year, actual, total in by_year(forecast, paths, year_start):
        years.append((name, str(year), total.value, *total.bounds, total.change, actual))
    held = calibration.held if calibration.checked else (np.nan, np.nan)
    errors = record.error, record.naive_error, record.bias
    return (
        years,
        [(name, *errors, *held, record.origins, record.pattern_p)],
        [(name, part.title, part.weight, part.path.mean(), part.form) for part in forecast.parts],
        list(_break_rows(forecast)),
    )


def _break_rows(forecast: Forecast) -> Iterator[Row]:
    series, behind = forecast.series, diagnosis_behind(forecast)
    for shock in diagnose(series).shocks:
        periods = [str(series.first + t) for t in (shock.start, shock.trough, shock.stop - 1)]
        yield series.name, "Shock", *periods, shock.depth, shock.state.value
    for kind, positions in (("Lasting rise", behind.jumps), ("One-off value", behind.one_offs)):
        for position in positions:
            yield series.name, kind, str(series.first + position), "", "", np.nan, ""
