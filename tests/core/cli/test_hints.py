"""How to work the window is said only in the window."""

import zipfile

import pytest

from tourcast_core import api
from tourcast_core.cli.run import run_command

HINT = "type in its cell"


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "arrivals.csv"
    path.write_text("Year,Japan\n" + "".join(f"{2010 + k},{900 + k * k}\n" for k in range(12)))
    return path


def test_the_result_has_the_hint_for_the_window(data):
    assert any(HINT in note.text for note in api.run("outlook", data).notes)


@pytest.mark.parametrize("ending", ["html", "xlsx"])
def test_neither_the_terminal_nor_a_file_has_it(data, ending, capsys):
    out = data.with_name(f"outlook.{ending}")
    run_command("outlook", "", [str(data), "--out", str(out), "--all-notes"])
    if ending == "html":
        written = out.read_text(encoding="utf-8")
    else:
        with zipfile.ZipFile(out) as book:
            written = "".join(book.read(name).decode() for name in book.namelist())
    for text in (written, capsys.readouterr().err):
        assert "The base year is" in text
        assert HINT not in text
