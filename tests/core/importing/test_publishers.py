"""Invented figures, laid out as statistics offices and hotels lay theirs out."""

from dataclasses import replace

import pytest
from babel.dates import get_month_names

from tourcast_core.importing import ImportChoices, Question, Role, preview, read_text

M = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
TWO = {"Japan": ("2018-11", [1, 2, 3, 4]), "Korea": ("2018-11", [5, 6, 7, 8])}
ONE = {"N": TWO["Japan"]}
FULL = ("2018-01", list(range(1, 25)))


def line(*cells):
    return ",".join(map(str, cells)) + "\n"


def column(periods, heading="Period"):
    return f"{heading};N\n" + "".join(f"{p};{n}\n" for n, p in enumerate(periods.split("|"), 1))


def yearly_sheet(year, months, japan, korea):
    rows = [[f"{year}年 訪日外客数"], ["", months[0], "伸率", months[1], "伸率", "累計", "伸率"]]
    return rows + [
        [n, a, 1.5, b, -2.5, a + b, 3] for n, (a, b) in (("Japan", japan), ("Korea", korea))
    ]


CASES = {
    "a sheet a year": (
        {
            "2019": yearly_sheet(2019, ["1月", "2月"], (3, 4), (7, 8)),
            "2018": yearly_sheet(2018, ["11月", "12月"], (1, 2), (5, 6)),
        },
        TWO,
    ),
    "stacked years": (
        "Arrivals\n2018\nMarket,Nov,Dec,Total\nJapan,1,2,3\nKorea,5,6,11\n\n"
        "2019\nMarket,Jan,Feb,Total\nKorea,7,8,15\nJapan,3,4,7\nSource: us",
        TWO,
    ),
    "years as sections": (
        "Month,Japan,Korea\n2018\nNov,1,5\nDec,2,6\n2019\nJan,3,7\nFeb,4,8",
        TWO,
    ),
    "year column and months across": (
        "Market,Year,Jan,Feb,Nov,Dec\nJapan,2018,,,1,2\n,2019,3,4,,\nKorea,2018,,,5,6\n,2019,7,8,,",
        TWO,
    ),
    "markets over years": (
        ",Japan,,,Korea,,\nMonth,2018,2019,% change,2018,2019,% change\n"
        "Jan,,3,1,,7,1\nFeb,,4,1,,8,1\nNov,1,,,5,,\nDec,2,,,6,,\nTotal,3,7,9,11,15,9",
        TWO,
    ),
    "markets as sections": (
        "Month,N\nJapan\n2018-11,1\n2018-12,2\n2019-01,3\n2019-02,4\n"
        "Korea\n2018-11,5\n2018-12,6\n2019-01,7\n2019-02,8",
        TWO,
    ),
    "side by side": (
        "Month,Japan,,Month,Korea\n2018-11,1,,2019-02,8\n2018-12,2,,2019-01,7\n"
        "2019-01,3,,2018-12,6\n2019-02,4,,2018-11,5",
        TWO,
    ),
    "titled grids": (
        "Japan\nYear,Jan,Feb,Nov,Dec\n2018,,,1,2\n2019,3,4,,\n\n"
        "Korea\nYear,Jan,Feb,Nov,Dec\n2018,,,5,6\n2019,7,8,,",
        TWO,
    ),
    "numbered months across": (
        line("Year", *range(1, 13)) + line(2018, *range(1, 13)) + line(2019, *range(13, 25)),
        {"table": FULL},
    ),
    "pivot table": (
        "Sum of N,Column Labels\nRow Labels,2018,2019,Grand Total\n"
        + "".join(line(m, n, n + 12, 2 * n + 12) for n, m in enumerate(M, 1))
        + "Grand Total,78,222,300",
        {"Sum of N": FULL},
    ),
    "fiscal grid": (
        "Month,2018/19,2019/20\nNov,1,\nDec,2,\nJan,3,\nFeb,4,",
        {"table": ONE["N"]},
    ),
    "three frequencies": (
        "Title,N\nCDID,GMAT\nRelease date,20-05-2019\n2018,3\n2018 Q4,3\n2019 Q1,7\n"
        "2018 NOV,1\n2018 DEC,2\n2019 JAN,3\n2019 FEB,4",
        ONE,
    ),
    "coded frequencies": (
        "ID;Perioden;N\n4;2018MM11;1\n5;2018MM12;2\n7;2018KW04;3\n8;2018JJ00;3\n"
        "9;2019MM01;3\n12;2019MM02;4",
        ONE,
    ),
    "numeric region codes": (
        "Region,Year,N\n36,2018,1\n36,2019,2\n554,2018,3\n554,2019,4",
        {"36": ("2018", [1, 2]), "554": ("2018", [3, 4])},
    ),
    "indented": (
        ",2018,2019\nAsia,5,6\n  Air,1,2\nEurope,7,8\n  Air,3,4",
        {
            "Asia": ("2018", [5, 6]),
            "Asia · Air": ("2018", [1, 2]),
            "Europe": ("2018", [7, 8]),
            "Europe · Air": ("2018", [3, 4]),
        },
    ),
    "days by months": (
        "Day,Jan 2019,Feb 2019\n"
        + "".join(line(d, d, d + 31 if d < 29 else "") for d in range(1, 32)),
        {"table": ("2019-01-01", list(range(1, 60)))},
    ),
    "a sheet a month": (
        {
            "Jan 2019": [["Day", "N"], [30, 1], [31, 2]],
            "Feb 2019": [["Day", "N"], [1, 3], [2, 4]],
        },
        {"N": ("2019-01-30", [1, 2, 3, 4])},
    ),
    "spaces": ("Month     N\nNov 2018  1\nDec 2018  2\nJan 2019  3\nFeb 2019  4", ONE),
    "year once": (column("Nov 2018|Dec|Jan|Feb"), ONE),
    "Taiwan": (column("107年11月|107年12月|108年1月|108年2月"), ONE),
    "Taiwan in digits": (column("10711|10712|10801|10802", "年月"), ONE),
    "Taiwan's years": (column("98|99|100|101", "年別"), {"N": ("2009", [1, 2, 3, 4])}),
    "Japan's eras": (column("平成30年11月|平成30年12月|平成31年1月|平成31年2月"), ONE),
    "Thailand": (column("พ.ย. 2561|ธ.ค. 2561|ม.ค. 2562|ก.พ. 62"), ONE),
    "two languages": (
        column("2018|Kasım - November|Aralık - December|2019|Ocak - January|Şubat - February")
        .replace("2018;1", "2018;")
        .replace("2019;4", "2019;"),
        {"N": ("2018-11", [2, 3, 5, 6])},
    ),
    "mistyped month": (column("2018 November|2018ecember|2019 January|2019 Febuary"), ONE),
    "Roman quarters": (column("2018 III|2018 IV|2019 I|2019 II"), {"N": ("2018-Q3", [1, 2, 3, 4])}),
    "years ending": (column("YE Jun 2018|YE Jun 2019"), {"N": ("2017/18", [1, 2])}),
    "fiscal years": (column("2010-11|2011-12|2012-13"), {"N": ("2010/11", [1, 2, 3])}),
}


