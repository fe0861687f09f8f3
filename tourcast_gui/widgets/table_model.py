"""A Table for Qt's views. Cells are spelled only when they are seen."""

import codecs
import csv
import io
import math
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QFont

from tourcast_core.export.numbers import best_rows, decimals, figures
from tourcast_core.export.tables import write_spreadsheet_csv
from tourcast_core.result import SERIES, Column, Format, Table
from tourcast_core.series import Integers
from tourcast_gui import theme
from tourcast_gui.text import localised, number, tip
from tourcast_gui.widgets.parts import ROOT, Index
from tourcast_gui.widgets.table_typing import Cell

Role = Qt.ItemDataRole
_LONG_TEXT = 36
_ROWS_SAMPLED = 2000
_ANSWERED = {Role.DisplayRole, Role.TextAlignmentRole, Role.ToolTipRole, Role.FontRole}
_ANSWERED |= {Role.ForegroundRole, Role.BackgroundRole}
_CLOSED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_OPEN = _CLOSED | Qt.ItemFlag.ItemIsEditable


class Cells:
    """One column, ready to be spelled and sorted."""

    def __init__(self, table: Table, column: Column) -> None:
        self.column = column
        self.numeric = column.format is not Format.TEXT
        self.best = best_rows(table, column)
        self._text = np.asarray(table.frame[column.key])
        self._figures = figures(table, column) if self.numeric else np.empty(0)
        self._decimals = decimals(column.format, self._figures)

    @property
    def widest(self) -> list[int]:
        """The rows of the least and the greatest figure, which must never be cut short."""
        known = np.where(np.isnan(self._figures), 0, self._figures)
        return [int(known.argmin()), int(known.argmax())] if known.size else []

    def spell(self, row: int, grouped: bool = True) -> str:
        if not self.numeric:
            text = self.column.spell(self._text[row])
            return text if self.column.key == SERIES.key else localised(text)
        if not grouped and np.isnan(self._figures[row]):
            return ""
        figure, format, places = self._figures[row], self.column.format, self._decimals
        if format is Format.AMOUNT and 1 <= abs(figure) < math.inf:
            # One small market must not put decimals on the arrivals of all the large ones.
            places = min(places, max(3 - int(math.log10(abs(figure))), 0))
        return number(figure, places, format is Format.PERCENT, grouped)

    def sorted(self, rows: Integers, descending: bool) -> Integers:
        """The rows in order, with gaps last either way and ties left as they were."""
        if self.numeric:
            keys = self._figures[rows]
        else:
            codes, words = pd.factorize(self._text[rows])
            folded = [self.column.names.get(word, str(word)).casefold() for word in words]
            ranks = np.argsort(sorted(range(len(folded)), key=folded.__getitem__))
            keys = np.append(ranks, np.nan)[codes]
        return rows[np.argsort(-keys if descending else keys, kind="stable")]


class TableModel(QAbstractTableModel):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = table
        self.cells = cache(lambda column: Cells(table, table.columns[column]))
        self.rows: Integers = np.arange(len(table.frame))
        self.order = (-1, Qt.SortOrder.AscendingOrder)
        self._only: str | None = None
        self.has_series = any(column.key == SERIES.key for column in table.columns)
        self._names = np.asarray(table.frame.get(SERIES.key, ()), object)

    @property
    def repeats_series(self) -> bool:
        """Whether there are several series with several rows each."""
        sample = self._names[:_ROWS_SAMPLED]
        if len(distinct := set(sample)) == len(sample):
            return False
        return len(distinct) > 1 or bool((self._names != sample[0]).any())

    def first_row_of(self, series: str | None) -> int | None:
        found = np.flatnonzero((self._names == series)[self.rows] if self.has_series else [])
        return int(found[0]) if len(found) else None

    def series_at(self, row: int) -> str | None:
        return str(self._names[self.rows[row]]) if self.has_series else None

    def cell_at(self, index: Index) -> Cell | None:
        """If it can be typed in."""
        if not self.flags(index) & Qt.ItemFlag.ItemIsEditable:
            return None
        typing, row = self.table.columns[index.column()].typing, self.rows[index.row()]
        keys = {key: self.table.frame[key].iat[row] for key in typing.keys} if typing else {}
        return Cell(typing.setting, {**keys, **typing.given}) if typing else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        typing = self.table.columns[index.column()].typing
        return _OPEN if typing and typing.open[self.rows[index.row()]] else _CLOSED

    def keep_only(self, series: str | None) -> None:
        if self.has_series and series != self._only:
            self._only = series
            self._arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.order = (column, order)
        self._arrange()

    def _arrange(self) -> None:
        rows = np.arange(len(self.table.frame))
        if self._only is not None:
            rows = rows[self._names == self._only]
        column, order = self.order
        if column >= 0:
            rows = self.cells(column).sorted(rows, order is Qt.SortOrder.DescendingOrder)
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ANSWERED or not index.isValid():
            return None
        cells, row = self.cells(index.column()), self.rows[index.row()]
        if role == Role.DisplayRole:
            return cells.spell(row)
        if role == Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role == Role.ToolTipRole and len(text := cells.spell(row)) > _LONG_TEXT:
            return tip(text)
        typing = cells.column.typing
        if role == Role.ForegroundRole and typing and typing.open[row]:
            return QColor(theme.current().accent)
        remark = typing.remarks.get(row) if typing else None
        if not (remark or cells.best[row]):
            return None
        if role == Role.FontRole:
            font = QFont()
            font.setBold(True)
            return font
        if role == Role.BackgroundRole:
            return QColor(theme.current().warning if remark else theme.current().best)
        return tip(remark or "The best value") if role == Role.ToolTipRole else None

    def headerData(self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if side is Qt.Orientation.Vertical or section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        arrow = " ↑" if self.order[1] is Qt.SortOrder.AscendingOrder else " ↓"
        answers: dict[int, Any] = {
            Role.DisplayRole: column.label + arrow * (section == self.order[0]),
            Role.ToolTipRole: tip(column.help) or None,
            Role.TextAlignmentRole: self._alignment(section),
        }
        return answers.get(role)

    def _alignment(self, place: int) -> Qt.AlignmentFlag:
        flag, words = Qt.AlignmentFlag, self.table.columns[place].format is Format.TEXT
        return (flag.AlignLeft if words else flag.AlignRight) | flag.AlignVCenter


def clipboard_text(table: Table, places: Iterable[int], rows: Integers) -> str:
    """Cells with their headings, separated by tabs, to be pasted into a spreadsheet."""
    columns = [Cells(table, table.columns[place]) for place in places]
    keys = [Column(str(place), "") for place in range(len(columns))]
    spelled = [[cells.spell(row, grouped=False) for cells in columns] for row in rows.tolist()]
    words = Table.of_rows("", "", keys, [[cells.column.label for cells in columns], *spelled])
    # The spreadsheet writer is what keeps text such as =A1 from being run.
    stream, text = io.BytesIO(), io.StringIO()
    write_spreadsheet_csv(words, stream)
    written = stream.getvalue().removeprefix(codecs.BOM_UTF8).decode()
    _, *lines = csv.reader(io.StringIO(written, newline=""))
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(lines)
    return text.getvalue()
