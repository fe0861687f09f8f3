"""The menus and the toolbar."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton

from tourcast_core.samples import SAMPLES
from tourcast_gui import theme
from tourcast_gui.about import AboutDialog
from tourcast_gui.export_dialog import OFFERS
from tourcast_gui.help import HOME
from tourcast_gui.session import FORECAST, TRACK
from tourcast_gui.text import caption, tip
from tourcast_gui.widgets.dialog import HELP
from tourcast_gui.widgets.parts import add_action

if TYPE_CHECKING:
    from tourcast_gui.main_window import MainWindow


class Actions(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        self._edit_menu(bar.addMenu("&Edit"))
        self._analyse_menu(bar.addMenu("&Analyse"))
        self._view_menu(bar.addMenu("&View"))
        self._help_menu(bar.addMenu("&Help"))
        self._toolbar()
        session = window.session
        for signal in (session.runs_changed, session.selection_changed, session.jobs.changed):
            signal.connect(self._enable)
        session.drafts.changed.connect(self._enable)
        self._enable()

    def _file_menu(self, menu: QMenu) -> None:
        window = self._window
        self.open = add_action(menu, "&Open…", window.files.choose_file, "Ctrl+O")
        samples = menu.addMenu("Open sa&mple")
        for sample in SAMPLES:
            add_action(samples, caption(sample.title), partial(window.files.open_sample, sample))
        self.recent = menu.addMenu("Open &recent")
        window.files.recent_changed.connect(self._list_recent)
        self._list_recent()
        menu.addSeparator()
        self.save = add_action(menu, "&Save project", window.files.saving.save, "Ctrl+S")
        self.save_as = add_action(
            menu, "Sa&ve project as…", window.files.saving.save_as, "Ctrl+Shift+S"
        )
        menu.addSeparator()
        self.refresh = add_action(menu, "Re&fresh data…", window.files.choose_refresh, "F5")
        self.add = add_action(menu, "&Add data…", window.files.choose_addition, "Ctrl+Shift+O")
        self.check = add_action(menu, "&Check how this file was read…", window.opening.check)
        menu.addSeparator()
        self.export_menu = menu.addMenu("&Export")
        self.exports = {
            id: add_action(self.export_menu, f"{one.text}…", partial(window.export, id), one.keys)
            for id, one in OFFERS.items()
        }
        menu.addSeparator()
        add_action(menu, "&Quit", window.leave, "Ctrl+Q")

    def _edit_menu(self, menu: QMenu) -> None:
        window, session = self._window, self._window.session
        self.undo = add_action(menu, "&Undo", session.undo, "Ctrl+Z")
        self.redo = add_action(menu, "&Redo", session.redo)
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        menu.addSeparator()
        self.copy = add_action(menu, "C&opy table", window.results.copy.click)
        self.copy_chart = add_action(menu, "Copy c&hart", window.copy_chart, "Ctrl+Shift+C")
        self.paste = add_action(menu, "&Paste table", window.opening.paste, "Ctrl+V")
        add_action(menu, "&Find a series", window.find_series, "Ctrl+F")
        menu.addSeparator()
        menu.addActions(window.edits.menu.actions())
        window.edits.menu.addSeparator()
        window.edits.menu.addAction(self.check)
        session.drafts.changed.connect(self._name_steps)
        self._name_steps()

    def _name_steps(self) -> None:
        history = self._window.session.history
        for action, verb, step in (
            (self.undo, "&Undo", history.undoable),
            (self.redo, "&Redo", history.redoable),
        ):
            action.setText(f"{verb} {caption(step)}".strip())
            action.setEnabled(bool(step))

    def _analyse_menu(self, menu: QMenu) -> None:
        session = self._window.session
        self.analyses = {}
        panel = None
        for id, entry in session.entries.items():
            if entry.panel != panel:
                menu.addSeparator()
            panel = entry.panel
            self.analyses[id] = add_action(menu, caption(entry.title), partial(session.run, id))
            self.analyses[id].setToolTip(tip(entry.summary))
        self.analyses[FORECAST].setShortcut("Ctrl+R")
        menu.addSeparator()
        self.issue = add_action(menu, "&Issue the outlook…", self._window.track.ask_to_issue)
        menu.addSeparator()
        self.cancel = add_action(menu, "&Cancel", self._window.status.cancel_foremost, "Esc")

    def _view_menu(self, menu: QMenu) -> None:
        window = self._window
        for dock in window.docks.values():
            menu.addAction(dock.toggleViewAction())
        places = menu.addMenu("&Go to")
        for key, (name, dock) in enumerate(window.docks.items(), start=1):
            add_action(places, dock.windowTitle(), partial(window.go_to, name), f"Ctrl+{key}")
        self.reset_layout = add_action(menu, "Reset &layout", window.reset_layout)
        menu.addSeparator()
        add_action(menu, "&Next chart", partial(window.charts.turn, 1), "Ctrl+PgDown")
        add_action(menu, "&Previous chart", partial(window.charts.turn, -1), "Ctrl+PgUp")
        add_action(menu, "Reset &zoom", window.charts.view.reset, "Ctrl+0")
        looks, group = menu.addMenu("&Appearance"), QActionGroup(self)
        self.appearances = {}
        for name, text in theme.APPEARANCES.items():
            action = self.appearances[name] = add_action(looks, text, partial(window.dress, name))
            action.setCheckable(True)
            action.setChecked(name == window.appearance)
            group.addAction(action)

    def _help_menu(self, menu: QMenu) -> None:
        window = self._window
        self.help = add_action(menu, "&Help on this panel", window.show_help, "F1")
        self.help.setObjectName(HELP)
        add_action(menu, "&Manual", partial(window.show_help, HOME))
        add_action(menu, "&Keys", partial(window.show_help, "window.md#layout-and-keys"))
        menu.addSeparator()
        self.about = add_action(menu, "&About TourCast", partial(AboutDialog, window))

    def _toolbar(self) -> None:
        self.toolbar = bar = self._window.addToolBar("Main steps")
        bar.setObjectName("steps")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.setIconSize(QSize(20, 20))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.open.setToolTip("Open an Excel or CSV file, or a project")
        export = self.export_menu.menuAction()
        export.setToolTip("Save a report, a workbook, a chart or a table")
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
            add_action(self.recent, caption(str(path)), partial(files.open, path))
        add_action(self.recent, "&Clear this list", files.forget_recent)
        self.recent.setEnabled(bool(files.recent))

    def _enable(self) -> None:
        window, session = self._window, self._window.session
        whole = session.shown is not None and not session.shown.partial
        for id, action in self.analyses.items():
            project = session.project
            action.setEnabled(bool(project.issues if id == TRACK else project.series))
        for action in (self.add, self.check, self.save, self.save_as, self.refresh, self.issue):
            action.setEnabled(bool(session.project.series))
        self.export_menu.menuAction().setEnabled(bool(session.project.series))
        for id in ("report", "workbook"):
            self.exports[id].setEnabled(bool(session.project.series))
        self.exports["result"].setEnabled(whole)
        self.exports["chart"].setEnabled(whole and window.charts.chart is not None)
        self.exports["table"].setEnabled(whole and window.results.table is not None)
        self.copy.setEnabled(window.results.table is not None)
        self.copy_chart.setEnabled(window.charts.chart is not None)
        self.cancel.setEnabled(session.jobs.foremost() is not None)
