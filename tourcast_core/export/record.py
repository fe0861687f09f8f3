"""What a workbook and a report both say of a result: its origin, and what did not fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from tourcast_core import __version__
from tourcast_core.chart import Chart
from tourcast_core.result import Column, Result, Table

_MOST_SOURCES = 10


def sources_of(result: Result) -> list[str]:
    sources = list(dict.fromkeys(chart.source for chart in result.charts if chart.source))
    if (more := len(sources) - _MOST_SOURCES) > 0:
        sources[_MOST_SOURCES:] = [f"and {more:,} more"]
    return sources


def record_of(result: Result, remarks: Sequence[str] = ()) -> Table:
    rows = [("Result", result.title), *(("Source", source) for source in sources_of(result))]
    if made := result.provenance:
        rows += [("Data hash", made.data_hash), *made.settings.spelled()]
    rows.append(("TourCast version", made.version if made else __version__))
    rows += [("Left out", remark) for remark in remarks]
    columns = Column("item", "Item"), Column("value", "Value")
    return Table.of_rows("record", "About", columns, rows)


def foremost(charts: Sequence[Chart], most: int) -> list[Chart]:
    """In their order, the charts to keep: general ones, each series' first, its second, and on."""
    seen: Counter[str | None] = Counter()
    ranks = []
    for chart in charts:
        seen[chart.series] += chart.series is not None
        ranks.append(seen[chart.series])
    kept = sorted(range(len(charts)), key=ranks.__getitem__)[:most]
    return [charts[place] for place in sorted(kept)]


def charts_left_out(kept: int, total: int) -> list[str]:
    if kept == total:
        return []
    return [
        f"This file holds {kept:,} of the {total:,} charts. "
        "For the others, choose fewer series and export again."
    ]
