"""A sortable view of one Table at a time."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from tourcast_gui.widgets.table_typing import Cell, Index, TypingDelegate

if TYPE_CHECKING:
    from tourcast_core.result import Table
    from tourcast_gui.widgets.table_model import TableModel

_ROWS_MEASURED = 24
_WIDEST_COLUMN = 420
_CLEARING = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class TableView(QTableView):
    copy_asked = Signal()
    cleared = Signal(list)  # the Cells that are to lose what was typed in them

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.shown: TableModel | None = None
        self.typing = TypingDelegate(self, self.cell_at)
        self.setItemDelegate(self.typing)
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

    def cell_at(self, index: Index) -> Cell | None:
        return self.shown.cell_at(index) if self.shown else None

    @property
    def is_editing(self) -> bool:
        return self.state() is QTableView.State.EditingState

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

    def keeping_place(self, change: Callable[[], None]) -> None:
        """Make a change, and stay on the same cell if the same table is then shown afresh."""
        before, current = self.shown, self.currentIndex()
        place, bars = (
            (current.row(), current.column()),
            (self.horizontalScrollBar(), self.verticalScrollBar()),
        )
        scrolled = [bar.value() for bar in bars]
        change()
        if (
            before
            and self.shown
            and before is not self.shown
            and before.table.id == self.shown.table.id
        ):
            self.setCurrentIndex(self.shown.index(*place))
            self.updateGeometries()
            for bar, value in zip(bars, scrolled, strict=True):
                bar.setValue(value)

    def show_first_open(self) -> None:
        """A table of many years opens where the typing can begin."""
        for column in self.shown.table.columns if self.shown else ():
            if self.shown and column.typing and self.shown.repeats_series:
                self.updateGeometries()
                first = (
                    int(column.typing.open[self.shown.rows].argmax()) if self.shown.rows.size else 0
                )
                self.verticalScrollBar().setValue(first - 2)

    def _fit_columns(self, model: TableModel) -> None:
        count, width = len(model.rows), self.fontMetrics().horizontalAdvance
        rows = np.linspace(0, count - 1, min(count, _ROWS_MEASURED), dtype=int).tolist()
        for place, column in enumerate(model.table.columns):
            texts = [model.cells(place).spell(row) for row in rows]
            texts = sorted(texts, key=len)[-4:]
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

    def event(self, event: QEvent) -> bool:
        # Where cells can be typed in, these keys must not rename or remove the selected series.
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in (*_CLEARING, Qt.Key.Key_F2)
            and self.shown
            and any(column.typing for column in self.shown.table.columns)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_asked.emit()
        elif event.key() in _CLEARING:
            self.cleared.emit([cell for cell in map(self.cell_at, self.selectedIndexes()) if cell])
        else:
            super().keyPressEvent(event)
