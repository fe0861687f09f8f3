import csv
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tourcast_core import analyses
from tourcast_core.analyses.base import Analysis, Scope
from tourcast_core.analyses.listing import READ
from tourcast_core.importing import read_file
from tourcast_core.periods import Frequency, Period
from tourcast_core.result import SERIES, Note, Result, Table
from tourcast_core.series import Series
from tourcast_gui.launch import main

MAIN = [sys.executable, str(Path(__file__).parents[3] / "main.py")]


@pytest.fixture
def data(tmp_path):
    months = np.arange(72)
    season = 1 + 0.2 * np.sin(months * np.pi / 6) + np.random.default_rng(1).normal(0, 0.02, 72)
    columns = {"Japan": ((9000 + 30 * months) * season).round(), "Türkiye": 1000.25 + months}
    periods = pd.Index(Period.of(Frequency.MONTHLY, 2014).labels(72), name="Month")
    pd.DataFrame(columns, periods).to_csv(tmp_path / "arrivals.csv")
    return tmp_path / "arrivals.csv"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_read_applies_the_scope(run, data):
    scope = "--series", "TÜRKIYE", "--until", "2015-12", "--scale", "yearly", "--year-start", 7
    status, out, _ = run("read", data, *scope)
    assert status == 0
    assert out.startswith("series,period,value,label")
    total = sum(1000.25 + month for month in range(6, 18))
    assert [(r["series"], r["period"], float(r["value"])) for r in rows(out)] == [
        ("Türkiye", "2014/15", total)
    ]


def test_read_leaves_gaps_out_and_keeps_each_calendar():
    series = [
        Series("a", Period.parse("2020-03"), [1, np.nan, 3]),
        Series("b", Period.parse("2020-Q4"), [4, 5]),
        Series("c", Period.parse("2019-12"), [6]),
    ]
    assert READ.run(series).table().frame[["series", "period", "value"]].to_numpy().tolist() == [
        ["a", "2020-03", 1],
        ["a", "2020-05", 3],
        ["b", "2020-Q4", 4],
        ["b", "2021-Q1", 5],
        ["c", "2019-12", 6],
    ]


def test_a_piped_forecast_is_the_analysis_at_full_precision(run, data):
    status, out, _ = run("forecast", data, "--horizon", 3, "--series", "Japan")
    analysis = analyses.load("forecast")
    expected = analysis.run(read_file(data).series, analysis.settings(horizon=3, series="Japan"))
    assert status == 0
    assert [row["period"] for row in rows(out)] == ["2020-01", "2020-02", "2020-03"]
    for key in ("forecast", "lo80", "hi80", "lo95", "hi95"):
        assert [float(row[key]) for row in rows(out)] == expected.table().frame[key].tolist()


def test_a_terminal_gets_a_readable_table(run, data, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    _, out, _ = run("read", data, "--series", "Türkiye", "--from", "2019-12")
    assert out.splitlines()[2].split()[:3] == ["Series", "Period", "Value"]
    assert out.splitlines()[4].split()[:3] == ["Türkiye", "2019-12", "1,071"]


def test_out_saves_and_prints_no_table(run, data):
    picture = data.with_name("chart.png")
    status, out, err = run("predictivity", data, "--out", picture)
    assert (status, out) == (0, "")
    assert str(picture) in err
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_every_warning_is_printed_but_not_every_note(run, data, monkeypatch):
    notes = tuple(Note(f"remark {i}", warning=i % 2 == 0) for i in range(100))
    tables = tuple(Table.of_rows(id, id, [SERIES], [[id]]) for id in ("first", "second"))
    noisy = Analysis("forecast", Scope, lambda *_: Result("Noisy", tables, notes=notes))
    monkeypatch.setattr(analyses, "load", lambda _: noisy)
    status, out, err = run("forecast", data, "--table", "second")
    assert (status, out) == (0, "series\nsecond\n")
    assert err.count("Warning: remark") == 50
    assert err.count("Note: ") == 8
    assert run("forecast", data, "--all-notes")[2].count("remark") == 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["read"], "FILE"),
        (["read", "absent.csv"], "absent.csv"),
        (["read", "empty.csv"], "empty.csv"),
        (["read", "arrivals.csv", "--series", "Japn"], "Try: Japan"),
        (["read", "arrivals.csv", "--until", "soon"], "not a period"),
        (["read", "arrivals.csv", "--table", "x"], "This result has: data"),
        (["read", "arrivals.csv", "--chart", "x"], "--out"),
        (["read", "arrivals.csv", "--out", "arrivals.csv"], "would replace it"),
        (["read", "arrivals.csv", "--out", "table"], ".xlsx"),
        (["forecast", "arrivals.csv", "--horizon", "0"], "--horizon"),
        (["forcast", "arrivals.csv"], "Did you mean “forecast”"),
        (["arrivals.csv", "--horizon", "3"], "options follow a command"),
    ],
)
def test_bad_input_exits_2_with_one_message(run, data, monkeypatch, arguments, message):
    monkeypatch.chdir(data.parent)
    Path("empty.csv").touch()
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize("command", ["read", *(entry.id for entry in analyses.ANALYSES)])
def test_every_command_has_help(run, capsys, command):
    assert f"\n  {command} " in run("--help")[1]
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert "--year-start" in capsys.readouterr().out


@pytest.mark.parametrize(("command", "shows"), [("--help", "self-test"), ("read", "Türkiye")])
def test_light_commands_load_no_heavy_library_and_pipes_are_utf8(data, command, shows):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*MAIN, command, data], capture_output=True, env=environment, check=True)
    assert shows.encode() in done.stdout
    loaded = {line.split(b"|")[-1].strip().split(b".")[0] for line in done.stderr.splitlines()}
    assert b"tourcast_core" in loaded
    assert not loaded & {b"numba", b"PySide6", b"matplotlib", b"xlsxwriter"}


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("interrupt", [False, True])
def test_a_closed_pipe_and_ctrl_c_end_quietly(tmp_path, interrupt):
    days = pd.date_range("1990-01-01", periods=12_000, name="Date")
    pd.DataFrame({"Visitors": np.arange(12_000) % 977}, days).to_csv(tmp_path / "long.csv")
    with subprocess.Popen(
        [*MAIN, "read", tmp_path / "long.csv"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        if interrupt:
            process.send_signal(signal.SIGINT)
        process.stdout.close()
        complaints = [line for line in process.stderr if not line.startswith(b"Note: ")]
    assert (process.returncode, complaints) == (-signal.SIGINT if interrupt else 0, [])
