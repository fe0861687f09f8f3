"""The Track dock: issuing the outlook, and the way to its scores."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QDateEdit, QFormLayout, QLineEdit, QListWidget, QListWidgetItem

from tourcast_core.errors import TourCastError
from tourcast_core.export.text import shortened
from tourcast_core.planning.issued import Issue
from tourcast_core.progress import Progress
from tourcast_gui.help import TOPICS
from tourcast_gui.jobs import Job
from tourcast_gui.session import OUTLOOK, TRACK, Session
from tourcast_gui.text import label, number, tip
from tourcast_gui.widgets.dialog import Dialog
from tourcast_gui.widgets.editors import readable
from tourcast_gui.widgets.parts import Card, EmptyHint, button, column, row

if TYPE_CHECKING:
    from tourcast_core.result import Note

_STEPS = (
    "Issue the outlook to freeze it as it stands. Refresh with each new download, and see how "
    "right it was."
)


class TrackPanel(Card):
    topic = TOPICS[TRACK]

    def __init__(self, session: Session, refresh: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        self._listed: tuple[Issue, ...] = ()
        self.issue = button("Issue…", self.ask_to_issue)
        self.issue.setToolTip("Freeze the outlook under a name and a date")
        self.refresh = button("Refresh data…", refresh)
        self.refresh.setToolTip("Bring in a later download, and see what changed")
        self.list = QListWidget()
        self.list.setAccessibleName("Issued forecasts")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        EmptyHint(self.list, "Nothing has been issued yet.")
        self.run = button("Track record", partial(session.run, TRACK), "primary")
        self.withdraw = button("Withdraw", self._withdraw)
        self.withdraw.setToolTip("Remove the selected issue")
        below = row(self.run, self.withdraw)
        below.setStretch(0, 1)
        above = row(self.issue, self.refresh)
        column(label(_STEPS, "muted"), above, self.list, below, on=self, margin=12, gap=10)
        session.drafts.changed.connect(self._show)
        self.list.itemSelectionChanged.connect(self._enable)
        self._enable()

    def _show(self) -> None:
        if (issues := self._session.project.issues) is not self._listed:
            self._listed = issues
            self.list.clear()
            for issue in reversed(issues):
                day = f"{issue.day.day} {issue.day:%b %Y}"
                item = QListWidgetItem(
                    f"{issue.name}\n{day}, {number(len(issue.series), 0)} series"
                )
                item.setToolTip(tip("\n".join([issue.name, *map(_brief, issue.basis)])))
                self.list.addItem(item)
        self._enable()

    def _enable(self) -> None:
        project = self._session.project
        self.issue.setEnabled(bool(project.series))
        self.refresh.setEnabled(bool(project.series))
        self.run.setEnabled(bool(project.issues))
        self.withdraw.setEnabled(bool(self.list.selectedItems()))

    def _withdraw(self) -> None:
        session, name = self._session, self._listed[-1 - self.list.currentRow()].name
        step = f"Withdraw {shortened(name, 40)}"
        session.change(step, session.project.without_issue(name))
        session.confirm(step)

    def ask_to_issue(self) -> None:
        today = QDate.currentDate()
        name, day = QLineEdit(f"Outlook of {today.toString('MMMM yyyy')}"), QDateEdit(today)
        day.setDisplayFormat("yyyy-MM-dd")
        form = QFormLayout()
        form.addRow("Name", name)
        form.addRow("Date", day)

        def issue() -> None:
            self._issue(" ".join(name.text().split()), cast(date, day.date().toPython()))

        said = (
            "This freezes the outlook as it stands, with its ranges, your overrides and the "
            "model's own figures. Later data and settings will not alter it."
        )
        Dialog(self, "Issue the outlook", "Issue", issue).present(form, label(said, "muted"))
        name.selectAll()
        name.setFocus()

    def _issue(self, name: str, day: date) -> None:
        session, project = self._session, self._session.project
        project.check_issue_name(name)
        values = readable(session.drafts.changes(OUTLOOK))

        def work(progress: Progress) -> tuple[Issue, list[Note]]:
            from tourcast_core.analyses.outlook import OutlookSettings
            from tourcast_core.analyses.track.issuing import freeze

            return freeze(name, day, project.series, OutlookSettings(**values), progress)

        def done(outcome: tuple[Issue, list[Note]]) -> None:
            issue, notes = outcome
            if session.project.data is not project.data:
                session.report(TourCastError(f"“{name}” was not issued, as the data changed."))
                return
            session.change(f"Issue {shortened(name, 40)}", session.project.with_issue(issue))
            session.run(TRACK)
            if notes:
                session.report(TourCastError(" ".join(map(str, notes))))

        session.jobs.start(Job(f"issue {name.casefold()}", "Issuing", work, done))


def _brief(line: str) -> str:
    return shortened(line, 200)
