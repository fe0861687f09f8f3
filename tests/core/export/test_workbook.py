import io
import zipfile
from dataclasses import replace
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from tourcast_core.chart import Axis, Band, Bars, Chart, HeatMap, Line, Points
from tourcast_core.export import export, workbook
from tourcast_core.periods import Period
from tourcast_core.result import PERIOD, SERIES, Column, Format, Table


@pytest.fixture
def saved(tmp_path):
    def save(result):
        export(result, tmp_path / "out.xlsx")
        return openpyxl.load_workbook(tmp_path / "out.xlsx")

    return save


def test_numbers_are_numbers_with_formats(saved, result):
    sheet = saved(result)["Markets"]
    assert [cell.value for cell in sheet[1]] == ["Series", "Visitors", "Error", "Size"]
    assert [cell.value for cell in sheet[2]][1:] == [pytest.approx(1e6 / 3, rel=1e-15), None, None]
    assert [cell.number_format for cell in sheet[3]][1:] == ["#,##0", "#,##0.0%", "#,##0"]
    assert [cell.row for cell in sheet["C"][1:] if cell.font.bold] == [3]
    assert sheet.freeze_panes == "A2"


def test_text_stays_text(saved, result, names):
    book = saved(result)
    assert [(c.value, c.data_type) for c in book["Markets"]["A"][1:]] == [(n, "s") for n in names]
    assert [(c.value, c.data_type) for c in book["Notes"][2]][2] == ("=1+1", "s")


@pytest.mark.parametrize(
    "text", ["<r>" + "x" * 40_000 + "</r>", "😀" * 20_000], ids=["tag", "wide"]
)
def test_text_is_cut_to_what_a_cell_holds(saved, result, text):
    table = Table.of_rows("long", "Long", [SERIES], [[text]])
    cell = saved(replace(result, tables=(table,)))["Long"]["A2"].value
    assert text.startswith(cell)
    assert len(cell.encode("utf-16-le")) // 2 in (32_766, 32_767)


def test_the_record_says_what_made_it(saved, result):
    record = dict(saved(result)["About"].values)
    expected = {"Data hash": "00ff", "Until": "2019-12", "TourCast version": "9.9"}
    assert record.items() >= (expected | {"Source": "The bureau"}).items()


def test_any_title_makes_a_sheet(saved, result):
    titles = ["a/b:c", "A B C", "'quoted'", "x" * 40, "x" * 41, "History", "[]", "notes"]
    empty = replace(result.table(), frame=result.table().frame.head(0))
    book = saved(replace(result, tables=tuple(replace(empty, title=title) for title in titles)))
    assert book.sheetnames == [
        *("a b c", "A B C (2)", "quoted", "x" * 31, "x" * 27 + " (2)", "History (2)", "Table"),
        *("notes", "Notes (2)", "Charts", "Chart data", "About"),
    ]


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(saved, result, monkeypatch):
    monkeypatch.setattr(workbook, "_MOST_ROWS", 4)
    frame = pd.DataFrame({"x": np.arange(9.0)})
    table = Table("t", "Long", (Column("x", "X", Format.AMOUNT),), frame)
    book = saved(replace(result, tables=(table,)))
    found = [[cell.value for cell in book[name]["A"]] for name in ("Long", "Long (2)", "Long (3)")]
    assert found == [["X", 0, 1, 2, 3], ["X", 4, 5, 6, 7], ["X", 8]]


def test_a_full_sheet_ends_on_the_last_row_that_xlsxwriter_takes():
    sheet = xlsxwriter.Workbook(io.BytesIO()).add_worksheet()
    assert [sheet.write_number(workbook._MOST_ROWS + k, 0, 1) for k in (0, 1)] == [0, -1]


def test_a_broken_letter_from_the_command_line_does_not_stop_it(saved, result):
    table = Table("t", "T", (SERIES,), pd.DataFrame({"series": ["caf\udce9"]}, dtype=object))
    assert saved(replace(result, tables=(table,)))["T"]["A2"].value == "caf?"


def test_it_opens_on_the_table_that_suits_people(saved, result):
    tables = result.table(), replace(result.table(), id="across", title="Across")
    assert saved(replace(result, tables=tables, first_shown="across")).active.title == "Across"


