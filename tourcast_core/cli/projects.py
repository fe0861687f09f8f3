"""The commands that change a project: `issue` and `refresh`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from tourcast_core.cli.options import Parser, typed_values
from tourcast_core.cli.run import print_table, say, tell
from tourcast_core.cli.sources import load_project, store
from tourcast_core.cli.terminal import progress_line
from tourcast_core.errors import TourCastError
from tourcast_core.importing import ImportChoices, read_file
from tourcast_core.project import Project
from tourcast_core.project.owners import merged
from tourcast_core.project.reading import with_imported
from tourcast_core.project.refresh import likeliest_source, refreshed, successor
from tourcast_core.settings import fields_of


def _parser(name: str, summary: str, usage: str) -> Parser:
    parser = Parser(name, summary, usage)
    parser.add_argument("project", metavar="PROJECT", type=Path, help="A .tourcast file.")
    return parser


def issue(summary: str, arguments: Sequence[str]) -> None:
    from tourcast_core.analyses.outlook import OutlookSettings  # loads numba; `refresh` must not
    from tourcast_core.analyses.track.issuing import freeze

    parser = _parser("issue", summary, "PROJECT --name NAME [OPTIONS]")
    parser.add_argument("--name", required=True, help="What to call it, such as “Budget 2026”.")
    parser.add_argument("--date", help="The day of issue, as 2026-03-31. Default: today.")
    parser.add_settings("the outlook's settings, for this issue alone", fields_of(OutlookSettings))
    typed = parser.parse_args(arguments)
    try:
        day = date.fromisoformat(typed.date) if typed.date else date.today()
    except ValueError:
        raise TourCastError(f"--date: “{typed.date}” is not a day such as 2026-03-31.") from None
    name, project = " ".join(typed.name.split()), load_project(typed.project)
    project.check_issue_name(name)
    settings = merged(project, "outlook", OutlookSettings, typed_values(OutlookSettings, typed))
    with progress_line() as progress:
        made, notes = freeze(name, day, project.series, settings, progress)
    store(project.with_issue(made), typed.project)
    tell(notes, everything=False)
    say(f"Issued “{name}” for {len(made.series):,} series, in {typed.project}.")


def refresh(summary: str, arguments: Sequence[str]) -> None:
    parser = _parser("refresh", summary, "PROJECT FILE [OPTIONS]")
    parser.add_argument("file", metavar="FILE", type=Path, help="The later download.")
    parser.add_argument(
        "--source", metavar="NAME", help="The source it replaces. Default: the one most like it."
    )
    for flag, help in (
        ("--dry-run", "Print the changes, and leave the project as it is."),
        ("--accept", "Save even if series or figures have gone, or have changed greatly."),
        ("--drop-history", "Drop the periods that come before the new file's first."),
    ):
        parser.add_argument(flag, action="store_true", help=help)
    parser.add_settings("reading the file, where not as before", fields_of(ImportChoices))
    typed = parser.parse_args(arguments)
    project, changes = load_project(typed.project), typed_values(ImportChoices, typed)
    with progress_line() as progress:
        if typed.source:
            number = _source_named(project, typed.source)
        else:
            number = likeliest_source(project.data, typed.file, progress)
        source = successor(project.data.sources[number], typed.file)
        source = replace(source, choices=replace(source.choices or ImportChoices(), **changes))
        source = with_imported(source, read_file(typed.file, source.choices, progress))
        outcome = refreshed(project, number, source, keep_history=not typed.drop_history)
    saving = not typed.dry_run and (typed.accept or not outcome.doubtful)
    if saving:
        store(outcome.project, typed.project)
    print_table(outcome.result, outcome.result.table())
    tell(outcome.result.notes, everything=True)
    if saving:
        say(f"Refreshed {typed.project}.")
    elif not typed.dry_run:
        raise TourCastError(
            f"{typed.project.name} has not been changed. If the warnings are as you expect, "
            "add --accept."
        )


def _source_named(project: Project, name: str) -> int:
    titles = [source.title for source in project.data.sources]
    for number, title in enumerate(titles):
        if title.casefold() == name.casefold():
            return number
    raise TourCastError(f"There is no source “{name}”. Choose from: {', '.join(titles)}.")
