"""What the centre shows while nothing is open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QWidget

from tourcast_core.export.text import shortened
from tourcast_core.project import is_project
from tourcast_core.samples import SAMPLES
from tourcast_gui.files import Files
from tourcast_gui.text import label, tip
from tourcast_gui.widgets.parts import Card, button, column, empty, masthead, row, scrolling

_MOST_RECENT = 3


class WelcomePanel(Card):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files = files
        purpose = "See how predictable each market is, forecast it, and export the result."
        heading = masthead("TourCast", purpose)
        self.open = button("Open a file…", files.choose_file, "primary")
        hint = label(
            "or drop a project or a download (Excel, CSV or zip) here, or paste a table",
            "muted",
        )
        opening = row(self.open, hint, gap=12)
        opening.setStretch(1, 1)
        samples = column(label("Try a sample", "heading"), gap=2)
        self.samples = [button(s.title, partial(files.open_sample, s), "link") for s in SAMPLES]
        for sample, link in zip(SAMPLES, self.samples, strict=True):
            samples.addSpacing(4)
            samples.addWidget(link)
            samples.addWidget(label(sample.description, "muted"))
        self._recent: QBoxLayout = column(gap=2)
        page, sheet = QWidget(maximumWidth=640), QWidget()
        column(None, heading, opening, self._recent, samples, None, on=page, margin=16, gap=18)
        row(page, on=sheet)
        column(scrolling(sheet), on=self, margin=2)
        files.recent_changed.connect(self._list_recent)
        self._list_recent()

    def _list_recent(self) -> None:
        empty(self._recent)
        for heading, projects in (("Recent projects", True), ("Recent data files", False)):
            if paths := [path for path in self._files.recent if is_project(path) is projects]:
                self._recent.addWidget(label(heading, "heading"))
                self._link(paths[:_MOST_RECENT])

    def _link(self, paths: list[Path]) -> None:
        for path in paths:
            link = button(shortened(path.name, 70), partial(self._files.open, path), "link")
            link.setToolTip(tip(str(path)))
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)
