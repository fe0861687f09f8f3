"""What a command works on: a data file or a project, and the settings saved with it."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from tourcast_core.cli.terminal import tidy_interrupts
from tourcast_core.errors import TourCastError
from tourcast_core.export.files import check_target
from tourcast_core.project import SUFFIX, Project, is_project
from tourcast_core.project.owners import owner_of
from tourcast_core.project.storage import check_name, open_project, save_project
from tourcast_core.settings import Field, Settings, fields_of

S = TypeVar("S", bound=Settings)


def load_project(path: Path, shared_only: bool = False) -> Project:
    if not is_project(path):
        raise TourCastError(
            f"{path.name} is not a project. Make one with "
            f"“tourcast read {path.name} --save plan{SUFFIX}”, or save one in the window."
        )
    opened = open_project(path, shared_only=shared_only)
    if opened.warning:
        print(f"Warning: {opened.warning}", file=sys.stderr)
    return opened.project


def with_typed(
    project: Project, id: str, settings: type[Settings], typed: Mapping[str, Any]
) -> Project:
    """Names are saved as the data spells them, since a project passes over any others."""
    for field in fields_of(settings):
        if field.name in typed:
            owner, value = owner_of(id, field), project.spelled_right(field, typed[field.name])
            value = _joined(field, project.value(owner, field), value)
            project = project.with_setting(owner, field, value)
    return project


def merged(project: Project, id: str, settings: type[S], typed: Mapping[str, Any]) -> S:
    """The project's settings, with the options as typed: a name may be in any letter case."""
    values = {}
    for field in fields_of(settings):
        values[field.name] = saved = project.value(owner_of(id, field), field)
        if field.name in typed:
            values[field.name] = _joined(field, saved, typed[field.name])
    return settings(**values)


def _joined(field: Field, saved: Any, typed: Any) -> Any:
    """An option replaces its setting. Rows are added to their table, so that none is lost."""
    if typed and issubclass(field.type, Settings):
        return *(row for row in saved if row not in typed), *typed
    return typed


def check_saving(path: Path, opened: Path) -> None:
    check_name(path)
    check_target(path)
    if path.exists() and not (opened.exists() and path.samefile(opened)):
        raise TourCastError(
            f"{path.name} is there already, and its work would be lost. Choose another name, "
            "or bring new data into it with “tourcast refresh”."
        )


def store(project: Project, path: Path) -> None:
    with tidy_interrupts():
        save_project(project, path)
