"""The planner's work: the data as read, the edits made to it, and the analyses' settings.

Every part is a frozen dataclass of plain values, so a job can read it while the window goes on,
and undoing is going back to an earlier Project. Importing this package does not load pandas.
"""

from tourcast_core.project.data import Data
from tourcast_core.project.history import History
from tourcast_core.project.parts import Source
from tourcast_core.project.project import Project

__all__ = ["Data", "History", "Project", "Source"]
