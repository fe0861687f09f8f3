"""Under whose name a project keeps each setting, and how a script's settings join them."""

from collections.abc import Mapping
from typing import Any, TypeVar

from tourcast_core.analyses.base import Scope
from tourcast_core.project.project import SHARED, Project
from tourcast_core.settings import Field, Settings, fields_of

S = TypeVar("S", bound=Settings)


def owner_of(analysis: str, field: Field) -> str:
    """The outlook is made from the forecast, so the two have one set of the forecast's settings."""
    if any(one.name == field.name for one in fields_of(Scope)):
        return SHARED
    if analysis == "report":  # It presents the outlook, and has no settings of its own.
        analysis = "outlook"
    if analysis == "outlook":
        from tourcast_core.analyses.forecast import ForecastSettings  # loads numba

        if any(one.name == field.name for one in fields_of(ForecastSettings)):
            return "forecast"
    return analysis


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
