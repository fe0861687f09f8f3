"""What a command works on: a data file or a project, and the settings saved with it."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tourcast_core.analyses.base import Analysis
from tourcast_core.cli.terminal import tidy_interrupts
from tourcast_core.errors import TourCastError
from tourcast_core.export.files import check_target
from tourcast_core.project import SUFFIX, Project, is_project
from tourcast_core.project.owners import owner_of
from tourcast_core.project.storage import check_name, open_project, save_project
from tourcast_core.settings import Settings, fields_of


def load_project(path: Path, only: str | None = None) -> Project:
    if not is_project(path):
        raise TourCastError(
            f"{path.name} is not a project. Make one with "
            f"“tourcast read {path.name} --save plan{SUFFIX}”, or save one in the window."
        )
    opened = open_project(path, only=only)
    if opened.warning:
        _warn(opened.warning)
    return opened.project


def merged(
    project: Project, id: str, settings: type[Settings], typed: Mapping[str, Any]
) -> dict[str, Any]:
    """The project's settings, except where an option gives another value."""
    values = {}
    for field in fields_of(settings):
        saved = project.value(owner_of(id, field), field)
        values[field.name] = value = typed.get(field.name, saved)
        if issubclass(field.type, Settings) and (
            unused := tuple(r for r in saved if r not in value)
        ):
            _warn(
                f"{field.flag} replaces the project's whole table. Left out: {field.spell(unused)}."
            )
    return values


def with_typed(project: Project, analysis: Analysis[Any], typed: Mapping[str, Any]) -> Project:
    for field in fields_of(analysis.settings):
        if field.name in typed:
            project = project.with_setting(owner_of(analysis.id, field), field, typed[field.name])
    return project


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


def _warn(text: str) -> None:
    print(f"Warning: {text}", file=sys.stderr)