def test_periods_are_dates_and_names_that_look_like_them_are_not(saved, result):
    periods = ["2024-07", "2024-07-15", "2024", "2024-Q3", "2024/25", "1899-12", "2024-13"]
    table = Table.of_rows("t", "T", (SERIES, PERIOD), [(text, text) for text in periods])
    sheet = saved(replace(result, tables=(table,)))["T"]
    assert [cell.value for cell in sheet["A"][1:]] == periods
    dates = [datetime(2024, 7, 1), datetime(2024, 7, 15), 2024]
    assert [cell.value for cell in sheet["B"][1:]] == dates + periods[3:]
    assert [cell.number_format for cell in sheet["B"][1:3]] == ["yyyy-mm", "yyyy-mm-dd"]


def plotted(book, series):
    sheet, cells = series.val.numRef.f.split("!")
    return np.array([row[0].value for row in book[sheet.strip("'")][cells.replace("$", "")]], float)


def test_a_forecast_is_a_native_chart_whose_areas_stack_up_to_its_ranges(saved, result):
    first, y = Period.parse("2024-01"), np.array([-5.0, 7.0, 6.0])
    days = first.days(3)
    layers = (
        Band("Wide", days, y - 3, y + 4),
        Band("Narrow", days, y - 1, y + 2),
        Line("=A1", days, y),
    )
    chart = Chart("c", "=SUM(A1)", "", Axis(calendar=first), Axis("Data!A1"), layers)
    book = saved(replace(result, charts=(chart,)))
    areas, lines = book["Charts"]._charts[0]._charts
    edges = np.cumsum([plotted(book, series) for series in areas.series], axis=0)
    np.testing.assert_allclose(edges, [y - 3, y - 1, y + 2, y + 4])
    np.testing.assert_allclose(plotted(book, lines.series[0]), y)
    assert lines.series[0].tx.strRef.f.startswith("'Chart data'!")
    assert not [c for row in book["Chart data"] for c in row if c.data_type == "f"]
    assert book["Chart data"]["A1"].value == "=SUM(A1)"


def test_bars_points_and_maps_keep_their_figures(saved, result):
    x, y = np.arange(3.0), np.array([4.0, np.nan, 6.0])
    names = Axis(categories=("=A1", "B", "C"))
    charts = (
        Chart("bars", "Bars", "", Axis(), names, (Bars("", x, y),)),
        Chart(
            "points", "Points", "", Axis(), Axis(), (Points("P", x, y, names=("=A1", "", "a!B2")),)
        ),
        Chart("map", "Map", "", Axis(), Axis(), (HeatMap("Score", x, x[:1], y[None] * 11),)),
        Chart("none", "Nothing", "", Axis(), Axis(), (Line("", x, y * np.nan),)),
    )
    book = saved(replace(result, charts=charts))
    bars, points = book["Charts"]._charts
    np.testing.assert_array_equal(plotted(book, bars.series[0]), y)
    assert bars.barDir == "bar" and points.tagname == "scatterChart"
    assert (0, 44, None, 66) in [row[:4] for row in book["Chart data"].values]


def test_charts_past_the_limit_are_left_out_second_ones_first(result, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_CHARTS", 3)
    charts = [replace(result.chart(), series=s, finding=s + n) for s in "AB" for n in "12"]
    (remark,) = export(replace(result, charts=tuple(charts)), tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert [v for (v,) in book["Charts"].values if v and len(v) == 2] == ["A1", "A2", "B1"]
    assert "3 of the 4 charts" in remark and dict(book["About"].values)["Left out"] == remark


def test_one_table_makes_a_workbook_of_its_own(result, tmp_path):
    export(result, tmp_path / "out.xlsx", table=result.table())
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames == ["Markets", "About"]


def test_a_row_is_as_tall_as_its_wrapped_text_within_excels_limit(saved, result):
    table = Table.of_rows("t", "Long", [SERIES], [["Short"], ["word " * 30], ["word " * 6000]])
    rows = saved(replace(result, tables=(table,)))["Long"].row_dimensions
    assert [rows[row].height for row in (2, 3, 4)] == [None, 30, 405]


@pytest.mark.parametrize(("first", "dated"), [("1899-07", False), ("1900-03", True)])
def test_a_chart_has_a_date_axis_only_where_excel_has_dates(result, tmp_path, first, dated):
    start = Period.parse(first)
    line = Line("Actual", start.days(12).astype(float), np.arange(12.0))
    chart = Chart("c", "T", "", Axis(calendar=start), Axis(), (line,))
    export(replace(result, charts=(chart,)), tmp_path / "out.xlsx")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert (b"<c:dateAx>" in book.read("xl/charts/chart1.xml")) is dated
