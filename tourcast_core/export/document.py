"""A result as a document in no particular format. The PDF, Word and HTML writers set this."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any, Literal

from tourcast_core import __version__
from tourcast_core.analyses.sections import Report, Section
from tourcast_core.chart import Chart
from tourcast_core.export.grids import Grid, grids_of
from tourcast_core.export.record import charts_left_out, foremost, names_of, record_of, sources_of
from tourcast_core.export.text import shortened
from tourcast_core.result import SERIES, Note, Result, Table

MOST_PAGES, MOST_CHARTS, MOST_ROWS, MOST_NOTES = 100, 150, 200, 40
_MOST_FINDINGS, _BRIEF_ROWS, _LONGEST_TEXT = 12, 12, 2000


@dataclass(frozen=True)
class Heading:
    """Level 1 opens a section, 2 a series' page, and 3 names a chart or table."""

    text: str
    level: int
    new_page: bool = False


@dataclass(frozen=True)
class Text:
    """A "finding" stays with the chart that follows it."""

    text: str
    role: Literal["body", "lead", "finding", "point", "warning", "small"] = "body"


Block = Heading | Text | Chart | Grid


@dataclass(frozen=True)
class Document:
    """`remarks` say what was left out. They are among the blocks too."""

    title: str
    subtitle: str
    byline: str
    blocks: tuple[Block, ...]
    remarks: tuple[str, ...]

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]


def document_of(result: Result, files: Sequence[Path] = ()) -> Document:
    sections = result.sections if isinstance(result, Report) else _arranged(result)
    pages = {name for section in sections for name in section.pages[:MOST_PAGES]}
    offered = [chart for section in sections for chart in section.charts]
    drawn = foremost([c for c in offered if c.series is None or c.series in pages], MOST_CHARTS)
    remarks = [
        f"The first {MOST_PAGES} of the {len(section.pages):,} series have a page of their own."
        for section in sections
        if len(section.pages) > MOST_PAGES
    ] + charts_left_out(len(drawn), len(offered))
    placed = {note for section in sections for note in section.notes}
    closing = Section(
        "Data and settings",
        notes=tuple(note for note in result.notes if note not in placed),
        tables=(replace(record_of(result, files, brief=True), title=""),),
    )
    blocks: list[Block] = []
    after_pages = False
    for section in (*sections, closing):
        body = [*(_pages if section.pages else _overall)(section, set(drawn))]
        opening = [Text(text, "body" if blocks else "lead") for text in section.paragraphs[:1]]
        opening += map(Text, section.paragraphs[1:])
        if not blocks:
            opening += [Text(remark, "warning") for remark in remarks]
        if opening or body:
            paged = len(section.pages) > 1
            fresh = bool(blocks) and (after_pages or paged)
            blocks += [Heading(section.title, 1, fresh), *opening, *body]
            after_pages = paged
    today = date.today()
    byline = f"Made with TourCast {__version__} on {today.day} {today:%B %Y}."
    if sources := sources_of(result) or names_of(files):
        byline += f" Source: {'; '.join(sources)}"
    return Document(
        shortened(result.title, 90),
        shortened(result.subtitle, 300) if isinstance(result, Report) else "",
        shortened(byline, 400),
        tuple(map(_tidied, blocks)),
        tuple(remarks),
    )


def described(chart: Chart) -> str:
    """For a screen reader, which has just read out the chart's finding."""
    labels = dict.fromkeys(layer.label for layer in chart.layers if layer.label)
    return shortened(f"Chart of {', '.join(labels) or chart.y.label or chart.x.label}", 200)


def _tidied(block: Block) -> Block:
    if isinstance(block, Heading | Text):
        longest = 200 if isinstance(block, Heading) else _LONGEST_TEXT
        return replace(block, text=shortened(block.text, longest))
    return block


