"""Under whose name a project keeps each setting."""

from tourcast_core.analyses.base import Scope
from tourcast_core.project.project import SHARED
from tourcast_core.settings import Field, fields_of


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
