"""Choosing files to open and to export to, and remembering them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from tourcast_core.chart import Chart
from tourcast_core.export import FORMATS, safe_file_name
from tourcast_core.samples import SAMPLES, Sample
from tourcast_gui.opening import Opening
from tourcast_gui.session import Session

if TYPE_CHECKING:
    from tourcast_core.result import Table

_DATA_FILES = ["Tables (*.xlsx *.xlsm *.xls *.ods *.csv *.tsv *.txt)", "All files (*)"]
_MOST_RECENT = 8


class Files(QObject):
    recent_changed = Signal()

    def __init__(
        self, window: QWidget, session: Session, opening: Opening, preferences: QSettings
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences
        self._opening = opening
        opening.opened.connect(self._remember)

    @property
    def recent(self) -> list[Path]:
        stored = self._preferences.value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    def _remember(self, path: Path) -> None:
        if any(path == sample.path.resolve() for sample in SAMPLES):
            return
        recent = list(dict.fromkeys([path, *self.recent]))[:_MOST_RECENT]
        self._preferences.setValue("recent", [str(path) for path in recent])
        self.recent_changed.emit()

    def open(self, path: Path) -> None:
        self._opening.open(path)

    def open_sample(self, sample: Sample) -> None:
        self._opening.open(sample.path, sample.title)

    def choose_file(self) -> None:
        self._choose_data("Open a data file", self.open)

    def choose_addition(self) -> None:
        self._choose_data("Add a data file", self._opening.add)

    def _choose_data(self, title: str, action: Callable[[Path], None]) -> None:
        dialog = self._dialog(title, "open_folder", action)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters(_DATA_FILES)
        dialog.open()

    def choose_export(self, content: str, table: Table | None, chart: Chart | None) -> None:
        """Ask where to save the shown result, in the formats that hold this `content`."""
        session = self._session
        if (run := session.shown) is None:
            return
        endings = {f"{f.title} (*{f.suffix})": f.suffix for f in FORMATS if f.content == content}
        part = {"table": table, "chart": chart}.get(content) or run.result
        name = safe_file_name(f"{part.title} - {session.project.name}")
        ending = next(iter(endings.values()))
        dialog = self._dialog(
            "Export", "export_folder", lambda path: session.export(run.result, path, table, chart)
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(endings))
        dialog.setDefaultSuffix(ending)
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(endings[chosen]))
        dialog.selectFile(name + ending)
        dialog.open()

    def _dialog(self, title: str, memory: str, action: Callable[[Path], None]) -> QFileDialog:
        documents = QStandardPaths.StandardLocation.DocumentsLocation
        folder = self._preferences.value(memory, QStandardPaths.writableLocation(documents))
        dialog = QFileDialog(self._window, title, str(folder))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def accept(name: str) -> None:
            self._preferences.setValue(memory, str(Path(name).parent))
            action(Path(name))

        dialog.fileSelected.connect(accept)
        return dialog
