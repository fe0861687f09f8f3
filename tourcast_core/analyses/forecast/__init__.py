"""A forecast of each series, with likely ranges, its record on past periods, and its reasons."""

from __future__ import annotations

from dataclasses import dataclass

from tourcast_core.analyses.base import Analysis, Panel, ShockDates
from tourcast_core.analyses.forecast import charts, tables
from tourcast_core.analyses.forecast.making import make_forecast
from tourcast_core.analyses.forecast.record import record_of
from tourcast_core.analyses.forecast.settings import ForecastSettings
from tourcast_core.analyses.forecast.sums import first_year
from tourcast_core.analyses.forecast.why import explain
from tourcast_core.chart import Chart
from tourcast_core.errors import FitError, TourCastError
from tourcast_core.models.shocks.diagnosis import State, diagnose
from tourcast_core.periods import Period
from tourcast_core.progress import Progress
from tourcast_core.result import FollowUp, Note, Result, Table
from tourcast_core.series import Floats, Series

__all__ = ["ANALYSIS", "ForecastSettings"]

# Past this many rows, a list of shocks is no longer something to edit by hand.
_MOST_EDITABLE = 200


@dataclass(frozen=True, eq=False)
class _Share:
    """What one series adds to the result."""

    figures: tuple[str, Period, Floats]
    rows: tuple[list[tables.Row], ...]
    charts: tuple[Chart, ...]
    notes: list[Note]
    shocks: list[ShockDates]


def _share(
    series: Series, panel: Panel, settings: ForecastSettings, progress: Progress
) -> _Share | Note:
    try:
        forecast = make_forecast(series, panel, settings, progress)
    except FitError as reason:
        return Note(f"Not forecast: {reason}.", series.name, warning=True)
    record, paths = record_of(forecast), forecast.paths(settings.seed)
    return _Share(
        (series.name, series.last + 1, tables.figures(forecast)),
        tables.detail_rows(forecast, record, paths, settings.year_start),
        (charts.forecast_chart(forecast, *first_year(forecast, paths)), charts.why_chart(forecast)),
        explain(forecast, record, settings.model),
        _shock_dates(series),
    )


def _shock_dates(series: Series) -> list[ShockDates]:
    return [
        ShockDates(
            since=str(series.first + shock.start),
            until=None if shock.state is State.ONGOING else str(series.first + (shock.stop - 1)),
            series=series.name,
        )
        for shock in diagnose(series).shocks
    ]


def _compute(panel: Panel, settings: ForecastSettings, progress: Progress) -> Result:
    outcomes = progress.map(
        "Forecasting", lambda series: _share(series, panel, settings, progress), panel.chosen
    )
    shares = [outcome for outcome in outcomes if isinstance(outcome, _Share)]
    failures = [outcome for outcome in outcomes if isinstance(outcome, Note)]
    if not shares:
        raise TourCastError(str(failures[0]))
    details = [
        Table.of_rows(id, title, columns, [row for share in shares for row in share.rows[k]])
        for k, (id, title, columns) in enumerate(tables.DETAILS)
    ]
    found = tuple(dates for share in shares for dates in share.shocks)
    editable = not settings.shocks and 0 < len(found) <= _MOST_EDITABLE
    return Result(
        "Forecast",
        (tables.forecast_table([share.figures for share in shares]), *details),
        tuple(chart for share in shares for chart in share.charts),
        (*failures, *(note for share in shares for note in share.notes)),
        (FollowUp("Edit the shocks", "forecast", {"shocks": found}),) if editable else (),
    )


ANALYSIS = Analysis("forecast", ForecastSettings, _compute)
