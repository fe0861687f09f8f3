import random

import pytest

from tourcast_core.errors import Cancelled, TourCastError
from tourcast_core.importing import limits, read_file
from tourcast_core.progress import Progress

YEARS = "Year,N\n2020,1\n2021,2\n2022,3\n"
REFUSED = {
    "empty": (b"", "is empty"),
    "only separators": (" ,,\n,,\n", "is empty"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + random.Random(1).randbytes(900), "not a table"),
    "web page": ("<!DOCTYPE html><p>2020,1", "web page"),
    "broken workbook": (b"PK\x03\x04 cut short", "damaged"),
    "no dates": ("Market,Arrivals\nJapan,1950\nKorea,2031\nChina,1988\n", "has no dates"),
    "no figures": ("Month,N\n2020-01,\n2020-02,\n", "no figures"),
    "no year": ("Month,N\nJan,1\nFeb,2\nMar,3\n", "column A have no year"),
    "days without a year": ("Date,N\n10-Jan,1\n11-Jan,2\n12-Jan,3\n", "without a year"),
    "years taken for days": (
        "M,N\n" + "".join(f"2026-{m % 12 + 1}-{12 + m // 12},5\n" for m in range(30)),
        "took for a day",
    ),
    "fiscal months": (
        "Year,Month,N\n2020,Nov,1\n2020,Dec,2\n2020,Jan,3\n2020,Feb,4",
        "row 4, column A: the months",
    ),
    "month alone": ("Month,N\n2020-01,5\n2020-02,6\nMarch,7", "“March” is not a period"),
    "word": (YEARS + "2023,closed\n", "row 5, column B: “closed” is not a number"),
    "scaled": ("Year,A,B\n2020,1,12k\n2021,2,13k\n2022,3,15k", "row 2, column C: “12k”"),
    "mostly words": ("Year,A,B\n2020,1,shut\n2021,2,shut\n2022,3,15", "row 2, column C: “shut”"),
    "mistyped last": (YEARS + "20233,4\n", "row 5, column A: “20233” is not a period"),
    "mistyped first": ("Month,N\n2020-1x,1\n2020-02,2\n2020-03,3", "row 2, column A"),
    "period missing": (YEARS.replace("2021", ""), "row 3, column A: the period is missing"),
    "stray year": ("M,N\n2020-01,1\n2020-02,2\n2120-03,3\n2020-04,4", "row 4, column A: “2120-03”"),
    "cut number": (YEARS + "2023,1,234\n", "row 5, column C: “234” has no heading"),
    "open quote": (YEARS + '2023,"4\n', "row 5: a quotation mark"),
    "two marks": ("Year;N\n2020;1,5\n2021;2.5\n2022;3,5", "row 3, column B: “2.5”"),
    "two orders": ("Date,N\n13/01/2024,1\n14/01/2024,2\n01/15/2024,3", "row 4, column A"),
    "week numbers": ("Year,Week,N\n2020,1,5\n2020,2,6\n2021,1,7", "week numbers"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_one_message_names_the_cause(refusal, case):
    content, cause = REFUSED[case]
    assert cause in refusal(content)


@pytest.mark.parametrize(
    ("table", "option", "answer", "expected"),
    [
        (
            "D,N\n01/02/2024,1\n01/03/2024,2",
            "--date-order",
            {"date_order": "dmy"},
            ("2024-02", [1, 2]),
        ),
        (
            "Y;N\n2020;1.234\n2021;2.345",
            "--decimal-mark",
            {"decimal_mark": "comma"},
            ("2020", [1234, 2345]),
        ),
        (YEARS + "2022,5", "--repeats", {"repeats": "first"}, ("2020", [1, 2, 3])),
        (YEARS + "2022,5", "--repeats", {"repeats": "last"}, ("2020", [1, 2, 5])),
        (YEARS + "2022,5", "--repeats", {"repeats": "sum"}, ("2020", [1, 2, 8])),
        (YEARS + "2023,Shut", "--missing", {"missing": "shut"}, ("2020", [1, 2, 3])),
    ],
)
def test_an_open_question_names_its_answer(read, refusal, table, option, answer, expected):
    assert option in refusal(table)
    assert read(table, **answer) == {"N": expected}


def test_assumptions_are_stated(imported):
    result = imported("Y;N\n2020;1.234\n2021;987\n2021;987\nTotal;2.221")
    assert result.series[0].values.tolist() == [1234, 987]
    notes = " ".join(note.text for note in result.notes)
    assert "read as 1234" in notes and "counted once" in notes and "row 5" in notes


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS", "MAX_SERIES"])
def test_limits(refusal, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    assert "the limit is" in refusal("Year,A,B\n2020,1,2\n2021,3,4")


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(TourCastError, match="was not found"):
        read_file(tmp_path / "absent.csv")
    with pytest.raises(TourCastError, match="cannot be opened"):
        read_file(tmp_path)


def test_cancelling(tmp_path):
    (path := tmp_path / "table.csv").write_text(YEARS)
    progress = Progress(report=lambda status: progress.cancel())
    with pytest.raises(Cancelled):
        read_file(path, progress=progress)


def test_damaged_tables_never_crash(imported):
    rng, read = random.Random(0), 0
    junk = ["", "2020", "Jan", "Q1", "x", "1,5", "-", "2020-01-05", "2019/20", "Year", "Day", "7"]
    for _ in range(300):
        rows = [["Month", "Market", "N"], *([f"2020-0{m}", "A", str(m)] for m in range(1, 5))]
        for _ in range(rng.randint(1, 12)):
            rng.choice(rows)[rng.randrange(3)] = rng.choice(junk)
        try:
            series = imported("\n".join(";".join(row) for row in rows)).series
        except TourCastError:
            continue
        read += 1
        assert all(len(one) and one == one.trimmed() and one.name for one in series)
        assert len({one.name for one in series}) == len(series)
    assert read > 20
