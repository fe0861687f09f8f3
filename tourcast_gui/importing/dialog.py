"""The sheet, the series and the guesses side by side. Every new reading is a job."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QSizePolicy, QSplitter, QWidget

from tourcast_core.errors import TourCastError
from tourcast_core.importing import Changes, ImportChoices, Question
from tourcast_core.project.reading import Reading, changed
from tourcast_core.settings import Field, fields_of
from tourcast_gui.importing.findings import Findings, QuestionBar
from tourcast_gui.importing.picker import Picker
from tourcast_gui.importing.sheet import SheetView
from tourcast_gui.jobs import Job, Jobs
from tourcast_gui.text import number
from tourcast_gui.widgets.dialog import Dialog
from tourcast_gui.widgets.editors import readable
from tourcast_gui.widgets.parts import Card, button, column, scrolling, size_to
from tourcast_gui.widgets.settings_form import SettingsForm

_LANE = "read again"
_TYPING_MILLISECONDS, _SETTLING_MILLISECONDS = 450, 60


class ImportDialog(Dialog):
    topic = "window.md#check-how-a-file-was-read"

    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        reading: Reading,
        verb: str,
        take: Callable[[Reading], None],
    ) -> None:
        source = reading.source
        title = f"How {source.path.name if source.path else 'the table'} is read"
        super().__init__(parent, title, verb, lambda: take(self._outcome()))
        self.reading, self._jobs, self._verb = reading, jobs, verb
        self._wanted, self._picked = changed(reading.choices), source.picked
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self.question, self.findings = QuestionBar(), Findings()
        self.sheet, self.picker = SheetView(), Picker()
        self.form = SettingsForm(_choice_fields(reading), (), "All choices")
        self.afresh = button("Forget my choices", self._forget)
        self.buttons.addButton(self.afresh, QDialogButtonBox.ButtonRole.ResetRole)
        self._pause.timeout.connect(self._read_again)
        self.form.edited.connect(self._type)
        self.question.answered.connect(self.change)
        self.findings.changes_asked.connect(self.change)
        self.sheet.changes_asked.connect(self.change)
        self.findings.field_asked.connect(self._go_to)
        self.picker.changed.connect(self._enable)
        self.finished.connect(self._stop)
        jobs.changed.connect(self._enable)
        size_to(self, 1240, 720)
        self.present(self.question, self._lay_out())
        self.show_reading(reading)
        # The layout settles over several paints, and each would draw every cell again.
        for part in (self.sheet.table, self.picker.chart):
            part.setUpdatesEnabled(False)
            QTimer.singleShot(_SETTLING_MILLISECONDS, part, partial(part.setUpdatesEnabled, True))

    def _lay_out(self) -> QWidget:
        left, whole = QSplitter(Qt.Orientation.Vertical), QSplitter()
        left.addWidget(self.sheet)
        left.addWidget(self.picker)
        left.setSizes([320, 270])
        page, side = QWidget(), Card()
        column(self.findings, self.form, on=page, margin=6).setStretch(1, 1)
        self._side = scrolling(page)
        column(self._side, on=side, margin=4)
        whole.addWidget(left)
        whole.addWidget(side)
        whole.setSizes([860, 350])
        whole.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for splitter in (left, whole):
            splitter.setChildrenCollapsible(False)
        return whole

    def show_reading(self, reading: Reading) -> None:
        self.reading = reading
        self.question.present(reading)
        self.sheet.present(reading.preview.sheets)
        self.findings.present(reading.preview.imported)
        self.form.show_changes(self._wanted)
        self.picker.setVisible(bool(reading.source.series))
        self.picker.present(reading.source.series, self._picked)
        if reading.preview.error and not isinstance(reading.preview.error, Question):
            self.form.toggle.setChecked(True)

    def change(self, changes: Changes) -> None:
        self._wanted |= changes
        self._read_again()

    def _type(self, name: str, value: object) -> None:
        self._wanted[name] = value
        self._pause.start()
        self._enable()

    def _forget(self) -> None:
        self._wanted = {}
        self._read_again()

    def _read_again(self) -> None:
        self._stop()
        self._wanted = {
            field.name: value
            for field in fields_of(ImportChoices)
            if (value := self._wanted.get(field.name, field.default)) != field.default
        }
        self.form.show_changes(self._wanted)
        try:
            choices = ImportChoices(**readable(self._wanted))
        except TourCastError as problem:
            self.complain(str(problem))
            return
        self.complain("")
        if self.reading.source.series:
            self._picked = self.picker.picked
        work = partial(replace(self.reading, caution="").again, choices)
        self._jobs.start(Job(_LANE, "", work, self.show_reading))

    def _stop(self) -> None:
        self._pause.stop()
        self._jobs.cancel(_LANE)

    def _enable(self) -> None:
        """What is accepted is always what is shown: a reading of the choices as they now stand."""
        busy = self._pause.isActive() or self._jobs.running(_LANE)
        count = len(self.picker.ticked)
        self.ok.setEnabled(count > 0 and not busy and self._wanted == changed(self.reading.choices))
        words = f"{self._verb} {number(count, 0)} series" if count else self._verb
        self.ok.setText("Reading…" if busy else words)
        self.afresh.setVisible(bool(self._wanted))

    def _go_to(self, name: str) -> None:
        self.form.toggle.setChecked(True)
        editor = self.form.editors[name]
        editor.setFocus()
        QTimer.singleShot(0, editor, lambda: self._side.ensureWidgetVisible(editor))

    def _outcome(self) -> Reading:
        return replace(self.reading, source=replace(self.reading.source, picked=self.picker.picked))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter after typing an answer or a search must not also accept the whole dialog.
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and isinstance(self.focusWidget(), QLineEdit):
            self.question.send()
        else:
            super().keyPressEvent(event)


def _choice_fields(reading: Reading) -> list[Field]:
    """Every choice, folded away, with the workbook's own sheets to tick."""
    sheets = {name: name for name in reading.preview.sheet_names if name}
    return [
        replace(field, advanced=True, choices=sheets if field.name == "sheets" else field.choices)
        for field in fields_of(ImportChoices)
        if sheets or field.name != "sheets"
    ]
