"""From a file to its series."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from tourcast_core.errors import TourCastError
from tourcast_core.importing.axis import Axis
from tourcast_core.importing.captions import undated
from tourcast_core.importing.choices import ImportChoices, Question, named
from tourcast_core.importing.compounds import separated
from tourcast_core.importing.dialects import standardised, translated
from tourcast_core.importing.extraction import Table, extract
from tourcast_core.importing.findings import Assumption, Findings, LeftOut
from tourcast_core.importing.grid import Book, Grid
from tourcast_core.importing.joining import Family, join
from tourcast_core.importing.kinds import Measured, Verdict, judge
from tourcast_core.importing.labels import find_source
from tourcast_core.importing.limits import check_series
from tourcast_core.importing.loading import UNCALCULATED, load, split_text
from tourcast_core.importing.marking import marked
from tourcast_core.importing.naming import distinct_names, file_title, short_names, table_names
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.importing.tables import find_tables
from tourcast_core.periods import Frequency
from tourcast_core.progress import Progress
from tourcast_core.result import Note
from tourcast_core.series import Series
from tourcast_core.wording import listed

PASTED = "Pasted table"
_FIGURES_IN_A_TABLE = 12


@dataclass(frozen=True)
class Imported:
    """The notes sum up, for the command line, the doubtful assumptions and what was left out."""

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
    return read_book(load(path, findings), findings)


def read_text(
    text: str,
    name: str = PASTED,
    choices: ImportChoices | None = None,
    progress: Progress | None = None,
) -> Imported:
    """Every series in a pasted table, which messages call `name`."""
    findings = Findings(choices, progress)
    return read_book(split_text(name, text, findings.progress), findings)


@contextmanager
def _without_collections() -> Iterator[None]:
    """Thousands of series are many objects and no garbage, which Python would keep searching."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collections()
def read_book(book: Book, findings: Findings) -> Imported:
    grids = [grid for grid in book.grids if grid.cells.any()]
    if not grids:
        raise TourCastError(f"{book.file} is empty. Choose a file with periods and figures in it.")
    findings.progress.begin(f"Reading {book.file}", 2 * len(grids))
    sheets = [_survey(grid, findings) for grid in grids]
    if any(not axis.single_period for _, axes in sheets for axis in axes):
        # A contents sheet lists a start date beside each series, but is no table of them.
        sheets = [
            (numbers, [axis for axis in axes if not axis.single_period or _is_dated(axis)])
            for numbers, axes in sheets
        ]
    findings.axes += [axis for _, axes in sheets for axis in axes]
    tables: list[Table] = []
    for grid, (numbers, axes) in zip(grids, sheets, strict=True):
        try:
            found = [extract(axis, numbers, findings, len(axes) == 1) for axis in axes]
        except TourCastError as error:
            others = {axis.grid.sheet: 1 for axis in findings.axes if axis.grid.sheet != grid.sheet}
            if not others:
                raise
            raise _or_skip(error, grid.sheet, tuple(others)) from None
        tables += filter(None, found)
        if not any(found) and (numbers.sorts == Sort.NUMBER).sum() >= _FIGURES_IN_A_TABLE:
            findings.leave_out(f"sheet “{grid.sheet}”", "no dated figures")
        findings.progress.advance()
    if not tables:
        raise _nothing_found(book.file, findings)
    _state_sheets(book, tables, findings)
    families = join(book.file, tables, findings)
    check_series(book.file, sum(len(family.pieces) for family in families))
    series = _series(book, families, findings)
    assumed, left_out = findings.assumptions.values(), findings.left_out.values()
    return Imported(series, findings.notes(), tuple(assumed), tuple(left_out))


def _survey(grid: Grid, findings: Findings) -> tuple[Numbers, list[Axis]]:
    def tables_in(grid: Grid) -> tuple[Numbers, list[Axis]]:
        numbers = Numbers.of(grid, findings)
        return numbers, find_tables(grid, numbers, findings.choices)

    numbers, axes = tables_in(grid := standardised(grid, findings))
    has_months = any(axis.frequency is not Frequency.YEARLY for axis in axes)
    if (english := translated(grid, has_months)) is not grid:
        numbers, axes = tables_in(english)
    dated = [axis for axis in axes if not axis.single_period]
    if all(axis.frequency is Frequency.YEARLY for axis in dated):
        parted = english if dated else separated(english, has_years=False)
        parted = separated(english, has_years=True) if parted is english else parted
        if parted is not english:
            numbers, axes = tables_in(parted)
    findings.progress.advance()
    return numbers, axes


