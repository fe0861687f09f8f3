"""From a file to its series."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from tourcast_core.errors import TourCastError
from tourcast_core.importing.assembly import assemble, check_series
from tourcast_core.importing.axis import Axis, are_parts, find_axis
from tourcast_core.importing.choices import ImportChoices, named
from tourcast_core.importing.findings import Assumption, Findings, LeftOut
from tourcast_core.importing.grid import Grid
from tourcast_core.importing.labels import describe_columns, describe_groups, find_source
from tourcast_core.importing.layout import find_layout
from tourcast_core.importing.loading import Book, load, split_text
from tourcast_core.importing.naming import distinct_names, short_names
from tourcast_core.importing.numbers import Numbers, Sort, read_values
from tourcast_core.importing.timeline import read_timeline
from tourcast_core.importing.words import listed
from tourcast_core.progress import Progress
from tourcast_core.result import Note
from tourcast_core.series import Series

PASTED = "Pasted table"
_FIGURES_IN_A_TABLE = 12


@dataclass(frozen=True)
class Imported:
    """The notes say what was assumed and what was left out."""

    series: tuple[Series, ...]
    notes: tuple[Note, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    left_out: tuple[LeftOut, ...] = ()


def read_file(
    path: Path, choices: ImportChoices | None = None, progress: Progress | None = None
) -> Imported:
    """Every series in a delimited text file or a workbook.

    Raises TourCastError, with the place and the fix, rather than guess at an ambiguous file.
    """
    findings = Findings(choices, progress)
    return read_book(load(path, findings.choices, findings.progress), findings)


def read_text(
    text: str,
    name: str = PASTED,
    choices: ImportChoices | None = None,
    progress: Progress | None = None,
) -> Imported:
    """Every series in a pasted table, which messages call `name`."""
    return read_book(split_text(name, text), Findings(choices, progress))


def read_book(book: Book, findings: Findings) -> Imported:
    choices, progress, path = findings.choices, findings.progress, Path(book.file)
    grids = [grid for grid in book.grids if grid.cells.any()]
    if not grids:
        raise TourCastError(f"{path.name} is empty. Choose a file with periods and figures in it.")
    numbers = [Numbers.of(grid, choices) for grid in grids]
    axes = [find_axis(*sheet) for sheet in zip(grids, numbers, strict=True)]
    if any(axis and not axis.single_period for axis in axes):
        # A contents sheet lists a start date beside each series, but is no table of them.
        axes = [axis if axis and not axis.single_period else None for axis in axes]
    findings.axes += filter(None, axes)
    sources = [find_source(grid) for grid in grids]
    tables: list[tuple[Grid, list[Series]]] = []
    notes: list[Note] = []
    progress.begin(f"Reading {path.name}", len(grids))
    for grid, figures, axis, source in zip(grids, numbers, axes, sources, strict=True):
        try:
            found, remarks = _read_table(axis, figures, choices, progress) if axis else ([], [])
        except TourCastError as error:
            if sum(axis is not None for axis in axes) == 1:
                raise
            raise TourCastError(f"{error} To skip this sheet, set {named('sheets')}.") from None
        if found:
            source = source or next(filter(None, sources), "")
            tables.append((grid, [replace(series, source=source) for series in found]))
        elif (figures.sorts == Sort.NUMBER).sum() >= _FIGURES_IN_A_TABLE:
            notes.append(
                Note(f"Sheet “{grid.sheet}” has no dated figures: left out.", warning=True)
            )
        notes += [Note(f"{grid.sheet}: {text}" if len(grids) > 1 else text) for text in remarks]
        check_series(path.name, sum(len(series) for _, series in tables))
        progress.advance()
    if not tables:
        raise _nothing_found(path.name, grids, axes)
    return Imported(_named(tables), tuple(notes))


def _read_table(
    axis: Axis, numbers: Numbers, choices: ImportChoices, progress: Progress
) -> tuple[list[Series], list[str]]:
    grid = axis.grid
    timeline = read_timeline(axis, choices)
    progress.check()
    layout = find_layout(axis, numbers, timeline)
    if layout is None:
        return [], []
    values, assumed = read_values(grid, numbers, layout.rows, layout.value_columns, choices)
    runs, left_out = assemble(layout, timeline.periods, values, choices, progress)
    groups, columns = describe_groups(layout), describe_columns(layout, numbers)
    described = [groups[run.group] + columns[run.column] for run in runs]
    names = short_names([one.parts for one in described], grid.sheet or Path(grid.file).stem)
    series = [
        Series(name, run.first, run.values, one.label or name, one.unit, kind=one.kind)
        for name, run, one in zip(names, runs, described, strict=True)
    ]
    if shared := [name for name, count in Counter(names).items() if count > 1]:
        left_out.append(f"Series with the same heading were numbered: {listed(shared)}.")
    return series, timeline.notes + layout.notes + assumed + left_out


def _named(tables: list[tuple[Grid, list[Series]]]) -> tuple[Series, ...]:
    sheets = [grid.sheet for grid, found in tables for _ in found]
    series = [one for _, found in tables for one in found]
    names = distinct_names([one.name for one in series], sheets)
    return tuple(
        replace(one, name=name, label=f"{one.label} | {sheet}" if len(tables) > 1 else one.label)
        for one, name, sheet in zip(series, names, sheets, strict=True)
    )


def _nothing_found(file: str, grids: list[Grid], axes: list[Axis | None]) -> TourCastError:
    for axis in filter(None, axes):
        return TourCastError(
            f"{axis.grid.title} has periods in {axis.grid.column_name(axis.column)} but no "
            "figures for them. Put the figures beside the periods, as plain numbers."
        )
    for view in (view for grid in grids for view in (grid, grid.turn())):
        for column, cells in enumerate(view.cells[:200, :20].T):
            if are_parts([view.word(content) for content in view.distinct(cells)]):
                return TourCastError(
                    f"{view.title}: the periods in {view.column_name(column)} have no year. "
                    "Add a column headed Year, or write them as 2024-07."
                )
    return TourCastError(
        f"{file} has no dates: no column or row holds periods. Add a column of them, written "
        "as 2024-07, Jul 2024, 2024-Q3, 2024 or 2024-07-15, and separate the columns of a text "
        "file with commas, semicolons or tabs."
    )
