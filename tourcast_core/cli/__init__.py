"""The command line. Its commands and options come from the analyses and their settings."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from tourcast_core import __version__
from tourcast_core.analyses import ANALYSES
from tourcast_core.cli.interrupts import abrupt_interrupts, private_temporary_files
from tourcast_core.errors import TourCastError
from tourcast_core.memory import collect_less_often

BAD_INPUT, INTERRUPTED = 2, 130
_PROJECT_COMMANDS = {
    "issue": "Freeze a project's outlook under a name and date, for `track` to score.",
    "refresh": "Bring a later download into a project, and list what changed.",
}


@dataclass(frozen=True)
class Command:
    """`run` takes the arguments after the command's name and returns the exit status."""

    name: str
    summary: str
    run: Callable[[Sequence[str]], int]


def data_commands() -> list[Command]:
    """`read`, each analysis, and those that change a project. None loads a library until run."""
    summaries = {"read": "Print the series that a file holds."}
    summaries |= {entry.id: entry.summary for entry in ANALYSES} | _PROJECT_COMMANDS
    return [Command(name, text, partial(_run, name, text)) for name, text in summaries.items()]


def _run(name: str, summary: str, arguments: Sequence[str]) -> int:
    collect_less_often()
    from tourcast_core.cli import projects, run

    if name in _PROJECT_COMMANDS:
        getattr(projects, name)(summary, arguments)
    else:
        run.run_command(name, summary, arguments)
    return 0


def main(
    arguments: Sequence[str],
    commands: Sequence[Command],
    otherwise: Callable[[Sequence[str]], int],
) -> int:
    """Run the command that the first argument names, or else pass them all to `otherwise`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # An old terminal may lack some letters.
    first = arguments[0].lower() if arguments else ""
    by_name = {command.name: command for command in commands}
    try:
        with abrupt_interrupts():
            if first in by_name:
                with private_temporary_files():
                    return by_name[first].run(arguments[1:])
            if first in ("-h", "--help", "help"):
                print(_overview(commands))
            elif first == "--version":
                print(f"TourCast {__version__}")
            else:
                return otherwise(arguments)
    except TourCastError as problem:
        print(f"tourcast: {problem}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _overview(commands: Sequence[Command]) -> str:
    width = max(len(command.name) for command in commands)
    lines = [
        "Forecast tourism demand, and see how predictable it is.",
        "",
        "usage: tourcast [FILE]                    open the window",
        "       tourcast COMMAND FILE [OPTIONS]    work without the window",
        "       tourcast COMMAND --help            list a command's options",
        "       tourcast --version",
        "",
        "commands:",
        *(f"  {command.name:{width}}  {command.summary}" for command in commands),
        "",
        "FILE is a data file or a project. --save plan.tourcast makes a project of a data file.",
        "",
        "example: tourcast forecast arrivals.xlsx --horizon 12 --out forecast.xlsx",
    ]
    return "\n".join(lines)
