import io
import warnings
from dataclasses import replace
from html.parser import HTMLParser

import docx
import numpy as np
import pytest
from matplotlib.font_manager import fontManager
from pypdf import PdfReader

from tourcast_core.chart import Axis, Bars, Chart
from tourcast_core.errors import Cancelled
from tourcast_core.export import document, export, lettering
from tourcast_core.export.document import Heading, document_of
from tourcast_core.export.grids import Grid, grids_of
from tourcast_core.progress import Progress
from tourcast_core.result import PERIOD, SERIES, Column, Format, Note, Table

ASIAN = ["臺灣 中国", "にほん", "대한민국", "ญี่ปุ่น"]
REPORTS = [".pdf", ".docx", ".html"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.words, self.tags = [], []
        self.feed(path.read_text("utf-8"))

    def handle_data(self, data):
        self.words.append(data)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))


def words_in(path):
    if path.suffix == ".pdf":
        return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
    if path.suffix == ".docx":
        return " ".join(docx.Document(path).element.xpath("//w:t/text()"))
    return " ".join(Page(path).words)


def paged(result, names):
    rows = [
        (name, year, 1000.0 * n) for n, name in enumerate(names, 1) for year in ("2030", "2031")
    ]
    columns = SERIES, PERIOD, Column("value", "Visitors", Format.AMOUNT)
    return replace(
        result,
        tables=(Table.of_rows("years", "By year", columns, rows),),
        charts=tuple(replace(result.chart(), series=name) for name in names),
        notes=tuple(Note(f"Reason {n}.", name) for n, name in enumerate(names)),
    )


@pytest.mark.parametrize("suffix", REPORTS)
def test_a_report_holds_findings_figures_notes_and_settings_as_text(
    result, names, tmp_path, suffix
):
    export(replace(result, title="<i>&amp;\x01"), path := tmp_path / f"r{suffix}")
    found = words_in(path)
    for text in (*names, "<i>&amp;", "Finding.", "666,667", "10.0%", "<b>: =1+1", "2019-12"):
        assert text in found


def test_each_series_has_a_bookmarked_page_with_its_own_rows_and_a_vector_chart(result, tmp_path):
    export(paged(result, ["<b>", "$x$"]), tmp_path / "r.pdf")
    file = PdfReader(tmp_path / "r.pdf")
    marks = next(entry for entry in file.outline if isinstance(entry, list))
    assert [mark.title for mark in marks] == ["<b>", "$x$"]
    page = file.pages[file.get_destination_page_number(marks[1])]
    text = page.extract_text()
    assert all(part in text for part in ("2,000", "Reason 1.", "Actual"))
    assert "1,000" not in text and "Reason 0." not in text
    assert not page.images


def test_a_web_page_needs_nothing_else(result, tmp_path):
    export(paged(result, ["<script>", '"><b>']), tmp_path / "r.html")
    tags = Page(tmp_path / "r.html").tags
    assert not {"script", "link", "b"} & {tag for tag, _ in tags}
    targets = [value for _, at in tags for key, value in at.items() if key in ("src", "href")]
    assert sum(target.startswith("data:image/svg") for target in targets) == 2
    assert all(target.startswith(("data:", "#")) for target in targets)


def test_asian_names_have_outlines_and_can_be_searched_in_a_pdf(result, tmp_path):
    if not {"Noto Sans CJK JP", "Loma"} <= set(fontManager.get_font_names()):
        pytest.skip("needs the Noto CJK and Loma fonts")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        assert not export(paged(result, ASIAN), tmp_path / "r.pdf")
    assert all(name in words_in(tmp_path / "r.pdf") for name in ASIAN)
    one, width = lettering._shaped("一", bold=False)
    assert (one.numberOfContours, width) == (1, pytest.approx(1000, abs=30))
    heights = [lettering._shaped(p, False)[0].coordinates.calcBounds()[3] for p in ("ท่", "ที่")]
    assert heights[1] > heights[0] + 50, "a tone mark rises above a vowel"


@pytest.mark.filterwarnings("ignore:Glyph")  # pytest discards the filter that TourCast sets
@pytest.mark.parametrize("suffix", [".png", ".pdf"])
def test_letters_that_no_font_has_are_named(result, tmp_path, suffix):
    odd = replace(result, charts=(replace(result.chart(), finding="a\U00016fe4"),))
    (remark,) = export(odd, tmp_path / f"r{suffix}")
    assert "no font" in remark and "\U00016fe4" in remark


def test_what_does_not_fit_is_left_out_in_so_many_words(result, monkeypatch):
    monkeypatch.setattr(document, "MOST_PAGES", 2)
    made = document_of(paged(result, list("ABCDE")))
    assert [b.text for b in made.blocks if isinstance(b, Heading) and b.level == 2] == ["A", "B"]
    assert "first 2 of the 5 series" in made.remarks[0] and "2 of the 5 charts" in made.remarks[1]
    assert set(made.remarks) <= {getattr(block, "text", "") for block in made.blocks}
    long = Table.of_rows("t", "T", (SERIES,), [(str(n),) for n in range(201)])
    blocks = document_of(replace(result, tables=(long,))).blocks
    assert len(next(b for b in blocks if isinstance(b, Grid)).columns[0].cells) == 200
    assert any("first 200 of 201 rows" in getattr(block, "text", "") for block in blocks)


