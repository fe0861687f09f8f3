"""Whatever is typed or opened ends in a result or a clear message.

TOURCAST_FUZZ=50 tries fifty times as many inputs.
"""

import copy
import json
import os
import random
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from tourcast_core import analyses
from tourcast_core.cli import data_commands, main
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Period
from tourcast_core.project.storage import open_project, save_project
from tourcast_core.samples import SAMPLES
from tourcast_core.settings import Settings, fields_of

EFFORT = int(os.environ.get("TOURCAST_FUZZ", 1))
PROJECT = Path(__file__).with_name("project") / "format-1.tourcast"
ODD_VALUES = [
    *(None, True, 0, -1, 1, 7, 13, 10**6, -(10**6), 10**30, 0.5, 1e308, float("nan")),
    *("", "x", "0/Total", "daily", "yearly", "rate", "2024-01", "\ud800", [], [0, 0], [0, 1], {}),
]
CELLS = {
    "series": ["Total", "long haul", "Other", "Nobody"],
    "period": ["2025", "2026-Q2", "2025-07", "2025-07-15", "2013", "2020-04", "1000", "2999-12"],
    "number": ["0", "5", "100", "-100", "1e-300", "1e308", "9e17", "-9e17", "nan", "250000"],
    "odd": ["", '"', "none", "no", "2025/26", "=A1", "٣", "a,b", "\0", "x" * 140_000],
}


def test_a_typed_period_prints_as_itself():
    rng = random.Random(0)
    parts = [*"0123456789-/. QHMqh٣²", "2024", "1999", "/25", "-Q", "-02", "-29", "/00"]
    read = 0
    for _ in range(10_000 * EFFORT):
        text = "".join([rng.choice(["2024", "1999", ""]), *rng.choices(parts, k=rng.randrange(4))])
        with suppress(TourCastError):
            period = Period.parse(text, year_start := rng.randint(1, 12))
            assert Period.parse(str(period), year_start).day == period.day < (period + 1).day
            read += 1
    assert read > 1000


def _places(node):
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from _places(node[key])


def test_a_project_with_any_part_changed_works_or_is_refused(tmp_path, capsys):
    with zipfile.ZipFile(PROJECT) as archive:
        whole, numbers = json.loads(archive.read("project.json")), archive.read("values.f64")
    rng, path, statuses = random.Random(0), tmp_path / "odd.tourcast", set()
    for _ in range(60 * EFFORT):
        document = copy.deepcopy(whole)
        node, key = rng.choice(list(_places(document)))
        if rng.random() < 0.1:
            del node[key]
        else:
            alike = [value for value in ODD_VALUES if type(value) is type(node[key])]
            node[key] = rng.choice(rng.choice([alike or ODD_VALUES, ODD_VALUES]))
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("project.json", json.dumps(document))
            archive.writestr("values.f64", numbers)
        for command in ("read", "track"):
            statuses.add(main([command, str(path)], data_commands(), print))
        with suppress(TourCastError):
            save_project(open_project(path).project, path)
        capsys.readouterr()
    assert statuses == {0, 2}


def test_a_project_with_any_byte_changed_is_the_same_or_is_refused(tmp_path):
    rng, path, whole = random.Random(0), tmp_path / "odd.tourcast", open_project(PROJECT).project
    for _ in range(200 * EFFORT):
        data = bytearray(PROJECT.read_bytes())
        # An archive's own records are at its two ends.
        data[rng.choice([rng.randrange(len(data)), rng.randrange(-200, 60)])] = rng.randrange(256)
        path.write_bytes(data)
        with suppress(TourCastError):
            assert open_project(path).project.series == whole.series


ROWS = [f for f in fields_of(analyses.load("outlook").settings) if issubclass(f.type, Settings)]


@pytest.mark.parametrize("field", ROWS, ids=lambda field: field.flag)
def test_any_row_option_ends_in_a_table_or_a_message(field, capsys):
    rng = random.Random(field.flag)
    for _ in range(8 * EFFORT):
        cells = []
        for column in fields_of(field.type):
            kind = column.editor or ("number" if column.type is float else "period")
            usual = rng.choice([*CELLS.get(kind, CELLS["period"]), ""])
            cells.append(usual if rng.random() < 0.9 else rng.choice(CELLS["odd"]))
        row = f"{field.flag}={','.join(cells)}"
        arguments = ["outlook", str(SAMPLES[1].path), "--model", "snaive", row]
        status = main(arguments, data_commands(), print)
        out, err = capsys.readouterr()
        assert out.startswith("series,") if status == 0 else err.startswith("tourcast: "), row
        assert "inf" not in out.replace("\n", ",").replace("-", ",").split(","), row
