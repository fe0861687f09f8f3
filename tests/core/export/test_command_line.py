import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from PIL import Image
from pypdf import PdfReader

from tests.core.made import seasonal
from tourcast_core import api
from tourcast_core.cli.run import run_command
from tourcast_core.errors import TourCastError

MAIN = Path(__file__).parents[3] / "main.py"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        f"{2015 + k // 12}-{k % 12 + 1:02d},{value:.0f}" for k, value in enumerate(seasonal(60))
    ]
    (tmp_path / "data.csv").write_text("\n".join(["Month,Japan", *rows]))

    def command(line):
        name, *arguments = line.split()
        run_command(name, "", arguments)

    return command


def test_a_pdf_is_the_report_unless_a_chart_is_named(run):
    run("forecast data.csv --out report.pdf")
    run("forecast data.csv --chart why --out why.pdf")
    assert len(PdfReader("report.pdf").pages) > 1
    (page,) = PdfReader("why.pdf").pages
    assert "why this forecast" in page.extract_text()


def test_a_picture_takes_its_size_from_the_options(run):
    run("forecast data.csv --width 12.7 --height 10.16 --dpi 100 --out c.png")
    assert Image.open("c.png").size == (500, 400)


def test_the_report_of_a_project_has_the_overrides_saved_with_its_outlook(run):
    run("outlook data.csv --override Japan,2020,500000 --save plan.tourcast --out o.csv")
    run("report plan.tourcast --out board.pdf")
    assert "500,000" in PdfReader("board.pdf").pages[0].extract_text()


def test_a_report_names_its_file_and_no_setting_that_played_no_part(run):
    run("forecast data.csv --until 2019-06 --out report.pdf")
    text = " ".join(page.extract_text() for page in PdfReader("report.pdf").pages)
    assert all(part in text for part in ("Source: data.csv", "2019-06", "Seed", "Method"))
    assert "Models to combine" not in text and "Usually two years" not in text


def test_a_named_table_is_saved_alone_or_refused(run):
    run("forecast data.csv --table years --out years.xlsx")
    book = openpyxl.load_workbook("years.xlsx")
    assert book.sheetnames == ["By year", "About"]
    assert dict(book["About"].values)["File"] == "data.csv"
    with pytest.raises(TourCastError, match="--table saves one table"):
        run("forecast data.csv --table years --out years.pdf")


def test_a_project_is_not_exported_over_its_own_data(run, tmp_path):
    before = (tmp_path / "data.csv").read_text()
    run("overview data.csv --save plan.tourcast --out overview.csv")
    with pytest.raises(TourCastError, match="is the data that you opened"):
        run("overview plan.tourcast --out data.csv")
    assert (tmp_path / "data.csv").read_text() == before


def test_python_does_not_save_over_the_data_either(run, tmp_path):
    before, result = (tmp_path / "data.csv").read_text(), api.run("forecast", "data.csv")
    with pytest.raises(TourCastError, match="is the data that you opened"):
        api.save(result, tmp_path / "data.csv")
    assert (tmp_path / "data.csv").read_text() == before


def test_a_missing_letter_is_told_in_one_plain_sentence(run, tmp_path):
    data = tmp_path / "data.csv"
    data.write_text(data.read_text().replace("Japan", "a\U00016fe4"), encoding="utf-8")
    command = [sys.executable, MAIN, "forecast", data, "--out", "r.pdf"]
    said = subprocess.run(command, capture_output=True, check=True).stderr
    assert said.count(b"no font") == 1 and b"Glyph" not in said
