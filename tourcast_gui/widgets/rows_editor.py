"""A setting that is a table, such as the planner's events: a summary, and a dialog to edit it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem, QWidget

from tourcast_core.errors import TourCastError
from tourcast_core.export.text import shortened
from tourcast_core.periods import Period
from tourcast_core.series import Series
from tourcast_core.settings import Field, Settings, fields_of
from tourcast_gui.text import label, number, reading, tip
from tourcast_gui.widgets.dialog import Dialog
from tourcast_gui.widgets.editors import Editor, editor_for
from tourcast_gui.widgets.parts import button, row, size_to, tool

_MOST_SUMMARISED = 3
Rows = tuple[Settings, ...]


def is_table(field: Field) -> bool:
    return issubclass(field.type, Settings)


class RowsEditor(Editor):
    def __init__(self, field: Field, series: Sequence[Series]) -> None:
        super().__init__(field)
        self._rows: Rows = ()
        self.summary = label(role="muted", wrap=False)  # the form gives it a line of its own
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.edit = button("", lambda: RowsDialog(self, field, series, self._rows, self._take))
        self._hold(self.edit)

    def value(self) -> Rows:
        return self._rows

    def set_value(self, value: Rows) -> None:
        self._rows = value
        lines = [_in_brief(item) for item in value[:_MOST_SUMMARISED]]
        if len(value) > len(lines):
            lines.append(f"and {number(len(value) - len(lines), 0)} more")
        self.summary.setText("\n".join(lines))
        self.summary.setVisible(bool(lines))
        self.edit.setText("Edit…" if lines else "Add…")

    def _take(self, rows: Rows) -> None:
        self.set_value(rows)
        self.edited.emit()


def _in_brief(item: Settings) -> str:
    values = [(field, getattr(item, field.name)) for field in fields_of(type(item))]
    said = [_spelled(field, value) for field, value in values if value != field.default]
    return shortened(", ".join(said), 38)


def _spelled(field: Field, value: Any) -> str:
    if field.type is float and not field.many:
        return reading(value) + "%" * ("%" in field.label)
    return f"{field.label}: {field.spell(value)}" if field.type is bool else field.spell(value)


def _check_period(field: Field, text: str | None) -> None:
    if field.editor != "period" or text is None:
        return
    if not text:
        raise TourCastError(f"Fill in “{field.label}”.")
    Period.parse(text, year_start=7)  # any fiscal year will do, as only the spelling is checked


class RowsDialog(Dialog):
    """One row for each item, and one column for each of the item's own fields.

    A row gets its editors when it comes into view, since there may be one for every series.
    """

    def __init__(
        self,
        parent: QWidget,
        field: Field,
        series: Sequence[Series],
        rows: Rows,
        take: Callable[[Rows], None],
    ) -> None:
        super().__init__(parent, field.label, "OK", lambda: take(self._read()))
        self._field, self._series = field, series
        self._columns = fields_of(field.type)
        self._given = rows
        self._rows: list[Settings | list[Editor] | None] = [*rows] or [None]  # None is a new one
        self.table = QTableWidget(len(self._rows), len(self._columns) + 1)
        self.table.setShowGrid(False)
        self.table.setAccessibleName(field.label)
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.setTabKeyNavigation(False)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Tab goes to its editors
        self.table.setHorizontalHeaderItem(0, QTableWidgetItem())
        for place, one in enumerate(self._columns, start=1):
            heading = QTableWidgetItem(one.label)
            heading.setToolTip(tip(one.help))
            self.table.setHorizontalHeaderItem(place, heading)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 16)
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self.table.setColumnWidth(0, 28)
        for place, one in enumerate(self._columns, start=1):
            if one.type is not str or one.editor == "period":  # names and reasons get the rest
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
                words = max("Like 2024-12-31", one.label, key=len)
                self.table.setColumnWidth(place, self.fontMetrics().horizontalAdvance(words) + 26)
        self.add = button("Add a row", self._add, "link")
        self.clear = button("Remove all rows", self._clear, "link")
        self.table.verticalScrollBar().valueChanged.connect(self._furnish_those_in_view)
        size_to(self, 100 + 160 * len(self._columns), 380)
        self.present(label(field.help, "muted"), self.table, row(self.add, None, self.clear))
        self._editors(0)[0].setFocus()

    @property
    def holds_work(self) -> bool:
        try:
            return self._read() != self._given
        except TourCastError:
            return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._furnish_those_in_view()

    def _furnish_those_in_view(self) -> None:
        first = max(self.table.rowAt(0), 0)
        count = self.table.height() // self.table.verticalHeader().defaultSectionSize() + 1
        for index in range(max(first - 1, 0), min(first + count, len(self._rows))):
            self._editors(index)

    def _read(self) -> Rows:
        items = []
        for index, entered in enumerate(self._rows):
            try:
                items.append(self._item(entered) if isinstance(entered, list) else entered)
            except TourCastError as problem:
                self.table.scrollTo(self.table.model().index(index, 0))
                raise TourCastError(f"Row {index + 1}: {problem}") from None
        return tuple(filter(None, items))

    def _item(self, editors: list[Editor]) -> Settings | None:
        """A row in which nothing was entered is no row."""
        values = {editor.field.name: editor.value() for editor in editors}
        if all(values[one.name] == one.default for one in self._columns):
            return None
        for one in self._columns:
            _check_period(one, values[one.name])
        item: Settings = self._field.type(**values)
        return item

    def _editors(self, index: int) -> list[Editor]:
        if isinstance(item := self._rows[index], list):
            return item
        self._rows[index] = editors = [editor_for(one, self._series) for one in self._columns]
        remove = tool("close", "Remove this row")
        remove.clicked.connect(lambda: self._remove(editors))
        self.table.setCellWidget(index, 0, remove)
        for place, editor in enumerate(editors, start=1):
            editor.set_value(getattr(item, editor.field.name, editor.field.default))
            editor.setContentsMargins(0, 0, 6, 0)
            self.table.setCellWidget(index, place, editor)
        return editors

    def _add(self) -> None:
        self._rows.append(None)
        self.table.setRowCount(len(self._rows))
        self.table.scrollToBottom()
        self._editors(len(self._rows) - 1)[0].setFocus()

    def _clear(self) -> None:
        self._rows.clear()
        self.table.setRowCount(0)
        self._add()

    def _remove(self, editors: list[Editor]) -> None:
        index = self._rows.index(editors)
        del self._rows[index]
        self.table.removeRow(index)
        self._furnish_those_in_view()
