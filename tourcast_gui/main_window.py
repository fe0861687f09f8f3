"""The window: docks around the charts."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QMainWindow,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from tourcast_core.errors import TourCastError
from tourcast_gui import theme
from tourcast_gui.actions import Actions
from tourcast_gui.edits import Edits
from tourcast_gui.export_dialog import ExportDialog
from tourcast_gui.exporting import copy_chart
from tourcast_gui.files import Files
from tourcast_gui.help import HOME, TOPICS, HelpWindow, topic_of
from tourcast_gui.opening import Opening
from tourcast_gui.panels.analysis import AnalysisPanel
from tourcast_gui.panels.charts import ChartsPanel
from tourcast_gui.panels.data import DataPanel
from tourcast_gui.panels.results import ResultsPanel
from tourcast_gui.panels.status import ErrorBanner, StatusBar
from tourcast_gui.panels.track import TrackPanel
from tourcast_gui.panels.welcome import WelcomePanel
from tourcast_gui.session import FORECAST, TRACK, Session
from tourcast_gui.widgets import focus
from tourcast_gui.widgets.parts import column

Area = Qt.DockWidgetArea
_FIRST_SIZE = QSize(1366, 820)
_FRAME = QSize(16, 40)


class MainWindow(QMainWindow):
    def __init__(self, session: Session, preferences: QSettings) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowTitle("TourCast")
        self.session, self._preferences = session, preferences
        theme.apply(self.appearance)
        self.setWindowIcon(theme.icon("tourcast"))
        self.setContentsMargins(6, 0, 6, 0)
        self.opening = Opening(self, session, preferences)
        self.files = Files(self, session, self.opening, preferences)
        self.banner, self.status = ErrorBanner(session), StatusBar(session)
        self.welcome, self.charts = WelcomePanel(self.files), ChartsPanel(session)
        self.data, self.results = DataPanel(session), ResultsPanel(session)
        self.track = TrackPanel(session, self.files.choose_refresh)
        entries = [entry for entry in session.entries.values() if entry.id != TRACK]
        self.panels = {
            name: AnalysisPanel(session, [entry for entry in entries if entry.panel == name])
            for name in dict.fromkeys(entry.panel for entry in entries if entry.panel)
        }
        contents = {"data": self.data, **self.panels, TRACK: self.track, "results": self.results}
        self.docks = {name: self._dock(name, content) for name, content in contents.items()}
        for name, panel in self.panels.items():
            self.docks[name].visibilityChanged.connect(panel.come_to_front)
        self._pages, self._centre = QStackedWidget(), QWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.charts)
        column(self.banner, self._pages, on=self._centre).setStretch(1, 1)
        self.setCentralWidget(self._centre)
        self.setStatusBar(self.status)
        self.help: HelpWindow | None = None
        self.edits = Edits(self, session, self.data)
        self.commands = Actions(self)
        self.opening.refused.connect(self.banner.offer_look)
        self.files.refreshing.refused.connect(self.banner.offer_look)
        self.files.saving.changed.connect(self._entitle)
        self.data.add_asked.connect(self.commands.add.trigger)
        self.data.check_asked.connect(self.commands.check.trigger)
        self.results.export_asked.connect(partial(self.export, "table"))
        session.project_changed.connect(self._show_project)
        session.started.connect(self._raise_panel)
        self.tabifiedDockWidgetActivated.connect(_enter_if_clicked)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._redress)
        self._restore()

    def _dock(self, name: str, content: QWidget) -> QDockWidget:
        dock = QDockWidget(name.capitalize(), self)
        dock.setObjectName(name)
        dock.setWidget(content)
        return dock

    def _restore(self) -> None:
        room = self.screen().availableSize() - _FRAME
        self.resize(_FIRST_SIZE.boundedTo(room))
        if self.size() != _FIRST_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.reset_layout()
        for key, restore in (("geometry", self.restoreGeometry), ("layout", self.restoreState)):
            if isinstance(stored := self._preferences.value(key), QByteArray):
                restore(stored)

    def reset_layout(self) -> None:
        docks, side = self.docks, [self.docks[name] for name in self.panels]
        self.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        left, bottom = Area.LeftDockWidgetArea, Area.BottomDockWidgetArea
        areas = {"data": left, TRACK: left, "results": bottom}
        for name, dock in docks.items():
            dock.hide()  # until they share tabs, they would stack up and stretch the window
            dock.setFloating(False)
            self.addDockWidget(areas.get(name, Area.RightDockWidgetArea), dock)
        for dock in side[1:]:
            self.tabifyDockWidget(side[0], dock)
        self.tabifyDockWidget(docks["data"], docks[TRACK])
        for dock in docks.values():
            dock.show()
        if layout := self.layout():
            layout.activate()  # before the window is first shown, there are no tabs to raise
        docks["data"].raise_()
        self._raise_panel(FORECAST)
        self.data.list.setFocus()  # hiding the docks left it on whatever came next
        # On a small or much enlarged screen, the chart keeps about half of the width.
        data, panel = min(280, int(self.width() * 0.23)), min(332, int(self.width() * 0.28))
        self.resizeDocks(
            [docks["data"], *side], [data] + [panel] * len(side), Qt.Orientation.Horizontal
        )
        self.resizeDocks([docks["results"]], [int(self.height() * 0.29)], Qt.Orientation.Vertical)

    @property
    def appearance(self) -> str:
        return str(self._preferences.value("appearance", "system"))

    def dress(self, appearance: str) -> None:
        self._preferences.setValue("appearance", appearance)
        self._redress()

    def _redress(self) -> None:
        theme.apply(self.appearance)
        self.charts.redraw()

    @property
    def topic(self) -> str:
        """The help on the chart and the tables is that on the result that they show."""
        run = self.session.shown
        return TOPICS.get(run.analysis, HOME) if run else HOME

    def show_help(self, topic: str = "") -> None:
        topic = topic or topic_of(QApplication.activeModalWidget() or QApplication.focusWidget())
        self.help = self.help or HelpWindow()
        self.help.present(topic)

    def export(self, offer: str) -> None:
        ExportDialog(self, offer)

    def copy_chart(self) -> None:
        if self.charts.chart:
            copy_chart(self.session, self.charts.chart)

    def find_series(self) -> None:
        self.go_to("data")
        self.data.search.selectAll()

    def go_to(self, name: str) -> None:
        dock = self.docks[name]
        dock.show()
        dock.raise_()
        dock.activateWindow()
        focus.enter(dock)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        # A dock behind another's tab counts as visible, but stands outside the window.
        docks = [d for d in self.docks.values() if not d.isFloating() and d.x() >= 0]
        parts = sorted([*docks, self._centre, self.status], key=_reading_order)
        moved = focus.step(parts, self.focusWidget(), forwards)
        return moved or super().focusNextPrevChild(forwards)

    def _show_project(self) -> None:
        project = self.session.project
        self._pages.setCurrentWidget(self.charts if project.series else self.welcome)
        self.data.list.setFocus()

    def _entitle(self) -> None:
        saving = self.files.saving
        state = " (not saved)" if saving.unsaved else ""
        self.setWindowTitle(f"{saving.name}{state} – TourCast" if saving.name else "TourCast")

    def _raise_panel(self, analysis: str) -> None:
        if (entry := self.session.entries.get(analysis)) and entry.panel and entry.id != TRACK:
            self.panels[entry.panel].choose(analysis)
            self.docks[entry.panel].raise_()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would take it from its folder
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _dropped(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            if len(paths) == 1:
                self.files.open(paths[0])
            else:
                advice = "Drop one file at a time. File > Add data puts others beside it."
                self.session.report(TourCastError(advice))

    def leave(self) -> None:
        """Close, but offer to save first if that would lose the planner's work."""
        self.files.saving.leave(self.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and (self.files.saving.unsaved or self.files.saving.unfinished):
            event.ignore()
            self.leave()
            return
        self._preferences.setValue("geometry", self.saveGeometry())
        self._preferences.setValue("layout", self.saveState())
        self._preferences.sync()
        if self.help:
            self.help.close()
        self.hide()  # a job may need a moment to notice that it is cancelled
        self.session.jobs.shut_down()
        event.accept()


def _enter_if_clicked(dock: QDockWidget) -> None:
    """So that F1 is about it. One that an analysis raises must not interrupt any typing."""
    if QApplication.mouseButtons():
        focus.enter(dock)


def _reading_order(part: QWidget) -> tuple[bool, int, int]:
    """Left to right across the upper half of the window, then the lower."""
    return part.y() > part.window().height() / 2, part.x(), part.y()


def _dropped(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
