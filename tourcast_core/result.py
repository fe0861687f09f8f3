"""What an analysis returns, and all that the window, command line and exporters present."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import pandas as pd

from tourcast_core.chart import Chart
from tourcast_core.errors import TourCastError
from tourcast_core.settings import Settings


class Format(Enum):
    """How a column is shown to people. Files for programs keep full precision."""

    TEXT = "text"
    INTEGER = "integer"
    AMOUNT = "amount"  # in the series' unit: whole when large, with decimals when small
    SCORE = "score"  # four decimals
    DECIMAL = "decimal"  # two decimals
    PERCENT = "percent"  # a fraction, shown as per cent


class Best(Enum):
    LOWEST = "lowest"
    HIGHEST = "highest"


@dataclass(frozen=True)
class Column:
    """`key` heads the column for programs, and `label` for people.

    Where cells hold ids, `names` has the title that people read in place of each.
    """

    key: str
    label: str
    format: Format = Format.TEXT
    help: str = ""
    best: Best | None = None
    names: Mapping[str, str] = field(default_factory=dict, hash=False)

    def spell(self, cell: Any) -> str:
        """A cell of text as people read it."""
        return "" if pd.isna(cell) else self.names.get(cell, str(cell))


SERIES = Column("series", "Series")
PERIOD = Column("period", "Period")


@dataclass(frozen=True, eq=False)
class Table:
    """A table whose frame has one column for each key. NaN is a figure that does not exist.

    The best value of a column is marked within each group of rows that agree on `compare_within`.
    """

    id: str
    title: str
    columns: tuple[Column, ...]
    frame: pd.DataFrame
    compare_within: tuple[str, ...] = ()

    @staticmethod
    def of_rows(
        id: str,
        title: str,
        columns: Sequence[Column],
        rows: Iterable[Sequence[Any]],
        compare_within: tuple[str, ...] = (),
    ) -> Table:
        frame = pd.DataFrame(list(rows), columns=[column.key for column in columns])
        numbers = {c.key: float for c in columns if c.format not in (Format.TEXT, Format.INTEGER)}
        wholes = {c.key: "Int64" for c in columns if c.format is Format.INTEGER}
        return Table(id, title, tuple(columns), frame.astype(numbers | wholes), compare_within)


@dataclass(frozen=True)
class Note:
    """A sentence for the reader. A warning is one that they should not miss."""

    text: str
    series: str | None = None
    warning: bool = False

    def __str__(self) -> str:
        return f"{self.series}: {self.text}" if self.series else self.text


@dataclass(frozen=True)
class FollowUp:
    """A next step that the window offers as a button: an analysis, with these settings changed."""

    label: str
    analysis: str
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Provenance:
    """What made a result. The seed, where there is one, is among the settings."""

    analysis: str
    settings: Settings
    data_hash: str
    version: str


@dataclass(frozen=True, eq=False)
class Result:
    """The first table and the first chart are the main ones."""

    title: str
    tables: tuple[Table, ...]
    charts: tuple[Chart, ...] = ()
    notes: tuple[Note, ...] = ()
    follow_ups: tuple[FollowUp, ...] = ()
    provenance: Provenance | None = None

    def table(self, id: str | None = None) -> Table:
        for table in self.tables:
            if id in (None, table.id):
                return table
        known = ", ".join(table.id for table in self.tables)
        raise TourCastError(f"There is no table “{id}”. This result has: {known}.")

    def chart(self, id: str | None = None, series: str | None = None) -> Chart:
        for chart in self.charts:
            if id in (None, chart.id) and series in (None, chart.series):
                return chart
        known = ", ".join(dict.fromkeys(chart.id for chart in self.charts)) or "none"
        raise TourCastError(f"There is no chart “{id or 'to draw'}”. This result has: {known}.")
