from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tourcast_core.errors import TourCastError
from tourcast_core.export import export
from tourcast_core.result import Column, Format, Table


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


def test_a_table_too_long_for_excel_is_refused_and_not_cut(saved, result):
    frame = pd.DataFrame({"x": np.zeros(2**20)})
    table = Table("t", "Long", (Column("x", "X", Format.AMOUNT),), frame)
    with pytest.raises(TourCastError, match="Save it as CSV"):
        saved(replace(result, tables=(table,)))
