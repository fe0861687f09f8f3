"""What a workbook and a report both say of a result: its origin, and what did not fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from tourcast_core import __version__
from tourcast_core.chart import Chart
from tourcast_core.result import Column, Result, Table
from tourcast_core.settings import Field, Settings, fields_of

_MOST_SOURCES = 10


def sources_of(result: Result) -> list[str]:
    return _first_few(chart.source for chart in result.charts if chart.source)


def names_of(files: Sequence[Path]) -> list[str]:
    """Without their folders, which are nobody else's business."""
    return _first_few(file.name for file in files)


def _first_few(texts: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(texts))
    if (more := len(distinct) - _MOST_SOURCES) > 0:
        distinct[_MOST_SOURCES:] = [f"and {more:,} more"]
    return distinct


def record_of(
    result: Result, files: Sequence[Path], remarks: Sequence[str] = (), *, brief: bool = False
) -> Table:
    """A `brief` one passes over the settings that were left unset, and untouched advanced ones."""
    rows = [("Result", result.title), *(("Source", source) for source in sources_of(result))]
    rows += [("File", name) for name in names_of(files)]
    if made := result.provenance:
        settings, spelled = made.settings, made.settings.spelled()
        pairs = zip(fields_of(type(settings)), spelled, strict=True)
        told = [row for field, row in pairs if not (brief and _is_idle(field, settings))]
        rows += [("Data hash", made.data_hash), *told]
        if len(told) < len(spelled):
            rows.append(("Other settings", "The defaults, which the workbook lists"))
    rows.append(("TourCast version", made.version if made else __version__))
    rows += [("Left out", remark) for remark in remarks]
    columns = Column("item", "Item"), Column("value", "Value")
    return Table.of_rows("record", "About", columns, rows)


def _is_idle(field: Field, settings: Settings) -> bool:
    untouched = getattr(settings, field.name) == field.default and field.name != "seed"
    return untouched and (field.advanced or field.default in (None, ()))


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
