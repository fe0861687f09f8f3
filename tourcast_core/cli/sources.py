"""Opening and saving the project that a command works on."""

from __future__ import annotations

import sys
from pathlib import Path

from tourcast_core.cli.interrupts import tidy_interrupts
from tourcast_core.errors import TourCastError
from tourcast_core.export.files import check_target
from tourcast_core.project import SUFFIX, Project, is_project
from tourcast_core.project.storage import check_name, open_project, save_project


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
