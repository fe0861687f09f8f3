"""The entry point. Qt loads only when a window is wanted."""

import difflib
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tourcast_core import cli
from tourcast_core.errors import TourCastError


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
        # Jobs already use every core, and their matrices are too small to gain from more threads.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        compiling = logging.getLogger("tourcast_core.kernel_cache")
        compiling.setLevel(logging.INFO)
        compiling.addHandler(_FirstRunNote())
    return cli.main(arguments, _commands(), _open_window)


class _FirstRunNote(logging.Handler):
    """Says once why nothing seems to be happening."""

    said = False

    def emit(self, record: logging.LogRecord) -> None:
        if not self.said:
            self.said = True
            note = (
                "Note: Compiling for this computer, which can take a minute. Later runs are quick."
            )
            print(note, file=sys.stderr, flush=True)


def _commands() -> list[cli.Command]:
    self_test = cli.Command("self-test", "Check that this copy of TourCast works.", _self_test)
    return [*cli.data_commands(), self_test]


def _self_test(arguments: Sequence[str]) -> int:
    from tourcast_core.cli.options import Parser
    from tourcast_gui.selftest import self_test

    Parser("self-test", "Try every model, analysis and format, and the window.").parse_args(
        arguments
    )
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    return self_test()


def _open_window(arguments: Sequence[str]) -> int:
    from tourcast_gui.desktop import check_libraries, has_display

    names = [command.name for command in _commands()]
    offer = f"The commands are {', '.join(names)}; “tourcast --help” describes them."
    path = Path(arguments[0]) if arguments else None
    if path is not None and not os.path.exists(path):  # noqa: PTH110 (Path raises on a long name)
        close = difflib.get_close_matches(arguments[0].lower(), names, 1)
        hint = f"Did you mean “{close[0]}”?" if close else offer
        raise TourCastError(f"There is no command or file “{arguments[0]}”. {hint}")
    if len(arguments) > 1:
        raise TourCastError(f"The window opens one file, and options follow a command. {offer}")
    if not has_display():
        raise TourCastError(f"There is no display to open the window on. {offer}")
    check_libraries()
    from tourcast_gui.app import run
    from tourcast_gui.application import Application

    if Application.instance() is None:
        Application()  # Qt keeps it
    return run(path)
