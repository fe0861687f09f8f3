"""What an analysis returns, and all that the window, command line and exporters present."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd

from tourcast_core.chart import Chart
from tourcast_core.errors import TourCastError
from tourcast_core.series import Flags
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


@dataclass(frozen=True, eq=False)
class Typing:
    """What is typed in a column's cells becomes a row of `setting`, a table among the settings.

    The row is known by the fields in `given`, and by those in `keys`, which take the cells of the
    columns so named. A figure goes in its field `value`, a change such as +5% in `percent`, and
    any words after either in `reason`. Only the rows that are `open` can be typed in; those that
    have been are in `remarks`, with a word on each.
    """

    setting: str
    keys: tuple[str, ...]
    open: Flags
    remarks: Mapping[int, str]
    given: Mapping[str, str] = field(default_factory=dict)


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
    typing: Typing | None = field(default=None, compare=False)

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
        cells = list(zip(*rows, strict=True)) or [()] * len(columns)
        arrays = {c.key: _array(c.format, own) for c, own in zip(columns, cells, strict=True)}
        return Table(id, title, tuple(columns), pd.DataFrame(arrays, copy=False), compare_within)


def _array(format: Format, cells: Sequence[Any]) -> Any:
    if format is Format.TEXT:
        return list(cells) or np.empty(0, dtype=object)
    return pd.array(list(cells), "Int64") if format is Format.INTEGER else np.array(cells, float)


@dataclass(frozen=True)
class Note:
    """A sentence for the reader. A warning is one that they should not miss."""

    text: str
    series: str | None = None
    warning: bool = False

    def __str__(self) -> str:
        return f"{self.series}: {self.text}" if self.series else self.text


class Hint(Note):
    """A note on working the window, which files and the command line leave out."""


def without_hints(notes: Iterable[Note]) -> tuple[Note, ...]:
    return tuple(note for note in notes if not isinstance(note, Hint))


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
    """The first table and the first chart are the main ones.

    `first_shown` is the id of a table that suits people better, for the window to open on.
    """

    title: str
    tables: tuple[Table, ...]
    charts: tuple[Chart, ...] = ()
    notes: tuple[Note, ...] = ()
    follow_ups: tuple[FollowUp, ...] = ()
    provenance: Provenance | None = None
    first_shown: str = ""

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
        if not self.charts:
            raise TourCastError(f"“{self.title}” has no chart. Save it as a table instead.")
        known = ", ".join(dict.fromkeys(chart.id for chart in self.charts))
        raise TourCastError(f"There is no chart “{id or series}”. This result has: {known}.")
