"""Running one command: read the file, analyse it, and present the result."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tourcast_core import analyses
from tourcast_core.analyses.base import Analysis, Scope
from tourcast_core.cli.options import Parser, settings_from
from tourcast_core.cli.read import READ
from tourcast_core.cli.terminal import progress_line, standard_output, tidy_interrupts
from tourcast_core.errors import TourCastError
from tourcast_core.export import FORMATS, export, format_of
from tourcast_core.export.files import check_target
from tourcast_core.export.tables import aligned, write_csv
from tourcast_core.importing import ImportChoices, read_file
from tourcast_core.result import Note, Result, Table
from tourcast_core.settings import fields_of

_MOST_NOTES, _MOST_TERMINAL_ROWS = 8, 1000


def run_command(name: str, summary: str, arguments: Sequence[str]) -> None:
    analysis: Analysis[Any] = READ if name == READ.id else analyses.load(name)
    typed = _parser(name, summary, analysis.settings).parse_args(arguments)
    settings, choices = settings_from(analysis.settings, typed), settings_from(ImportChoices, typed)
    # Checked first, so that a slip in the name does not cost a long run.
    content = format_of(typed.out).content if typed.out else "table"
    if typed.out:
        check_target(typed.out, [typed.file])
    if typed.chart and content != "chart":
        raise TourCastError("--chart needs a picture to draw in. Add, say, --out chart.png.")
    with progress_line() as progress:
        imported = read_file(typed.file, choices, progress)
        try:
            result = analysis.run(imported.series, settings, progress)
        except TourCastError as problem:
            raise TourCastError(f"{typed.file.name}: {problem}") from None
    result = replace(result, notes=(*imported.notes, *result.notes))
    table = result.table(typed.table)
    if typed.out:
        chart = result.chart(typed.chart) if content == "chart" else None
        with tidy_interrupts():
            export(result, typed.out, table=table, chart=chart, protect=[typed.file])
        saved = chart or (table if content == "table" else result)
        _say(f"Saved “{saved.title}” as {typed.out}.")
    elif sys.stdout.isatty():
        _show(result, table)
    else:
        with standard_output():
            write_csv(table, sys.stdout.buffer)
    _tell(result.notes, typed.all_notes)


def _parser(name: str, summary: str, settings: type[Scope]) -> Parser:
    parser = Parser(name, summary, "FILE [OPTIONS]")
    parser.add_argument("file", metavar="FILE", type=Path, help="The data, as it was downloaded.")
    shared = {field.name for field in fields_of(Scope)}
    parser.add_settings("settings", [f for f in fields_of(settings) if f.name not in shared])
    parser.add_settings("series and periods", [f for f in fields_of(settings) if f.name in shared])
    parser.add_settings("reading the file", fields_of(ImportChoices))
    output = parser.add_argument_group("output")
    endings = ", ".join(f"{each.suffix} ({each.content})" for each in FORMATS)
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


def _show(result: Result, table: Table) -> None:
    with standard_output():
        print(table.title, end="\n\n")
        print(aligned(replace(table, frame=table.frame.head(_MOST_TERMINAL_ROWS))), end="\n\n")
    if (hidden := len(table.frame) - _MOST_TERMINAL_ROWS) > 0:
        _say(f"{hidden:,} more rows follow. To get them all, add --out table.csv or use a pipe.")
    if others := [other.id for other in result.tables if other is not table]:
        _say(f"--table also offers: {', '.join(others)}.")


def _tell(notes: Sequence[Note], everything: bool) -> None:
    """Every warning, and the other notes within reason."""
    remarks = [note for note in notes if not note.warning]
    shown = remarks if everything else remarks[:_MOST_NOTES]
    for note in shown:
        _say(f"Note: {note}")
    if len(shown) < len(remarks):
        _say(f"--all-notes prints {len(remarks) - len(shown):,} more.")
    for note in notes:
        if note.warning:
            _say(f"Warning: {note}")


def _say(text: str) -> None:
    print(text, file=sys.stderr)
