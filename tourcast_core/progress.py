"""Reporting on a long job, cancelling it, and spreading it over the cores."""

from __future__ import annotations

import math
import statistics
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from tourcast_core.errors import Cancelled

if TYPE_CHECKING:
    from tourcast_core.result import Result

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_REPORT_SECONDS = 0.05
# A process takes about a second to start, and about 200 MB.
_WORTH_STARTING_SECONDS, _MOST_PROCESSES, _BATCH_SECONDS = 2.5, 7, 0.2


@dataclass(frozen=True)
class Status:
    """`total` is 0 while the size of the stage is unknown."""

    stage: str
    done: int
    total: int
    seconds_left: float | None


class Progress:
    """The link between a job and whoever waits for it. Safe to use from any thread.

    `report` hears how far the job is, and `preview` gets a partial result that is worth showing.
    Both are called on the job's threads. `workers` caps the cores in use. `processes` lets
    `spread` start other processes, which needs the main script to be guarded by `__name__`.
    `give_way` is called between steps, and may hold the job up for more urgent work.
    """

    def __init__(
        self,
        report: Callable[[Status], None] | None = None,
        preview: Callable[[Result], None] | None = None,
        workers: int | None = None,
        processes: bool = False,
        give_way: Callable[[], None] | None = None,
    ) -> None:
        self._report = report
        self._preview, self._give_way = preview, give_way
        self._workers, self._processes = workers, processes
        self._cancelled = threading.Event()
        self._lock = threading.Lock()
        self._stage, self._done, self._total = "", 0, 0
        self._started = self._reported = 0.0

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        """Raise Cancelled if the user has asked to stop."""
        if self._cancelled.is_set():
            raise Cancelled
        if self._give_way:
            self._give_way()

    def begin(self, stage: str, total: int = 0) -> None:
        with self._lock:
            self._stage, self._done, self._total = stage, 0, total
            self._started, self._reported = time.monotonic(), 0.0
        self.advance(0)

    def advance(self, steps: int = 1) -> None:
        self.check()
        if self._report is None:
            return
        with self._lock:
            self._done += steps
            now, left = time.monotonic(), self._total - self._done
            if left and now - self._reported < _REPORT_SECONDS:
                return
            self._reported = now
            seconds = (now - self._started) * left / self._done if self._done and left > 0 else None
            self._report(Status(self._stage, self._done, self._total, seconds))

    def preview(self, build: Callable[[], Result]) -> None:
        """Offer a partial result, which is built only if somebody is watching."""
        if self._preview is not None:
            self._preview(build())

    def each(self, stage: str, items: Sequence[Item]) -> Iterator[Item]:
        """Go through the items as one stage, for steps in Python that are too short to share."""
        self.begin(stage, len(items))
        for item in items:
            yield item
            self.advance()

    def map(
        self, stage: str, work: Callable[[Item], Outcome], items: Sequence[Item]
    ) -> list[Outcome]:
        """Run `work` on each item as one stage, on every core, and keep the order.

        Threads are enough because the kernels release the GIL.
        """
        self.begin(stage, len(items))
        outcomes: dict[int, Outcome] = {}
        waiting = iter(range(len(items)))

        def work_through() -> None:
            try:
                for position in waiting:
                    self.check()
                    outcomes[position] = work(items[position])
                    self.advance()
            finally:
                # After an error, the other threads find nothing left to take.
                deque(waiting, maxlen=0)

        helpers = min(self._workers or _cores(), len(items)) - 1
        with ThreadPoolExecutor(max(helpers, 1), "tourcast") as pool:
            shares = [pool.submit(work_through) for _ in range(helpers)]
            work_through()
            for share in shares:
                share.result()
        return [outcomes[position] for position in range(len(items))]

    def spread(
        self, stage: str, work: Callable[[Item, Progress], Outcome], items: Sequence[Item]
    ) -> list[Outcome]:
        """`map`, for work that is largely Python: a long list is shared with other processes.

        `work`, the items and the outcomes must pickle.
        """
        if not self._processes:
            return self.map(stage, lambda item: work(item, self), items)
        from tourcast_core.workers import Crew, at_hand

        self.begin(stage, len(items))
        crew, times, counted = Crew(partial(_unwatched, work), items), [], 0
        spare = min((self._workers or _cores()) - 1, _MOST_PROCESSES)
        try:
            while counted < len(items):
                if taken := crew.take(1):
                    started = time.monotonic()
                    crew.outcomes[taken[0]] = work(items[taken[0]], self)
                    times.append(time.monotonic() - started)
                else:
                    time.sleep(0.005)
                # The first item may have waited for kernels to load, so it sets no pace.
                pace = (
                    statistics.median(times[max(len(times) - 5, 1) :])
                    if spare and len(times) > 2
                    else 0.0
                )
                left = pace * len(crew.waiting)
                if left > _WORTH_STARTING_SECONDS or (left > _BATCH_SECONDS and at_hand()):
                    batch = math.ceil(_BATCH_SECONDS / pace)
                    crew.hire(spare, batch, left > _WORTH_STARTING_SECONDS)
                    spare = 0
                done = len(crew.outcomes)
                self.advance(done - counted)
                counted = done
        finally:
            crew.dismiss()
        return [crew.outcomes[position] for position in range(len(items))]


def _unwatched(work: Callable[[Item, Progress], Outcome], item: Item) -> Outcome:
    return work(item, Progress(workers=1))


def _cores() -> int:
    # numba's count respects CPU affinity and NUMBA_NUM_THREADS.
    from numba import config

    return int(config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
