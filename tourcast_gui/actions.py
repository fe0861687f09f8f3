"""The menus and the toolbar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QMessageBox, QToolButton

from tourcast_core import __version__
from tourcast_core.samples import SAMPLES
from tourcast_gui import theme
from tourcast_gui.session import FORECAST
from tourcast_gui.text import caption, tip

if TYPE_CHECKING:
    from tourcast_gui.main_window import MainWindow

_EXPORTS = (
    ("everything", "&Everything in this result…", "Ctrl+E"),
    ("chart", "This &chart…", "Ctrl+Shift+E"),
    ("table", "This &table…", ""),
)
_ABOUT = (
    f"TourCast {__version__}\n\nTourism demand forecasting for planners. It works offline: "
    "your data never leaves this computer."
)


class Actions(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        edit = bar.addMenu("&Edit")
        self.copy = _add(edit, "&Copy table", window.results.copy.click)
        _add(edit, "&Find a series", window.find_series, "Ctrl+F")
        self._analyse_menu(bar.addMenu("&Analyse"))
        self._view_menu(bar.addMenu("&View"))
        about = partial(QMessageBox.about, window, "About TourCast", _ABOUT)
        _add(bar.addMenu("&Help"), "&About TourCast", about)
        self._toolbar()
        session = window.session
        for signal in (session.runs_changed, session.selection_changed, session.jobs.changed):
            signal.connect(self._enable)
        self._enable()

    def _file_menu(self, menu: QMenu) -> None:
        window = self._window
        self.open = _add(menu, "&Open…", window.files.choose_file, "Ctrl+O")
        samples = menu.addMenu("Open &sample")
        for sample in SAMPLES:
            _add(samples, caption(sample.title), partial(window.files.open_sample, sample))
        self.recent = menu.addMenu("Open &recent")
        window.files.recent_changed.connect(self._list_recent)
        self._list_recent()
        menu.addSeparator()
        self.export_menu = menu.addMenu("&Export")
        self.exports = {
            content: _add(self.export_menu, text, partial(window.export, content), keys)
            for content, text, keys in _EXPORTS
        }
        menu.addSeparator()
        _add(menu, "&Quit", window.close, "Ctrl+Q")

    def _analyse_menu(self, menu: QMenu) -> None:
        session = self._window.session
        self.analyses = {}
        for id, entry in session.entries.items():
            self.analyses[id] = _add(menu, caption(entry.title), partial(session.run, id))
            self.analyses[id].setToolTip(tip(entry.summary))
        self.analyses[FORECAST].setShortcut("Ctrl+R")
        menu.addSeparator()
        self.cancel = _add(menu, "&Cancel", self._window.status.cancel_foremost, "Esc")

    def _view_menu(self, menu: QMenu) -> None:
        window = self._window
        for dock in window.docks.values():
            menu.addAction(dock.toggleViewAction())
        self.reset_layout = _add(menu, "Reset &layout", window.reset_layout)
        menu.addSeparator()
        _add(menu, "Reset &zoom", window.charts.view.reset, "Ctrl+0")
        looks, group = menu.addMenu("&Appearance"), QActionGroup(self)
        self.appearances = {}
        for name, text in theme.APPEARANCES.items():
            action = self.appearances[name] = _add(looks, text, partial(window.dress, name))
            action.setCheckable(True)
            action.setChecked(name == window.appearance)
            group.addAction(action)

    def _toolbar(self) -> None:
        self.toolbar = bar = self._window.addToolBar("Main steps")
        bar.setObjectName("steps")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.setIconSize(QSize(20, 20))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.open.setToolTip("Open an Excel or CSV file")
        export = self.export_menu.menuAction()
        export.setToolTip("Save the result, its chart or its table")
        for name, action in (
            ("open", self.open),
            ("forecast", self.analyses[FORECAST]),
            ("export", export),
        ):
            action.setIcon(theme.icon(name))
            action.setIconText(name.capitalize())
            action.setIconVisibleInMenu(False)
            bar.addAction(action)
        if isinstance(button := bar.widgetForAction(export), QToolButton):
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _list_recent(self) -> None:
        files = self._window.files
        for action in self.recent.actions():
            self.recent.removeAction(action)
            action.deleteLater()
        for path in files.recent:
            _add(self.recent, caption(str(path)), partial(files.open, path))
        self.recent.setEnabled(bool(files.recent))

    def _enable(self) -> None:
        window, session = self._window, self._window.session
        whole = session.shown is not None and not session.shown.partial
        for action in self.analyses.values():
            action.setEnabled(bool(session.project.series))
        self.export_menu.menuAction().setEnabled(whole)
        self.exports["everything"].setEnabled(whole)
        self.exports["chart"].setEnabled(whole and window.charts.chart is not None)
        self.exports["table"].setEnabled(whole and window.results.table is not None)
        self.copy.setEnabled(window.results.table is not None)
        self.cancel.setEnabled(session.jobs.foremost() is not None)


def _add(menu: QMenu, text: str, action: Callable[[], object], keys: str = "") -> QAction:
    made = menu.addAction(text)
    made.setShortcut(keys)
    made.triggered.connect(lambda: action())
    return made
