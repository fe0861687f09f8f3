"""Bringing a file or a pasted table into the project, asking only when there is reason to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication, QWidget

from tourcast_core.errors import TourCastError
from tourcast_core.export.text import shortened
from tourcast_core.progress import Progress
from tourcast_core.project import Source
from tourcast_gui.jobs import Job
from tourcast_gui.session import Session
from tourcast_gui.text import label
from tourcast_gui.widgets.choice import ChoiceDialog

if TYPE_CHECKING:
    from tourcast_core.project.reading import Reading

_MEMORY = "import_choices"
Take = Callable[[Source], None]
Settle = Callable[[Callable[[], object]], None]  # goes on once no unsaved work is at stake


class Opening(QObject):
    opened = Signal(object)  # a file's path
    refused = Signal(object)  # follows the error, with a function that shows the file's cells

    def __init__(self, window: QWidget, session: Session, preferences: QSettings) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences

    def open(self, path: Path, title: str, settle: Settle) -> None:
        self._read(Source(title, path=path.resolve()), "Open", partial(self._replace, settle))

    def add(self, path: Path) -> None:
        self._read(Source(path.stem, path=path.resolve()), "Add", self._add)

    def paste(self) -> None:
        if not (text := QApplication.clipboard().text()).strip():
            problem = "There is no table to paste. Copy its cells first, with their headings."
            self._session.report(TourCastError(problem))
            return
        self._read(Source("Pasted table", text=text), "Add", self._add)

    def check(self) -> None:
        """Show how the source of the selected series was read, and let it be read otherwise."""
        from tourcast_core.importing import ImportChoices  # loads pandas, so not at start-up

        session, data = self._session, self._session.project.data
        number = data.source_of(session.selected or "") or 0
        source = data.sources[number]

        def take(new: Source) -> None:
            step = f"Read {shortened(new.title, 40)} again"
            session.edit_with(step, lambda data, _: data.with_source(new, number), len(new.used))

        self._read(replace(source, choices=source.choices or ImportChoices()), "Use", take, True)

    def _read(self, source: Source, verb: str, take: Take, show: bool = False) -> None:
        session, remembered = self._session, str(self._preferences.value(_MEMORY, ""))

        def work(progress: Progress) -> Reading:
            from tourcast_core.project.reading import read

            return read(source, remembered, progress)

        def done(reading: Reading) -> None:
            from tourcast_gui.importing.dialog import ImportDialog

            keep, error = partial(self._keep, take), reading.preview.error
            ask = partial(ImportDialog, self._window, session.jobs, reading, verb, keep)
            if error and reading.hopeless:
                session.report(error)
                if any(sheet.cells for sheet in reading.preview.sheets):
                    self.refused.emit(ask)
            elif show or error or reading.caution:
                ask()
            else:
                take(reading.source)

        session.started.emit("")
        name = source.path.name if source.path else "the table"
        session.jobs.start(Job("open", f"Opening {name}", work, done))

    def _keep(self, take: Take, reading: Reading) -> None:
        from tourcast_core.project.reading import remembering

        remembered = remembering(reading, str(self._preferences.value(_MEMORY, "")))
        self._preferences.setValue(_MEMORY, remembered)
        take(reading.source)

    def _add(self, source: Source) -> None:
        session = self._session
        if not session.project.data.sources:
            self._adopt(source)
            return
        step = f"Add {shortened(source.title, 40)}"
        session.edit_with(step, lambda data, _: data.with_source(source), len(source.used))
        self._announce(source)

    def _adopt(self, source: Source) -> None:
        self._session.start_with(source)
        self._announce(source)

    def _announce(self, source: Source) -> None:
        if source.path:
            self.opened.emit(source.path)

    def _replace(self, settle: Settle, source: Source) -> None:
        project, afresh = self._session.project, partial(settle, partial(self._adopt, source))
        if not project.holds_work:
            afresh()
            return
        old, new = shortened(project.name, 60), shortened(source.title, 60)
        ChoiceDialog(
            self._window,
            "Keep your work?",
            ("Add to it", partial(self._add, source)),
            ("Start afresh", afresh),
        ).present(
            label(f"“{old}” holds your edits or settings.", "heading"),
            label(f"Add the series of “{new}” to it, or start afresh with that file alone?"),
        )
