"""Extra processes that take a share of a long list, for work that holds the GIL much of the time.

The caller works through the list as well, so starting them delays nothing, and whatever a worker
fails at is simply left for the caller to do. A worker stays for a few seconds after its list, as a
job's next stage would otherwise pay for starting it again.
"""

from __future__ import annotations

import contextlib
import multiprocessing
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from tourcast_core.memory import collect_less_often

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_TIDYING_SECONDS, _STAY_SECONDS = 0.3, 10.0


class _Worker:
    def __init__(self) -> None:
        # A forked copy of a process with threads, or with Qt, is not safe.
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs:
            self.process.start()
        self.idle_since: float | None = None

    def ask(self, work: Callable[[Item], Outcome], items: list[Item]) -> list[Outcome]:
        self.idle_since = None
        self.connection.send((work, items))
        outcomes: list[Outcome] = self.connection.recv()
        self.idle_since = time.monotonic()
        return outcomes

    @property
    def is_at_hand(self) -> bool:
        """Idle, and not about to leave."""
        since = self.idle_since
        return since is not None and time.monotonic() - since < 0.9 * _STAY_SECONDS


_resting: deque[_Worker] = deque()


def at_hand() -> bool:
    """Whether hiring would find a worker that has already started."""
    return any(worker.is_at_hand for worker in list(_resting))


def dismiss_resting() -> None:
    _stop(_pop(_resting, len(_resting)))


class Crew(Generic[Item, Outcome]):
    """`waiting` holds the positions that nobody has taken, and `outcomes` those that are done."""

    def __init__(self, work: Callable[[Item], Outcome], items: Sequence[Item]) -> None:
        self.waiting = deque(range(len(items)))
        self.outcomes: dict[int, Outcome] = {}
        self._work, self._items = work, items
        self._hired: dict[_Worker, threading.Thread] = {}

    def take(self, count: int) -> list[int]:
        return _pop(self.waiting, count)

    def hire(self, count: int, batch: int, start_new: bool) -> None:
        resting = _pop(_resting, len(_resting))
        workers = [worker for worker in resting if worker.is_at_hand][:count]
        _stop([worker for worker in resting if worker not in workers])
        with contextlib.suppress(OSError):
            while start_new and len(workers) < count:
                workers.append(_Worker())
        for worker in workers:
            share = worker, batch, count + 1
            self._hired[worker] = threading.Thread(target=self._manage, args=share, name="crew")
            self._hired[worker].start()

    def dismiss(self) -> None:
        """Stop the workers that are in the middle of something, and let the others rest."""
        finished = len(self.outcomes) == len(self._items)
        self.waiting.clear()
        idle = [worker for worker in self._hired if finished and worker.is_at_hand]
        _stop([worker for worker in self._hired if worker not in idle])
        for manager in self._hired.values():
            manager.join()
        _resting.extend(idle)

    def _manage(self, worker: _Worker, batch: int, hands: int) -> None:
        taken: list[int] = []
        with contextlib.suppress(EOFError, OSError):
            if worker.idle_since is None:
                # A trial item loads the kernels before anybody waits on this worker.
                worker.ask(self._work, [self._items[0]])
            # Batches shrink toward the end, so that all finish together.
            while taken := self.take(min(batch, len(self.waiting) // (2 * hands) + 1)):
                outcomes = worker.ask(self._work, [self._items[position] for position in taken])
                self.outcomes.update(zip(taken, outcomes, strict=True))
        self.waiting.extend(taken)


def _pop(queue: deque[Item], count: int) -> list[Item]:
    """Safe beside other threads that do the same."""
    taken: list[Item] = []
    with contextlib.suppress(IndexError):
        while len(taken) < count:
            taken.append(queue.popleft())
    return taken


def _stop(workers: Sequence[_Worker]) -> None:
    for worker in workers:
        worker.process.terminate()
    for worker in workers:
        worker.process.join(_TIDYING_SECONDS)
        worker.process.kill()
        worker.process.join()


def _serve(connection: Connection[Any, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_less_often()
    # The caller meets the same error when it takes the batch back, and reports it.
    with contextlib.suppress(Exception):
        sys.unraisablehook = lambda _: None  # the exit below may land in a finaliser
        while connection.poll(_STAY_SECONDS):
            # Leaving by an exception lets the work in hand remove its temporary files.
            signal.signal(signal.SIGTERM, lambda *_: sys.exit())
            work, items = connection.recv()
            outcomes = [work(item) for item in items]
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            connection.send(outcomes)
