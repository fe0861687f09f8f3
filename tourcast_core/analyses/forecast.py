"""A forecast of each series, with likely ranges and its record on past periods."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core import combine, models
from tourcast_core.analyses.base import Analysis, Panel, Scope
from tourcast_core.analyses.charts import actual_line, amount, calendar_chart
from tourcast_core.backtest import Backtest, Plan, backtest
from tourcast_core.chart import Band, Chart, Line, Tone
from tourcast_core.combine.base import combined
from tourcast_core.errors import TourCastError
from tourcast_core.evaluation.errors import wape
from tourcast_core.evaluation.ranges import spread_of
from tourcast_core.periods import Frequency
from tourcast_core.progress import Progress
from tourcast_core.result import PERIOD, SERIES, Column, Format, Note, Result, Table
from tourcast_core.series import Series
from tourcast_core.settings import setting

_COLUMNS = (
    SERIES,
    PERIOD,
    Column("forecast", "Forecast", Format.AMOUNT),
    Column("lo80", "Low (80%)", Format.AMOUNT),
    Column("hi80", "High (80%)", Format.AMOUNT),
    Column("lo95", "Low (95%)", Format.AMOUNT),
    Column("hi95", "High (95%)", Format.AMOUNT),
)


@dataclass(frozen=True, kw_only=True)
class ForecastSettings(Scope):
    horizon: int | None = setting(
        None, "Periods ahead", "How far to forecast.", minimum=1, maximum=3660, unset="Two years"
    )
    model: str = setting(
        "sa", "Method", "A model, or a way to combine.", choices=models.TITLES | combine.TITLES
    )
    members: tuple[str, ...] = setting(
        ("snaive", "arima", "gm"),
        "Models to combine",
        "Used when the method is a combination.",
        choices=models.TITLES,
        advanced=True,
    )


def _test(series: Series, settings: ForecastSettings, progress: Progress) -> Backtest:
    usual = {Frequency.DAILY: 90, Frequency.YEARLY: 5}
    horizon = settings.horizon or usual.get(series.frequency, 2 * series.frequency.per_year)
    origins = tuple(range(max(len(series) - 24, 1), len(series) + 1))
    plan = Plan(origins, horizon, (len(series),))
    if settings.model in models.BY_ID:
        return backtest(series, models.BY_ID[settings.model].model, plan, progress)
    members = [backtest(series, models.BY_ID[id].model, plan, progress) for id in settings.members]
    return combined(members, combine.BY_ID[settings.model].combiner)


def _chart(test: Backtest) -> Chart:
    series, spread = test.series, spread_of(test)
    days = (series.last + 1).days(spread.forecast.size)
    layers = (
        Band("Likely range (95%)", days, *spread.interval(0.95), opacity=0.12),
        Band("Likely range (80%)", days, *spread.interval(0.8), opacity=0.22),
        actual_line(series),
        Line("Forecast", days, spread.forecast, Tone.FORECAST),
    )
    finding = f"About {amount(spread.forecast[0])} in {series.last + 1}."
    return calendar_chart("forecast", "forecast", finding, series, layers)


def _compute(panel: Panel, settings: ForecastSettings, progress: Progress) -> Result:
    tests = progress.map("Forecasting", lambda one: _test(one, settings, progress), panel.chosen)
    notes = tuple(
        Note(f"Not forecast: {test.last_failure}.", test.series.name, warning=True)
        for test in tests
        if test.last_failure
    )
    tests = [test for test in tests if not test.last_failure]
    if not tests:
        raise TourCastError(str(notes[0]))
    rows = []
    for test in tests:
        spread = spread_of(test)
        figures = np.column_stack([spread.forecast, *spread.interval(0.8), *spread.interval(0.95)])
        periods = (test.series.last + 1).labels(len(figures))
        rows += [(test.series.name, p, *row) for p, row in zip(periods, figures, strict=True)]
    errors = [(t.series.name, wape(t.actuals.ravel(), t.forecasts.ravel())) for t in tests]
    tables = (
        Table.of_rows("forecast", "Forecast", _COLUMNS, rows),
        Table.of_rows(
            "accuracy", "Past accuracy", (SERIES, Column("error", "Error", Format.PERCENT)), errors
        ),
    )
    return Result("Forecast", tables, tuple(map(_chart, tests)), notes)


ANALYSIS = Analysis("forecast", ForecastSettings, _compute)
