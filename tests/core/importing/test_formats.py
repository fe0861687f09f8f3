"""What a workbook's formats and settings add to its numbers."""

import io
import zipfile

import pytest
import xlsxwriter

from tourcast_core.series import Kind

MONTHS, SHARES = ["2024-01", "2024-02", "2024-03"], [0.65, 0.07, 1.12345]
SHOWN = ("2024-01", [65, 7, 112.345])


def workbook(rows, code="0%", **options):
    """Floats are formatted with the code. A tuple is a formula and its result."""
    with xlsxwriter.Workbook(data := io.BytesIO(), options) as book:
        sheet, style = book.add_worksheet(), book.add_format({"num_format": code})
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                if isinstance(cell, tuple):
                    sheet.write_formula(r, c, cell[0], style, cell[1])
                else:
                    sheet.write(r, c, cell, None if isinstance(cell, int) else style)
    return data.getvalue()


def column(cells):
    return [["Month", "North"], *zip(MONTHS, cells, strict=True)]


@pytest.mark.parametrize("code", [9, 10, "0.0%", '0.0\\ %;[Red]-0.0\\ %;"-"'])
def test_percentages_read_as_they_do_when_saved_as_csv(imported, code):
    (one,) = imported(workbook(column(SHARES), code)).series
    assert (one.kind, one.unit, one.values.tolist()) == (Kind.RATE, "%", SHOWN[1])
    assert imported("Month,North\n2024-01,65%\n2024-02,7%\n2024-03,112.345%").series == (one,)


@pytest.mark.parametrize(("code", "unit"), [('0.0"%"', "%"), ("0.0\\%", "%"), ("0.0_%", "")])
def test_a_sign_that_is_only_a_label_multiplies_nothing(imported, code, unit):
    (one,) = imported(workbook(column([65.0, 7.5, 80.0]), code)).series
    assert (one.unit, one.values.tolist()) == (unit, [65, 7.5, 80])


def test_formulas_gaps_and_texts_with_a_percentage_format(read):
    cells = [("=A1/B1", 0.65), ("=1/0", "#DIV/0!"), -0.005]
    assert read(workbook(column(cells))) == {"North": ("2024-01", [65, None, -0.5])}
    assert read(workbook(column([0.5, "", 0.25]))) == {"North": ("2024-01", [50, None, 25])}


def test_percentages_leave_the_decimal_mark_to_the_texts(read):
    rows = [["Month", "Spend", "North"], *zip(MONTHS, ["1.234,5"] * 3, SHARES, strict=True)]
    assert read(workbook(rows)) == {"Spend": ("2024-01", [1234.5] * 3), "North": SHOWN}


def test_percentages_and_counts_may_share_a_column(imported):
    rows = [["Measure", "Month", "Value"]]
    rows += [["Full", month, share] for month, share in zip(MONTHS, SHARES, strict=True)]
    rows += [["Guests", month, 500 + at] for at, month in enumerate(MONTHS)]
    text = "\n".join(f"{a},{b},{f'{c:.4%}' if a == 'Full' else c}" for a, b, c in rows)
    for content in (workbook(rows), text):
        found = [(one.name, one.unit, one.kind) for one in imported(content).series]
        assert found == [("Full", "%", Kind.RATE), ("Guests", "", Kind.COUNT)]


def test_every_percentage_of_a_large_sheet_is_found(imported):
    rows = [[f"Town {n}", *[(n + year) / 10_000 for year in range(20)]] for n in range(1, 2000)]
    series = imported(workbook([["Town", *range(2000, 2020)], *rows])).series
    assert [one.values.tolist() for one in series] == [
        [(n + year) / 100 for year in range(20)] for n in range(1, 2000)
    ]


def ods(rows, settings=""):
    def cell(value):
        if isinstance(value, str):
            return f'office:value-type="string"><text:p>{value}</text:p>'
        kind = "percentage" if isinstance(value, float) else "float"
        return f'office:value-type="{kind}" office:value="{value}"><text:p>1</text:p>'

    lines = ("".join(f"<table:table-cell {cell(v)}</table:table-cell>" for v in r) for r in rows)
    body = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="A">{body}</table:table>'
        archive.writestr("content.xml", f"<office:body>{settings}{table}</office:body>")
    return data.getvalue()


def test_percentages_in_an_ods_workbook(read):
    assert read(ods(column(SHARES))) == {"North": SHOWN}


def test_day_numbers_count_from_the_year_that_the_workbook_says(read):
    rows = [["Date", "North"], [43830, 5], [43831, 6], [43832, 7]]
    assert read(workbook(rows)) == read(ods(rows)) == {"North": ("2019-12-31", [5, 6, 7])}
    from_1904 = '<table:null-date table:date-value="1904-01-01"/>'
    for content in (workbook(rows, date_1904=True), ods(rows, from_1904)):
        assert read(content) == {"North": ("2024-01-01", [5, 6, 7])}
