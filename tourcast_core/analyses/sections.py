"""A result that also says how it reads as a document."""

from __future__ import annotations

from dataclasses import dataclass

from tourcast_core.chart import Chart
from tourcast_core.result import Note, Result, Table


@dataclass(frozen=True, eq=False)
class Section:
    """Read in this order: paragraphs, notes, charts, tables.

    With `pages`, each series named there gets a page of its own charts, rows and notes instead.
    """

    title: str
    paragraphs: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    charts: tuple[Chart, ...] = ()
    tables: tuple[Table, ...] = ()
    pages: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Report(Result):
    subtitle: str = ""
    sections: tuple[Section, ...] = ()
