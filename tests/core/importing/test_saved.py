"""What spreadsheets and other programs really put in the files that they save."""

import io
import random
import zipfile
from contextlib import suppress
from datetime import date

import pytest
import xlsxwriter

from tourcast_core.errors import Cancelled, TourCastError
from tourcast_core.importing import read_file
from tourcast_core.progress import Progress

JAPAN, KOREA = ("2020-01", [100, 107, 114]), ("2020-01", [5, 6, 7])


def workbook(*formulas, **options):
    """Each formula is a cell's name and its saved result."""
    with xlsxwriter.Workbook(data := io.BytesIO(), options) as book:
        sheet, month = book.add_worksheet(), book.add_format({"num_format": "mmm-yy"})
        sheet.write_row(0, 0, ["Month", "Japan", "Korea"])
        for row in range(3):
            sheet.write(row + 1, 0, date(2020, row + 1, 1), month)
            sheet.write_row(row + 1, 1, [JAPAN[1][row], KOREA[1][row]])
        for cell, result in formulas:
            sheet.write_formula(cell, "=Z1", None, result)
    return data.getvalue()


def test_dates_counted_from_1904(read):
    assert read(workbook(date_1904=True)) == {"Japan": JAPAN, "Korea": KOREA}


@pytest.mark.parametrize("cell", ["A2", "A3", "A4"])
def test_an_error_in_place_of_a_period_is_named(refusal, cell):
    assert "“#REF!” is not a period" in refusal(workbook((cell, "#REF!")))


def test_an_error_in_place_of_a_figure_is_a_gap(read):
    assert read(workbook(("C3", "#DIV/0!")))["Korea"][1] == [5, None, 7]
    for error in ("#WERT!", "#¡DIV/0!", "#ДЕЛ/0!", "#N/D", "Err:502"):
        assert read(f"Year,Fiji\n2020,5\n2021,{error}\n2022,7")["Fiji"][1] == [5, None, 7]


def test_a_first_row_without_its_period_is_named(imported):
    (note,) = imported("Month,Japan,Korea\n,100,5\n2020-02,107,6\n2020-03,114,7").notes
    assert "row 2" in note.text


@pytest.mark.parametrize("saved", [0, ""])
def test_formulas_that_were_never_calculated_are_not_zeros(read, imported, refusal, saved):
    content = workbook(("C3", saved))
    assert read(content)["Korea"][1] == [5, None, 7]
    assert "never calculated" in imported(content).notes[0].text
    everywhere = [(f"{column}{row}", saved) for column in "BC" for row in (2, 3, 4)]
    assert "never calculated" in refusal(workbook(*everywhere))


def test_a_far_off_cell_that_the_sheet_does_not_declare_is_named(refusal):
    with (
        zipfile.ZipFile(io.BytesIO(workbook(("XFD1048576", 1)))) as honest,
        zipfile.ZipFile(data := io.BytesIO(), "w") as stale,
    ):
        for name in honest.namelist():
            stale.writestr(name, honest.read(name).replace(b"A1:XFD1048576", b"A1:C4"))
    assert "spans 17,179,869,184 cells" in refusal(data.getvalue())


def test_a_calculated_zero_is_kept(read):
    assert read(workbook(("C2", 9), ("C3", 0)))["Korea"][1] == [9, 0, 7]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Zürich", "cp1252"), ("Łódź", "cp1250"), ("한국", "cp949")]
)
def test_a_guessed_encoding_shows_a_name_and_offers_its_other_spellings(imported, name, encoding):
    text = f"Month,{name}\n2020-01,1200\n2020-02,1300\n"
    first = imported(text.encode(encoding))
    (guess,) = (one for one in first.assumptions if one.field == "encoding")
    assert guess.doubtful
    assert f"“{first.series[0].name}”" in guess.text
    right = imported(text.encode(encoding), **guess.alternatives.get(f"“{name}”", {}))
    assert right.series[0].name == name
    assert not imported(text).notes


def test_numbers_that_are_no_month_or_no_figure_end_in_a_message(refusal):
    assert "53" in refusal("Year,Month,Fiji\n2019/20,53,1\n2019/20,Aug,2\n2019/20,Sep,3")
    assert "is not a number" in refusal("Year,Fiji\n2020,5\n2021,-1e308\n2022,7")
    weeks = "Year,Week,Fiji\n2020,1,5\n2020,2,9\n2020,3,7"
    assert "--week-start" in refusal(weeks, week_start="99999999999-1")


def test_a_workbook_with_any_byte_changed_is_read_or_refused(read):
    rng, whole = random.Random(0), workbook()
    for _ in range(60):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.randrange(256)
        with suppress(TourCastError):
            assert read(bytes(data))["Japan"] == JAPAN


def test_a_workbook_can_be_cancelled_at_every_step(tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(workbook(("C3", 0)))
    steps = []
    read_file(path, progress=Progress(give_way=lambda: steps.append(1)))
    assert len(steps) > 10
    for stop in range(len(steps) // 2):
        left = iter(range(stop))
        progress = Progress(give_way=lambda: next(left, None) is None and progress.cancel())  # noqa: B023
        with pytest.raises(Cancelled):
            read_file(path, progress=progress)
