"""Opening, adding and pasting, and the import dialog, with the real importer."""

import gzip
import zipfile
from fnmatch import fnmatch

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QPushButton

from tests.gui import made
from tourcast_core.importing import Role
from tourcast_gui.app import wait_for_jobs
from tourcast_gui.importing.sheet import tint
from tourcast_gui.widgets.dialog import Dialog

CLEAN = "Month,Japan,Korea\n2024-01,1,5\n2024-02,2,6\n2024-03,3,7\n2024-04,4,8\n"
DASHED = "Month,Japan,Korea,China\n2024-01,1,5,9\n2024-02,-,6,9\n2024-03,3,7,8\n"
NO_YEAR = "Month,Japan,Korea\nJanuary,{},5\nFebruary,2,6\nMarch,3,7\nApril,4,8\n"


@pytest.fixture
def window(start):
    return start(made.ENTRIES)


@pytest.fixture
def bring(window, tmp_path):
    def bring(name, text, command=None):
        (tmp_path / name).write_text(text)
        (command or window.commands.open).trigger()
        made.answer_dialog(window, tmp_path / name)

    return bring


def asking(window):
    return any(dialog.isVisible() for dialog in window.findChildren(Dialog))


def answer(window, words):
    QApplication.processEvents()
    buttons = made.dialog(window).findChildren(QPushButton)
    made.press(window, next(b for b in buttons if b.isVisible() and words in b.text()))


def accept(window):
    made.press(window, made.dialog(window).ok)


def data(window):
    return {one.name: one.values.tolist() for one in window.data.model.series}


def test_a_clean_file_just_opens_and_can_be_checked(window, bring):
    bring("clean.csv", CLEAN)
    assert not asking(window) and list(data(window)) == ["Japan", "Korea"]
    window.edits.remove.trigger()
    made.press(window, window.data.check)
    dialog = made.dialog(window)
    cells = [dialog.sheet.model.index(*at) for at in ((1, 0), (0, 1), (1, 1))]
    assert [cell.data() for cell in cells] == ["2024-01", "Japan", "1"]
    assert [cell.data(Qt.ItemDataRole.BackgroundRole) for cell in cells] == [
        tint(role) for role in (Role.PERIOD, Role.LABEL, Role.VALUE)
    ]
    assert dialog.picker.chart.layers[0].y.tolist() == [1, 2, 3, 4]
    accept(window)
    assert list(data(window)) == ["Korea"]


def test_files_and_pasted_tables_join_one_project(window, bring):
    bring("clean.csv", CLEAN)
    bring("seats.csv", CLEAN.replace("Korea", "Seats"), window.commands.add)
    QApplication.clipboard().setText("Year\tBeds\n2021\t7\n2022\t8\n2023\t9\n")
    window.commands.paste.trigger()
    wait_for_jobs(window.session)
    assert list(data(window)) == ["Japan", "Korea", "Japan (seats)", "Seats", "Beds"]
    assert window.session.selected == "Beds"
    assert window.commands.undo.text() == "&Undo Add Pasted table"


def test_opening_over_edits_asks_and_can_be_undone(window, bring):
    bring("clean.csv", CLEAN)
    window.edits.remove.trigger()
    for answers, left in (
        (["Cancel"], ["Korea"]),
        (["Start afresh", "Cancel"], ["Korea"]),
        (["Start afresh", "Don't save"], ["Japan", "Seats"]),
    ):
        bring("seats.csv", CLEAN.replace("Korea", "Seats"))
        for words in answers:
            answer(window, words)
        assert list(data(window)) == left
    window.commands.undo.trigger()
    assert list(data(window)) == ["Korea"]


def test_starting_afresh_can_save_the_work_first(window, bring, tmp_path):
    bring("clean.csv", CLEAN)
    window.edits.remove.trigger()
    bring("seats.csv", CLEAN.replace("Korea", "Seats"))
    answer(window, "Start afresh")
    accept(window)
    made.answer_dialog(window, tmp_path / "Kept")
    assert list(data(window)) == ["Japan", "Seats"]
    window.files.open(tmp_path / "Kept.tourcast")
    wait_for_jobs(window.session)
    assert list(data(window)) == ["Korea"]


