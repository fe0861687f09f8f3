"""TourCast from Python: a pandas table in, a pandas table out.

Each analysis is a function named after its command, and gives the same figures.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from tourcast_core import analyses
from tourcast_core.analyses.base import Analysis
from tourcast_core.analyses.listing import READ
from tourcast_core.errors import TourCastError
from tourcast_core.export import export
from tourcast_core.export.files import check_target
from tourcast_core.frames import series_in
from tourcast_core.importing import ImportChoices, read_file
from tourcast_core.progress import Progress
from tourcast_core.project import Project, Source, is_project
from tourcast_core.project.owners import merged
from tourcast_core.project.reading import with_imported
from tourcast_core.project.storage import open_project
from tourcast_core.result import Note, Result
from tourcast_core.settings import Field, Settings, fields_of

Input: TypeAlias = "pd.DataFrame | pd.Series[Any] | str | os.PathLike[str]"

# In a pandas table, only how its periods are written can be in doubt.
_ABOUT_PERIODS = {
    "date_order",
    "era",
    "fiscal_name",
    "fiscal_start",
    "week_dates",
    "week_start",
    "year",
}
# The files behind each result, which `save` must not replace.
_FILES: WeakKeyDictionary[Result, tuple[Path, ...]] = WeakKeyDictionary()


class TourCastWarning(UserWarning):
    """A note that must not be missed, such as a series that was left out."""


def run(
    analysis: str, data: Input, /, *, progress: Progress | None = None, **settings: Any
) -> Result:
    """All the tables, charts and notes of one analysis, such as "forecast".

    `data` is a wide or long DataFrame, a Series, or the path of a data file or a project.
    `settings` are those of the analysis, and any choices for reading the data.
    """
    ids = [entry.id for entry in analyses.ANALYSES]
    if analysis not in ids:
        raise TourCastError(f"There is no analysis “{analysis}”. Choose from: {', '.join(ids)}.")
    return _run(analyses.load(analysis), data, settings, progress)


def read(data: Input, /, **choices: Any) -> pd.DataFrame:
    """A long table: series, period, value, label, unit, and kind (count or rate)."""
    frame = _main_table(_run(READ, data, choices))
    return frame.astype(dict.fromkeys(frame.columns.drop("value"), str))


def save(result: Result, path: str | os.PathLike[str]) -> None:
    """Write a result in the format that the ending names, as the command line's --out does."""
    sources = _FILES.get(result, ())
    check_target(Path(path), sources)
    for remark in export(result, Path(path), sources=sources):
        warnings.warn(remark, TourCastWarning, stacklevel=2)


@dataclass(frozen=True)
class _MainTable:
    """An analysis as a function that returns its main table. `run` returns the rest."""

    analysis: str

    def __call__(self, data: Input, /, **settings: Any) -> pd.DataFrame:
        return _main_table(run(self.analysis, data, **settings))


def __getattr__(name: str) -> _MainTable:
    """`forecast`, `predictivity` and so on come from the registry, so none is listed twice."""
    if any(entry.id == name for entry in analyses.ANALYSES):
        return _MainTable(name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    own = ["TourCastError", "TourCastWarning", "read", "run", "save"]
    return [*own, *(entry.id for entry in analyses.ANALYSES)]


def _main_table(result: Result) -> pd.DataFrame:
    for note in result.notes:
        if note.warning:
            warnings.warn(str(note), TourCastWarning, stacklevel=3)
    table = result.table()
    # A copy, since an analysis may remember its figures for the next run.
    return table.frame[[column.key for column in table.columns]].copy()


def _run(
    analysis: Analysis[Any], data: Input, given: Mapping[str, Any], progress: Progress | None = None
) -> Result:
    reading = _reading_choices(data) - {field.name for field in fields_of(analysis.settings)}
    values = _values(analysis.settings, {k: v for k, v in given.items() if k not in reading})
    choices = _values(ImportChoices, {k: v for k, v in given.items() if k in reading})
    project, notes = _opened(data, ImportChoices(**choices))
    settings = merged(project, analysis.id, analysis.settings, values)
    result = analysis.run(project.series, settings, progress)
    result = replace(result, notes=(*notes, *result.notes))
    if isinstance(data, str | os.PathLike):
        _FILES[result] = (Path(data).resolve(), *project.paths)
    return result


def _reading_choices(data: Input) -> set[str]:
    if not isinstance(data, str | os.PathLike):
        return _ABOUT_PERIODS
    return set() if is_project(Path(data)) else {f.name for f in fields_of(ImportChoices)}


def _opened(data: Input, choices: ImportChoices) -> tuple[Project, tuple[Note, ...]]:
    if not isinstance(data, str | os.PathLike):
        return Project.of(Source("", series_in(data, choices))), ()
    if is_project(path := Path(data)):
        opened = open_project(path)
        dropped = (Note(opened.warning, warning=True),) if opened.warning else ()
        return opened.project, (*dropped, *opened.project.data.notes)
    imported = read_file(path, choices)
    return Project.of(with_imported(Source(path.stem), imported)), imported.notes


def _values(settings: type[Settings], given: Mapping[str, Any]) -> dict[str, Any]:
    fields = {field.name: field for field in fields_of(settings)}
    for name in given:
        if name not in fields:
            raise TourCastError(f"There is no setting “{name}”. Choose from: {', '.join(fields)}.")
    return {name: _value(fields[name], value) for name, value in given.items()}


def _value(field: Field, value: Any) -> Any:
    if not field.many:
        return _item(field, value)
    if pd.api.types.is_list_like(value) and not isinstance(value, Mapping):
        return tuple(_item(field, item) for item in value)
    return () if value is None else (_item(field, value),)


def _item(field: Field, item: Any) -> Any:
    if issubclass(field.type, Settings) and isinstance(item, Mapping):
        return field.type(**_values(field.type, item))
    if field.editor == "period" and item is not None:
        return str(item).removesuffix(" 00:00:00")  # a year, a date, or a pandas period
    return item.item() if isinstance(item, np.generic) else item
