"""Forms built from Settings fields."""

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QApplication, QPushButton

from tests.gui import made
from tourcast_gui.widgets import focus


def run(window):
    made.press(window, window.panels["forecast"].run)
    return window.session.shown.result.provenance.settings


def test_an_untouched_form_gives_the_defaults(window):
    assert run(window) == made.Everything()


def test_every_kind_of_field_reaches_the_analysis(window):
    editors = window.panels["forecast"].form.editors
    made.GATE.set()
    for name, text in (
        ("horizon", "12"),
        ("share", "0.25"),
        ("steps", "2, 4 6"),
        ("until", "2023"),
    ):
        made.type_in(editors[name].line, text)
    made.pick(editors["model"].box, "Second")
    made.pick(editors["year_start"].box, "July")
    editors["hold"].box.click()
    for name in ("members", "series"):
        made.pick_line(editors[name], 1).close()
    editors["events"].edit.click()
    events = made.dialog(window)
    events.add.click()
    events.add.click()
    made.type_in(events.table.cellWidget(1, 1).line, "Expo")
    made.pick_line(events.table.cellWidget(1, 2), 1)
    events.table.cellWidget(0, 0).click()
    made.type_in(events.table.cellWidget(0, 4).line, "-1")
    events.ok.click()
    assert events.problem.text() == "Row 1: Size must be at least 0, not -1.0."
    made.type_in(events.table.cellWidget(0, 4).line, "")
    assert not events.table.horizontalScrollBar().isVisible()
    events.ok.click()
    assert run(window) == made.Everything(
        horizon=12,
        share=0.25,
        steps=(2, 4, 6),
        until="2023",
        model="b",
        year_start=7,
        hold=True,
        members=("b",),
        series=(made.NAMES[1],),
        events=(made.Event(name="Expo", market="Japan"),),
    )
    assert window.charts.chart.series == made.NAMES[1]


def test_numbers_are_typed_in_the_users_locale(window):
    QLocale.setDefault(QLocale("de_DE"))
    made.type_in(window.panels["forecast"].form.editors["share"].line, "0,125")
    assert run(window).share == 0.125


@pytest.mark.parametrize(("text", "words"), [("soon", "a whole number"), ("61", "at most 60")])
def test_a_value_that_cannot_be_used_is_named_and_nothing_runs(window, text, words):
    form = window.panels["forecast"].form
    made.type_in(form.editors["horizon"].line, text)
    assert words in form.problem.text()
    made.press(window, window.panels["forecast"].run)
    assert words in window.banner.message.text()
    assert "forecast" not in window.session.runs


def test_the_scope_is_shared_and_a_change_marks_the_result_out_of_date(forecast):
    own, other = forecast.panels["forecast"], forecast.panels["other"]
    assert not forecast.charts.stale.isVisible()
    made.pick(other.form.editors["scale"].box, "Yearly")
    assert own.form.editors["scale"].box.currentText() == "Yearly"
    assert own.form.toggle.text() == "Advanced (1 changed)"
    assert forecast.charts.stale.isVisible()
    made.press(forecast, forecast.charts.rerun)
    assert not forecast.charts.stale.isVisible()
    own.reset.click()
    assert other.form.editors["scale"].box.currentText() == "As in the data"
    assert forecast.charts.stale.isVisible()


def test_going_out_of_date_moves_nothing(forecast):
    def places():
        for _ in range(5):  # each layout tells the one around it in a turn of its own
            QApplication.processEvents()
        plot = forecast.charts.view.plot
        return (
            plot.mapTo(forecast, plot.pos()),
            plot.size(),
            forecast.centralWidget().minimumSizeHint(),
        )

    before = places()
    forecast.session.drafts.change("forecast", {"horizon": 3})
    assert forecast.charts.stale.isVisible() and places() == before


def test_reset_keeps_the_planners_rows_which_their_own_dialog_can_clear(window):
    panel, drafts = window.panels["forecast"], window.session.drafts
    events = (made.Event(name="Games"), made.Event(name="Fair"))
    drafts.change("forecast", {"horizon": 3, "events": events})
    panel.reset.click()
    assert drafts.changes("forecast") == {"events": events} and panel.reset.isHidden()
    panel.form.editors["events"].edit.click()
    made.dialog(window).clear.click()
    made.press(window, made.dialog(window).ok)
    assert drafts.changes("forecast") == {}


def test_advanced_unfolds_with_its_values_in_tab_order_and_stays_open_after_an_edit(window):
    panel = window.panels["forecast"]
    window.go_to("forecast")
    window.session.drafts.change("forecast", {"until": "2022-06"})
    panel.form.toggle.click()
    window.edits.remove.trigger()
    QApplication.processEvents()
    stops = list(focus.stops(panel))
    folded = stops[stops.index(panel.form.toggle) + 1 : stops.index(panel.run)]
    labels = [field.label for field in window.session.drafts.fields("forecast") if field.advanced]
    assert [stop.accessibleName() for stop in folded] == labels
    assert folded[labels.index("Until")].text() == "2022-06"


def test_a_follow_up_fills_the_form_and_runs(forecast):
    (step,) = (b for b in forecast.results.notes.findChildren(QPushButton) if not b.isHidden())
    made.press(forecast, step)
    assert forecast.panels["forecast"].form.editors["events"].summary.text() == "Closure"
    assert made.dialog(forecast).table.cellWidget(0, 1).line.text() == "Closure"
    assert forecast.commands.undo.text() == "&Undo Add the closure"
    assert forecast.session.shown.result.provenance.settings.events == (made.Event(name="Closure"),)
    assert not forecast.charts.stale.isVisible()
