import numpy as np
import pytest

from tourcast_core.analyses.base import Scope
from tourcast_core.chart import Axis, Chart, Line
from tourcast_core.result import SERIES, Best, Column, Format, Note, Provenance, Result, Table


@pytest.fixture
def names():
    """Text that some format would take for a formula, markup or a separator."""
    return ["=SUM(A1)", "<b>", "$x$", "a/b:c", "Côte d’Ivoire", 'Korea, "South"', "<r>&</r>", "007"]


@pytest.fixture
def result(names):
    columns = (
        SERIES,
        Column("value", "Visitors", Format.AMOUNT),
        Column("error", "Error", Format.PERCENT, best=Best.LOWEST),
        Column("size", "Size", Format.INTEGER),
    )
    rows = [(name, 1e6 / 3 * (i + 1), 0.1 * i or None, i or None) for i, name in enumerate(names)]
    line = Line("Actual", np.arange(3.0), np.array([1.0, 3.0, 2.0]))
    return Result(
        "Outlook",
        (Table.of_rows("main", "Markets", columns, rows),),
        (Chart("line", "Title", "Finding.", Axis(), Axis(), (line,), source="The bureau"),),
        (Note("=1+1", "<b>", warning=True),),
        provenance=Provenance("forecast", Scope(until="2019-12"), "00ff", "9.9"),
    )
