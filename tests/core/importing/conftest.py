from datetime import date

import pytest
import xlsxwriter

from tourcast_core.errors import TourCastError
from tourcast_core.importing import ImportChoices, read_file


@pytest.fixture
def imported(tmp_path):
    """Read text or bytes as table.csv, or a dict of sheets as table.xlsx."""

    def imported(content, **choices):
        path = tmp_path / ("table.xlsx" if isinstance(content, dict) else "table.csv")
        if isinstance(content, dict):
            with xlsxwriter.Workbook(path) as book:
                day = book.add_format({"num_format": "mmm-yyyy"})
                for name, rows in content.items():
                    sheet = book.add_worksheet(name)
                    for r, row in enumerate(rows):
                        for c, cell in enumerate(row):
                            sheet.write(r, c, cell, day if isinstance(cell, date) else None)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(path, ImportChoices(**choices))

    return imported


@pytest.fixture
def read(imported):
    """Each series as name: (first period, values), with None for a gap."""

    def read(content, **choices):
        return {
            one.name: (str(one.first), [None if v != v else v for v in one.values.tolist()])
            for one in imported(content, **choices).series
        }

    return read


@pytest.fixture
def refusal(imported):
    def refusal(content, **choices):
        with pytest.raises(TourCastError) as caught:
            imported(content, **choices)
        assert str(caught.value).startswith("table.")
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return refusal
