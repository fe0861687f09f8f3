import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tourcast_core.export import export
from tourcast_core.export.numbers import best_rows, decimals, spelled
from tourcast_core.export.tables import aligned, write_csv
from tourcast_core.result import SERIES, Best, Column, Format, Table

VALUE = Column("value", "Visitors", Format.AMOUNT, best=Best.HIGHEST)
TEXTS = st.text(st.characters(codec="utf-8", min_codepoint=1))


@given(st.lists(st.tuples(TEXTS, st.none() | st.floats(allow_nan=False))))
def test_csv_for_programs_reads_back_exactly(rows):
    stream = io.BytesIO()
    write_csv(Table.of_rows("t", "T", (SERIES, VALUE), rows), stream)
    header, *back = csv.reader(io.StringIO(stream.getvalue().decode(), newline=""))
    assert header == ["series", "value"]
    assert [(name, float(value) if value else None) for name, value in back] == rows


def test_csv_for_excel_disarms_formulas_and_nothing_else(result, tmp_path):
    names = ["=SUM(A1)", " @x", "+A1", "-1+A1", "-5%", "Côte", "a=b"]
    table = Table.of_rows("t", "T", (SERIES, VALUE), [(name, -2.5) for name in names])
    export(result, tmp_path / "t.csv", table=table)
    assert (tmp_path / "t.csv").read_text("utf-8-sig").splitlines()[1:] == [
        f"{name},-2.5" for name in ("'=SUM(A1)", "' @x", "'+A1", "'-1+A1", "-5%", "Côte", "a=b")
    ]


def test_aligned_text_allows_for_wide_letters_and_drops_control_codes():
    rows = [("日本", 1234567.4), ("a\x1b\nb", None)]
    assert aligned(Table.of_rows("t", "T", (SERIES, VALUE), rows)).splitlines() == [
        "Series   Visitors",
        "------  ---------",
        "日本    1,234,567",
        "a b",
    ]


@pytest.mark.parametrize(
    ("values", "places"),
    [
        ([12345.6, 99000.1], 0),
        ([3, 5, 0], 0),
        ([71.25, 80.5], 1),
        ([0.712, 1e6], 3),
        ([0.001] + [5000.5] * 30, 0),
        ([np.nan, np.inf], 0),
    ],
)
def test_amounts_keep_three_figures(values, places):
    assert decimals(Format.AMOUNT, values) == places


def test_the_best_is_marked_within_each_group_that_has_rivals():
    rows = [("a", 1), ("b", 7), ("a", 3), ("a", 3), ("b", None), ("c", None)]
    table = Table.of_rows("t", "T", (SERIES, VALUE), rows, ("series",))
    assert np.flatnonzero(best_rows(table, VALUE)).tolist() == [2, 3]
    table = Table.of_rows("t", "T", (SERIES, VALUE), rows)
    assert np.flatnonzero(best_rows(table, VALUE)).tolist() == [1]
    assert best_rows(Table.of_rows("t", "T", (SERIES, VALUE), []), VALUE).size == 0


def test_each_series_has_the_decimals_that_suit_it():
    columns = (SERIES, *(Column(key, key, Format.AMOUNT) for key in "abc"))
    rows = [("GDP", 9.4e10 + 0.5, 1e11, None), ("Fuel", 2.016, 10.5, 0.5), ("Ships", 3, 5, 0)]
    rows += [(f"Market {k}", 1234.5 + k, 99.6, 2000) for k in range(30)]
    assert list(zip(*spelled(Table.of_rows("t", "T", columns, rows)), strict=True))[:4] == [
        ("GDP", "94,000,000,000", "100,000,000,000", ""),
        ("Fuel", "2.02", "10.50", "0.50"),
        ("Ships", "3", "5", "0"),
        ("Market 0", "1,234", "100", "2,000"),
    ]
