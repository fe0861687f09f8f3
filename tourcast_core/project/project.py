"""The data and the settings together, so that settings follow the series they name."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from tourcast_core.errors import TourCastError
from tourcast_core.planning.issued import Issue
from tourcast_core.planning.totals import OTHER, is_remainder
from tourcast_core.project.data import Data
from tourcast_core.project.parts import Source
from tourcast_core.series import Series
from tourcast_core.settings import Field, Settings, fields_of

SUFFIX = ".tourcast"
SHARED = ""  # in place of an analysis's id, for the settings that all share
Moves = Callable[[str], str | None]  # a series' new name by its old one; None if it has gone


@dataclass(frozen=True)
class Setting:
    value: Any
    names_series: bool

    @staticmethod
    def of(declared: Field, value: Any) -> Setting:
        return Setting(value, declared.editor == "series")


@dataclass(frozen=True)
class Project:
    """`settings` holds those that differ from their defaults, by analysis and then by name."""

    name: str = ""
    data: Data = field(default_factory=Data)
    settings: Mapping[str, Mapping[str, Setting]] = field(default_factory=dict)
    issues: tuple[Issue, ...] = ()  # oldest first
    id: str = field(default_factory=lambda: uuid4().hex)  # kept through every edit; never saved

    @staticmethod
    def of(source: Source) -> Project:
        return Project(source.title, Data((source,)))

    @property
    def series(self) -> tuple[Series, ...]:
        return self.data.series

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(source.path for source in self.data.sources if source.path)

    @property
    def holds_work(self) -> bool:
        """Whether opening its file again would not bring it all back."""
        data = self.data
        unfiled = any(source.path is None or source.continues for source in data.sources)
        made = data.edits or data.groups or self.settings or self.issues
        return bool(made or unfiled or len(data.sources) > 1)

    def value(self, analysis: str, declared: Field) -> Any:
        """What names a series that is not listed is passed over until the series is back."""
        if declared.type is Issue:
            return self.issues
        if (setting := self.settings.get(analysis, {}).get(declared.name)) is None:
            return declared.default
        value = _followed(setting.value, setting.names_series, self._listed)
        return value if value or value == setting.value else declared.default

    def spelled_right(self, declared: Field, value: Any) -> Any:
        """A typed value with the series' own names, whatever their letter case."""
        names = {name.casefold(): name for name in (OTHER, *self.data.keys)}

        def right(name: str) -> str:
            return name if name in self.data.keys else names.get(name.strip().casefold(), name)

        return _followed(value, declared.editor == "series", right)

    def _listed(self, name: str) -> str | None:
        return name if name in self.data.keys or is_remainder(name) else None

    def with_setting(self, analysis: str, declared: Field, value: Any) -> Project:
        own = {**self.settings.get(analysis, {})}
        if declared.name in own and issubclass(declared.type, Settings):
            # The planner cannot see the rows that are passed over, so cannot have meant them to go.
            rows = own[declared.name].value
            value += tuple(row for row in rows if _followed(row, False, self._listed) is None)
        own[declared.name] = Setting.of(declared, value)
        if value == declared.default:
            del own[declared.name]
        settings = {**self.settings, analysis: own}
        return replace(self, settings={id: values for id, values in settings.items() if values})

    def with_issue(self, issue: Issue) -> Project:
        self.check_issue_name(issue.name)
        return replace(self, issues=tuple(sorted((*self.issues, issue), key=lambda one: one.day)))

    def check_issue_name(self, name: str) -> None:
        if not name.strip():
            raise TourCastError("Give the issue a name.")
        if any(one.name.casefold() == name.casefold() for one in self.issues):
            raise TourCastError(f"There is already an issue named “{name}”. Choose another name.")

    def without_issue(self, name: str) -> Project:
        return replace(self, issues=tuple(one for one in self.issues if one.name != name))

    def with_data(self, data: Data) -> Project:
        """Settings and issues follow a renamed series."""
        names = {
            old: new
            for key, old in self.data.names.items()
            if (new := data.names.get(key, old)) != old
        }
        # The remainder of a total is named after it.
        names = {f"{OTHER} ({old})": f"{OTHER} ({new})" for old, new in names.items()} | names

        def follow(setting: Setting) -> Setting:
            value = _followed(setting.value, setting.names_series, lambda n: names.get(n, n))
            return replace(setting, value=value)

        settings = {
            id: {name: follow(setting) for name, setting in own.items()}
            for id, own in self.settings.items()
        }
        issues = self.issues
        if names:
            issues = tuple(one.following(lambda n: names.get(n, n)) for one in issues)
        return replace(self, data=data, settings=settings, issues=issues)


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def _followed(value: Any, names_series: bool, moves: Moves) -> Any:
    if isinstance(value, tuple):
        items = (_followed(item, names_series, moves) for item in value)
        return tuple(item for item in items if item is not None)
    if not isinstance(value, Settings):
        return moves(value) if names_series and value else value
    changes = {}
    for column in fields_of(type(value)):
        if column.editor == "series" and (named := getattr(value, column.name)):
            changes[column.name] = _followed(named, True, moves)
    # A row that names no series means all of them, so it must go when its last one does.
    return replace(value, **changes) if all(changes.values()) else None
