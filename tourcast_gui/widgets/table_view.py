"""A sortable view of one Table at a time."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

if TYPE_CHECKING:
    from tourcast_core.result import Table
    from tourcast_gui.widgets.table_model import TableModel

_ROWS_MEASURED = 40
_WIDEST_COLUMN = 420


class TableView(QTableView):
    copy_asked = Signal()

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.shown: TableModel | None = None
        self.setAccessibleName("Table of results")
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        header.setSortIndicatorShown(False)  # it would cover the heading, which has its own arrow

    def present(self, table: Table) -> TableModel:
        from tourcast_gui.widgets.table_model import TableModel  # loads pandas, so not at start-up

        if self.shown and self.shown.table is table:
            return self.shown
        model, selection = TableModel(table), self.selectionModel()
        if self.shown and self.shown.table.columns == table.columns:
            model.sort(*self.shown.order)
        self.setModel(model)
        if selection:
            selection.deleteLater()
        self.shown = model
        with QSignalBlocker(self.horizontalHeader()):
            self.horizontalHeader().setSortIndicator(*model.order)
        self._fit_columns(model)
        return model

    def _fit_columns(self, model: TableModel) -> None:
        count, width = len(model.rows), self.fontMetrics().horizontalAdvance
        rows = np.linspace(0, count - 1, min(count, _ROWS_MEASURED), dtype=int).tolist()
        for place, column in enumerate(model.table.columns):
            texts = [model.cells(place).spell(row) for row in rows]
            widest = max(width(column.label), 1.15 * max(map(width, texts), default=0))
            self.setColumnWidth(place, min(int(widest) + 30, _WIDEST_COLUMN))

    def copier(self) -> Callable[[], str]:
        """A function, safe on any thread, that spells the selected cells or else all shown."""
        from tourcast_gui.widgets.table_model import clipboard_text

        if (model := self.shown) is None:
            return str
        rows = np.zeros(model.rowCount(), dtype=bool)
        columns = np.zeros(model.columnCount(), dtype=bool)
        for block in self.selectionModel().selection().toList():
            rows[block.top() : block.bottom() + 1] = True
            columns[block.left() : block.right() + 1] = True
        if rows.sum() * columns.sum() < 2:
            rows[:] = columns[:] = True
        cells = [model.cells(place) for place in np.flatnonzero(columns).tolist()]
        return partial(clipboard_text, cells, model.rows[rows])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_asked.emit()
        else:
            super().keyPressEvent(event)
