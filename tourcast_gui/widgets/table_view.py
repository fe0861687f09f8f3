"""A sortable view of one Table at a time."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from tourcast_gui.widgets.parts import Index
from tourcast_gui.widgets.table_typing import Cell, TypingDelegate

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
        model, header = TableModel(table), self.horizontalHeader()
        if self.shown and self.shown.table.columns == table.columns:
            model.sort(*self.shown.order)
        self.setModel(model)
        # Sharing the view's, the header would ask about every selected row each time it paints.
        header.setSelectionModel(QItemSelectionModel(model, header))
        for selection in self.findChildren(QItemSelectionModel):
            if selection.model() not in (model, None):
                selection.deleteLater()
        self.shown = model
        with QSignalBlocker(header):
            header.setSortIndicator(*model.order)
        self._fit_columns(model)
        self.scrollToTop()
        self.horizontalScrollBar().setValue(0)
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

    def turn_to(self, series: str | None, alone: bool) -> None:
        """Bring a series' rows into view. Shown `alone`, they need not each repeat its name."""
        if (model := self.shown) is None or not model.has_series:
            return
        model.keep_only(series if alone else None)
        for place, column in enumerate(model.table.columns):
            if column.key == "series":
                self.setColumnHidden(place, alone and model.rowCount() > 0)
        self.updateGeometries()
        bar, row = self.verticalScrollBar(), model.first_row_of(series)
        typing = next((column.typing for column in model.table.columns if column.typing), None)
        if row is not None and typing and model.repeats_series:
            # A table of many years opens where the typing can begin.
            bar.setValue(row + max(int(typing.open[model.rows[row:]].argmax()) - 2, 0))
        elif row is not None and not bar.value() <= row < bar.value() + bar.pageStep():
            bar.setValue(row)

    def _fit_columns(self, model: TableModel) -> None:
        count, width = len(model.rows), self.fontMetrics().horizontalAdvance
        rows = np.linspace(0, count - 1, min(count, _ROWS_MEASURED), dtype=int).tolist()
        for place, column in enumerate(model.table.columns):
            texts = [model.cells(place).spell(row) for row in [*rows, *model.cells(place).widest]]
            texts = sorted(texts, key=len)[-4:]
            bold = 1.15 if column.best or column.typing else 1
            widest = max(width(f"{column.label} ↓"), bold * max(map(width, texts), default=0) + 8)
            self.setColumnHidden(place, False)
            self.setColumnWidth(place, min(int(widest) + 16, _WIDEST_COLUMN))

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
        return partial(clipboard_text, model.table, np.flatnonzero(columns), model.rows[rows])

    def _typed_selection(self) -> list[Cell]:
        """The selected cells that have been typed in."""
        if (model := self.shown) is None:
            return []
        typed = [
            model.index(int(row), place)
            for place, column in enumerate(model.table.columns)
            if column.typing
            for row in np.flatnonzero(np.isin(model.rows, list(column.typing.remarks)))
        ]
        cells = map(model.cell_at, filter(self.selectionModel().isSelected, typed))
        return list(filter(None, cells))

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
            self.cleared.emit(self._typed_selection())
        else:
            super().keyPressEvent(event)
