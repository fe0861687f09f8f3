"""The settings as the planner has them in the forms."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from tourcast_core.errors import TourCastError
from tourcast_core.project.project import SHARED
from tourcast_core.settings import Field, fields_of
from tourcast_gui.widgets.rows_editor import is_table

if TYPE_CHECKING:
    from tourcast_gui.session import Session


class Drafts(QObject):
    """The project's settings, some of which several analyses share.

    What is typed but cannot be read stays out of the project, and shows here as a TourCastError.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._fields: dict[str, tuple[Field, ...]] = {}
        self._owners: dict[tuple[str, str], str] = {}
        self._read: tuple[object, dict[str, dict[str, Any]]] = None, {}  # from which project, what
        self._unread: dict[tuple[str, str], TourCastError] = {}

    def declare(self, settings: Mapping[str, type]) -> None:
        from tourcast_core.project.owners import owner_of  # loads pandas, so not at start-up

        self._fields = {id: fields_of(declared) for id, declared in settings.items()}
        self._read = None, {}
        self._owners = {
            (id, field.name): owner_of(id, field) for id in settings for field in self._fields[id]
        }

    def fields(self, analysis: str) -> tuple[Field, ...]:
        """An analysis's own fields, then the shared ones."""
        declared = self._fields.get(analysis, ())
        owners = {field.name: self._owner(analysis, field) for field in declared}
        return tuple(
            sorted(declared, key=lambda f: (owners[f.name] != analysis, owners[f.name] == SHARED))
        )

    def inherited(self, analysis: str, values: Mapping[str, Any]) -> dict[str, Any]:
        """Those of an analysis's values that it shares with others."""
        return {
            name: one for name, one in values.items() if self._owners[analysis, name] != analysis
        }

    def changes(self, analysis: str) -> dict[str, Any]:
        """The values that differ from their defaults."""
        values, saved = {}, self._saved(analysis)
        for field in self._fields.get(analysis, ()):
            value = self._unread.get((self._owner(analysis, field), field.name), saved[field.name])
            if value != field.default:
                values[field.name] = value
        return values

    def _saved(self, analysis: str) -> dict[str, Any]:
        """Kept until the project changes, as every panel asks and tables of rows can be long."""
        project = self._session.project
        if self._read[0] is not project:
            self._read = project, {}
        if analysis not in self._read[1]:
            self._read[1][analysis] = {
                field.name: project.value(self._owner(analysis, field), field)
                for field in self._fields.get(analysis, ())
            }
        return self._read[1][analysis]

    def change(self, analysis: str, values: Mapping[str, Any], step: str = "") -> None:
        """Without the name of a `step`, changes in a row to the same settings undo as one."""
        project = self._session.project
        declared = {field.name: field for field in self.fields(analysis)}
        for name, value in values.items():
            field = declared[name]
            owner = self._owner(analysis, field)
            if isinstance(value, TourCastError):
                self._unread[owner, name] = value
                continue
            self._unread.pop((owner, name), None)
            if field.many and not isinstance(value, tuple):
                value = tuple(value) if isinstance(value, list) else (value,)
            project = project.with_setting(owner, field, value)
        labels = ", ".join(declared[name].label for name in values)
        typed = not step and not any(is_table(declared[name]) for name in values)
        self._session.change(step or f"Change {labels}", project, typed * f"{analysis} {labels}")

    def resettable(self, analysis: str) -> dict[str, Any]:
        """The defaults of what was changed. Tables such as overrides are work, not settings."""
        changes, fields = self.changes(analysis), self.fields(analysis)
        return {f.name: f.default for f in fields if f.name in changes and not is_table(f)}

    def reset(self, analysis: str) -> None:
        step = "Reset settings"
        self.change(analysis, self.resettable(analysis), step)
        self._session.confirm(step)

    def forget_unread(self) -> None:
        self._unread.clear()

    def _owner(self, analysis: str, field: Field) -> str:
        return self._owners[analysis, field.name]
