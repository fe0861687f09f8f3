"""Extra processes that take a share of a long list, for work that holds the GIL much of the time.

The caller works through the list as well, so starting them delays nothing, and whatever a worker
fails at is simply left for the caller to do.
"""

from __future__ import annotations

import contextlib
import multiprocessing
import signal
import threading
from collections import deque
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Crew(Generic[Item, Outcome]):
    """`waiting` holds the positions that nobody has taken, and `outcomes` those that are done."""

    def __init__(self, work: Callable[[Item], Outcome], items: Sequence[Item]) -> None:
        self.waiting = deque(range(len(items)))
        self.outcomes: dict[int, Outcome] = {}
        self._work, self._items = work, items
        self._dismissed = threading.Event()

    def take(self, count: int) -> list[int]:
        taken: list[int] = []
        with contextlib.suppress(IndexError):
            while len(taken) < count:
                taken.append(self.waiting.popleft())
        return taken

    def hire(self, workers: int, batch: int) -> None:
        for _ in range(workers):
            threading.Thread(target=self._manage, args=(batch,), name="crew", daemon=True).start()

    def dismiss(self) -> None:
        """Each worker ends after the batch in its hands."""
        self._dismissed.set()

    def _manage(self, batch: int) -> None:
        # A forked copy of a process with threads, or with Qt, is not safe.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        worker = context.Process(target=_serve, args=(theirs,), daemon=True)
        taken: list[int] = []
        with contextlib.suppress(EOFError, OSError), ours:
            with theirs:
                worker.start()
            # A trial item loads the kernels before anybody waits on this worker.
            ours.send((self._work, [self._items[0]]))
            ours.recv()
            while not self._dismissed.is_set() and (taken := self.take(batch)):
                ours.send((self._work, [self._items[position] for position in taken]))
                self.outcomes.update(zip(taken, ours.recv(), strict=True))
                taken = []
        self.waiting.extend(taken)
        if worker.pid is not None:
            worker.join()


def _serve(connection: Connection[Any, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The caller meets the same error when it takes the batch back, and reports it.
    with contextlib.suppress(Exception):
        while True:
            work, items = connection.recv()
            connection.send([work(item) for item in items])
