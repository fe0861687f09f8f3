"""Reporting on a long job, cancelling it, and spreading it over the cores."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from tourcast_core.errors import Cancelled

if TYPE_CHECKING:
    from tourcast_core.result import Result

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_REPORT_SECONDS = 0.05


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
    Both are called on the job's threads. `workers` caps the threads that `map` uses.
    """

    def __init__(
        self,
        report: Callable[[Status], None] | None = None,
        preview: Callable[[Result], None] | None = None,
        workers: int | None = None,
    ) -> None:
        self._report = report
        self._preview = preview
        self._workers = workers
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

    def map(
        self, stage: str, work: Callable[[Item], Outcome], items: Sequence[Item]
    ) -> list[Outcome]:
        """Run `work` on each item as one stage, on every core, and keep the order.

        Threads are enough because the kernels release the GIL.
        """

        def step(item: Item) -> Outcome:
            self.check()
            outcome = work(item)
            self.advance()
            return outcome

        self.begin(stage, len(items))
        workers = min(self._workers or _cores(), len(items))
        if workers <= 1:
            return [step(item) for item in items]
        with ThreadPoolExecutor(workers, "tourcast") as pool:
            return list(pool.map(step, items))


def _cores() -> int:
    # numba's count respects CPU affinity and NUMBA_NUM_THREADS.
    from numba import config

    return int(config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
