"""Running one command: read the file, analyse it, and present the result."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tourcast_core import analyses
from tourcast_core.analyses.base import Analysis, Scope
from tourcast_core.analyses.listing import READ
from tourcast_core.cli.interrupts import tidy_interrupts
from tourcast_core.cli.options import Parser, settings_from, typed_values
from tourcast_core.cli.sources import check_saving, load_project, store
from tourcast_core.cli.terminal import progress_line, standard_output
from tourcast_core.errors import TourCastError
from tourcast_core.export import FORMATS, PictureSize, export, format_of
from tourcast_core.export.document import MOST_PAGES
from tourcast_core.export.files import check_target
from tourcast_core.export.tables import aligned, write_csv
from tourcast_core.importing import ImportChoices, read_file
from tourcast_core.planning.issued import Issue
from tourcast_core.progress import Progress
from tourcast_core.project import Project, Source, is_project
from tourcast_core.project.owners import merged, with_typed
from tourcast_core.project.reading import with_imported
from tourcast_core.result import Note, Result, Table, without_hints
from tourcast_core.settings import fields_of

_MOST_NOTES, _MOST_TERMINAL_ROWS = 8, 1000


def run_command(name: str, summary: str, arguments: Sequence[str]) -> None:
    analysis: Analysis[Any] = READ if name == READ.id else analyses.load(name)
    typed = parser_of(name, summary, analysis.settings).parse_args(arguments)
    given = typed_values(analysis.settings, typed)
    # Checked first, so that a slip in the name does not cost a long run.
    contents = format_of(typed.out).contents if typed.out else ("table",)
    asked = [part for part in ("chart", "table") if getattr(typed, part) and part in contents]
    content = asked[0] if asked else contents[0]
    size = settings_from(PictureSize, typed)
    if typed.out:
        check_target(typed.out, [typed.file])
    if typed.save:
        check_saving(typed.save, typed.file)
    if typed.chart and content != "chart":
        raise TourCastError("--chart needs a picture to draw in. Add, say, --out chart.png.")
    if typed.table and content != "table":
        raise TourCastError("--table saves one table. End the name of --out with .csv or .xlsx.")
    with progress_line() as progress:
        project, notes = _opened(typed, analysis, progress)
        if typed.out:
            check_target(typed.out, project.paths)
        settings = merged(project, analysis.id, analysis.settings, given)
        if content == "report":
            _foretell(len(settings.series or project.series))
        try:
            result = analysis.run(project.series, settings, progress)
        except TourCastError as problem:
            raise TourCastError(f"{typed.file.name}: {problem}") from None
    result = replace(result, notes=(*notes, *result.notes))
    table = result.table(typed.table)
    chart = result.chart(typed.chart) if content == "chart" else None
    if typed.save:
        store(with_typed(project, analysis.id, analysis.settings, given), typed.save)
        say(f"Saved the project as {typed.save}.")
    if typed.out:
        with tidy_interrupts(), progress_line() as progress:
            remarks = export(
                result,
                typed.out,
                table=table if content == "table" else None,
                chart=chart,
                size=size,
                sources=[typed.file, *project.paths],
                progress=progress,
            )
        saved = chart or (table if content == "table" else result)
        say(" ".join([f"Saved “{saved.title}” as {typed.out}.", *remarks]))
    else:
        print_table(result, table)
    tell(result.notes, typed.all_notes)


def _foretell(count: int) -> None:
    if count > MOST_PAGES:
        say(
            f"A report has pages for {MOST_PAGES} series, and there are {count:,}. "
            "To choose which, stop and add --series. A workbook has the figures of all."
        )


def _opened(
    typed: argparse.Namespace, analysis: Analysis[Any], progress: Progress
) -> tuple[Project, Sequence[Note]]:
    path: Path = typed.file
    if not is_project(path):
        choices = settings_from(ImportChoices, typed)
        imported = read_file(path, choices, progress)
        source = with_imported(Source(path.stem, path=path.resolve(), choices=choices), imported)
        return Project.of(source), imported.notes
    own = {field.flag for field in fields_of(analysis.settings)}
    for field in fields_of(ImportChoices):
        if field.flag not in own and getattr(typed, field.flag) is not None:
            raise TourCastError(
                f"{field.flag} is for a data file. A project has been read already."
            )
    if typed.defaults and typed.save and typed.save.exists():
        raise TourCastError("--defaults would erase the saved settings. Save under another name.")
    project = load_project(path, shared_only=analysis is READ and not typed.save)
    return replace(project, settings={}) if typed.defaults else project, project.data.notes


def parser_of(name: str, summary: str, settings: type[Scope]) -> Parser:
    parser = Parser(name, summary, "FILE [OPTIONS]")
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="The data as downloaded, or a project."
    )
    shared = {field.name for field in fields_of(Scope)}
    fields = [field for field in fields_of(settings) if field.type is not Issue]
    parser.add_settings("settings", [f for f in fields if f.name not in shared])
    parser.add_settings("series and periods", [f for f in fields if f.name in shared])
    parser.add_settings("reading the file", fields_of(ImportChoices))
    project = parser.add_argument_group("projects")
    project.add_argument(
        "--save",
        metavar="PROJECT",
        type=Path,
        help="Keep the data and settings in a .tourcast file.",
    )
    project.add_argument(
        "--defaults", action="store_true", help="Use a project's data without its saved settings."
    )
    parser.add_settings("the size of a chart", fields_of(PictureSize))
    output = parser.add_argument_group("output")
    endings = ", ".join(f"{each.suffix} ({each.contents[0]})" for each in FORMATS)
    output.add_argument(
        "--out", metavar="PATH", type=Path, help=f"Save a file, by its ending: {endings}."
    )
    output.add_argument(
        "--table", metavar="ID", type=str.lower, help="A table other than the first."
    )
    output.add_argument(
        "--chart", metavar="ID", type=str.lower, help="A chart other than the first."
    )
    output.add_argument(
        "--all-notes", action="store_true", help="Print every note, not only the first few."
    )
    return parser


def print_table(result: Result, table: Table) -> None:
    if sys.stdout.isatty():
        _show(result, table)
    else:
        with standard_output():
            write_csv(table, sys.stdout.buffer)


def _show(result: Result, table: Table) -> None:
    with standard_output():
        print(table.title, end="\n\n")
        print(aligned(replace(table, frame=table.frame.head(_MOST_TERMINAL_ROWS))), end="\n\n")
    if (hidden := len(table.frame) - _MOST_TERMINAL_ROWS) > 0:
        say(f"{hidden:,} more rows follow. To get them all, add --out table.csv or use a pipe.")
    if others := [other.id for other in result.tables if other is not table]:
        say(f"--table also offers: {', '.join(others)}.")


def tell(notes: Sequence[Note], everything: bool) -> None:
    """Every warning, and the other notes within reason."""
    remarks = [note for note in without_hints(notes) if not note.warning]
    shown = remarks if everything else remarks[:_MOST_NOTES]
    for note in shown:
        say(f"Note: {note}")
    if len(shown) < len(remarks):
        say(f"--all-notes prints {len(remarks) - len(shown):,} more.")
    for note in notes:
        if note.warning:
            say(f"Warning: {note}")


def say(text: str) -> None:
    print(text, file=sys.stderr)
