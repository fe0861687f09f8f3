"""Reading tables as people save them: bytes -> grid of cells -> layout -> series."""

from tourcast_core.importing.choices import Changes, ImportChoices, Question
from tourcast_core.importing.findings import Assumption, LeftOut
from tourcast_core.importing.previews import Preview, Role, SheetPreview, preview
from tourcast_core.importing.reader import Imported, read_file, read_text

__all__ = [
    "Assumption",
    "Changes",
    "ImportChoices",
    "Imported",
    "LeftOut",
    "Preview",
    "Question",
    "Role",
    "SheetPreview",
    "preview",
    "read_file",
    "read_text",
]
