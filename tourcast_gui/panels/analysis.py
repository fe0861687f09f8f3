"""The dock that sets up and runs the analyses of one panel."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from tourcast_core.analyses import Entry
from tourcast_core.errors import TourCastError
from tourcast_gui.help import HOME, TOPICS
from tourcast_gui.session import Session
from tourcast_gui.text import caption, label
from tourcast_gui.widgets.eliding import Chooser
from tourcast_gui.widgets.parts import Card, button, column, row, scrolling
from tourcast_gui.widgets.rows_editor import RowsEditor
from tourcast_gui.widgets.settings_form import SettingsForm

if TYPE_CHECKING:
    from tourcast_core.result import FollowUp


class AnalysisPanel(Card):
    def __init__(self, session: Session, entries: Sequence[Entry]) -> None:
        super().__init__()
        self._session, self.entries = session, entries
        self._tried: dict[str, object] = {}  # the settings of each live analysis's last rerun
        self._form: SettingsForm | None = None
        self._in_front = self._unfolded = False
        self.chooser = Chooser("Analysis")
        self.chooser.addItems([entry.title for entry in entries])
        self._summary = label(role="muted")
        self._area = scrolling(QWidget())
        self.run = button("", lambda: session.run(self.entry.id), "primary")
        self.reset = button("Reset", lambda: session.drafts.reset(self.entry.id))
        self.reset.setToolTip(
            "Put these settings back to their defaults. Rows that you added stay."
        )
        buttons = row(self.run, self.reset)
        buttons.setStretch(0, 1)
        column(self.chooser, self._summary, self._area, buttons, on=self, margin=12, gap=10)
        self.chooser.setVisible(len(entries) > 1)
        for signal in (
            self.chooser.currentIndexChanged,
            session.analyses_loaded,
            session.project_changed,
        ):
            signal.connect(self._build)
        session.followed.connect(self._open_table)
        session.drafts.changed.connect(self._refresh)
        for signal in (session.drafts.changed, session.runs_changed):
            signal.connect(self._keep_live)
        self._build()

    @property
    def entry(self) -> Entry:
        return self.entries[self.chooser.currentIndex()]

    @property
    def topic(self) -> str:
        return TOPICS.get(self.entry.id, HOME)

    def choose(self, id: str) -> None:
        self.chooser.setCurrentIndex([entry.id for entry in self.entries].index(id))

    def _build(self) -> None:
        session, entry = self._session, self.entry
        self._summary.setText(entry.summary)
        self.run.setText(caption(entry.title))
        self.run.setEnabled(bool(session.project.series))
        self._form = None
        self._refresh()

    @property
    def form(self) -> SettingsForm | None:
        """Made when it is first needed, as making every panel's at once would stall the window."""
        session, id = self._session, self.entry.id
        if self._form is None and id in session.analyses:
            self._form = form = SettingsForm(session.drafts.fields(id), session.project.series)
            form.setObjectName("content")
            form.setEnabled(bool(session.project.series))
            form.show_changes(session.drafts.changes(id))
            form.toggle.setChecked(self._unfolded)
            form.toggle.toggled.connect(self._keep_fold)
            form.edited.connect(partial(self._change, id))
            self._area.setWidget(form)
        return self._form

    def _keep_fold(self, unfolded: bool) -> None:
        """The form is made again after every edit to the data."""
        self._unfolded = unfolded

    def come_to_front(self, in_front: bool) -> None:
        self._in_front = in_front
        self._refresh()

    def _keep_live(self) -> None:
        """Redo a live result whose own settings have changed. Others may mean a long wait."""
        session = self._session
        for id in (entry.id for entry in self.entries if entry.live):
            run, values = session.runs.get(id), session.drafts.changes(id)
            if run is None or not session.out_of_date(run):
                self._tried.pop(id, None)
            elif (
                values != self._tried.get(id)
                and run.series == session.project.series
                and session.drafts.inherited(id, values) == session.drafts.inherited(id, run.values)
                and not any(isinstance(value, TourCastError) for value in values.values())
            ):
                self._tried[id] = values
                session.run(id)

    def _open_table(self, follow_up: FollowUp) -> None:
        """Rows that a next step has filled in are there to be edited."""
        if follow_up.analysis == self.entry.id and self.form:
            for name in follow_up.changes:
                if isinstance(editor := self.form.editors[name], RowsEditor):
                    editor.edit.click()

    def _change(self, analysis: str, name: str, value: object) -> None:
        self._session.drafts.change(analysis, {name: value})

    def _refresh(self) -> None:
        drafts = self._session.drafts
        self.reset.setVisible(bool(drafts.resettable(self.entry.id)))
        if (self._in_front or self._form) and self.form:
            self.form.show_changes(drafts.changes(self.entry.id))
