import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from tests.core.made import closure, monthly, seasonal
from tests.gui.made import enter, type_in_cell
from tourcast_core.errors import TourCastError
from tourcast_core.project import Project, Source
from tourcast_gui.app import wait_for_jobs
from tourcast_gui.widgets.rows_editor import RowsDialog
from tourcast_gui.widgets.table_typing import read_entry


@pytest.fixture
def outlook(start):
    a, b, c = (k * seasonal(120, seed=k) * closure(120, 70) for k in (1, 2, 3))
    columns = {"a": a, "b": b, "Total": a + b + 0.2 * c}
    window = start()
    series = tuple(monthly(values, name=name) for name, values in columns.items())
    window.session.adopt(Project.of(Source("Made", series)))
    window.session.run("outlook")
    wait_for_jobs(window.session)
    return window


def figure(window, name):
    return window.results.table.frame.set_index("series")["2016"][name]


def type_in(window, row, text):
    return type_in_cell(window, row, window.results.view.shown.columnCount() - 1, text)


def test_a_typed_override_shows_by_itself_and_undoes(outlook):
    session, before, total = outlook.session, figure(outlook, "b"), figure(outlook, "Total")
    enter(outlook, type_in(outlook, 1, "+10% New route"))
    assert figure(outlook, "b") == pytest.approx(1.1 * before)
    assert figure(outlook, "Total") == pytest.approx(total + 0.1 * before)
    assert outlook.results.view.currentIndex().row() == 1
    assert "New route" in outlook.results.view.currentIndex().data(Qt.ItemDataRole.ToolTipRole)
    session.undo()
    wait_for_jobs(session)
    assert figure(outlook, "b") == before
    assert not session.out_of_date(session.shown)


def test_an_outlook_that_redoes_itself_does_not_hide_what_was_asked_for_since(outlook):
    session, before = outlook.session, outlook.session.shown
    session.drafts.change("outlook", {"base_year": "2012"})
    session.run("predictivity")
    session.jobs.cancel("predictivity")
    session.show("overview")
    wait_for_jobs(session)
    assert session.runs["outlook"] is not before and session.shown.analysis == "overview"


def test_delete_brings_back_the_model_and_removes_no_series(outlook):
    before, view = figure(outlook, "Other"), outlook.results.view
    enter(outlook, type_in(outlook, 2, "5,000"))
    assert figure(outlook, "Other") == pytest.approx(5000)
    outlook.activateWindow()
    QTest.qWaitForWindowActive(outlook)
    view.setFocus()
    QTest.keyClick(view, Qt.Key.Key_Delete)
    wait_for_jobs(outlook.session)
    assert figure(outlook, "Other") == before
    assert len(outlook.session.project.series) == 3


def test_a_result_that_lands_does_not_take_away_what_is_being_typed(outlook):
    QTest.keyClick(type_in(outlook, 0, "100k"), Qt.Key.Key_Return)
    QApplication.processEvents()
    editor = type_in(outlook, 1, "200k")
    wait_for_jobs(outlook.session)
    enter(outlook, editor)
    assert [figure(outlook, name) for name in "ab"] == pytest.approx([1e5, 2e5])


def test_the_forecast_and_the_outlook_share_their_settings(outlook):
    session = outlook.session
    session.drafts.change("outlook", {"horizon": 6, "by": "monthly"})
    assert session.drafts.changes("forecast") == {"horizon": 6}
    assert not session.jobs.running("outlook")
    assert session.out_of_date(session.shown)


@pytest.mark.parametrize(
    ("analysis", "step", "rows"),
    [
        ("forecast", "Edit the shocks", 3),
        ("outlook", "Edit the totals", 1),
        ("outlook", "Add low", 3),
    ],
)
def test_a_next_step_opens_its_editor(outlook, analysis, step, rows):
    outlook.session.run(analysis)
    wait_for_jobs(outlook.session)
    buttons = outlook.results.notes.findChildren(QPushButton)
    [button for button in buttons if button.text().startswith(step)][-1].click()
    (dialog,) = outlook.findChildren(RowsDialog)
    assert dialog.isVisible()
    assert dialog.table.rowCount() == rows
    dialog.ok.click()
    wait_for_jobs(outlook.session)
    assert not outlook.session.out_of_date(outlook.session.shown)


@pytest.mark.parametrize(
    ("locale", "text", "entry"),
    [
        ("en_GB", "2,500,000 board's view", (2.5e6, None, "board's view")),
        ("en_GB", "2.5m, 2 new routes", (2.5e6, None, "2 new routes")),
        ("en_GB", "900 more flights", (900, None, "more flights")),
        ("en_GB", "-7.5 %", (None, -7.5, "")),
        ("de_DE", "2.500.000", (2.5e6, None, "")),
        ("de_DE", "+2,5% Messe", (None, 2.5, "Messe")),
        ("fr_FR", "2 500 000", (2.5e6, None, "")),
    ],
)
def test_entries_are_read_as_people_type_them(locale, text, entry):
    QLocale.setDefault(QLocale(locale))
    try:
        assert tuple(read_entry(text).values()) == entry
    finally:
        QLocale.setDefault(QLocale("en_GB"))


@pytest.mark.parametrize("text", ["75%", "+500", "lots", "1.2.3", "2.5x", "1,500x", "1e6", "2,5"])
def test_unclear_entries_are_refused(text):
    QLocale.setDefault(QLocale("en_GB"))
    with pytest.raises(TourCastError, match="was not entered"):
        read_entry(text)
