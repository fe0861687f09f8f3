"""Saving and opening project files, and never leaving unsaved work without asking."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from tourcast_core.errors import TourCastError
from tourcast_core.export.text import shortened
from tourcast_core.progress import Progress
from tourcast_core.project import SUFFIX, Project, is_project
from tourcast_gui.jobs import Job
from tourcast_gui.session import Session
from tourcast_gui.text import label
from tourcast_gui.widgets.choice import ChoiceDialog

if TYPE_CHECKING:
    from tourcast_core.project.storage import Opened

Then = Callable[[], object]
Stamp = tuple[int, int] | None
_LANE = "save"


@dataclass(frozen=True)
class _Home:
    """A project's file, what it holds (if that is known), and how it stood on the disk then."""

    path: Path
    project: Project | None
    stamp: Stamp


class Saving(QObject):
    """`ask_name` lets the planner name a file, and passes the name to its argument."""

    changed = Signal()  # the file, or whether there is unsaved work, may have
    used = Signal(object)  # the path of a project that was opened or saved

    def __init__(
        self, window: QWidget, session: Session, ask_name: Callable[[Callable[[Path], None]], None]
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._ask_name = window, session, ask_name
        self._homes: dict[str, _Home] = {}  # by project, since Undo can bring an earlier one back
        self._waiting: list[Then] = []
        self._given_up: Project | None = None
        self._exports: list[Job] = []
        session.drafts.changed.connect(self.changed)
        session.jobs.changed.connect(self._go_on)

    @property
    def path(self) -> Path | None:
        home = self._homes.get(self._session.project.id)
        return home.path if home else None

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self._session.project.name

    @property
    def unsaved(self) -> bool:
        project = self._session.project
        home = self._homes.get(project.id)
        return project != home.project if home else project.holds_work

    @property
    def at_risk(self) -> bool:
        """Whether there is unsaved work that the planner has not chosen to give up."""
        return self.unsaved and self._session.project is not self._given_up

    def save(self, then: Then | None = None) -> None:
        """`then` follows only if the work reached the disk."""
        if self._session.jobs.running(_LANE):
            self._waiting.append(partial(self.save, then))
        elif home := self._homes.get(self._session.project.id):
            self._write(home.path, then, home)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        self._ask_name(lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Then | None = None) -> None:
        # A name with a dot in it, such as "Plan v1.2", gets no ending from the file dialog.
        whole = path if is_project(path) else path.with_name(path.name + SUFFIX)
        self._write(whole.resolve(), then, None if whole == path else _Home(whole, None, None))

    def _write(self, path: Path, then: Then | None, expected: _Home | None = None) -> None:
        session, project = self._session, self._session.project
        if session.jobs.running(_LANE):  # two writes at once could land in either order
            self._waiting.append(partial(self._write, path, then, expected))
            return

        def work(_: Progress) -> _Home | None:
            from tourcast_core.project.storage import save_project

            if expected and _stamp(path) not in (None, expected.stamp):
                return None
            save_project(project, path)
            return _Home(path, project, _stamp(path))

        def done(home: _Home | None) -> None:
            if home is None:
                self._ask_to_replace(path, then)
                return
            self._homes[project.id] = home
            self.used.emit(path)
            self.changed.emit()
            session.said.emit(f"Saved {path}")
            if then:
                self.settle(then)  # there may have been another edit meanwhile

        session.started.emit("")
        session.jobs.start(Job(_LANE, f"Saving {path.name}", work, done, cancellable=False))

    def _go_on(self) -> None:
        if self._waiting and not self._session.jobs.running(_LANE):
            self._waiting.pop(0)()

    def _ask_to_replace(self, path: Path, then: Then | None) -> None:
        ChoiceDialog(
            self._window,
            "Replace the file?",
            ("Save as…", partial(self.save_as, then)),
            ("Replace it", partial(self._write, path, then)),
        ).present(
            label(f"{shortened(path.name, 60)} has been written by someone else.", "heading"),
            label("Replacing it would lose what they saved. Save yours under another name?"),
        )

    def settle(self, then: Then) -> None:
        """Go on once the work is saved, or the planner has given it up."""
        if self._session.jobs.running(_LANE):
            self._waiting.append(partial(self.settle, then))
            return
        if not self.unsaved:
            then()
            return

        def give_up() -> None:
            self._given_up = self._session.project
            then()

        ChoiceDialog(
            self._window,
            "Save your work?",
            ("Save" if self.path else "Save…", partial(self.save, then)),
            ("Don't save", give_up),
        ).present(
            label(f"Save the changes to “{shortened(self.name, 60)}”?", "heading"),
            label("If you do not, they will be lost."),
        )

    def see_through(self, export: Job) -> None:
        """Closing the window is not to drop this job without a word."""
        self._exports = [*self.unfinished, export]

    @property
    def unfinished(self) -> list[Job]:
        return [job for job in self._exports if self._session.jobs.running(job.lane)]

    def leave(self, close: Then) -> None:
        """Close once nothing would be lost by it, or the planner accepts that it will."""
        if not self.unfinished:
            self.settle(close)
            return
        ChoiceDialog(
            self._window,
            "Close now?",
            ("Wait", lambda: None),
            ("Close anyway", partial(self.settle, close)),
        ).present(
            label(f"{shortened(self.unfinished[0].title, 60)} is not finished.", "heading"),
            label("If you close TourCast now, that file will not be written."),
        )

    def open(self, path: Path) -> None:
        path = path.resolve()

        def take(opened: Opened, stamp: Stamp) -> None:
            self._adopt(opened, _Home(path, opened.project, stamp))
            self.used.emit(path)

        self.settle(partial(self._read, path, f"Opening {path.name}", take))

    def restore(self, autosave: Path, then: Then) -> None:
        """Open an autosave as unsaved work on the file that it came from."""

        def take(opened: Opened, stamp: Stamp) -> None:
            theirs = _stamp(opened.of) if opened.of else None
            untouched = theirs and stamp and theirs[0] <= stamp[0]
            then()
            home = _Home(opened.of, None, theirs if untouched else None) if opened.of else None
            self._adopt(opened, home)

        self.settle(partial(self._read, autosave, "Restoring your work", take))

    def _read(self, path: Path, title: str, take: Callable[[Opened, Stamp], None]) -> None:
        session, entries = self._session, tuple(self._session.entries.values())

        def work(progress: Progress) -> tuple[Opened, Stamp]:
            from tourcast_core.project.storage import open_project

            stamp = _stamp(path)
            return open_project(path, entries, progress=progress), stamp

        session.started.emit("")
        job = Job("open", title, work, lambda outcome: take(*outcome))
        if session.analyses:
            session.jobs.start(job)
        else:  # until the analyses have declared their settings, saved ones would go unheeded
            once = Qt.ConnectionType.SingleShotConnection
            session.analyses_loaded.connect(lambda: session.jobs.start(job), once)

    def _adopt(self, opened: Opened, home: _Home | None) -> None:
        if home:
            self._homes[opened.project.id] = home
        self._session.adopt(opened.project)
        if opened.warning:
            self._session.report(TourCastError(opened.warning))


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
