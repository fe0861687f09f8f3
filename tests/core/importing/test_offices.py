"""Invented figures in the shapes that statistical databases export, and what workbooks hold."""

import zipfile
from datetime import date

import numpy as np
import pytest
import xlsxwriter

from tourcast_core.errors import TourCastError
from tourcast_core.importing import read_file, read_text
from tourcast_core.series import Kind

MONTHS = list(enumerate(["January", "February", "March"], 1))
ONE = {"N": ("2023-01", [1, 2, 3])}
MEASURES = {"Nights": ("2023-01", [1, 2, 3]), "Arrivals": ("2023-01", [4, 5, 6])}
PLACES = {"Fiji": ("2023-01", [1, 2, 3]), "Samoa": ("2023-01", [4, 5, 6])}
QUARTERS = {"N": ("2023-Q1", [1, 2, 3])}


def column(*periods):
    return "Period;N\n" + "".join(f"{period};{n}\n" for n, period in enumerate(periods, 1))


def compound(pattern, corner="Region", row="Oslo"):
    cells = [
        pattern.format(name=name, m=m, month=month) for name in MEASURES for m, month in MONTHS
    ]
    return f"{corner};{';'.join(cells)}\n{row};1;2;3;4;5;6"


def long(header, pattern, codes=(7, 9)):
    rows = [
        pattern.format(code=code, place=place, m=m, month=month, value=3 * at + m)
        for at, (place, code) in enumerate(zip(PLACES, codes, strict=True))
        for m, month in MONTHS
    ]
    return "\n".join([header, *rows])


CASES = {
    "measure then period": (compound("{name} 2023M0{m}"), MEASURES),
    "period then measure": (compound("2023 {month}* {name}"), MEASURES),
    "period inside": (
        compound("Top 10 2023M0{m} {name}"),
        {f"Top 10 {name}": found for name, found in MEASURES.items()},
    ),
    "month with measure": (compound("{month} {name}", "Year", "2023"), MEASURES),
    "places named for months": (
        "Year,May Island,March Town,June Lake\n2021,1,2,3\n2022,4,5,6",
        {
            "May Island": ("2021", [1, 4]),
            "March Town": ("2021", [2, 5]),
            "June Lake": ("2021", [3, 6]),
        },
    ),
    "facts above": (
        "Title,N\nCDID,AB\nUnit,\nRelease date,26-05-2023\nNotes,\n"
        "2023 JAN,1\n2023 FEB,2\n2023 MAR,3",
        ONE,
    ),
    "code with a dash": (
        long("Month,C029,Place,VALUE", "2023-0{m},{code},{place},{value}", ("-", "01")),
        PLACES,
    ),
    "month's code": (
        long("País;cod pais;ano;Mês;cod mes;N", "{place};{code};2023;{month};{m};{value}"),
        PLACES,
    ),
    "base period": (
        long("AREA,TIME_PERIOD,OBS_VALUE,BASE_PER", "{place},2023-0{m},{value},2015"),
        PLACES,
    ),
    "total above the months": (
        "N\nMonth,2023,2024\nWhole year,6,\nJan,1,\nFeb,2,\nMar,3,",
        ONE,
    ),
    "year last": ("Jan,Feb,Mar,Place,Year\n1,2,3,Fiji,2023\n4,5,6,Samoa,2023", PLACES),
    "total like a year": (
        "2023\nPlace,Jan,Feb,Mar,Year\nFiji,1,2,1997,2000\nSamoa,4,5,2001,2010",
        {"Fiji": ("2023-01", [1, 2, 1997]), "Samoa": ("2023-01", [4, 5, 2001])},
    ),
    "year under the months": (
        "Place;Jan;Feb;Mar\n;2023;2023;2023\nFiji;1;2;3\nSamoa;4;5;6",
        PLACES,
    ),
    "figures like one year": (
        "2023\nMonth,Rooms,N\nJan,2000,1\nFeb,2000,2\nMar,2000,3",
        {"Rooms": ("2023-01", [2000] * 3), **ONE},
    ),
    "years over their headings": (
        "2022\nMonth,N\nNov,1\nDec,2\n\n2023\nMonth,N\nJan,3\nFeb,4\nMar,",
        {"N": ("2022-11", [1, 2, 3, 4])},
    ),
    "note marks": (column("2023/01", "2023/02 /r1", "2023/03 p)"), ONE),
    "guarded cells": ('Month,N\n="2023-01",="1"\n="2023-02",="2"\n="2023-03",="3"', ONE),
    "October cut short": (column("2023.09", "2023.1", "2023.11"), {"N": ("2023-09", [1, 2, 3])}),
    "ordinal quarters": (column(*(f"{q}.º Trimestre de 2023" for q in "123")), QUARTERS),
    "quarters run together": (column("20231Q", "20232Q", "20233Q"), QUARTERS),
    "quarters in words": (
        column("2023 Quarter 1 (Jan to Mar)", "April to June 2023", "3. Vierteljahr 2023"),
        QUARTERS,
    ),
    "roman months": (
        column(*(f"{m}. 2023." for m in ("I", "II", "III", "IV", "V", "I. – V"))),
        {"N": ("2023-01", [1, 2, 3, 4, 5])},
    ),
    "curly apostrophe": (
        "Place,Month,N\nL'Aquila,2023-01,1\nL’Aquila,2023-02,2\nL'Aquila,2023-03,3",
        {"L'Aquila": ONE["N"]},
    ),
    "stray NUL": (column("2023-01", "2023-02", "2023-03").replace("N", "N" + " " * 60 + "\0"), ONE),
}


