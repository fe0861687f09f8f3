"""Typing in a result's table: the words of a cell, and the row of settings that they make."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QLocale, Signal
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from tourcast_core.errors import TourCastError
from tourcast_core.settings import Settings
from tourcast_gui.text import read_number
from tourcast_gui.widgets.parts import Index

_WIDTH = 330
_SIZES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "mn": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}
_ENTRY = re.compile(
    r"(?P<sign>[-+−]?)\s*(?P<digits>\d(?:[.,'’]?\d|\s(?=\d{3}\b))*+)"
    rf"(?:\s*(?P<unit>%|(?:{'|'.join(_SIZES)})\b)|(?![\w%]))[\s,;:]*(?P<reason>.*)",
    re.IGNORECASE | re.DOTALL,
)


def read_entry(text: str) -> dict[str, Any] | None:
    """The `value` or `percent`, and the `reason`, in a cell's words. None for no words."""
    if not (text := text.strip()):
        return None
    if found := _ENTRY.fullmatch(text):
        digits, unit = re.sub(r"[\s'’]", "", found["digits"]), (found["unit"] or "").lower()
        number = read_number(digits)
        # “75%” could be a rate or a change, and “+500” a figure or an increase.
        clear = bool(found["sign"]) if unit == "%" else found["sign"] != "+"
        if number is not None and clear:
            number *= _SIZES.get(unit, 1) * (1 if found["sign"] in "+" else -1)
            value, percent = (None, number) if unit == "%" else (number, None)
            return {"value": value, "percent": percent, "reason": found["reason"]}
    raise TourCastError(
        f"“{text}” was not entered. Type a figure such as 250000 or 2.5m, or a change with its "
        "sign such as +5% or -10%, and then your reason."
    )


def spell_entry(row: Any) -> str:
    number = f"{row.value:.12g}" if row.percent is None else f"{row.percent:+.12g}%"
    return f"{number.replace('.', QLocale().decimalPoint())} {row.reason}".strip()


@dataclass(frozen=True)
class Cell:
    """A cell that can be typed in: the setting that it writes to, and the fields of its row."""

    setting: str
    fields: Mapping[str, str]

    def owns(self, row: Settings) -> bool:
        return all(getattr(row, k).casefold() == v.casefold() for k, v in self.fields.items())

    def words(self, rows: Sequence[Settings]) -> str:
        return next((spell_entry(row) for row in reversed(rows) if self.owns(row)), "")

    def typed(self, rows: Sequence[Settings], kind: type, text: str) -> tuple[Settings, ...]:
        """The rows with this cell's as typed, or without it if nothing is."""
        entry, others = read_entry(text), [row for row in rows if not self.owns(row)]
        return tuple(others if entry is None else [*others, kind(**self.fields, **entry)])


class TypingDelegate(QStyledItemDelegate):
    """Writes nothing to the table, which is made again from the settings."""

    entered = Signal(object, str)  # a Cell and its new words

    def __init__(self, parent: QWidget, cell_at: Callable[[Index], Cell | None]) -> None:
        super().__init__(parent)
        self._cell_at = cell_at
        self.words: Callable[[Cell], str] = lambda _: ""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        line = QLineEdit(parent, placeholderText="A figure or +5%, then your reason")
        line.setAccessibleName("A figure or a change, and a reason")
        line.setObjectName("cell")
        return line

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QLineEdit) and (cell := self._cell_at(index)):
            editor.setText(self.words(cell))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        cell = self._cell_at(index)
        if isinstance(editor, QLineEdit) and cell and editor.text() != self.words(cell):
            self.entered.emit(cell, editor.text())

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        """Wider than its cell, to leave room for the reason."""
        box, view = option.rect, editor.parentWidget()
        left = max(min(box.left(), (view.width() if view else 0) - _WIDTH), 0)
        editor.setGeometry(left, box.top(), _WIDTH, box.height())
