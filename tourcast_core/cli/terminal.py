"""Behaving well in a terminal and in a pipe."""

from __future__ import annotations

import errno
import math
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from tourcast_core.errors import TourCastError
from tourcast_core.progress import Progress, Status


def abrupt_interrupts() -> AbstractContextManager[None]:
    """Let Ctrl-C end the process at once. Python would wait for a kernel or its compiler."""
    return _interrupts(signal.default_int_handler, signal.SIG_DFL)


def tidy_interrupts() -> AbstractContextManager[None]:
    """Let Ctrl-C raise again, while there is an unfinished file to remove."""
    return _interrupts(signal.SIG_DFL, signal.default_int_handler)


@contextmanager
def _interrupts(usual: Any, instead: Any) -> Iterator[None]:
    before = signal.getsignal(signal.SIGINT)
    # A job started in the background ignores Ctrl-C, and must go on doing so.
    signal.signal(signal.SIGINT, instead if before == usual else before)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def standard_output() -> Iterator[None]:
    """Write within this, so that a reader who has had enough, such as `head`, is no error."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        # Python flushes again on leaving, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports the second.
            raise TourCastError(f"Cannot write the table: {error.strerror}.") from error


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Progress on one line of standard error, if a person is watching it."""
    if not sys.stderr.isatty():
        yield Progress(processes=True)
        return
    try:
        yield Progress(lambda status: _overwrite(_describe(status)), processes=True)
    finally:
        _overwrite("")


def _describe(status: Status) -> str:
    done = f" {status.done / status.total:.0%}" if status.total else ""
    left = f", {math.ceil(status.seconds_left):,} s left" if status.seconds_left else ""
    return status.stage + done + left


def _overwrite(text: str) -> None:
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{text[:width]:{width}}\r", end="", file=sys.stderr, flush=True)
