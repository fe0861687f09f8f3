"""Reading tables as people save them: bytes -> grid of cells -> layout -> series."""

from tourcast_core.importing.choices import ImportChoices
from tourcast_core.importing.reader import Imported, read_file

__all__ = ["ImportChoices", "Imported", "read_file"]
