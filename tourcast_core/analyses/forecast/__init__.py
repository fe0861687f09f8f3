"""A forecast of each series, with likely ranges, its record on past periods, and its reasons."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import partial

from tourcast_core.analyses.base import Analysis, Panel, ShockDates
from tourcast_core.analyses.forecast import charts, tables
from tourcast_core.analyses.forecast.making import Forecast
from tourcast_core.analyses.forecast.record import record_of
from tourcast_core.analyses.forecast.settings import ForecastSettings
from tourcast_core.analyses.forecast.sums import first_year
from tourcast_core.analyses.forecast.together import Together, forecast_together
from tourcast_core.analyses.forecast.why import explain, on_totals
from tourcast_core.chart import Chart
from tourcast_core.models.shocks.diagnosis import State, diagnose
from tourcast_core.periods import Period
from tourcast_core.planning.totals import Total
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


def _share(settings: ForecastSettings, cut: bool, forecast: Forecast, progress: Progress) -> _Share:
    series = forecast.series
    if cut:
        forecast = forecast.cut(settings.horizon_for(series.frequency))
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


def edit_totals(together: Together, settings: ForecastSettings, analysis: str) -> list[FollowUp]:
    """The step that turns the totals that were found into rows for the planner to edit."""
    if settings.totals or not 0 < len(together.sums) <= _MOST_EDITABLE:
        return []
    seen: Counter[str] = Counter()
    rows = []
    for one in together.sums:
        seen[one.total] += 1
        split = str(seen[one.total]) if seen[one.total] > 1 else ""
        rows.append(Total(total=one.total, parts=one.parts, split=split))
    return [FollowUp("Edit the totals", analysis, {"totals": tuple(rows)})]


def _compute(panel: Panel, settings: ForecastSettings, progress: Progress) -> Result:
    together = forecast_together(panel, settings, progress)
    result = explained(together, panel, settings, progress)
    # Freed in one go, thousands of forecasts would hold the GIL long enough to stall the window.
    while together.families:
        together.families.pop()
    return result


def explained(
    together: Together,
    panel: Panel,
    settings: ForecastSettings,
    progress: Progress,
    *,
    cut: bool = True,
) -> Result:
    """The result for forecasts that are already made. Any part past the horizon is `cut` off."""
    made = together.forecasts
    forecasts = [made[one.name] for one in panel.chosen if one.name in made]
    shares = progress.spread("Explaining", partial(_share, settings, cut), forecasts)
    details = [
        Table.of_rows(id, title, columns, [row for share in shares for row in share.rows[k]])
        for k, (id, title, columns) in enumerate(tables.DETAILS)
    ]
    found = tuple(dates for share in shares for dates in share.shocks)
    steps = []
    if not settings.shocks and 0 < len(found) <= _MOST_EDITABLE:
        steps.append(FollowUp("Edit the shocks", "forecast", {"shocks": found}))
    reasons = [note for share in shares for note in share.notes]
    return Result(
        "Forecast",
        (tables.forecast_table([share.figures for share in shares]), *details),
        tuple(chart for share in shares for chart in share.charts),
        (*together.notes, *reasons, *on_totals(together, settings.reconcile)),
        (*steps, *edit_totals(together, settings, "forecast")),
    )


ANALYSIS = Analysis("forecast", ForecastSettings, _compute)
