"""Hand-made analyses that use every kind of setting and layer, and a user who drives them."""

import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from tourcast_core.analyses import Entry
from tourcast_core.analyses.base import Analysis, Scope
from tourcast_core.chart import Axis, Band, Bars, Chart, HeatMap, Line, Points, Span, Tone
from tourcast_core.periods import Period
from tourcast_core.project import Project, Source
from tourcast_core.result import SERIES, Best, Column, FollowUp, Format, Note, Result, Table
from tourcast_core.series import Series
from tourcast_core.settings import Settings, setting
from tourcast_gui.app import wait_for_jobs
from tourcast_gui.widgets.dialog import Dialog
from tourcast_gui.widgets.ticks import PickList

GATE = threading.Event()  # a held forecast waits for this
NAMES = ("Japan", "<b>R&D</b>", "=SUM(A1)")


@dataclass(frozen=True, kw_only=True)
class Event(Settings):
    name: str = setting("", "Name", "What happened.", unset="Unnamed")
    market: str | None = setting(None, "Market", "Where.", editor="series", unset="All")
    start: str | None = setting(None, "Start", "When.", editor="period")
    size: float = setting(1.0, "Size", "How much.", minimum=0)


@dataclass(frozen=True, kw_only=True)
class Everything(Scope):
    horizon: int | None = setting(None, "Periods ahead", "How far.", minimum=1, maximum=60)
    share: float = setting(0.5, "Share", "A fraction.")
    model: str = setting("a", "Model", "Which.", choices={"a": "First", "b": "Second"})
    members: tuple[str, ...] = setting((), "Members", "Which.", choices={"a": "A", "b": "B"})
    steps: tuple[int, ...] = setting((1, 3), "Steps", "Several.", minimum=1)
    hold: bool = setting(False, "Hold", "Wait for the gate.")
    events: tuple[Event, ...] = setting((), "Events", "The planner's own.")


@dataclass(frozen=True)
class MadeEntry(Entry):
    analysis: Analysis

    def load(self):
        return self.analysis


def project(names=NAMES):
    values = 1000 + 10 * np.arange(48.0) + 100 * np.sin(np.arange(48) * np.pi / 6)
    first = Period.parse("2020-01")
    series = tuple(Series(n, first, values * i) for i, n in enumerate(names, 1))
    return Project.of(Source("Made", series, Path("made.csv")))


def history(one):
    days, ahead = one.days, (one.last + 1).days(6)
    level = np.full(6, one.values[-1])
    layers = (
        Span("Closure", days[0] + 90, days[0] + 270),
        Band("Likely range", ahead, level - 100, level + 100),
        Line("Actual", days, one.values),
        Line("Forecast", ahead, level, Tone.FORECAST, dashed=True),
    )
    x, y = Axis(calendar=one.first), Axis("<i>Visitors</i>")
    return Chart("history", f"History of {one.name}", f"{one.name} grows.", x, y, layers, one.name)


def shared_charts():
    at, names = np.arange(3), Axis(categories=NAMES)
    shares, lengths = Axis("Share", percent=True), np.array([0.1, 0.25, -0.05])
    heat = HeatMap("Score", np.arange(1, 5), np.arange(3, 6), np.arange(12.0).reshape(3, 4))
    dots = Points("Markets", np.array([0.1, 0.2, 0.4]), lengths, names=NAMES)
    return (
        Chart("flat", "Flat", "Flat bars.", shares, names, (Bars("Share", at, lengths),)),
        Chart("upright", "Upright", "Bars.", names, shares, (Bars("Share", at, lengths),)),
        Chart("heat", "Heat", "A map.", Axis("Delay"), Axis("Dimension"), (heat,)),
        Chart("dots", "Dots", "Points.", Axis("Score"), shares, (dots,)),
    )


def overview(panel, settings, progress):
    columns = (SERIES, Column("wpe_predictivity", "Score", Format.SCORE), Column("grade", "Grade"))
    table = Table.of_rows("all", "All", columns, [(s.name, 0.25, "Fair") for s in panel.chosen])
    return Result("Overview", (table,), tuple(map(history, panel.chosen[:5])))


def forecast(panel, settings, progress):
    columns = (
        SERIES,
        Column("model", "Model"),
        Column("error", "Error", Format.AMOUNT, best=Best.LOWEST),
    )
    errors = (("b", 12000), ("A", 9500), ("c", np.nan))
    rows = [(one.name, *error) for one in panel.chosen for error in errors]
    result = Result(
        "Forecast",
        tuple(Table.of_rows(f"t{n}", f"Table {n}", columns, rows, ("series",)) for n in range(16)),
        (*map(history, panel.chosen), *shared_charts()),
        (Note("Calm.", NAMES[0]), Note("<b>Own</b>", NAMES[1]), Note("Short.", NAMES[2], True)),
        (FollowUp("Add the closure", "forecast", {"events": [Event(name="Closure")]}),),
    )
    if settings.hold:
        progress.begin("Holding", 4)
        progress.preview(lambda: result)
        while not GATE.wait(0.005):
            progress.check()
    return result


def broken(panel, settings, progress):
    raise ZeroDivisionError("a fault of our own")


ENTRIES = (
    MadeEntry("overview", "Overview", "", None, Analysis("overview", Scope, overview)),
    MadeEntry(
        "forecast", "Forecast", "All.", "forecast", Analysis("forecast", Everything, forecast)
    ),
    MadeEntry("second", "Second", "", "other", Analysis("second", Scope, overview)),
    MadeEntry("broken", "Broken", "", "other", Analysis("broken", Scope, broken)),
)


def click(widget, at=None):
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())


def press(window, widget):
    click(widget)
    wait_for_jobs(window.session)


def type_in(line, text):
    line.selectAll()
    QTest.keyClick(line, Qt.Key.Key_Delete)
    QTest.keyClicks(line, text)


def type_in_cell(window, row, column, text):
    """Returns the cell's editor, still open."""
    view = window.results.view
    view.setCurrentIndex(view.shown.index(row, column))
    QTest.keyClicks(view, text[0])
    editor = view.indexWidget(view.currentIndex())
    QTest.keyClicks(editor, text[1:])
    return editor


def enter(window, editor):
    QTest.keyClick(editor, Qt.Key.Key_Return)
    QApplication.processEvents()
    wait_for_jobs(window.session)
    QApplication.processEvents()


def activate(window):
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)


def pick(box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())


def pick_line(editor, line):
    """Opens an editor's list and clicks the words of a line. Returns the list."""
    editor.summary.click()
    (popup,) = (one for one in editor.findChildren(PickList) if one.isVisible())
    click(popup.list.viewport(), popup.list.visualRect(popup.model.index(line)).center())
    return popup


def select(window, row):
    view = window.data.list
    click(view.viewport(), view.visualRect(view.model().index(row)).center())


def answer_dialog(window, path):
    (dialog,) = (d for d in window.findChildren(QFileDialog) if d.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    wait_for_jobs(window.session)


def dialog(window):
    """The one dialog that is open."""
    (found,) = (d for d in window.findChildren(Dialog) if d.isVisible())
    return found


def cells(window, column):
    model = window.results.view.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]
