"""The Results dock: the shown result's tables, with its notes and next steps beside them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSplitter, QStackedWidget

from tourcast_core.errors import TourCastError
from tourcast_core.export.text import shortened
from tourcast_gui.exporting import copy_text
from tourcast_gui.panels.notes import NotesPanel
from tourcast_gui.session import Session
from tourcast_gui.text import caption, label
from tourcast_gui.widgets.parts import Card, Tabs, column, row, tool
from tourcast_gui.widgets.table_typing import Cell
from tourcast_gui.widgets.table_view import TableView

if TYPE_CHECKING:
    from tourcast_core.result import Table
    from tourcast_core.settings import Settings

_WIDEST_NAME = 170


class ResultsPanel(QStackedWidget):
    export_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._tables: tuple[Table, ...] = ()
        self._chosen: dict[str, str] = {}  # each analysis's last table
        self._narrowed: dict[tuple[str, str], bool] = {}
        self.tabs, self.view, self.notes = Tabs("Tables"), TableView(), NotesPanel(session)
        self.only = QCheckBox()
        self.only.setToolTip("Show only the rows of the series that is selected in Data")
        self.copy = tool("copy", "Copy the selected cells, or all the rows shown")
        self.export = tool("export", "Export this table, with every series")
        self._lay_out()
        self.tabs.currentChanged.connect(self._choose)
        self.only.clicked.connect(self._narrow)
        self.copy.clicked.connect(self._copy)
        self.view.copy_asked.connect(self._copy)
        self.view.doubleClicked.connect(self._select_series)
        self.export.clicked.connect(self.export_asked)
        self.view.typing.words = lambda cell: cell.words(self._rows(cell))
        self.view.typing.entered.connect(lambda cell, text: self._type([cell], text))
        self.view.cleared.connect(lambda cells: self._type(cells, ""))
        self.view.typing.closeEditor.connect(self._catch_up, Qt.ConnectionType.QueuedConnection)
        session.runs_changed.connect(self._catch_up)
        session.selection_changed.connect(self._show_table)

    def _lay_out(self) -> None:
        blank, tables, splitter = Card(), Card(), QSplitter(childrenCollapsible=False)
        hint = label("Each result's tables and notes appear here.", "muted")
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column(hint, on=blank)
        top = row(self.tabs, self.tabs.list, self.only, self.copy, self.export, gap=4)
        top.setStretch(0, 1)
        column(top, self.view, on=tables, margin=4, gap=2)
        splitter.addWidget(tables)
        splitter.addWidget(self.notes)
        splitter.setHandleWidth(6)
        splitter.setSizes([6600, 3400])
        self.addWidget(blank)
        self.addWidget(splitter)

    @property
    def table(self) -> Table | None:
        return self._tables[self.tabs.currentIndex()] if self._tables else None

    @property
    def _analysis(self) -> str:
        return self._session.shown.analysis if self._session.shown else ""

    def _rows(self, cell: Cell) -> tuple[Settings, ...]:
        return tuple(self._session.drafts.changes(self._analysis).get(cell.setting, ()))

    def _type(self, cells: list[Cell], text: str) -> None:
        if not cells:
            return
        drafts, rows = self._session.drafts, self._rows(cells[0])
        field = next(one for one in drafts.fields(self._analysis) if one.name == cells[0].setting)
        try:
            for cell in cells:
                rows = cell.typed(rows, field.type, text)
        except TourCastError as problem:
            self._session.report(problem)
        else:
            drafts.change(self._analysis, {field.name: rows})

    def _catch_up(self) -> None:
        """A result that lands while the planner is typing the next figure waits for them."""
        if not self.view.is_editing:
            self.view.keeping_place(self._refresh)

    def _refresh(self) -> None:
        run = self._session.shown
        self._tables = run.result.tables if run else ()
        self.setCurrentIndex(bool(run))
        ids = [table.id for table in self._tables]
        last = self._chosen.get(self._analysis, run.result.first_shown if run else "")
        titles = [table.title for table in self._tables]
        self.tabs.offer([shortened(t, 60) for t in titles], ids.index(last) if last in ids else 0)
        self.tabs.list.setVisible(len(titles) > 3)
        self.export.setEnabled(bool(run and not run.partial))
        self._show_table()

    def _choose(self) -> None:
        if self.table:
            self._chosen[self._analysis] = self.table.id
        self._show_table()

    def _narrow(self, on: bool) -> None:
        if self.table:
            self._narrowed[self._analysis, self.table.id] = on
        self._show_table()

    def _show_table(self) -> None:
        table, selected = self.table, self._session.selected
        self.view.setVisible(table is not None)
        if table is None:
            return
        model = self.view.present(table)
        # A table with one row a series is there to compare them, so it starts whole.
        narrowed = self._narrowed.get((self._analysis, table.id), model.repeats_series)
        self.view.turn_to(selected, narrowed)
        name = self.fontMetrics().elidedText(
            shortened(selected or "", 200), Qt.TextElideMode.ElideMiddle, _WIDEST_NAME
        )
        self.only.setText(caption(f"Only {name}"))
        self.only.setChecked(narrowed)
        self.only.setVisible(
            model.has_series and (narrowed or len(self._session.project.series) > 1)
        )

    def _select_series(self, index: QModelIndex) -> None:
        name = self.view.shown.series_at(index.row()) if self.view.shown else None
        if (
            name
            and not self.view.cell_at(index)
            and any(one.name == name for one in self._session.project.series)
        ):
            self._session.select(name)

    def _copy(self) -> None:
        copy_text(self._session, self.view.copier())