def _arranged(result: Result) -> tuple[Section, Section]:
    """For a result with no sections of its own: what concerns all series, then a page for each."""
    firsts: dict[str, Chart] = {}
    for chart in result.charts:
        if chart.series is not None:
            firsts.setdefault(chart.series, chart)
    general = [note for note in result.notes if note.series not in firsts]
    by_series = tuple(table for table in result.tables if firsts and _splits(table, firsts))
    leading = [
        Note(c.finding, c.series) for c in islice(firsts.values(), _MOST_FINDINGS) if c.finding
    ]
    return (
        Section(
            "Findings",
            notes=(*(leading if len(firsts) > 1 else ()), *general),
            charts=tuple(chart for chart in result.charts if chart.series is None),
            tables=tuple(table for table in result.tables if table not in by_series),
        ),
        Section(
            "Series by series",
            notes=tuple(note for note in result.notes if note.series in firsts),
            charts=tuple(chart for chart in result.charts if chart.series is not None),
            tables=by_series,
            pages=tuple(firsts),
        ),
    )


def _splits(table: Table, paged: dict[str, Chart]) -> bool:
    """A table with one row a series compares them, so it stays whole."""
    if SERIES.key not in table.frame or len(table.columns) < 2:
        return False
    names = table.frame[SERIES.key]
    return not names.is_unique and bool(names.isin(list(paged)).all())


def _overall(section: Section, drawn: set[Chart]) -> Iterator[Block]:
    yield from _notes(section.notes)
    for chart in section.charts:
        if chart in drawn:
            yield from _figure(chart, chart.title)
    for table in section.tables:
        yield from _table(table)


def _pages(section: Section, drawn: set[Chart]) -> Iterator[Block]:
    charts, notes = defaultdict(list), defaultdict(list)
    for chart in section.charts:
        if chart in drawn:
            charts[chart.series].append(chart)
    for note in section.notes:
        notes[note.series].append(replace(note, series=None))
    places = [(t, t.frame.groupby(SERIES.key, observed=True).indices) for t in section.tables]
    for number, name in enumerate(section.pages[:MOST_PAGES]):
        yield Heading(name, 2, new_page=number > 0)
        for place, chart in enumerate(charts[name]):
            title = chart.title.removeprefix(f"{name}: ")
            yield from _figure(chart, title[:1].upper() + title[1:] if place else "")
        tables = [_share(t, rows[name]) for t, rows in places if name in rows]
        # A few figures come before their reasons, and long tables after.
        brief = list(takewhile(lambda table: len(table.frame) <= _BRIEF_ROWS, tables))
        yield from chain.from_iterable(map(_table, brief))
        if notes[name]:
            yield Heading("Behind the figures", 3)
            yield from _notes(notes[name])
        yield from chain.from_iterable(map(_table, tables[len(brief) :]))


def _share(table: Table, rows: Any) -> Table:
    columns = tuple(column for column in table.columns if column.key != SERIES.key)
    return replace(table, columns=columns, frame=table.frame.iloc[rows])


def _notes(notes: Sequence[Note]) -> Iterator[Text]:
    kept = set(sorted(notes, key=lambda note: not note.warning)[:MOST_NOTES])
    for note in dict.fromkeys(notes):
        if note in kept:
            yield Text(str(note), "warning" if note.warning else "point")
    if (more := len(notes) - MOST_NOTES) > 0:
        yield Text(f"The workbook has {more:,} more notes.", "small")


def _figure(chart: Chart, title: str) -> Iterator[Block]:
    """The words stand outside the picture, where they can be searched and edited."""
    if title:
        yield Heading(title, 3)
    if chart.finding:
        yield Text(chart.finding, "finding")
    yield Chart(chart.id, "", "", chart.x, chart.y, chart.layers, chart.series, chart.source)


def _table(table: Table) -> Iterator[Block]:
    if table.frame.empty:
        return
    if table.title:
        yield Heading(table.title, 3)
    for grid in grids_of(table, MOST_ROWS):
        yield grid
        if grid.footnote:
            yield Text(grid.footnote, "small")
    if (count := len(table.frame)) > MOST_ROWS:
        yield Text(f"The first {MOST_ROWS} of {count:,} rows. The workbook has them all.", "small")
