import io

import openpyxl
from PySide6.QtCore import Qt

from tourcast_core.export.tables import aligned, write_csv
from tourcast_core.export.workbook import write_workbook
from tourcast_core.progress import Progress
from tourcast_core.result import Column, Result, Table
from tourcast_gui.widgets.table_model import TableModel, clipboard_text

METHOD = Column("method", "Method", names={"gm": "Zeta", "sa": "Alpha"})
TABLE = Table.of_rows("errors", "Errors", [METHOD], [("gm",), ("sa",), ("other",)])


def test_programs_get_ids():
    stream = io.BytesIO()
    write_csv(TABLE, stream)
    assert stream.getvalue().split() == [b"method", b"gm", b"sa", b"other"]


def test_the_terminal_and_the_workbook_show_titles():
    assert aligned(TABLE).split()[2:] == ["Zeta", "Alpha", "other"]
    stream = io.BytesIO()
    write_workbook(Result("Errors", (TABLE,)), stream, Progress())
    sheet = openpyxl.load_workbook(stream)["Errors"]
    assert [cell.value for cell in sheet["A"]] == ["Method", "Zeta", "Alpha", "other"]


def test_the_window_shows_sorts_and_copies_titles(qapp):
    model = TableModel(TABLE)
    model.sort(0, Qt.SortOrder.AscendingOrder)
    assert [model.data(model.index(row, 0)) for row in range(3)] == ["Alpha", "other", "Zeta"]
    copied = clipboard_text(model.table, [0], model.rows)
    assert copied.split() == ["Method", "Alpha", "other", "Zeta"]
