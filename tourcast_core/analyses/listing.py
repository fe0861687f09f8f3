"""The `read` command, as an analysis that returns the data itself."""

import numpy as np
import pandas as pd

from tourcast_core.analyses.base import Analysis, Panel, Scope
from tourcast_core.planning.totals import calendar_of
from tourcast_core.progress import Progress
from tourcast_core.result import PERIOD, SERIES, Column, Format, Result, Table

_COLUMNS = (
    SERIES,
    PERIOD,
    Column("value", "Value", Format.AMOUNT),
    Column("label", "Label"),
    Column("unit", "Unit"),
    Column("kind", "Kind", help="A count is summed into longer periods, and a rate is averaged."),
)


def _list_values(panel: Panel, settings: Scope, progress: Progress) -> Result:
    series = panel.chosen
    known = [np.flatnonzero(~np.isnan(one.values)) for one in series]
    counts = [len(positions) for positions in known]
    # Series mostly share a calendar, so its periods are named once, from its earliest.
    calendars: dict[tuple[object, ...], list[int]] = {}
    for index, one in enumerate(series):
        calendars.setdefault((calendar_of(one), one.first.year_start), []).append(index)
    periods = [np.empty(0, dtype=object)] * len(series)
    for members in calendars.values():
        first = min((series[index].first for index in members), key=lambda period: period.start)
        length = max(series[index].last.since(first) for index in members) + 1
        names = np.array(first.labels(length), dtype=object)
        for index in members:
            periods[index] = names[known[index] + series[index].first.since(first)]
    frame = pd.DataFrame(
        {
            "series": pd.Categorical([one.name for one in series]).repeat(counts),
            "period": pd.Series(np.concatenate(periods), dtype=object),
            "value": np.concatenate([s.values[at] for s, at in zip(series, known, strict=True)]),
            "label": pd.Categorical([one.label or one.name for one in series]).repeat(counts),
            "unit": pd.Categorical([one.unit for one in series]).repeat(counts),
            "kind": pd.Categorical([one.kind.value for one in series]).repeat(counts),
        }
    )
    return Result("Data", (Table("data", "Data", _COLUMNS, frame),))


READ = Analysis("read", Scope, _list_values)
