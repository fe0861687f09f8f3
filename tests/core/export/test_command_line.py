import pytest
from PIL import Image
from pypdf import PdfReader

from tests.core.made import seasonal
from tourcast_core.cli.run import run_command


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
