"""What the centre shows while nothing is open."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLabel, QWidget

from tourcast_core.export.text import shortened
from tourcast_core.samples import SAMPLES
from tourcast_gui import theme
from tourcast_gui.files import Files
from tourcast_gui.text import label, tip
from tourcast_gui.widgets.parts import Card, button, column, empty, row, scrolling

_MOST_RECENT = 5


class WelcomePanel(Card):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files = files
        logo = QLabel()
        logo.setPixmap(theme.icon("tourcast").pixmap(56, 56))
        name = column(
            label("TourCast", "title"),
            label(
                "See how predictable each market is, forecast it, and export the result.", "muted"
            ),
            gap=0,
        )
        heading = row(logo, name, gap=14)
        heading.setStretch(1, 1)
        self.open = button("Open a data file…", files.choose_file, "primary")
        hint = label(
            "or drop an Excel or CSV file here, just as you downloaded it, or paste a table",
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
        column(None, heading, opening, samples, self._recent, None, on=page, margin=16, gap=18)
        row(page, on=sheet)
        column(scrolling(sheet), on=self, margin=2)
        files.recent_changed.connect(self._list_recent)
        self._list_recent()

    def _list_recent(self) -> None:
        empty(self._recent)
        if recent := self._files.recent[:_MOST_RECENT]:
            self._recent.addWidget(label("Recent files", "heading"))
        for path in recent:
            link = button(shortened(path.name, 70), partial(self._files.open, path), "link")
            link.setToolTip(tip(str(path)))
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)
