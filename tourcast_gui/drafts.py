"""The settings as the planner has them in the forms."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, Signal

from tourcast_core.settings import Field, fields_of


class Drafts(QObject):
    """Each analysis's values, with those of Scope shared among all.

    A value is a TourCastError while what is typed cannot be read.
    """

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._fields: dict[str, tuple[Field, ...]] = {}
        self._shared: set[str] = set()
        self._values: dict[tuple[str, str], Any] = {}

    def declare(self, settings: Mapping[str, type]) -> None:
        from tourcast_core.analyses.base import Scope  # loads pandas, so not at start-up

        self._shared = {field.name for field in fields_of(Scope)}
        self._fields = {id: fields_of(declared) for id, declared in settings.items()}

    def fields(self, analysis: str) -> tuple[Field, ...]:
        """An analysis's own fields, then the shared ones."""
        return tuple(sorted(self._fields.get(analysis, ()), key=lambda f: f.name in self._shared))

    def changes(self, analysis: str) -> dict[str, Any]:
        """The values that differ from their defaults."""
        return {
            field.name: value
            for field in self.fields(analysis)
            if (value := self._values.get(self._key(analysis, field.name), field.default))
            != field.default
        }

    def change(self, analysis: str, values: Mapping[str, Any]) -> None:
        many = {field.name for field in self.fields(analysis) if field.many}
        for name, value in values.items():
            if name in many and not isinstance(value, tuple | Exception):
                value = tuple(value) if isinstance(value, list) else (value,)
            self._values[self._key(analysis, name)] = value
        self.changed.emit()

    def reset(self, analysis: str) -> None:
        for field in self.fields(analysis):
            self._values.pop(self._key(analysis, field.name), None)
        self.changed.emit()

    def clear(self) -> None:
        self._values.clear()
        self.changed.emit()

    def _key(self, analysis: str, name: str) -> tuple[str, str]:
        return "" if name in self._shared else analysis, name
