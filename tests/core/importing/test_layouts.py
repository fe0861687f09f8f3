import csv
import io
import random
from datetime import date

import pytest

from tourcast_core.series import Kind

TWO = {"Japan": ("2023-11", [10, 20, 30]), "Korea": ("2023-11", [40, 50, 60])}
WIDE = "Month,Japan,Korea\n2023-11,10,40\n2023-12,20,50\n2024-01,30,60\n"
LONG = (
    "Market,Month,Arrivals\nJapan,2023-11,10\nJapan,2023-12,20\nJapan,2024-01,30\n"
    "Korea,2023-11,40\nKorea,2023-12,50\nKorea,2024-01,60\n"
)
ACROSS = "Market,2023-11,2023-12,2024-01\nJapan,10,20,30\nKorea,40,50,60\n"
SAME = {
    "wide": WIDE,
    "long": LONG,
    "across": ACROSS,
    "title and footer": f"Arrivals, by market\nUpdated,2024-02-15\n\n{WIDE}Total,60,150\n\nNote: x",
    "title cut by a comma": f"Arrivals, by market\n{WIDE}",
    "date above": f"2024-02-15\n{WIDE}",
    "separator hint": "sep=;\n" + WIDE.replace(",", ";"),
    "blank rows": WIDE.replace("\n", "\r\n\r\n"),
    "old line ends": WIDE.replace("\n", "\r"),
    "padding": WIDE.replace(",", " , ").replace("\n", ",,\n"),
    "repeated header": WIDE.replace("2024-01", "Month,Japan,Korea\n2024-01"),
    "repeated long header": LONG.replace("Korea,2023-11", "Market,Month,Arrivals\nKorea,2023-11"),
    "year total": WIDE.replace("2024-01", "2023,30,90\n2024-01"),
    "named total": WIDE.replace("2024-01", "Total 2023,30,90\n2024-01"),
    "periods to come": WIDE + "2024-02,,\n2024-03,..,n/a\n",
    "row counter": ",Month,Japan,Korea\n0,2023-11,10,40\n1,2023-12,20,50\n2,2024-01,30,60",
    "remarks": "Month,Japan,Korea,Why\n2023-11,10,40,\n2023-12,20,50,Storm\n2024-01,30,60,",
    "year and month": "Year,Month,Japan,Korea\n2023,11,10,40\n2023,12,20,50\n2024,1,30,60",
    "year once": ";;Japan;Korea\n2023;nov.;10;40\n;déc.;20;50\n2024;janv.;30;60",
    "year beside date": "Year,Month,Date,Japan,Korea\n2023,11,2023-11-30,10,40\n"
    "2023,12,2023-12-31,20,50\n2024,1,2024-01-31,30,60",
    "day numbers": "Date,Japan,Korea\n45231,10,40\n45261,20,50\n45292,30,60",
    "day first": "Date,Japan,Korea\n01/11/2023,10,40\n01/12/2023,20,50\n01/01/2024,30,60",
    "month first": "Date,Japan,Korea\n11/1/23,10,40\n12/1/23,20,50\n1/1/24,30,60",
    "label once": LONG.replace("\nJapan,2023-12", "\n,2023-12")
    .replace("\nKorea,2023-12", "\n,2023-12")
    .replace("Japan,2024", ",2024")
    .replace("Korea,2024", ",2024"),
    "period once": "Month,Market,N\n2023-11,Japan,10\n,Korea,40\n2023-12,Japan,20\n,Korea,50\n"
    "2024-01,Japan,30\n,Korea,60",
    "label spellings": LONG.replace("Japan,2023-11", "JAPAN.,2023-11"),
    "codes": LONG.replace("Market", "Code,Market").replace("Ja", "81,Ja").replace("Ko", "82,Ko"),
    "years over months": ",2023,,2024\n,Nov,Dec,Jan\nJapan,10,20,30\nKorea,40,50,60",
    "footer cut by a comma": ACROSS + "Source: Office, 2024",
    "regions": "Region,Market,2023-11,2023-12,2024-01\nAsia,Japan,10,20,30\n,Korea,40,50,60",
    "status": "Month,Type,Japan,Korea\n2023-11,Actual,10,40\n2023-12,Actual,20,50\n"
    "2024-01,Provisional,30,60",
    "labels last": "2024-01,2023-12,2023-11,Market\n30,20,10,Japan\n60,50,40,Korea",
    "total column": "Market,2023-11,2023-12,2024-01,Total\nJapan,10,20,30,60\nKorea,40,50,60,150",
}


