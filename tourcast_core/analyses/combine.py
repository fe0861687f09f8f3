"""Whether combining models would have beaten each of them alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core import combine, models
from tourcast_core.analyses.base import Analysis, Panel, Scope
from tourcast_core.analyses.charts import actual_line, calendar_chart
from tourcast_core.backtest import Plan, backtest
from tourcast_core.chart import Chart, Line
from tourcast_core.combine.base import combined
from tourcast_core.evaluation.errors import mape
from tourcast_core.progress import Progress
from tourcast_core.result import SERIES, Best, Column, Format, Result, Table
from tourcast_core.series import Series
from tourcast_core.settings import setting

_COLUMNS = (
    SERIES,
    Column("method", "Method"),
    Column("size", "Models", Format.INTEGER),
    Column("mape", "Error (MAPE, %)", Format.DECIMAL, best=Best.LOWEST),
)


@dataclass(frozen=True, kw_only=True)
class CombineSettings(Scope):
    horizon: int = setting(1, "Periods ahead", "The step to test.", minimum=1, maximum=366)
    members: tuple[str, ...] = setting(
        ("snaive", "arima", "gm"), "Models to combine", "The members.", choices=models.TITLES
    )


def _compare(
    series: Series, settings: CombineSettings, progress: Progress
) -> tuple[list[tuple[object, ...]], Chart]:
    plan = Plan(tuple(range(max(len(series) - 36, 1), len(series) + 1)), settings.horizon)
    tests = {
        id: backtest(series, models.BY_ID[id].model, plan, progress) for id in settings.members
    }
    members = list(tests.values())
    tests |= {entry.id: combined(members, entry.combiner) for entry in combine.COMBINERS}
    titles = models.TITLES | combine.TITLES
    days = series.first.days(len(series) + settings.horizon)[members[0].targets[:, -1]]
    rows: list[tuple[object, ...]] = []
    lines = [actual_line(series)]
    for colour, (id, test) in enumerate(tests.items()):
        error = 100 * mape(test.actuals[:, -1], test.forecasts[:, -1])
        rows.append((series.name, id, len(members) if id in combine.BY_ID else 1, error))
        lines.append(Line(titles[id], days, test.forecasts[:, -1], colour, thin=True))
    finding = f"Each forecast was made {series.frequency.count(settings.horizon)} ahead."
    view = float(np.min(days)), float(np.max(days))
    return rows, calendar_chart("members", "past forecasts", finding, series, lines, limits=view)


def _compute(panel: Panel, settings: CombineSettings, progress: Progress) -> Result:
    compared = progress.map("Testing", lambda one: _compare(one, settings, progress), panel.chosen)
    rows = [row for rows, _ in compared for row in rows]
    table = Table.of_rows("errors", "Errors", _COLUMNS, rows, ("series",))
    return Result("Combinations", (table,), tuple(chart for _, chart in compared))


ANALYSIS = Analysis("combine", CombineSettings, _compute)
