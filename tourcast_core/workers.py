"""Extra processes that take a share of a long list, for work that holds the GIL much of the time.

The caller works through the list as well, so starting them delays nothing, and whatever a worker
fails at is simply left for the caller to do.
"""

from __future__ import annotations

import contextlib
import multiprocessing
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_TIDYING_SECONDS = 0.3


class Crew(Generic[Item, Outcome]):
    """`waiting` holds the positions that nobody has taken, and `outcomes` those that are done."""

    def __init__(self, work: Callable[[Item], Outcome], items: Sequence[Item]) -> None:
        self.waiting = deque(range(len(items)))
        self.outcomes: dict[int, Outcome] = {}
        self._work, self._items = work, items
        self._hired: list[tuple[BaseProcess, threading.Thread]] = []

    def take(self, count: int) -> list[int]:
        taken: list[int] = []
        with contextlib.suppress(IndexError):
            while len(taken) < count:
                taken.append(self.waiting.popleft())
        return taken

    def hire(self, workers: int, batch: int) -> None:
        # A forked copy of a process with threads, or with Qt, is not safe.
        context = multiprocessing.get_context("spawn")
        for _ in range(workers):
            ours, theirs = context.Pipe()
            worker = context.Process(target=_serve, args=(theirs,), daemon=True)
            with contextlib.suppress(OSError), theirs:
                worker.start()
                manager = threading.Thread(target=self._manage, args=(ours, batch), name="crew")
                self._hired.append((worker, manager))
                manager.start()

    def dismiss(self) -> None:
        """Stop every worker, and wait until it has gone."""
        self.waiting.clear()
        for worker, _ in self._hired:
            worker.terminate()
        for worker, manager in self._hired:
            worker.join(_TIDYING_SECONDS)
            worker.kill()
            worker.join()
            manager.join()

    def _manage(self, connection: Connection[Any, Any], batch: int) -> None:
        taken: list[int] = []
        with contextlib.suppress(EOFError, OSError), connection:
            # A trial item loads the kernels before anybody waits on this worker.
            connection.send((self._work, [self._items[0]]))
            connection.recv()
            while taken := self.take(batch):
                connection.send((self._work, [self._items[position] for position in taken]))
                self.outcomes.update(zip(taken, connection.recv(), strict=True))
        self.waiting.extend(taken)


def _serve(connection: Connection[Any, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Leaving by an exception lets the work in hand remove its temporary files.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    # The caller meets the same error when it takes the batch back, and reports it.
    with contextlib.suppress(Exception):
        while True:
            work, items = connection.recv()
            connection.send([work(item) for item in items])
