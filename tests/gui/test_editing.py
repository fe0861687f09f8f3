"""Editing series through the menus and their dialogs, and undoing it."""

from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from tests.gui import made
from tourcast_core.series import Kind
from tourcast_gui.app import wait_for_jobs


def names(window):
    return [one.name for one in window.data.model.series]


def name_it(window, text):
    dialog = made.dialog(window)
    made.type_in(dialog.findChild(QLineEdit), text)
    made.press(window, dialog.ok)
    return dialog


def test_a_rename_carries_the_events_along_and_undoes(window):
    form = lambda: window.panels["forecast"].form  # noqa: E731
    form().editors["events"].edit.click()
    made.pick_line(made.dialog(window).table.cellWidget(0, 2), 1)
    made.dialog(window).ok.click()
    made.press(window, window.panels["forecast"].run)
    window.edits.rename.trigger()
    assert "already" in name_it(window, made.NAMES[2]).problem.text()
    name_it(window, "Nippon")
    assert names(window)[0] == window.session.selected == window.charts.chart.series == "Nippon"
    assert form().editors["events"].summary.text() == "Nippon"
    assert window.session.out_of_date(window.session.runs["forecast"])
    assert window.commands.undo.text() == "&Undo Rename Japan"
    window.commands.undo.trigger()
    assert (names(window)[0], form().editors["events"].summary.text()) == ("Japan", "Japan")
    assert not window.session.out_of_date(window.session.runs["forecast"])
    window.commands.undo.trigger()
    assert form().editors["events"].value() == ()
    for _ in range(2):
        window.commands.redo.trigger()
    assert form().editors["events"].value() == (made.Event(market="Nippon"),)
    assert not window.commands.redo.isEnabled()


def test_a_typed_setting_undoes_in_one_step(window):
    line = window.panels["forecast"].form.editors["horizon"].line
    made.type_in(line, "36")
    assert window.commands.undo.text() == "&Undo Change Periods ahead"
    window.commands.undo.trigger()
    assert (line.text(), window.commands.undo.text()) == ("", "&Undo Open Made")
    window.commands.undo.trigger()
    assert window.welcome.isVisible() and window.session.runs == {}


def test_selected_series_are_summed_from_the_context_menu(window):
    view, before = window.data.list, window.session.project.series
    where = view.visualRect(view.model().index(2)).center()
    control = Qt.KeyboardModifier.ControlModifier
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, control, where)
    view.customContextMenuRequested.emit(QPoint())
    made.click(window.edits.menu, window.edits.menu.actionGeometry(window.edits.group).center())
    made.dialog(window).findChild(QCheckBox).click()
    name_it(window, "Other")
    assert names(window) == [made.NAMES[1], "Other"]
    assert window.data.chosen[0].values.tolist() == (before[0].values + before[2].values).tolist()
    window.edits.restore.trigger()
    assert names(window) == [*made.NAMES, "Other"]


def test_remove_selects_the_next_and_keeps_the_last(window):
    made.select(window, 1)
    for left in (made.NAMES[2], "Japan", "Japan"):
        window.edits.remove.trigger()
        assert window.session.selected == left
    assert "must stay" in window.banner.message.text() and window.banner.isVisible()


def test_a_rate_is_averaged_into_fiscal_years(window):
    values = window.session.project.series[0].values
    window.edits.kinds[Kind.RATE].trigger()
    window.edits.coarsen.trigger()
    scale, month = made.dialog(window).findChildren(QComboBox)
    assert scale.currentText() == "Quarterly"
    made.pick(scale, "Yearly")
    made.pick(month, "July")
    made.press(window, made.dialog(window).ok)
    (one,) = window.data.chosen
    assert (str(one.first), len(one)) == ("2020/21", 3)
    assert abs(one.values[0] - values[6:18].mean()) < 1e-9


def test_corrections_never_bring_back_data_that_was_replaced_meanwhile(window):
    window.edits.values.trigger()
    dialog = made.dialog(window)
    dialog.model.correct(0, 1.0)
    window.session.adopt(made.project(("Later",)))
    made.press(window, dialog.ok)
    assert "The data has changed" in dialog.problem.text()
    assert [one.name for one in window.session.project.series] == ["Later"]


def test_a_value_is_corrected_in_the_users_locale(qtbot, forecast):
    window = forecast
    QLocale.setDefault(QLocale("de_DE"))
    window.edits.values.trigger()
    dialog = made.dialog(window)

    def enter(row, text):
        index = dialog.model.index(row, 1)
        dialog.table.setCurrentIndex(index)
        dialog.table.edit(index)
        made.type_in(dialog.table.indexWidget(index), text)
        QTest.keyClick(dialog.table.indexWidget(index), Qt.Key.Key_Return)
        qtbot.waitUntil(lambda: dialog.table.indexWidget(index) is None)

    enter(0, "many")
    assert "not a number" in dialog.problem.text()
    enter(0, "2.500,5")
    enter(1, "")
    enter(2, "7")
    dialog.back.click()
    assert [dialog.model.index(0, place).data() for place in (1, 2)] == ["2.500,5", "1.000"]
    dialog.ok.click()
    wait_for_jobs(window.session)
    fixes = window.session.project.data.edit_of("Japan").corrections
    assert [(str(f.period), f.value) for f in fixes] == [("2020-01", 2500.5), ("2020-02", None)]
    assert window.charts.stale.isVisible()


def test_the_overview_follows_the_planners_shocks(window):
    window.panels["forecast"].form.editors["shocks"].edit.click()
    dialog = made.dialog(window)
    made.type_in(dialog.table.cellWidget(0, 1).line, "spring")
    dialog.ok.click()
    assert dialog.problem.text().startswith("Row 1: “spring” is not a period.")
    made.type_in(dialog.table.cellWidget(0, 1).line, "2021-03")
    made.press(window, dialog.ok)
    (shock,) = window.session.runs["overview"].result.provenance.settings.shocks
    assert shock.since == "2021-03" and not window.charts.stale.isVisible()


def test_quitting_with_edits_asks_first(window):
    window.edits.remove.trigger()
    window.leave()
    made.dialog(window).cancel.click()
    assert window.isVisible()
    window.leave()
    made.dialog(window).drastic.click()
    assert not window.isVisible()


def test_edits_to_many_series_are_jobs_and_none_is_lost_to_another(window):
    session = window.session
    session.adopt(made.project([f"Market {number}" for number in range(300)]))
    window.edits.kinds[Kind.RATE].trigger()
    session.select("Market 1")
    window.edits.remove.trigger()
    assert len(session.project.series) == 300
    wait_for_jobs(session)
    first, second, *_ = session.project.series
    assert (first.kind, second.name) == (Kind.RATE, "Market 2")
