"""The shown result's next steps and notes, with warnings first."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from tourcast_core.export.text import shortened
from tourcast_gui import theme
from tourcast_gui.session import OVERVIEW, Session
from tourcast_gui.text import label, localised, number
from tourcast_gui.widgets.eliding import NarrowButton
from tourcast_gui.widgets.parts import Card, column, empty, scrolling

if TYPE_CHECKING:
    from tourcast_core.result import Note

_MOST_NOTES = 20
_MOST_ABOUT_OTHERS = 6


class NotesPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        sheet = QWidget()
        self._lines = column(on=sheet, margin=6, gap=4)
        self._area = scrolling(sheet)
        column(self._area, on=self, margin=4)
        self._area.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumWidth(200)
        session.runs_changed.connect(self._refresh)
        session.selection_changed.connect(self._refresh)

    def _refresh(self) -> None:
        session, run = self._session, self._session.shown
        empty(self._lines)
        if run is None:
            return
        # What was left out of the planner's own file matters more than how a grade is made.
        notes = (
            *(session.project.data.notes if run.analysis == OVERVIEW else ()),
            *run.result.notes,
        )
        own = [note for note in notes if note.series and note.series == session.selected]
        general = [note for note in notes if not note.series]
        others = [n for n in notes if n.warning and n.series and n.series != session.selected]
        for follow_up in run.result.follow_ups:
            step = NarrowButton(follow_up.label, partial(session.follow, follow_up), "link")
            step.setIcon(theme.icon("right"))
            self._lines.addWidget(step)
        groups = [
            (f"Notes on {shortened(session.selected or '', 60)}", own, False),
            ("Notes", general, False),
            ("Warnings about other series", others, True),
        ]
        if any(note.warning for note in general):
            groups.insert(0, groups.pop(1))
        for heading, group, named in groups:
            self._add(heading, group, named)
        if not (own or general or others):
            self._lines.addWidget(label("There are no notes on this series.", "muted"))
        self._lines.addStretch(1)
        self._area.verticalScrollBar().setValue(0)

    def _add(self, heading: str, notes: list[Note], named: bool) -> None:
        if notes:
            self._lines.addWidget(label(heading, "heading"))
        most = _MOST_ABOUT_OTHERS if named else _MOST_NOTES
        for note in sorted(notes, key=lambda note: not note.warning)[:most]:
            words = localised(str(note) if named else note.text)
            self._lines.addWidget(label(words, "warning" * note.warning, selectable=True))
        if (rest := len(notes) - most) > 0:
            where = "with their series, and " * named
            more = f"And {number(rest, 0)} more, {where}in the workbook of this result."
            self._lines.addWidget(label(more, "muted"))