def test_a_wide_table_continues_below_with_its_names():
    columns = [SERIES, *(Column(f"c{n}", f"C{n}", Format.AMOUNT) for n in range(20))]
    grids = grids_of(Table.of_rows("t", "T", columns, [("A", *np.full(20, 1e7))]), 10)
    assert len(grids) > 1 and {grid.columns[0].label for grid in grids} == {"Series"}
    assert [c.label for g in grids for c in g.columns[1:]] == [c.label for c in columns[1:]]


def test_no_column_is_left_by_itself_below_the_others():
    columns = [SERIES, *(Column(f"c{n}", f"C{n}", Format.AMOUNT) for n in range(8))]
    grids = grids_of(Table.of_rows("t", "T", columns, [("A", *np.full(8, 1e7))]), 10)
    assert [len(grid.columns) for grid in grids] == [5, 5]


def test_a_range_stays_whole_and_a_continued_table_has_no_empty_rows():
    keys = ["a", "b", "c", "d", "lo80", "hi80", "lo95", "hi95"]
    columns = [PERIOD, *(Column(key, key, Format.AMOUNT) for key in keys)]
    rows = [("2030", *np.full(4, 1e7), *np.full(4, np.nan)), ("2031", *np.full(8, 1e7))]
    first, second = grids_of(Table.of_rows("t", "T", columns, rows), 10)
    assert [column.label for column in second.columns] == ["Period", *keys[4:]]
    assert (first.columns[0].cells, second.columns[0].cells) == (["2030", "2031"], ["2031"])


def test_text_wraps_and_a_constant_column_gives_way_before_a_table_is_split():
    texts = [Column(key, key) for key in "abcd"]
    columns = [*texts, Column("n", "Tests", Format.INTEGER), Column("f", "F", Format.DECIMAL)]
    rows = [(*[f"{n} word" * 6] * 4, 12, np.inf if n else 1) for n in range(3)]
    (grid,) = grids_of(Table.of_rows("t", "T", columns, rows), 10)
    assert [column.label for column in grid.columns] == [*"abcd", "F"]
    assert grid.footnote == "In every row, Tests: 12"
    assert grid.columns[-1].cells == ["1.00", "∞", "∞"]


def test_a_single_series_is_on_the_first_page(result, tmp_path):
    export(paged(result, ["Japan"]), tmp_path / "r.pdf")
    assert "Finding." in PdfReader(tmp_path / "r.pdf").pages[0].extract_text()


def test_a_tall_chart_fits_words_page(result, tmp_path):
    bars, names = Bars("", np.arange(60), np.ones(60)), Axis(categories=("A",) * 60)
    chart = Chart("c", "Ranking", "", Axis(), names, (bars,))
    export(replace(result, charts=(chart,)), tmp_path / "r.docx")
    (picture,) = docx.Document(tmp_path / "r.docx").inline_shapes
    assert picture.height.cm == pytest.approx(20) and picture.width.cm < 17


def test_a_long_table_starts_on_the_page_where_there_is_room(result, tmp_path):
    long = Table.of_rows("t", "Long", (SERIES,), [(f"Row {n}",) for n in range(44)])
    export(replace(result, tables=(long,), charts=()), tmp_path / "r.pdf")
    assert "Row 0" in PdfReader(tmp_path / "r.pdf").pages[0].extract_text()


def test_very_long_text_still_makes_a_pdf(result, tmp_path):
    columns = [Column(f"c{n}", "Heading " * 20) for n in range(4)]
    table = Table.of_rows("t", "T", columns, [["W" * 5000] * 4])
    odd = replace(paged(result, ["Long " * 500]), title="Wide " * 99)
    export(replace(odd, tables=(table,)), tmp_path / "r.pdf")
    assert "WWWW" in words_in(tmp_path / "r.pdf")


@pytest.mark.parametrize("suffix", [*REPORTS, ".xlsx", ".csv", ".png"])
def test_cancelling_keeps_the_earlier_file(result, tmp_path, suffix):
    (path := tmp_path / f"r{suffix}").write_text("last month")
    (progress := Progress()).cancel()
    with pytest.raises(Cancelled):
        export(result, path, progress=progress)
    assert path.read_text() == "last month" and list(tmp_path.iterdir()) == [path]


def test_a_chart_alone_is_a_pdf_page_of_its_own_size(result, tmp_path):
    export(result, tmp_path / "c.pdf", chart=result.chart())
    (page,) = PdfReader(io.BytesIO((tmp_path / "c.pdf").read_bytes())).pages
    assert page.mediabox.width == pytest.approx(720) and not page.images
    assert "Title" in page.extract_text() and "Côte" not in page.extract_text()


def test_a_few_rows_that_run_over_do_not_get_a_page_to_themselves(result, tmp_path):
    base, path = paged(result, ["A", "B", "C"]), tmp_path / "report.pdf"
    for count in (24, 30, 36):
        rows = [(name, str(2000 + k), 1.0 * k) for name in "ABC" for k in range(count)]
        table = Table.of_rows("t", "T", base.table().columns, rows)
        export(replace(base, tables=(table,)), path)
        pages = [page.extract_text().splitlines() for page in PdfReader(path).pages]
        assert min(map(len, pages[1:-1])) > 14  # lines, a quarter of a page
