"""Behaving well in a terminal and in a pipe."""

from __future__ import annotations

import errno
import math
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tourcast_core.errors import TourCastError
from tourcast_core.progress import Progress, Status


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
