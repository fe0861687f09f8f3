"""Keeping a copy of unsaved work, and offering it back after a crash.

Each window holds a lock beside its copy. A copy whose lock has no living owner was left by a crash.
"""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QDateTime, QLocale, QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from tourcast_core.errors import TourCastError
from tourcast_core.export import safe_file_name
from tourcast_core.project import SUFFIX, Project
from tourcast_gui.jobs import Job
from tourcast_gui.saving import Saving
from tourcast_gui.session import Session
from tourcast_gui.text import label
from tourcast_gui.widgets.choice import ChoiceDialog

_LANE = "autosave"
_DELAY_MILLISECONDS = 2000


class Autosave(QObject):
    """Copies are named "OWNER NAME.tourcast", and locks "OWNER.lock"."""

    def __init__(self, window: QWidget, session: Session, saving: Saving, folder: Path) -> None:
        super().__init__(window)
        self._window, self._session, self._saving, self._folder = window, session, saving, folder
        self._owner = uuid4().hex
        with suppress(OSError):  # the first autosave will say so
            folder.mkdir(0o700, parents=True, exist_ok=True)
        self._lock = self._lock_of(self._owner)
        self._lock.tryLock(0)
        self._complained = False
        self.timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self.timer.timeout.connect(self._keep)
        saving.changed.connect(self._soon)

    def _lock_of(self, owner: str) -> QLockFile:
        lock = QLockFile(str(self._folder / f"{owner}.lock"))
        lock.setStaleLockTime(0)  # a window may stay open for weeks
        return lock

    def _soon(self) -> None:
        if not self.timer.isActive():  # steady typing must not put it off for ever
            self.timer.start()

    def _keep(self) -> None:
        if self._session.jobs.running(_LANE):
            self._soon()
            return
        state = self._state()
        self._session.jobs.start(Job(_LANE, "", lambda _: self._write(*state), self._kept))

    def _state(self) -> tuple[Project | None, Path, Path | None]:
        saving = self._saving
        copy = self._folder / f"{self._owner} {safe_file_name(saving.name)}{SUFFIX}"
        return self._session.project if saving.at_risk else None, copy, saving.path

    def _write(self, project: Project | None, copy: Path, of: Path | None) -> str:
        """Returns why it failed, if it did. The last good copy then stays."""
        if project:
            from tourcast_core.project.storage import save_project

            try:
                save_project(project, copy, of)
            except TourCastError as problem:
                return str(problem).replace(copy.name, "a safety copy of your work")
        for other in self._folder.glob(f"{self._owner} *"):
            if not project or other != copy:
                _remove(other)
        return ""

    def _kept(self, problem: str) -> None:
        if problem and not self._complained:
            self._session.report(TourCastError(f"Autosave is not working. {problem}"))
        self._complained = bool(problem)

    def finish(self) -> None:
        """Call once the jobs have ended. Work not given up, as at log-out, keeps its copy."""
        self.timer.stop()
        self._write(*self._state())
        self._lock.unlock()

    def offer(self) -> None:
        """Offer the newest copy that a crash left. Any others wait for their turn."""
        for copy in sorted(self._folder.glob(f"* *{SUFFIX}"), key=_changed_at, reverse=True):
            owner, _, name = copy.stem.partition(" ")
            if (lock := self._lock_of(owner)).tryLock(0):
                lock.unlock()
                self._ask(copy, name)
                return

    def _ask(self, copy: Path, name: str) -> None:
        def take_over() -> None:
            with suppress(OSError):
                copy.replace(copy.with_name(f"{self._owner} {name}{SUFFIX}"))

        def discard() -> None:
            _remove(copy)
            if not copy.exists():
                self.offer()

        restore = partial(self._saving.restore, copy, take_over)
        dialog = ChoiceDialog(
            self._window, "Restore your work?", ("Restore", restore), ("Discard it", discard)
        )
        dialog.cancel.setText("Ask next time")
        time = QDateTime.fromSecsSinceEpoch(int(_changed_at(copy)))
        when = QLocale().toString(time, "d MMMM yyyy, HH:mm")
        dialog.present(
            label(f"TourCast closed before “{name}” was saved.", "heading"),
            label(f"A copy of your work was kept on {when}. Restoring it changes no file."),
        )


def _changed_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:  # another window has just removed it
        return 0.0


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
