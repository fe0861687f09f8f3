"""An editor for each kind of setting."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QObject, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QWidget,
)

from tourcast_core.errors import TourCastError
from tourcast_core.series import Series
from tourcast_core.settings import Field
from tourcast_gui.text import caption, read_number, tip
from tourcast_gui.widgets.parts import Card, button, column, row

_MOST_TICKS_SHOWN = 10


class Editor(QWidget):
    """`edited` tells of the user's changes only. `value` raises if they cannot be read."""

    edited = Signal()

    def __init__(self, field: Field) -> None:
        super().__init__()
        self.field = field
        self.setToolTip(tip(field.help))

    def value(self) -> Any:
        raise NotImplementedError

    def set_value(self, value: Any) -> None:
        raise NotImplementedError

    def entry(self) -> Any:
        """The value, or the TourCastError that says why it cannot be read."""
        try:
            return self.value()
        except TourCastError as problem:
            return problem

    def _hold(self, control: QWidget) -> None:
        control.setAccessibleName(self.field.label)
        control.setAccessibleDescription(self.field.help)
        control.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusProxy(control)
        self.setMinimumWidth(90)
        row(control, on=self)


def editor_for(field: Field, series: Sequence[Series]) -> Editor:
    choices = field.choices
    if field.editor == "series":
        choices = {one.name: one.name for one in series}
    elif field.type is bool and not field.optional:
        return SwitchEditor(field)
    elif field.type is bool:
        choices = {True: "Yes", False: "No"}
    if choices is not None:
        return (ManyEditor if field.many else ChoiceEditor)(field, choices)
    if field.editor == "period" and series:
        longest = max(series, key=len)
        return TextEditor(field, longest.first.labels(len(longest)))
    return TextEditor(field)


class SwitchEditor(Editor):
    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.box = QCheckBox()
        self.box.clicked.connect(self.edited)
        self._hold(self.box)

    def value(self) -> bool:
        return self.box.isChecked()

    def set_value(self, value: bool) -> None:
        self.box.setChecked(value)


class ChoiceEditor(Editor):
    def __init__(self, field: Field, choices: Mapping[Any, str]) -> None:
        super().__init__(field)
        if field.default not in choices or field.optional:
            choices = {None if field.optional else field.default: field.unset, **choices}
        self._values = list(choices)
        self.box = QComboBox(maxVisibleItems=16)
        self.box.addItems(list(choices.values()))
        self.box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.box.installEventFilter(self)
        self.box.activated.connect(self.edited)
        self._hold(self.box)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Scrolling the form must not change a setting that passes under the pointer.
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def value(self) -> Any:
        return self._values[self.box.currentIndex()]

    def set_value(self, value: Any) -> None:
        if value not in self._values and self.field.editor == "series":
            self._values.append(value)  # a result may have series of its own, such as a remainder
            self.box.addItem(value)
        self.box.setCurrentIndex(self._values.index(value) if value in self._values else 0)


class TextEditor(Editor):
    """Text, a period, a number or a list of them. Left empty, it means the default."""

    def __init__(self, field: Field, suggestions: Sequence[str] = ()) -> None:
        super().__init__(field)
        self.line = QLineEdit(placeholderText=self._spell(self._blank()) or field.unset)
        self.line.textEdited.connect(self.edited)
        if suggestions:
            completer = QCompleter(list(suggestions), self.line)
            self.line.setCompleter(completer)
            completer.activated.connect(self.edited)
            self.line.setPlaceholderText(self.line.placeholderText() or f"Like {suggestions[-1]}")
            self.setToolTip(tip(f"{field.help} For example, {suggestions[-1]}."))
        self._hold(self.line)

    def value(self) -> Any:
        text = self.line.text().strip()
        if not text:
            return self._blank()
        if self.field.many:
            value: Any = tuple(self._read(p.strip()) for p in self._split(text) if p.strip())
        else:
            value = self._read(text)
        self.field.check(value)
        return value

    def set_value(self, value: Any) -> None:
        self.line.setText(self._spell(value))

    def _blank(self) -> Any:
        return None if self.field.optional else self.field.default

    @property
    def _separator(self) -> str:
        return ";" if self.field.type is float and QLocale().decimalPoint() == "," else ","

    def _split(self, text: str) -> list[str]:
        spaces = "" if self.field.type is str else r"\s"
        return re.split(f"[;{self._separator}{spaces}]", text)

    def _read(self, text: str) -> Any:
        """The number that is typed, or else the text, which the field's check then names."""
        if self.field.type is str or (value := read_number(text)) is None:
            return text
        return int(value) if self.field.type is int and value.is_integer() else value

    def _spell(self, value: Any) -> str:
        if isinstance(value, tuple):
            return f"{self._separator} ".join(map(self._spell, value))
        if isinstance(value, float):
            return repr(value).removesuffix(".0").replace(".", QLocale().decimalPoint())
        return "" if value is None else str(value)


class ManyEditor(Editor):
    """A summary that opens a searchable list to tick."""

    def __init__(self, field: Field, choices: Mapping[Any, str]) -> None:
        super().__init__(field)
        self._choices = choices
        self._values = list(choices)
        self._chosen: tuple[Any, ...] = ()
        self.summary = button("", self._pop_up, "field")
        self._hold(self.summary)

    def value(self) -> tuple[Any, ...]:
        return self._chosen

    def set_value(self, value: tuple[Any, ...]) -> None:
        self._chosen = value
        names = [self._choices.get(item, str(item)) for item in value]
        text, count = ", ".join(names) or self.field.unset, f"{len(names)} chosen"
        self.summary.setText(caption(text if len(names) < 2 or len(text) < 18 else count))
        self.summary.setToolTip(tip(", ".join(names[:40])))

    def _pop_up(self) -> None:
        popup = Card()
        popup.setParent(self, Qt.WindowType.Popup)
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        search, ticks = QLineEdit(placeholderText="Search"), QListWidget()
        search.setAccessibleName("Search")
        ticks.setAccessibleName(self.field.label)
        ticks.setUniformItemSizes(True)
        ticks.ensurePolished()  # or the row height is fixed before the style sheet pads it
        chosen = set(self._chosen)
        for value, name in self._choices.items():
            state = Qt.CheckState.Checked if value in chosen else Qt.CheckState.Unchecked
            QListWidgetItem(name, ticks).setCheckState(state)

        def narrow(text: str) -> None:
            for index, name in enumerate(self._choices.values()):
                ticks.setRowHidden(index, text.casefold() not in name.casefold())

        def tick(item: QListWidgetItem) -> None:
            chosen.symmetric_difference_update({self._values[ticks.row(item)]})
            self.set_value(tuple(value for value in self._values if value in chosen))
            self.edited.emit()

        search.textChanged.connect(narrow)
        ticks.itemChanged.connect(tick)
        column(search, ticks, on=popup, margin=6)
        search.setVisible(len(self._values) > _MOST_TICKS_SHOWN)
        lines = min(len(self._values), _MOST_TICKS_SHOWN)
        ticks.setFixedHeight(lines * max(ticks.sizeHintForRow(0), 0) + 4)
        popup.resize(max(self.width(), 260), popup.sizeHint().height())
        corner, screen = self.mapToGlobal(self.rect().bottomRight()), self.screen().geometry()
        popup.move(corner.x() - popup.width(), min(corner.y(), screen.bottom() - popup.height()))
        popup.show()
        (search if search.isVisible() else ticks).setFocus()
