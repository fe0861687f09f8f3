"""The planner's work: the data as read, its edits, the settings and the issued forecasts.

Every part is a frozen dataclass of plain values, so a job can read it while the window goes on,
and undoing is going back to an earlier Project. Importing this package does not load pandas.
"""

from tourcast_core.project.data import Data
from tourcast_core.project.history import History
from tourcast_core.project.parts import Source
from tourcast_core.project.project import SUFFIX, Project, is_project

__all__ = ["SUFFIX", "Data", "History", "Project", "Source", "is_project"]