@pytest.mark.parametrize("form", SAME)
def test_forms_of_one_table_read_alike(read, form):
    assert read(SAME[form]) == TWO


@pytest.mark.parametrize(
    ("dates", "first", "frequency"),
    [
        ("2023-03-01 2023-06-01 2023-09-01", "2023-Q1", "quarterly"),
        ("2023-01-01 2023-07-01 2024-01-01", "2023-H1", "half-yearly"),
        ("2021-12-31 2022-12-31 2023-12-31", "2021", "yearly"),
        ("2021 2022 2023", "2021", "yearly"),
        ("2023-12-25 2024-01-01 2024-01-08", "2023-12-25", "weekly"),
        ("30/01/24 31/01/24 01/02/24", "2024-01-30", "daily"),
        ("2011-10 2011-11 2011-12", "2011-10", "monthly"),
        ("23-Nov 23-Dec 24-Jan", "2023-11", "monthly"),
    ],
)
def test_the_column_gives_the_frequency(imported, dates, first, frequency):
    (series,) = imported("When,N\n" + "".join(f"{day},7\n" for day in dates.split())).series
    assert (str(series.first), series.frequency.value, len(series)) == (first, frequency, 3)


def test_figures_that_look_like_years_stay_figures(read):
    assert read("Japan,Year,Korea\n2010,2021,1999\n1950,2022,2004\n2031,2023,2001") == {
        "Japan": ("2021", [2010, 1950, 2031]),
        "Korea": ("2021", [1999, 2004, 2001]),
    }


def test_figures_headed_by_a_word_of_time_stay_figures(read):
    assert read("Month,Day trips,Time spent\n2024-01,12,3\n2024-02,30,4\n2024-03,9,3") == {
        "Day trips": ("2024-01", [12, 30, 9]),
        "Time spent": ("2024-01", [3, 4, 3]),
    }


def test_countries_named_like_code_columns_stay_figures(read):
    assert list(read("Year,ID,NO,Key West\n2020,5,9,1\n2021,8,3,7\n2022,6,4,2")) == [
        "ID",
        "NO",
        "Key West",
    ]


def test_markets_that_never_overlap_stay_apart(read):
    assert read("Market,Year,N\nA,2020,1\nA,2021,2\nB,2022,3\nB,2023,4\nC,2024,5") == {
        "A": ("2020", [1, 2]),
        "B": ("2022", [3, 4]),
        "C": ("2024", [5]),
    }


def test_a_gap_is_not_zero(read):
    table = "Year,N\n2018,0\n2019,-\n2021,:\n2022,4\n"
    assert read(table) == {"N": ("2018", [0, None, None, None, 4])}
    assert read(table, dash="zero") == {"N": ("2018", [0, 0, None, None, 4])}


def test_merged_headings_and_sections_name_their_series(read):
    merged = "Year,Japan,,Korea,\n,Air,Sea,Air,Sea\n2020,1,2,3,4\n2021,5,6,7,8"
    sections = ",2020,2021\nJapan\nAir,1,5\nSea,2,6\nKorea\nAir,3,7\nSea,4,8"
    assert read(merged) == read(sections)
    assert read(merged)["Korea · Sea"] == ("2020", [4, 8])


