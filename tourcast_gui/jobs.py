"""Work that runs off the GUI thread. This is the only code that touches QThread."""

from __future__ import annotations

import gc
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from tourcast_core.errors import Cancelled
from tourcast_core.progress import Progress, Status
from tourcast_core.workers import dismiss_resting
from tourcast_gui.smoothness import RightOfWay, collect_young_garbage

if TYPE_CHECKING:
    from tourcast_core.result import Result

_POLL_MILLISECONDS = 50
_STACK_BYTES = 16 << 20  # the compiler needs more than macOS gives a thread


@dataclass(frozen=True)
class Job:
    """`work` runs on a thread; `done` and `preview` are called on the GUI thread.

    A new job cancels the one in its `lane`. A job with no `title` is not shown as running.
    """

    lane: str
    title: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], None] | None = None
    preview: Callable[[Result], None] | None = None
    cancellable: bool = True


class _Worker(QThread):
    """Keeps only its latest news, so a fast job cannot flood the window."""

    def __init__(self, job: Job, give_way: Callable[[], None]) -> None:
        super().__init__()
        self.job = job
        self.status = Status(job.title, 0, 0, None)
        self.latest: Result | None = None
        self.previewed: Result | None = None
        self.outcome: Any = None
        self.error: BaseException | None = None
        see = self._see if job.preview else None
        self.progress = Progress(self._hear, see, processes=True, give_way=give_way)
        self.setStackSize(_STACK_BYTES)

    def _hear(self, status: Status) -> None:
        self.status = status

    def _see(self, result: Result) -> None:
        self.latest = result

    def run(self) -> None:
        try:
            self.outcome = self.job.work(self.progress)
        except BaseException as error:  # a library may call sys.exit
            self.error = error


class Jobs(QObject):
    changed = Signal()  # a job started, advanced or ended
    failed = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._wanted: dict[str, _Worker] = {}
        self._alive: list[_Worker] = []  # dropping a running QThread aborts the process
        self._way = RightOfWay(self)
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    @property
    def idle(self) -> bool:
        """Whether every thread has ended, those that were cancelled included."""
        return not self._alive

    def running(self, lane: str) -> bool:
        return lane in self._wanted

    def foremost(self) -> tuple[Job, Status] | None:
        """The latest job that the user is waiting for."""
        shown = [worker for worker in self._wanted.values() if worker.job.title]
        return (shown[-1].job, shown[-1].status) if shown else None

    def start(self, job: Job) -> None:
        self._drop(job.lane)
        worker = self._wanted[job.lane] = _Worker(job, self._way.give)
        self._alive.append(worker)
        worker.finished.connect(self._poll)
        if not self._timer.isActive():
            gc.disable()  # a collection on a worker could destroy a Qt object there and crash
            self._way.begin()
            self._timer.start()
        worker.start()
        self.changed.emit()

    def cancel(self, lane: str) -> None:
        """Stop waiting at once. The thread ends at its next check, and is never heard again."""
        self._drop(lane)
        self.changed.emit()

    def shut_down(self) -> None:
        for lane in list(self._wanted):
            self._drop(lane)
        self._way.end()
        for worker in self._alive:
            worker.wait()
        dismiss_resting()
        self._poll()

    def _drop(self, lane: str) -> None:
        if worker := self._wanted.pop(lane, None):
            worker.progress.cancel()

    def _poll(self) -> None:
        for worker in list(self._alive):
            if worker.isFinished():
                self._finish(worker)
            elif self._wanted.get(worker.job.lane) is worker:
                _preview(worker)
        if self._alive:
            collect_young_garbage()
        elif self._timer.isActive():
            self._timer.stop()
            self._way.end()
            gc.enable()
        self.changed.emit()

    def _finish(self, worker: _Worker) -> None:
        worker.wait()
        self._alive.remove(worker)
        job, outcome, error = worker.job, worker.outcome, worker.error
        worker.outcome = worker.latest = worker.previewed = None
        if self._wanted.get(job.lane) is not worker:
            return
        del self._wanted[job.lane]
        if error is None and job.done:
            job.done(outcome)
        elif error is not None and not isinstance(error, Cancelled):
            self.failed.emit(error)


def _preview(worker: _Worker) -> None:
    latest = worker.latest
    if worker.job.preview and latest is not None and latest is not worker.previewed:
        worker.previewed = latest
        worker.job.preview(latest)
