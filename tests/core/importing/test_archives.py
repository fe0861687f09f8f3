"""Downloads that come packed."""

import gzip
import io
import zipfile

import pytest
import xlsxwriter

from tourcast_core.errors import TourCastError
from tourcast_core.importing import ImportChoices, limits, read_file

TABLE = "Month,Fiji\n{0}-11,{1}\n{0}-12,{2}\n"
FIJI, ABOUT = TABLE.format(2022, 1, 2), "Cube,Start,Series\nTrips,2022-11-01,4\nx,2022-12-01,5"


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(*sheets):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        for name in sheets:
            sheet = book.add_worksheet(name)
            for row, cells in enumerate([("Month", name), ("2022-11", 1), ("2022-12", 2)]):
                sheet.write_row(row, 0, cells)
    return data.getvalue()


@pytest.mark.parametrize(
    "packed",
    [
        gzip.compress(FIJI.encode()),
        gzip.compress(workbook("Fiji")),
        zipped({"24100053.csv": FIJI, "24100053_MetaData.csv": ABOUT}),
        zipped({"Metadata_Country_API.csv": ABOUT, "API.csv": FIJI, "terms.pdf": "%PDF"}),
        zipped({"a/b.CSV": FIJI, "__MACOSX/a/._b.CSV": "\0\5", "a/README.txt": ABOUT}),
        zipped({"trips.xlsx": workbook("Fiji")}),
    ],
    ids=range(6),
)
def test_one_table_reads_as_if_unpacked(read, packed):
    assert read(packed) == {"Fiji": ("2022-11", [1, 2])}


def test_several_files_are_like_sheets(read):
    packed = zipped({"trips_2023.csv": "Month,Fiji\nJan,3\nFeb,4", "trips_2022.csv": FIJI})
    assert read(packed) == {"Fiji": ("2022-11", [1, 2, 3, 4])}
    assert read(packed, sheets=("trips_2022",)) == {"Fiji": ("2022-11", [1, 2])}
    packed = zipped({"air.csv": FIJI, "sea.xlsx": workbook("Samoa", "Tonga")})
    assert list(read(packed)) == ["Fiji", "Samoa", "Tonga"]
    assert list(read(packed, sheets=("sea Tonga",))) == ["Tonga"]


@pytest.mark.parametrize(
    ("packed", "cause"),
    [
        (zipped({"report.pdf": "%PDF"}), "holds no CSV or Excel file"),
        (zipped({"a.csv": FIJI})[:-30], "damaged"),
        (gzip.compress(FIJI.encode())[:-9], "damaged"),
        (zipped({"a.csv": " " * 600_000, "b.csv": " " * 600_000}), "the limit is"),
        (gzip.compress(b" " * 20_000_000), "at least 4 MB, and the limit is"),
    ],
    ids=range(5),
)
def test_refusals(refusal, monkeypatch, packed, cause):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    assert cause in refusal(packed)


def test_a_message_names_the_file_inside(tmp_path):
    (path := tmp_path / "a.zip").write_bytes(zipped({"trips.csv": FIJI + "2023-01,shut"}))
    with pytest.raises(TourCastError, match=r"trips\.csv, row 4, column B"):
        read_file(path)
    assert read_file(path, ImportChoices(missing=("shut",))).series[0].name == "Fiji"


def test_a_file_that_is_passed_over_is_named(imported):
    (note,) = imported(zipped({"Cauca.csv": FIJI, "Meta.csv": FIJI})).notes
    assert "Meta.csv" in note.text
