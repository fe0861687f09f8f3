"""The Export dialog: what to save or copy, and in which format."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QDialogButtonBox,
    QFormLayout,
    QRadioButton,
)

from tourcast_core.errors import TourCastError
from tourcast_core.export import FORMATS, Content, safe_file_name
from tourcast_core.export.text import shortened
from tourcast_gui.exporting import copy_chart, copy_table, start_export, whole_report
from tourcast_gui.text import label
from tourcast_gui.widgets.dialog import Dialog
from tourcast_gui.widgets.parts import button, column
from tourcast_gui.widgets.picture_form import PictureForm

if TYPE_CHECKING:
    from tourcast_core.chart import Chart
    from tourcast_core.result import Result, Table
    from tourcast_gui.main_window import MainWindow


@dataclass(frozen=True)
class Offer:
    """Something to export. If it is `whole`, every analysis is run for it."""

    text: str
    keys: str
    contents: tuple[Content, ...]
    whole: bool = False


OFFERS = {
    "report": Offer("&Report for the board", "Ctrl+E", ("report",), whole=True),
    "workbook": Offer("&Workbook of everything", "", ("workbook",), whole=True),
    "result": Offer("This re&sult", "", ("workbook", "report")),
    "chart": Offer("This &chart", "Ctrl+Shift+E", ("chart",)),
    "table": Offer("This &table", "", ("table",)),
}


class ExportDialog(Dialog):
    topic = "exporting.md"

    def __init__(self, window: MainWindow, offer: str) -> None:
        super().__init__(window, "Export", "Save…", self._choose_file)
        self._window, self._session = window, window.session
        run = self._session.shown
        self._result = run.result if run and not run.partial else None
        self._chart, self._table = window.charts.chart, window.results.table
        self.choices: dict[str, QRadioButton] = {}
        group, listing = QButtonGroup(self), column(gap=2)
        for id, about in self._descriptions().items():
            choice = self.choices[id] = QRadioButton(OFFERS[id].text)
            choice.setEnabled(bool(about))
            choice.setAccessibleDescription(about)
            choice.toggled.connect(self._offer_formats)
            group.addButton(choice)
            words = label(about or "None is shown.", "muted")
            words.setContentsMargins(24, 0, 0, 6)
            listing.addWidget(choice)
            listing.addWidget(words)
        self.format, form = QComboBox(), QFormLayout()
        form.addRow("&Format", self.format)
        self.picture = PictureForm(form, self)
        self.copy = button("Copy", self._copy)
        self.copy.setToolTip("Put it on the clipboard, to paste into another program")
        self.buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        stale = "The result that is shown is out of date. Run it again to bring it up to date."
        self._stale = label(stale if run and self._session.out_of_date(run) else "", "error")
        self.format.currentIndexChanged.connect(self._fit_picture)
        self.setMinimumWidth(520)
        self.present(listing, form, self._stale, None)
        self.choices[offer].setChecked(True)

    def _descriptions(self) -> dict[str, str]:
        def named(part: Result | Chart | Table | None, words: str) -> str:
            return f"“{shortened(part.title, 50)}”{words}" if part and self._result else ""

        return {
            "report": "The outlook, a page per market, predictivity, past accuracy and method.",
            "workbook": "All the report's figures, with charts that can be restyled in Excel.",
            "result": named(self._result, ", with its tables, charts and notes."),
            "chart": named(self._chart, ", as a picture."),
            "table": named(self._table, ", with every series."),
        }

    @property
    def _chosen(self) -> str:
        return next(id for id, choice in self.choices.items() if choice.isChecked())

    def _offer_formats(self, checked: bool) -> None:
        if not checked:
            return
        offer = OFFERS[self._chosen]
        self.format.clear()
        for each in FORMATS:
            if set(each.contents) & set(offer.contents):
                self.format.addItem(f"{each.title} (*{each.suffix})", each.suffix)
        self.picture.offer(self._chosen == "chart")
        self.copy.setVisible(self._chosen in ("chart", "table"))
        self._stale.setVisible(bool(self._stale.text()) and not offer.whole)
        self.complain("")
        self.adjustSize()

    def _fit_picture(self) -> None:
        self.picture.count_pixels(self.format.currentData() == ".png")

    def _choose_file(self) -> None:
        session, chosen, ending = self._session, self._chosen, self.format.currentData()
        chart = self._chart if chosen == "chart" else None
        table = self._table if chosen == "table" else None
        size = self.picture.value() if chart else None
        shown = None if OFFERS[chosen].whole else self._result
        make = (lambda _: shown) if shown else whole_report(session)
        part = chart or table or shown
        name = safe_file_name(f"{part.title if part else 'Outlook'} - {session.project.name}")
        endings = [self.format.itemData(index) for index in range(self.format.count())]

        files = self._window.files

        def save(path: Path) -> None:
            whole = path.with_name(path.name + ending)
            # A name with a dot in it, such as "Plan v1.2", gets no ending from the file dialog.
            if not (path.suffix[1:].isalpha() or whole.exists()):
                path = whole
            if path.suffix.lower() in endings:
                files.saving.see_through(start_export(session, make, path, table, chart, size))
            else:
                advice = f"Cannot save “{path.name}”: end its name with {' or '.join(endings)}."
                session.report(TourCastError(advice))

        files.choose_export(name, self.format.currentText(), ending, save)

    def _copy(self) -> None:
        try:
            if self._chosen == "chart" and self._chart:
                copy_chart(self._session, self._chart, self.picture.value())
            elif self._table:
                copy_table(self._session, self._table)
        except TourCastError as problem:
            self.complain(str(problem))
        else:
            self.accept()
