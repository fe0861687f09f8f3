"""Choosing files to open, save and export to, and remembering them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from tourcast_core.export import safe_file_name
from tourcast_core.project import SUFFIX, is_project
from tourcast_core.samples import SAMPLES, Sample
from tourcast_gui.opening import Opening
from tourcast_gui.refreshing import Refreshing
from tourcast_gui.saving import Saving
from tourcast_gui.session import Session

_TABLES = "*.xlsx *.xlsm *.xlsb *.xls *.ods *.csv *.tsv *.txt *.zip *.gz"
_PROJECTS = f"TourCast projects (*{SUFFIX})"
_DATA_FILES = [f"Tables ({_TABLES})", "All files (*)"]
_ANY_FILES = [f"Tables and projects ({_TABLES} *{SUFFIX})", _PROJECTS, *_DATA_FILES]
_MOST_RECENT = 6


class Files(QObject):
    recent_changed = Signal()

    def __init__(
        self, window: QWidget, session: Session, opening: Opening, preferences: QSettings
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences
        self._opening = opening
        self.saving = Saving(window, session, self._choose_name)
        self.refreshing = Refreshing(window, session, preferences)
        opening.opened.connect(self._remember)
        self.saving.used.connect(self._remember)

    @property
    def recent(self) -> list[Path]:
        stored = self._preferences.value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    def _remember(self, path: Path) -> None:
        if any(path == sample.path.resolve() for sample in SAMPLES):
            return
        paths = dict.fromkeys([path, *self.recent])
        # Each month's download would otherwise push the projects off the list.
        projects, tables = ([p for p in paths if is_project(p) is kind] for kind in (True, False))
        recent = projects[:_MOST_RECENT] + tables[:_MOST_RECENT]
        self._preferences.setValue("recent", [str(path) for path in recent])
        self.recent_changed.emit()

    def forget_recent(self) -> None:
        self._preferences.remove("recent")
        self.recent_changed.emit()

    def open(self, path: Path) -> None:
        if is_project(path):
            self.saving.open(path)
        else:
            self._opening.open(path, path.stem, self.saving.settle)

    def open_sample(self, sample: Sample) -> None:
        self._opening.open(sample.path, sample.title, self.saving.settle)

    def choose_file(self) -> None:
        self._choose_data("Open a data file or a project", self.open, _ANY_FILES)

    def choose_addition(self) -> None:
        self._choose_data("Add a data file", self._opening.add, _DATA_FILES)

    def choose_refresh(self) -> None:
        self._choose_data("Refresh from a later download", self.refreshing.refresh, _DATA_FILES)

    def _choose_name(self, action: Callable[[Path], None]) -> None:
        dialog = self._dialog("Save the project", "project_folder", action)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilter(_PROJECTS)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile(str(self.saving.path or safe_file_name(self.saving.name) + SUFFIX))
        dialog.open()

    def _choose_data(self, title: str, action: Callable[[Path], None], kinds: list[str]) -> None:
        dialog = self._dialog(title, "open_folder", action)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters(kinds)
        dialog.open()

    def choose_export(
        self, name: str, kind: str, ending: str, action: Callable[[Path], None]
    ) -> None:
        dialog = self._dialog("Export", "export_folder", action)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilter(kind)
        dialog.setDefaultSuffix(ending)
        dialog.selectFile(name + ending)
        dialog.open()

    def _dialog(self, title: str, memory: str, action: Callable[[Path], None]) -> QFileDialog:
        documents = QStandardPaths.StandardLocation.DocumentsLocation
        folder = self._preferences.value(memory, QStandardPaths.writableLocation(documents))
        dialog = QFileDialog(self._window, title, str(folder))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def accept() -> None:
            path = Path(dialog.selectedFiles()[0])
            self._preferences.setValue(memory, str(path.parent))
            action(path)

        dialog.accepted.connect(accept)  # some systems' dialogs send fileSelected twice
        return dialog
