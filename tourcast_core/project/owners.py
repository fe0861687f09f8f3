"""Under whose name a project keeps each setting."""

from tourcast_core.analyses.base import Scope
from tourcast_core.project.project import SHARED
from tourcast_core.settings import Field, fields_of


def owner_of(analysis: str, field: Field) -> str:
    return SHARED if any(one.name == field.name for one in fields_of(Scope)) else analysis
