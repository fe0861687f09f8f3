"""The Data and Results docks, and the window around them."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QApplication, QLabel

from tests.gui import made
from tourcast_core.result import SERIES, Column, Format, Table
from tourcast_gui import theme
from tourcast_gui.app import wait_for_jobs


def notes(window):
    QApplication.processEvents()
    return [n.text() for n in window.results.notes.findChildren(QLabel) if not n.isHidden()]


def test_search_finds_one_of_ten_thousand_series(window):
    window.session.adopt(made.project([f"Market {n}" for n in range(10_000)]))
    wait_for_jobs(window.session)
    made.type_in(window.data.search, "9876 market")
    assert window.data.count.text() == "1 of 10,000 series"
    made.select(window, 0)
    (one,) = window.data.model.series
    assert window.session.selected == one.name == "Market 9876"
    assert (window.data.model.score(one), window.data.model.remark(one)) == ("0.25", "Fair")


def test_a_table_sorts_with_gaps_last_and_marks_the_best(forecast):
    view = forecast.results.view
    view.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert made.cells(forecast, 1) == ["A", "b", "c"]
    view.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    assert made.cells(forecast, 2) == ["12,000", "9,500", "–"]
    fonts = [view.model().index(row, 2).data(Qt.ItemDataRole.FontRole) for row in range(3)]
    assert [font is not None for font in fonts] == [False, True, False]
    QLocale.setDefault(QLocale("de_DE"))
    assert made.cells(forecast, 2)[0] == "12.000"


def test_a_long_table_is_narrowed_and_sorted(window):
    values = np.random.default_rng(1).permutation(200_000)
    frame = pd.DataFrame({"series": np.where(values % 2, "odd", "even"), "n": values})
    table = Table("long", "Long", (SERIES, Column("n", "N", Format.INTEGER)), frame)
    model = window.results.view.present(table)
    model.keep_only("even")
    model.sort(1, Qt.SortOrder.DescendingOrder)
    assert (model.rowCount(), model.index(0, 1).data()) == (100_000, "199,998")


def test_the_filter_and_notes_follow_the_selected_series(forecast):
    made.select(forecast, 1)
    assert made.cells(forecast, 0) == [made.NAMES[1]] * 3
    assert "<b>Own</b>" in notes(forecast) and "=SUM(A1): Short." in notes(forecast)
    assert "Calm." not in notes(forecast)
    forecast.results.only.click()
    assert len(made.cells(forecast, 0)) == 9


def test_copied_cells_have_headings_and_no_formula(forecast):
    made.select(forecast, 2)
    made.press(forecast, forecast.results.copy)
    assert QApplication.clipboard().text().splitlines() == [
        "Series\tModel\tError",
        "'=SUM(A1)\tb\t12000",
        "'=SUM(A1)\tA\t9500",
        "'=SUM(A1)\tc\t",
    ]
    forecast.results.view.selectColumn(1)
    made.press(forecast, forecast.results.copy)
    assert QApplication.clipboard().text().split() == ["Model", "b", "A", "c"]


def test_users_text_is_never_markup(forecast):
    made.select(forecast, 1)
    named = [label for label in forecast.findChildren(QLabel) if "<b>" in label.text()]
    assert {label.textFormat() for label in named} == {Qt.TextFormat.PlainText}
    assert "&lt;b&gt;" in forecast.data.model.index(1).data(Qt.ItemDataRole.ToolTipRole)
    assert forecast.results.only.text() == "Only <b>R&&D</b>"
    assert "<i>Visitors</i>" in forecast.charts.view.axes["left"].label.toPlainText()


def test_layout_and_appearance_are_remembered_and_the_layout_resets(start, window):
    window.docks["data"].close()
    window.commands.appearances["dark"].trigger()
    window.close()
    theme.apply("light")
    again = start(made.ENTRIES)
    assert theme.current().dark and not again.docks["data"].isVisible()
    again.commands.reset_layout.trigger()
    assert again.docks["data"].isVisible()
