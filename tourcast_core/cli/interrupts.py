"""Stopping at once on Ctrl-C, and leaving none of the user's figures in temporary files."""

from __future__ import annotations

import atexit
import os
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

_ENDINGS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


def abrupt_interrupts() -> AbstractContextManager[None]:
    """Let Ctrl-C end the process at once. Python would wait for every thread's work."""
    return _handling(signal.SIGINT, signal.default_int_handler, signal.SIG_DFL)


def tidy_interrupts() -> AbstractContextManager[None]:
    """Let Ctrl-C raise again, while there is an unfinished file to remove."""
    return _handling(signal.SIGINT, _stop, signal.default_int_handler)


@contextmanager
def private_temporary_files() -> Iterator[None]:
    """Gather every library's temporary files in one folder, which goes however the command ends.

    Prophet writes the data to disk for Stan, and tidies up only at an orderly exit.
    """
    with ExitStack() as stack:
        with suppress(OSError):  # Most commands need no temporary file, and can go on.
            stack.enter_context(_temporary_files_in(str(_folder())))
        for number in _ENDINGS:
            stack.enter_context(_handling(number, signal.SIG_DFL, _stop))
        yield


@cache
def _folder() -> Path:
    """It lasts as long as the process, since Prophet goes on using the place that it first got."""
    folder = Path(tempfile.mkdtemp(prefix="tourcast-"))
    atexit.register(_remove, folder)
    return folder


@contextmanager
def _temporary_files_in(folder: str) -> Iterator[None]:
    before, variable = tempfile.tempdir, os.environ.get("TMPDIR")
    tempfile.tempdir = os.environ["TMPDIR"] = folder  # Worker processes read the variable.
    try:
        yield
    finally:
        tempfile.tempdir = before
        del os.environ["TMPDIR"]
        os.environ.update({} if variable is None else {"TMPDIR": variable})


def _remove(folder: Path) -> None:
    """Work that is still running would make the folder again, so a file holds its name."""
    gone = folder.with_suffix(".gone")
    with suppress(OSError):
        folder.rename(gone)
        folder.touch()
    shutil.rmtree(gone, ignore_errors=True)
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.unlink()


def _stop(number: int, frame: object) -> None:
    with suppress(OSError):
        _remove(_folder())
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


@contextmanager
def _handling(number: int, usual: Any, instead: Any) -> Iterator[None]:
    before = signal.getsignal(number)
    # A job started in the background ignores Ctrl-C, and must go on doing so.
    signal.signal(number, instead if before == usual else before)
    try:
        yield
    finally:
        signal.signal(number, before)
