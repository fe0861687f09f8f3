"""Bringing a later download into the project, after showing what it changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QBoxLayout, QCheckBox, QComboBox, QWidget

from tourcast_core.export.text import shortened
from tourcast_core.progress import Progress
from tourcast_core.project import Source
from tourcast_gui.exporting import copy_text
from tourcast_gui.jobs import Job
from tourcast_gui.opening import Opening
from tourcast_gui.session import TRACK
from tourcast_gui.text import label, localised, number
from tourcast_gui.widgets.dialog import Dialog
from tourcast_gui.widgets.parts import column, empty, scrolling, size_to
from tourcast_gui.widgets.table_view import TableView

if TYPE_CHECKING:
    from tourcast_core.project.refresh import Refresh

_MOST_NOTES = 12


class Refreshing(Opening):
    """An opening that ends in place of a source, so a file's questions are asked as usual."""

    def refresh(self, path: Path) -> None:
        session, data = self._session, self._session.project.data
        if len(data.sources) == 1:
            self._replace_source(path, 0)
            return
        box = QComboBox()
        box.setAccessibleName("Source")
        box.addItems([shortened(source.title, 60) for source in data.sources])
        box.setCurrentIndex(data.source_of(session.selected or "") or 0)
        dialog = Dialog(
            self._window,
            "Refresh",
            "Compare",
            lambda: self._replace_source(path, box.currentIndex()),
        )
        dialog.present(label(f"{shortened(path.name, 60)} is a later download of"), box)

    def _replace_source(self, path: Path, number: int) -> None:
        from tourcast_core.project.refresh import successor

        project = self._session.project
        source = successor(project.data.sources[number], path)
        self._read(source, "Compare", partial(self._compare, project.id, number, path.name))

    def _compare(self, id: str, number: int, file: str, source: Source) -> None:
        session, project = self._session, self._session.project
        if project.id != id or number >= len(project.data.sources):
            return  # undone while the file was being read

        def work(progress: Progress) -> list[Refresh]:
            from tourcast_core.project.refresh import refreshed

            kept = refreshed(project, number, source)
            ways = [kept, refreshed(project, number, source, False)] if kept.spliced else [kept]
            for way in ways:
                way.project.data.ready(progress)
            return ways

        def done(ways: list[Refresh]) -> None:
            if session.project.data is project.data:
                table = RefreshDialog(self._window, file, ways, partial(self._accept, file)).table
                table.copy_asked.connect(lambda: copy_text(session, table.copier()))
            else:
                self._compare(id, number, file, source)

        session.jobs.start(Job("open", f"Comparing {file}", work, done))

    def _accept(self, file: str, refresh: Refresh) -> None:
        session = self._session
        session.edit(f"Refresh from {shortened(file, 40)}", refresh.project.data)
        if session.project.issues:
            session.run(TRACK)


class RefreshDialog(Dialog):
    """`ways` has the refresh that keeps earlier periods and, if it differs, one that does not."""

    topic = "projects.md#refresh"

    def __init__(
        self, parent: QWidget, file: str, ways: Sequence[Refresh], take: Callable[[Refresh], None]
    ) -> None:
        super().__init__(
            parent, f"Refresh from {shortened(file, 60)}", "Accept", lambda: take(self._way)
        )
        self._ways = ways
        self.summary, self.table, sheet = label(role="finding"), TableView(), QWidget()
        self.table.setAccessibleName("Changes")
        self._notes, self._area = column(on=sheet, margin=4, gap=4), scrolling(sheet)
        self.keep = QCheckBox("Keep the periods that come before the new file's first")
        self.keep.setChecked(True)
        self.keep.toggled.connect(self._show)
        kept = "Your edits, settings, overrides and issues all stay. Edit > Undo takes this back."
        size_to(self, 760, 540)
        self.present(self.summary, self._area, self.table, self.keep, label(kept, "muted"))
        cast(QBoxLayout, self.layout()).setStretchFactor(self.table, 1)
        self.keep.setVisible(len(ways) > 1)
        self._show()

    @property
    def _way(self) -> Refresh:
        return self._ways[not self.keep.isChecked()]

    def _show(self) -> None:
        summary, *notes = self._way.result.notes
        self.summary.setText(localised(summary.text))
        empty(self._notes)
        for note in notes[:_MOST_NOTES]:
            self._notes.addWidget(label(localised(str(note)), "warning" if note.warning else ""))
        if (rest := len(notes) - _MOST_NOTES) > 0:
            self._notes.addWidget(label(f"And {number(rest, 0)} more.", "muted"))
        self._area.setFixedHeight(min(36 * len(notes) + 8, 150))
        self._area.setVisible(bool(notes))
        self.table.present(self._way.result.table())
        (self.cancel if self._way.doubtful else self.ok).setDefault(True)
