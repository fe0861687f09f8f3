"""How the window tells of running jobs and of errors."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QProgressBar, QSizePolicy, QStatusBar, QWidget

from tourcast_gui.session import Session
from tourcast_gui.text import label, localised, number, time_left
from tourcast_gui.widgets.parts import Card, button, row, tool

_NEWS_MILLISECONDS = 10_000


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._news = ""
        self._expiry = QTimer(self, singleShot=True, interval=_NEWS_MILLISECONDS)
        self.stage, self.left = label(wrap=False), label(role="muted", wrap=False)
        self.stage.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(220)
        self.cancel = button("Cancel", self.cancel_foremost)
        content = QWidget(minimumHeight=self.cancel.fontMetrics().height() + 8)
        layout = row(self.stage, self.left, self.bar, self.cancel, on=content, gap=10)
        layout.setContentsMargins(8, 0, 6, 0)
        layout.setStretch(0, 1)
        self.addPermanentWidget(content, 1)
        self._expiry.timeout.connect(self._refresh)
        session.jobs.changed.connect(self._refresh)
        session.project_changed.connect(self._expiry.stop)
        session.started.connect(self._expiry.stop)
        session.said.connect(self._say)
        self._refresh()

    def cancel_foremost(self) -> None:
        if (foremost := self._session.jobs.foremost()) and foremost[0].cancellable:
            self._session.jobs.cancel(foremost[0].lane)
            self._say("Cancelled")

    def _say(self, news: str) -> None:
        self._news = news
        self._expiry.start()
        self._refresh()

    def _refresh(self) -> None:
        foremost = self._session.jobs.foremost()
        self.bar.setVisible(foremost is not None)
        self.cancel.setVisible(foremost is not None and foremost[0].cancellable)
        if foremost is None:
            self.stage.setText(self._news if self._expiry.isActive() else "")
            self.left.clear()
            return
        status = foremost[1]
        count = f"{number(status.done, 0)} of {number(status.total, 0)}" if status.total > 1 else ""
        warming = " The first run takes longer." if self._session.warming else ""
        self.stage.setText(f"{status.stage}…{warming}")
        self.left.setText(", ".join(filter(None, (count, time_left(status.seconds_left)))))
        self.bar.setUpdatesEnabled(False)  # or it would paint all that waits to be, here and now
        self.bar.setRange(0, status.total if status.done else 0)
        self.bar.setValue(status.done)
        self.bar.setUpdatesEnabled(True)


class ErrorBanner(Card):
    """The latest error. It blocks nothing, and stays until it is dismissed or the user moves on."""

    def __init__(self, session: Session) -> None:
        super().__init__("error")
        self.details = ""
        self.message = label(selectable=True)
        self._copy = button("Copy details", lambda: QApplication.clipboard().setText(self.details))
        self.dismiss = tool("close", "Dismiss")
        self.dismiss.clicked.connect(self.hide)
        self._look: Callable[[], object] = self.hide
        self.look = button("See its cells…", lambda: self._look())
        self.look.clicked.connect(self.hide)
        row(self.message, self.look, self._copy, self.dismiss, on=self, margin=9).setStretch(0, 1)
        self.hide()
        session.failed.connect(self._show)
        session.started.connect(self.hide)

    def offer_look(self, look: Callable[[], object]) -> None:
        self._look = look
        self.look.show()

    def _show(self, message: str, details: str) -> None:
        self.look.hide()
        self.details = details
        self.message.setText(localised(message))
        self._copy.setVisible(bool(details))
        self.show()
