"""The outlook that a tourism board publishes: markets by year, with its own figures and aims."""

from tourcast_core.analyses.outlook.plan import Planned, planned
from tourcast_core.analyses.outlook.settings import OutlookSettings

__all__ = ["OutlookSettings", "Planned", "planned"]
