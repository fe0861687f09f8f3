"""An editor for each kind of setting."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QCheckBox, QCompleter, QLineEdit, QSizePolicy, QWidget

from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Series
from tourcast_core.settings import Field
from tourcast_gui.text import number, read_number, tip
from tourcast_gui.widgets.eliding import Chooser, NarrowButton
from tourcast_gui.widgets.parts import row
from tourcast_gui.widgets.ticks import PickList

_YEARS_AHEAD = 3


def readable(entries: Mapping[str, Any]) -> Mapping[str, Any]:
    """What was entered in a form. Raises if any of it cannot be read."""
    for entry in entries.values():
        if isinstance(entry, TourCastError):
            raise entry
    return entries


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
    if field.editor == "series" or (field.many and field.choices is not None):
        return ListEditor(field, series)
    if field.type is bool and not field.optional:
        return SwitchEditor(field)
    if choices := {True: "Yes", False: "No"} if field.type is bool else field.choices:
        return ChoiceEditor(field, choices)
    if field.editor == "period" and series:
        return TextEditor(field, *_periods(field, max(series[:100], key=len)))
    return TextEditor(field)


def _periods(field: Field, series: Series) -> tuple[list[str], str]:
    """Those of a series and its next few years, to complete what is typed, and an example."""
    first, last = series.first, series.last
    if "year" in field.label.casefold():
        year = Period.of(Frequency.YEARLY, 0, 1, first.year_start)
        first, last = year.containing(first.day), year.containing(last.day)
    ahead = _YEARS_AHEAD * first.frequency.per_year
    return list(first.labels(last.since(first) + 1 + int(ahead))), str(last)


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
        self.box = Chooser(field.label)
        self.box.addItems(list(choices.values()))
        self.box.activated.connect(self.edited)
        self._hold(self.box)

    def value(self) -> Any:
        return self._values[self.box.currentIndex()]

    def set_value(self, value: Any) -> None:
        self.box.setCurrentIndex(self._values.index(value) if value in self._values else 0)


class TextEditor(Editor):
    """Text, a period, a number or a list of them. Left empty, it means the default."""

    def __init__(self, field: Field, suggestions: Sequence[str] = (), example: str = "") -> None:
        super().__init__(field)
        unset = field.unset if field.optional or field.many else ""
        hint = self._spell(self._blank()) or unset or (example and f"Like {example}")
        self.line = QLineEdit(placeholderText=hint)
        self.line.setAcceptDrops(False)  # a file dropped here is for the window
        self.line.textEdited.connect(self.edited)
        if suggestions:
            completer = QCompleter(list(suggestions), self.line)
            self.line.setCompleter(completer)
            completer.activated.connect(self.edited)
            self.setToolTip(tip(f"{field.help} For example, {example}."))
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
        if not self.line.hasFocus():
            self.line.setCursorPosition(0)  # or a long text would show only its end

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


class ListEditor(Editor):
    """A summary that opens a searchable list: of series, or of choices of which many may hold."""

    def __init__(self, field: Field, series: Sequence[Series]) -> None:
        super().__init__(field)
        self._series = series
        self._chosen: tuple[Any, ...] = ()
        self._unset = field.unset if field.optional or field.many else ""
        self.summary = NarrowButton("", self._pop_up, "field")
        self._hold(self.summary)

    def value(self) -> Any:
        if self.field.many:
            return self._chosen
        return self._chosen[0] if self._chosen else None if self.field.optional else ""

    def set_value(self, value: Any) -> None:
        self._chosen = value if self.field.many else (value,) if value else ()
        names = [
            self.field.spell((item,) if self.field.many else item) for item in self._chosen[:40]
        ]
        text = ", ".join(names)
        brief = text if len(names) < 2 or len(text) < 18 else f"{number(len(value), 0)} chosen"
        self.summary.say(brief or self._unset or "Choose…", text or self.field.help)

    def _pop_up(self) -> None:
        choices = dict(self.field.choices or ((one.name, one.name) for one in self._series))
        # A result may have series of its own, such as a remainder.
        choices |= {item: item for item in self._chosen if item not in choices}
        if self.field.optional and not self.field.many:
            choices = {None: self._unset, **choices}
        values, wanted = list(choices), set(self._chosen)
        chosen = {place for place, value in enumerate(values) if value in wanted}

        def take(places: list[int]) -> None:
            picked = tuple(values[place] for place in places)
            self.set_value(picked if self.field.many else picked[0])
            self.edited.emit()

        names = list(choices.values())
        PickList(self, self.field.label, names, chosen, self.field.many).picked.connect(take)