@pytest.mark.parametrize("case", CASES)
def test_reads_with_no_choice(read, case):
    table, expected = CASES[case]
    assert read(table) == expected


def test_repetitive_values_before_a_code_stay_figures(read):
    rows = [f"{place},2023-0{m},{m % 2},0" for place in "ABC" for m in range(1, 5)]
    found = read("\n".join(["GEO,REF_DATE,VALUE,DECIMALS", *rows]))
    assert found == dict.fromkeys("ABC", ("2023-01", [1, 0, 1, 0]))


def test_rows_indented_by_column_keep_their_country(read):
    block = "{0},,{1},,,,\n{0},{0}-1.1,,Arrivals,,{2},{2}\n{0},{0}-1.2,,,Tourists,{3},{3}\n"
    table = (
        "C.,S.,Name,,,2018,2019\n" + block.format(4, "FIJI", 9, 8) + block.format(12, "PERU", 7, 6)
    )
    found = {name: values[0] for name, (_, values) in read(table).items()}
    assert found == {"FIJI": 9, "FIJI · Tourists": 8, "PERU": 7, "PERU · Tourists": 6}


@pytest.mark.parametrize(
    ("heading", "name", "unit", "kind"),
    [
        ("PER", "PER", "", Kind.COUNT),
        ("Arrivals per month", "Arrivals per month", "", Kind.COUNT),
        ("Spend per night", "Spend per night", "", Kind.RATE),
        ("Estancia media", "Estancia media", "", Kind.RATE),
        ("Spend (£ million)", "Spend", "£ million", Kind.COUNT),
        ("Europe [note 2]", "Europe", "", Kind.COUNT),
    ],
)
def test_names_units_and_kinds(heading, name, unit, kind):
    one = read_text(f"Year,{heading},Other\n2022,1,2\n2023,3,4").series[0]
    assert (one.name, one.label, one.unit, one.kind) == (name, heading, unit, kind)


def test_a_nameless_series_is_called_the_same_in_each_download(tmp_path):
    (path := tmp_path / "hotel_nights_2024-06.csv").write_text(
        "sep=,\nYear,Jan,Feb\n2023,1,2\n2024,3,4"
    )
    assert read_file(path).series[0].name == "hotel nights"


@pytest.mark.parametrize("odd", ["7", "", "0,5", "1.234", "1.234,5"])
def test_a_large_file_with_decimal_commas(monkeypatch, odd):
    monkeypatch.setattr("tourcast_core.importing.delimited._SAMPLE", 8000)
    cells = [odd if n == 3005 else f"{n},25" for n in range(6000)]
    rows = [f"Town {n // 20};{2000 + n % 20};{cell}" for n, cell in enumerate(cells)]
    series = read_text("\n".join(["Market;Year;N", *rows])).series
    expected = [float(cell.replace(".", "").replace(",", ".") or "nan") for cell in cells]
    np.testing.assert_array_equal(np.concatenate([one.values for one in series]), expected)


def test_lines_longer_than_the_sample(read, monkeypatch):
    monkeypatch.setattr("tourcast_core.importing.delimited._SAMPLE", 500)
    names, figures = [f"Town {n}" for n in range(1200)], ",".join(map(str, range(5000, 6200)))
    found = read(f"Title\n\nMonth,{','.join(names)}\n2023-01,{figures}\n2023-02,{figures}")
    assert found == {name: ("2023-01", [5000 + n] * 2) for n, name in enumerate(names)}


def saved(path, change, **options):
    with xlsxwriter.Workbook(path, options) as book:
        sheet, month = book.add_worksheet(), book.add_format({"num_format": "mmm-yy"})
        sheet.write_row(0, 0, ["Month", "N"])
        for row in range(1, 5):
            sheet.write(row, 0, date(2023, row, 1), month)
            sheet.write(row, 1, row)
        change(sheet, month)
    return path


def test_1904_dates_errors_hidden_rows_and_far_off_formats(tmp_path):
    def change(sheet, style):
        sheet.set_row(2, options={"hidden": True})
        sheet.write_formula(3, 1, "=1/0", None, "#DIV/0!")
        sheet.write_blank(1_000_000, 900, None, style)

    (one,) = read_file(saved(tmp_path / "a.xlsx", change, date_1904=True)).series
    assert str(one.first) == "2023-01"
    np.testing.assert_array_equal(one.values, [1, 2, np.nan, 4])


def test_one_far_off_cell_is_refused(tmp_path):
    path = saved(tmp_path / "a.xlsx", lambda sheet, _: sheet.write("XFD1048576", "x"))
    with pytest.raises(TourCastError, match="spans 17,179,869,184 cells"):
        read_file(path)


def test_the_limit_is_on_a_workbook_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr("tourcast_core.importing.limits.MAX_BYTES", 100_000)
    with zipfile.ZipFile(path := tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2_000_000)
    with pytest.raises(TourCastError, match="holds 2 MB"):
        read_file(path)
