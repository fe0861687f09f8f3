"""The planner's edits to series, for the Edit menu and the Data list's own menu."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale, QObject, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QMenu, QWidget

from tourcast_core.errors import TourCastError
from tourcast_core.export.text import shortened
from tourcast_core.periods import Frequency
from tourcast_core.project import Data
from tourcast_core.project.editing import summed
from tourcast_core.series import Kind
from tourcast_core.wording import listed
from tourcast_gui.panels.data import DataPanel
from tourcast_gui.session import Session
from tourcast_gui.text import label, number
from tourcast_gui.widgets.dialog import Dialog
from tourcast_gui.widgets.parts import add_action
from tourcast_gui.widgets.values import ValuesDialog

_KINDS = {
    Kind.COUNT: "Mark as a &count (adds up)",
    Kind.RATE: "Mark as a ra&te (is averaged)",
}


class Edits(QObject):
    def __init__(self, window: QWidget, session: Session, panel: DataPanel) -> None:
        super().__init__(window)
        self._window, self._session, self._panel = window, session, panel
        self.menu = menu = QMenu(window)
        self.values = add_action(menu, "See and correct &values…", self._show_values)
        self.rename = add_action(menu, "Re&name…", self._rename, "F2")
        self.group = add_action(menu, "Sum into a &group…", self._group, "Ctrl+G")
        self.coarsen = add_action(menu, "Make quarterly or &yearly…", self._coarsen)
        self.kinds = {
            kind: add_action(menu, text, partial(self._mark, kind)) for kind, text in _KINDS.items()
        }
        self.remove = add_action(menu, "Re&move", self._remove, "Del")
        self.remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.restore = add_action(menu, "&Bring back removed series", self._restore)
        panel.list.addAction(self.remove)
        panel.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        panel.list.customContextMenuRequested.connect(
            lambda point: menu.popup(panel.list.viewport().mapToGlobal(point))
        )
        panel.list.doubleClicked.connect(self.values.trigger)
        panel.list.selectionModel().selectionChanged.connect(self._enable)
        panel.model.modelReset.connect(self._enable)  # which drops the selection without a word
        session.project_changed.connect(self._enable)
        self._enable()

    @property
    def _data(self) -> Data:
        return self._session.project.data

    def _enable(self) -> None:
        chosen = self._panel.chosen
        self.values.setEnabled(len(chosen) == 1)
        self.rename.setEnabled(len(chosen) == 1)
        for action in (self.group, self.coarsen, self.remove):
            action.setEnabled(bool(chosen))
        for kind, action in self.kinds.items():
            action.setEnabled(any(one.kind is not kind for one in chosen))
        self.restore.setEnabled(bool(self._data.removed))

    def _chosen(self) -> tuple[list[str], str]:
        """The names of the selected series, and how a step in the Edit menu speaks of them."""
        names = [one.name for one in self._panel.chosen]
        several = f"{number(len(names), 0)} series"
        return names, shortened(names[0], 40) if len(names) == 1 else several

    def _attempt(self, step: str, edit: Callable[[Data], Data]) -> None:
        try:
            self._session.edit_with(step, lambda data, _: edit(data))
        except TourCastError as problem:
            self._session.report(problem)

    def _show_values(self) -> None:
        (names, words), data = self._chosen(), self._data

        def take(corrected: Data) -> None:
            if self._data is not data:  # a file that was being read has come in meanwhile
                raise TourCastError("The data has changed. Press Cancel, and open this again.")
            self._session.edit_with(f"Correct {words}", lambda *_: corrected)

        ValuesDialog(self._window, data, names[0], take)

    def _rename(self) -> None:
        names, words = self._chosen()
        line = _name_box(names[0])

        def rename() -> None:
            if (name := self._data.free_name(line.text(), names[0])) != names[0]:
                self._session.edit_with(f"Rename {words}", lambda d, _: d.renamed(names[0], name))

        Dialog(self._window, "Rename", "Rename", rename).present(
            label(f"New name of {words}"), line
        )
        line.setFocus()

    def _group(self) -> None:
        names, _ = self._chosen()
        try:
            if len(names) < 2:
                raise TourCastError("Select two or more in the Data list, with Ctrl or Shift held.")
            remarks = summed("", self._panel.chosen)[1]
        except TourCastError as problem:
            self._session.report(TourCastError(f"{listed(names)} cannot be summed. {problem}"))
            return
        line, alone = _name_box(""), QCheckBox("Remove its members from the list")

        def group() -> None:
            name, dropped = self._data.free_name(line.text()), names if alone.isChecked() else []
            step = f"Sum into {shortened(name, 40)}"
            self._session.edit_with(step, lambda d, _: d.grouped(name, names).without(dropped))

        said = [label(one.text, "warning" if one.warning else "muted") for one in remarks]
        dialog = Dialog(self._window, "Sum into a group", "Sum", group)
        dialog.present(label("Name of the group"), line, *said, alone)
        line.setFocus()

    def _coarsen(self) -> None:
        names, words = self._chosen()
        finest = max(one.per_year for one in self._data.frequencies_as_read(names))
        scales = [None, *(one for one in Frequency if one.per_year < finest)]
        scale, month, edit = QComboBox(), QComboBox(), self._data.edit_of(names[0])
        scale.addItems([one.value.capitalize() if one else "As in the data" for one in scales])
        likely = (edit.scale or Frequency.QUARTERLY, Frequency.YEARLY, None)
        scale.setCurrentIndex(next(scales.index(one) for one in likely if one in scales))
        month.addItems([QLocale.c().monthName(number) for number in range(1, 13)])
        month.setCurrentIndex(edit.year_start - 1)

        def coarsen() -> None:
            chosen, start = scales[scale.currentIndex()], month.currentIndex() + 1
            step = f"Make {words} {scale.currentText().lower()}"
            self._session.edit_with(
                step, lambda data, progress: data.rescaled(names, chosen, start, progress)
            )

        form = QFormLayout()
        form.addRow("Periods", scale)
        form.addRow("Year starts in", month)
        said = label("Counts are summed and rates are averaged, over whole periods only.", "muted")
        Dialog(self._window, f"Periods of {words}", "OK", coarsen).present(form, said)

    def _mark(self, kind: Kind) -> None:
        names, words = self._chosen()
        step = f"Mark {words} as a {kind.value}"
        self._attempt(step, lambda data: data.marked(names, kind))

    def _remove(self) -> None:
        names, words = self._chosen()
        self._attempt(f"Remove {words}", lambda data: data.without(names))

    def _restore(self) -> None:
        self._attempt("Bring back removed series", Data.restored)


def _name_box(name: str) -> QLineEdit:
    line = QLineEdit(name)
    line.setAccessibleName("Name")
    line.selectAll()
    return line