@pytest.mark.parametrize("name", ["download.zip", "download.csv.gz"])
def test_a_packed_download_is_offered_and_opens(window, tmp_path, name):
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        archive.writestr("arrivals.csv", CLEAN)
    (tmp_path / "download.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    window.commands.open.trigger()
    patterns = window.findChild(QFileDialog).selectedNameFilter().partition("(")[2][:-1].split()
    assert any(fnmatch(name, pattern) for pattern in patterns)
    made.answer_dialog(window, tmp_path / name)
    assert data(window) == {"Japan": [1, 2, 3, 4], "Korea": [5, 6, 7, 8]}


def test_a_title_runs_on_over_empty_cells(window, bring):
    bring("titled.csv", f"Visitor arrivals by country of residence,,\n{CLEAN}")
    made.press(window, window.data.check)
    table = made.dialog(window).sheet.table
    assert [table.columnSpan(row, 0) for row in range(3)] == [3, 1, 1]


def test_one_click_corrects_a_guess_and_next_months_file_follows(window, bring):
    bring("march.csv", DASHED)
    if not asking(window):
        made.press(window, window.data.check)
    answer(window, "Zero")
    accept(window)
    assert data(window)["Japan"] == [1, 0, 3]
    bring("another name.csv", DASHED + "2024-04,-,8,7\n")
    assert not asking(window) and data(window)["Japan"] == [1, 0, 3, 0]
    assert "as you chose last time" in window.session.project.data.notes[0].text


def test_a_year_is_asked_for_and_never_given_to_another_file(window, bring):
    bring("a.csv", NO_YEAR.format(1))
    dialog = made.dialog(window)
    assert not dialog.ok.isEnabled() and "--" not in dialog.question.message.text()
    made.type_in(dialog.question.editor.line, "2019")
    answer(window, "Use this")
    accept(window)
    assert str(window.session.project.series[0].first) == "2019-01"
    bring("b.csv", NO_YEAR.format(9))
    assert made.dialog(window).reading.preview.error.field == "year"
    answer(window, "Cancel")
    bring("a.csv", NO_YEAR.format(1))
    assert not asking(window) and window.session.project.name == "a"


def test_conflicting_figures_are_asked_about_in_every_file(window, bring):
    bring("a.csv", CLEAN + "2024-04,40,8\n")
    answer(window, "Keep the last")
    accept(window)
    assert data(window)["Japan"] == [1, 2, 3, 40]
    bring("b.csv", CLEAN + "2024-04,41,8\n")
    assert "Keep the last" in made.dialog(window).question.message.text()


def test_a_column_that_was_left_out_is_switched_on(window, bring):
    rows = "".join(f"2024-0{n},{100 + n},{n}.5\n" for n in range(1, 7))
    bring("growth.csv", "Month,Arrivals,% change on previous year\n" + rows)
    if not asking(window):
        made.press(window, window.data.check)
    assert made.dialog(window).picker.model.rowCount() == 1
    answer(window, "Switch on")
    accept(window)
    assert list(data(window).values())[1][:2] == [1.5, 2.5]


def test_the_periods_are_pointed_at(window, bring):
    rows = "".join(f"2024-0{n},2023-0{n},{n}\n" for n in range(1, 7))
    bring("two.csv", "Month,Month,Arrivals\n" + rows)
    if not asking(window):
        made.press(window, window.data.check)
    sheet = made.dialog(window).sheet
    sheet.table.horizontalHeader().sectionClicked.emit(1)
    menu = sheet.findChild(QMenu)
    made.click(menu, menu.actionGeometry(menu.actions()[0]).center())
    wait_for_jobs(window.session)
    accept(window)
    assert str(window.session.project.series[0].first) == "2023-01"


def test_a_typed_choice_must_be_read_before_it_can_be_accepted(qtbot, window, bring):
    bring("clean.csv", CLEAN)
    made.press(window, window.data.check)
    dialog = made.dialog(window)
    made.type_in(dialog.form.editors["header_rows"].line, "lots")
    qtbot.waitUntil(dialog.problem.isVisible)
    assert not dialog.ok.isEnabled()
    answer(window, "Forget my choices")
    made.type_in(dialog.form.editors["exclude"].line, "Japan")
    assert not dialog.ok.isEnabled()
    qtbot.waitUntil(dialog.ok.isEnabled)
    accept(window)
    assert list(data(window)) == ["Korea"]


def test_thousands_of_series_are_searched_and_the_ticks_remembered(window, bring):
    rows = [f"Town {n},{year},{n + year}\n" for year in range(2019, 2024) for n in range(3000)]
    bring("towns.csv", "Town,Year,Nights\n" + "".join(rows[:-3000]))
    picker = made.dialog(window).picker
    made.type_in(picker.search, "town 299")
    made.click(picker.only)
    QTest.keyClick(picker.list, Qt.Key.Key_Space)
    assert picker.count.text() == "12 of 3,000 ticked"
    accept(window)
    bring("towns again.csv", "Town,Year,Nights\n" + "".join(rows))
    assert not asking(window) and [len(values) for values in data(window).values()] == [5] * 12


def test_a_refused_file_can_still_be_looked_at(window, bring):
    bring("undated.csv", "Market,Visitors\nJapan,12\nKorea,15\n")
    if not asking(window):
        made.click(window.banner.look)
    assert made.dialog(window).sheet.model.index(1, 0).data() == "Japan"
    assert not made.dialog(window).ok.isEnabled()


@pytest.mark.parametrize(
    ("number", "words", "first"), [(13, "2019", "2019-01"), (26, "last", "20"), (28, "ISO", "201")]
)
def test_the_ambiguous_published_files_open_after_one_click(window, shared, number, words, first):
    (path,) = shared.glob(f"data/published/{number}-*")
    window.files.open(path)
    wait_for_jobs(window.session)
    answer(window, words)
    accept(window)
    assert not asking(window) and str(window.session.project.series[0].first).startswith(first)