def _is_dated(axis: Axis) -> bool:
    return undated(axis.grid.sheet) != axis.grid.sheet


def _or_skip(error: TourCastError, sheet: str, others: tuple[str, ...]) -> Question:
    skip = {f"Skip the sheet “{sheet}”": {"sheets": others}}
    message = f"{error} To skip this sheet, set {named('sheets')}."
    if isinstance(error, Question):
        return Question(message, error.field, {**error.answers, **skip})
    return Question(message, "sheets", skip)


def _state_sheets(book: Book, tables: list[Table], findings: Findings) -> None:
    read = list(dict.fromkeys(table.sheet for table in tables))
    if len(book.sheet_names) > 1:
        offers: dict[str, dict[str, tuple[str, ...]]] = {
            f"Only “{name}”": {"sheets": (name,)} for name in read[:12] if len(read) > 1
        }
        offers |= {"All sheets": {"sheets": ()}} if findings.choices.sheets else {}
        text = f"The figures come from {listed([f'“{name}”' for name in read], 3)}."
        findings.assume(text, "sheets", sure=True, alternatives=offers)


def _series(book: Book, families: list[Family], findings: Findings) -> tuple[Series, ...]:
    sources = {grid.sheet: find_source(grid) for grid in book.grids}
    any_source = next(filter(None, sources.values()), "")
    titles = table_names([one.sheet for one in families], [one.caption for one in families])
    shared = set.intersection(*(set(family.caption) for family in families))
    series, tables, likely = list[Series](), list[str](), list[int]()
    for family, title in zip(families, titles, strict=True):
        context = [*family.caption, family.sheet] if len(families) > 1 else []
        context = [part for part in context if part and part not in shared]
        described = [piece.description for piece in family.pieces]
        fallback = (title if len(families) > 1 else "") or family.title or file_title(book.file)
        names = short_names([one.parts for one in described], fallback)
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            findings.assume(f"Series with the same heading were numbered: {listed(twice, 3)}.")
        source = sources.get(family.sheet) or any_source
        measured = [Measured(one.description, one.first, one.values) for one in family.pieces]
        verdicts = judge(measured, " ".join(family.caption), findings.progress)
        for name, piece, verdict in zip(names, family.pieces, verdicts, strict=True):
            findings.progress.check()
            if not (findings.choices.exclude and findings.drops(name)):
                one = piece.description
                label = one.label or name
                label = " | ".join(dict.fromkeys([label, *context])) if context else label
                if verdict is Verdict.LIKELY_RATE:
                    likely.append(len(series))
                series.append(
                    Series(name, piece.first, piece.values, label, one.unit, source, verdict.kind)
                )
        tables += [title] * (len(series) - len(tables))
    if not series:
        raise _nothing_found(book.file, findings)
    names = distinct_names([one.name for one in series], tables)
    series = [
        one if one.name == name else replace(one, name=name)
        for one, name in zip(series, names, strict=True)
    ]
    return marked(series, {names[at] for at in likely}, findings)


def _nothing_found(file: str, findings: Findings) -> TourCastError:
    choices = findings.choices
    for choice in ("exclude", "period_column", "orientation"):
        if getattr(choices, choice):
            undo = {"Undo that choice": {choice: getattr(ImportChoices(), choice)}}
            message = f"{file} has no dated figures with this {named(choice)}. Change it."
            return Question(message, choice, undo)
    if any(reason == UNCALCULATED for _, reason in findings.left_out):
        return TourCastError(f"{file} has formulas that were {UNCALCULATED}.")
    for axis in findings.axes:
        return TourCastError(
            f"{axis.grid.title} has periods in {axis.grid.column_name(axis.column)} but no "
            "figures for them. Put the figures beside the periods, as plain numbers."
        )
    return TourCastError(
        f"{file} has no dates: no column or row holds periods. Add a column of them, written "
        "as 2024-07, Jul 2024, 2024-Q3, 2024 or 2024-07-15, and separate the columns of a text "
        "file with commas, semicolons or tabs."
    )