def test_workbook_with_a_contents_sheet_and_metadata_rows(imported):
    titles = [
        f"Trips ;  Inbound ;  {name} ;" for name in ("North", "All (every region of stay too)")
    ]
    start = date(2020, 1, 1)
    contents = [["Title", "Start date", "Count"], *([t, start, 3] for t in titles), ["© Office"]]
    data = [["", *titles], ["Unit", "000", "Percent"], ["Start", start, start], ["ID", "A1", "A2"]]
    data += [[date(2020, month, 1), month + 0.125, "1,500"] for month in (1, 2, 3)]
    north, everywhere = imported({"Contents": contents, "Data": data}).series
    assert (north.name, north.unit, north.kind) == ("North", "000", Kind.COUNT)
    assert (everywhere.name, everywhere.kind, north.source) == ("All", Kind.RATE, "© Office")
    assert north.label.startswith("Trips ; Inbound ; North")
    assert north.values.tolist() == [1.125, 2.125, 3.125]
    assert everywhere.values.tolist() == [1500] * 3


def test_sheets_tell_equal_headings_apart(read):
    book = {name: [["Year", "Beds"], [2020, n], [2021, n]] for n, name in enumerate(["Bay", "Alp"])}
    assert read(book) == {"Bay · Beds": ("2020", [0, 0]), "Alp · Beds": ("2020", [1, 1])}
    assert read(book, sheets="Alp") == {"Beds": ("2020", [1, 1])}


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8", "Côte d’Ivoire"),
        ("utf-8-sig", "日本"),
        ("utf-16", "Zürich"),
        ("cp1252", "Zürich"),
    ],
)
def test_encodings(read, encoding, name):
    table = "Month,Market,Arrivals\n" + "".join(
        f"2020-{month:02},{market},5\n" for market in (name, "Total") for month in range(1, 13)
    )
    assert list(read(table.encode(encoding))) == [name, "Total"]


def test_a_named_encoding_is_obeyed(read, refusal):
    table = "Year,España\n2020,1\n2021,2".encode("cp1252")
    assert list(read(table, encoding="windows-1252")) == ["España"]
    assert "--encoding" in refusal(table, encoding="utf-8")


@pytest.mark.parametrize("seed", range(120))
def test_random_tables_read_back(read, seed):
    rng = random.Random(seed)
    names = rng.sample(
        ["Japan", "Korea, South", "NA", "=A1", "Mali", "日本", "U.S."], rng.randint(2, 5)
    )
    start, length = rng.randrange(1990 * 12, 2020 * 12), rng.randint(14, 40)
    days = [date(month // 12, month % 12 + 1, 1) for month in range(start, start + length)]
    spelling = rng.choice("%Y-%m|%YM%m|%b-%y|%Y%m|%d/%m/%Y|%m/%d/%y|%B %Y|%Y-%m-%d".split("|"))
    marks = str.maketrans(",.", rng.choice([",.", ".,", " ,", "'."]))
    number, gap = rng.choice(["{:.0f}", "{:,.1f}", "{:.2f}"]), rng.choice(["", "..", "n/a", ":"])
    values = {name: [rng.randrange(10 ** rng.randint(2, 7)) for _ in days] for name in names}
    values[names[0]][rng.randrange(1, length - 1)] = None
    body = [
        [f"{day:{spelling}}"]
        + [
            gap if (v := values[name][i]) is None else number.format(v).translate(marks)
            for name in names
        ]
        for i, day in enumerate(days)
    ][:: rng.choice([1, -1])]
    wide = [[rng.choice(["Month", ""]), *names], *body]
    long = [["Market", "Month", "Value"]]
    long += [
        [name, row[0], cell] for row in body for name, cell in zip(names, row[1:], strict=True)
    ]
    rows = rng.choice([wide, long, list(zip(*wide, strict=True))])
    text = io.StringIO()
    csv.writer(text, delimiter=rng.choice(",;\t|")).writerows(
        [*rng.choice([[], [["Arrivals 2024"], []]]), *rows, *rng.choice([[], [["Source: us"]]])]
    )
    assert read(text.getvalue()) == {name: (f"{days[0]:%Y-%m}", values[name]) for name in names}
