"""What a planner reads and reaches: plain words, their own numbers, and the keyboard."""

import re

import pytest
from PySide6.QtCore import QLocale, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAccessible, QAction, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QWidget

from tests.core.made import closure, monthly, seasonal
from tests.gui import made
from tourcast_core.combine import COMBINERS
from tourcast_core.models import BY_ID
from tourcast_core.project import Project, Source
from tourcast_core.result import Format
from tourcast_core.samples import SAMPLES
from tourcast_gui.app import wait_for_jobs
from tourcast_gui.text import localised, read_number
from tourcast_gui.widgets import focus
from tourcast_gui.widgets.rows_editor import RowsEditor

CODE = re.compile(
    r"\b\w+_\w+|\b[a-z]+[A-Z][a-z]+|\b(nan|inf|True|False|NaT)\b|--[a-z]|[{}]|\w=\w|<NA>"
    r"|\b[A-Z][a-z]+\.[A-Z]{2}|\(\)|\['"
)
IDS = {*BY_ID, *(combiner.id for combiner in COMBINERS)}


def words_in(root):
    for widget in root.findChildren(QWidget):
        yield from (widget.toolTip(), widget.accessibleName(), widget.accessibleDescription())
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QLineEdit):
            yield from (widget.text(), widget.placeholderText())
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
    yield from (action.text() for action in root.findChildren(QAction))


def words_of(result):
    yield from (one.text for one in result.notes)
    yield from (one.label for one in result.follow_ups)
    for chart in result.charts:
        yield from (chart.title, chart.finding, *(layer.label for layer in chart.layers))
        for axis in (chart.x, chart.y):
            yield from (axis.label, *(axis.categories or ()))
    for table in result.tables:
        yield table.title
        for column in table.columns:
            yield from (column.label, column.help)
            if column.format is Format.TEXT:
                yield from map(column.spell, table.frame[column.key].unique())


def nameless(root):
    """The controls that a screen reader could not name."""
    faces = ((stop, QAccessible.queryAccessibleInterface(stop)) for stop in focus.stops(root))
    return [s for s, face in faces if not (s.accessibleName() or face.text(QAccessible.Text.Name))]


def test_no_identifier_shows_and_every_control_has_a_name_in_any_analysis(start):
    window = start()
    session, words = window.session, set()
    series = [monthly(k * seasonal(120, seed=k) * closure(120, 84), name=f"M{k}") for k in (1, 2)]
    session.adopt(Project.of(Source("Made", tuple(series))))
    window.track.ask_to_issue()
    made.press(window, made.dialog(window).ok)
    for id, entry in session.entries.items():
        session.run(id)
        wait_for_jobs(session)
        said = {*words_of(session.runs[id].result)}
        assert "None" not in said, id  # in a form it is plain English
        words |= {*said, *words_in(window)}
        if panel := window.panels.get(entry.panel):
            panel.form.toggle.setChecked(True)
            for editor in panel.form.editors.values():
                words |= {*(editor.field.choices or {}).values()}
                if isinstance(editor, RowsEditor):
                    editor.edit.click()
                    words |= {*words_in(dialog := made.dialog(window))}
                    assert not nameless(dialog)
                    assert dialog.focusWidget().accessibleName()  # an editor, and not Remove
                    dialog.close()
        assert not nameless(window)
    assert len(words) > 500
    assert not [text for text in words if text in IDS or CODE.search(text)]


def test_tab_goes_through_the_panels_in_reading_order_and_never_behind_a_tab(forecast):
    made.activate(forecast)
    forecast.find_series()
    visited, panel = [], forecast.panels["forecast"]
    while (current := QApplication.focusWidget()) not in visited:
        visited.append(current)
        QTest.keyClick(current, Qt.Key.Key_Tab)
    line = panel.form.editors["horizon"].line
    order = [forecast.data.search, forecast.charts.chooser, line, panel.run, forecast.results.view]
    assert [one for one in visited if one in order] == order
    assert forecast.panels["other"].run not in visited
    QTest.keyClick(current, Qt.Key.Key_3, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.focusWidget() is forecast.panels["other"].chooser


def test_the_first_start_has_the_forecast_panel_in_front(start):
    window = start()
    assert [name for name in window.panels if window.docks[name].x() >= 0] == ["forecast"]


def test_the_chart_keeps_its_room_on_a_small_screen(forecast):
    forecast.showNormal()
    forecast.resize(960, 520)
    forecast.reset_layout()
    QApplication.processEvents()
    assert forecast.charts.width() > 0.45 * 960


def test_resetting_the_layout_keeps_the_windows_size(start):
    window = start()
    window.showNormal()
    window.resize(1366, 600)
    window.docks["results"].close()
    window.reset_layout()
    QApplication.processEvents()
    assert window.height() == 600
    assert window.docks["results"].isVisible()


def test_a_search_that_finds_nothing_says_so_and_leaves_nothing_to_edit(window):
    made.type_in(window.data.search, "Atlantis")
    assert window.data.hint.isVisible() and "No series" in window.data.hint.text()
    assert not window.edits.coarsen.isEnabled() and not window.edits.rename.isEnabled()


def test_keys_turn_through_the_charts(forecast):
    made.activate(forecast)
    for key, title in ((Qt.Key.Key_PageDown, "Flat"), (Qt.Key.Key_PageUp, "History of Japan")):
        QTest.keyClick(forecast.data.search, key, Qt.KeyboardModifier.ControlModifier)
        assert forecast.charts.chart.title == title


def test_a_dropped_file_opens_and_is_recent_until_the_list_is_cleared(start, tmp_path):
    window, data, path = start(made.ENTRIES), QMimeData(), tmp_path / "island.csv"
    assert "Open a file" in window.data.hint.text() and window.data.hint.isVisible()
    path.write_bytes(SAMPLES[1].path.read_bytes())
    data.setUrls([QUrl.fromLocalFile(path)])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *keys))
    wait_for_jobs(window.session)
    assert window.files.recent == [path] and not window.data.hint.isVisible()
    window.commands.recent.actions()[-1].trigger()
    assert not window.files.recent


@pytest.fixture
def german():
    before = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    yield
    QLocale.setDefault(before)


def test_sentences_take_the_users_marks_and_leave_names_and_dates(german):
    assert localised("3.22 million (250,000 to 1,250,000.5), 0.815.") == (
        "3,22 million (250.000 to 1.250.000,5), 0,815."
    )
    untouched = "GM(1,1) on 1.6.2025, “1,234.5” in v1.2: 1.500 Gäste"
    assert localised(untouched) == untouched


def test_typed_numbers_are_read_as_a_german_means_them(german):
    typed = {"1,5": 1.5, "1.500": 1500, "1.5": 1.5, "0.125": 0.125, "-0.125": -0.125, "nan": None}
    assert {text: read_number(text) for text in typed} == typed