@pytest.mark.parametrize("case", CASES)
def test_reads_with_no_choice(read, case):
    content, expected = CASES[case]
    assert read(content) == expected


@pytest.mark.parametrize("language", ["pl", "hr", "af", "eu", "ka", "zh", "ko", "vi"])
def test_month_names(read, language):
    names = get_month_names("wide", "stand-alone", language)
    rows = "".join(f"{2018 + n // 12};{names[n % 12 + 1]};{n + 1}\n" for n in range(24))
    assert read("Year;Month;N\n" + rows) == {"N": FULL}


@pytest.mark.parametrize(
    ("table", "field", "first"),
    [
        ("Month,N\nJan,1\nFeb,2", "year", "2019-01"),
        ("Year,Week,N\n2020,1,5\n2020,2,6", "week_start", "2019-12-30"),
        ("Year,Nov,Dec,Jan\n2020,1,2,3", "fiscal_name", "2020-11"),
        ("Q,N\nFY2020 Q1,1\nFY2020 Q2,2", "fiscal_start", "2020-Q1"),
        ("Year,N\n2020,1\n2021,2\n2022,shut", "missing", "2020"),
    ],
)
def test_the_first_answer_to_a_question_reads_the_file(table, field, first):
    with pytest.raises(Question) as caught:
        read_text(table, "hotels_2019.csv")
    assert caught.value.field == field
    choices = ImportChoices(**next(iter(caught.value.answers.values())))
    assert str(read_text(table, "hotels_2019.csv", choices).series[0].first) == first


def test_what_is_left_out_can_be_switched_back_on():
    table = "Month,N,YoY %\n2018,3,1\n2018-11,1,5\n2018-12,2,6"
    imported = read_text(table)
    assert [one.name for one in imported.left_out] == ["YoY %", "Yearly totals"]
    for one in imported.left_out:
        assert len(read_text(table, choices=replace(ImportChoices(), **one.changes)).series) == 2


def test_corrections(read):
    table = "Booked,Stay,N\n2018-01,2019-01,1\n2018-02,2019-02,2"
    assert (
        read(table, period_column="Stay")
        == read(table, period_column="B")
        == {"N": ("2019-01", [1, 2])}
    )
    assert list(read("Year,A,B\n,x,y\n2018,1,2\n2019,3,4", header_rows=1, exclude="y")) == ["x"]


def test_preview_shows_roles_even_when_reading_fails():
    shown = preview("Title\nYear,N\n2020,1\n2020,2\n2021,3")
    assert shown.imported is None and shown.error.field == "repeats"
    assert shown.sheets[0].roles[:3] == (
        (Role.UNUSED, Role.UNUSED),
        (Role.UNUSED, Role.LABEL),
        (Role.PERIOD, Role.VALUE),
    )


@pytest.mark.parametrize("odd", ["7", "", "-", "1.234", '"1,234"'])
def test_a_large_file_reads_as_a_small_one_does(monkeypatch, odd):
    rows = [f"Town {n // 20},{2000 + n % 20},{odd if n == 3005 else n * 7}\n" for n in range(6000)]
    table = "Title\nMarket,Year,N\n" + "".join(rows) + "Source: us"
    choices = ImportChoices(dash="zero", decimal_mark="comma")
    small = read_text(table, choices=choices).series
    monkeypatch.setattr("tourcast_core.importing.delimited._SAMPLE", 4000)
    assert read_text(table, choices=choices).series == small
