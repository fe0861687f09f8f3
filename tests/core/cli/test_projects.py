"""Making, issuing, refreshing and tracking a project from a script."""

import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.core.made import seasonal
from tourcast_core.periods import Period
from tourcast_core.project.storage import open_project, save_project
from tourcast_gui.launch import main

PLAN = Path("plan.tourcast")
TRUTH = pd.DataFrame(
    {"Japan": seasonal(63).round(), "Korea": seasonal(63, swing=0.1, seed=1).round() // 3},
    pd.Index(Period.parse("2015-01").labels(63), name="Month"),
)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs commands beside a project of five years, and a download of three months more."""

    def run(*arguments, status=0):
        ended = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert ended == status, err
        return (pd.read_csv(io.StringIO(out)) if out else None), err

    monkeypatch.chdir(tmp_path)
    TRUTH[:60].to_csv("old.csv")
    TRUTH.to_csv("new.csv")
    run("forecast", "old.csv", "--horizon", 4, "--model", "snaive", "--save", PLAN)
    return run


def test_a_project_brings_its_edits_and_settings_unless_options_say_otherwise(run):
    Path("old.csv").unlink()
    project = open_project(PLAN).project
    save_project(project.with_data(project.data.renamed("Japan", "Nippon")), PLAN)
    assert run("read", PLAN)[0].series.unique().tolist() == ["Nippon", "Korea"]
    assert run("forecast", PLAN)[0].forecast[:4].tolist() == pytest.approx(TRUTH.Japan[48:52])
    assert len(run("forecast", PLAN, "--horizon", 2)[0]) == 2 * 2
    assert len(run("forecast", PLAN, "--defaults")[0]) == 2 * 24
    run("read", PLAN, "--until", "2018-12", "--save", PLAN)
    assert run("forecast", PLAN)[0].period.tolist()[:5:4] == ["2019-01", "2019-01"]


def test_issue_refresh_and_track(run):
    override = "--override", "Japan,2020-02,9999"
    run("issue", PLAN, "--name", "Budget", "--date", "2020-01-15", "--model", "snaive", *override)
    assert len(run("refresh", PLAN, "new.csv", "--dry-run")[0]) == 6
    assert run("track", PLAN)[0].actual.isna().all()
    assert "3 new periods" in run("refresh", PLAN, "new.csv")[1]
    table = run("track", PLAN, "--series", "japan")[0][:3]
    assert table.forecast.tolist() == pytest.approx(
        [TRUTH.Japan.iloc[48], 9999, TRUTH.Japan.iloc[50]]
    )
    assert table.actual.tolist() == TRUTH.Japan[60:].tolist()


def test_saved_overrides_build_up_on_the_saved_forecast(run):
    for override in ("japan,2020-01,11", "Korea,2020-02,22"):
        run("outlook", PLAN, "--override", override, "--save", PLAN)
    figures = run("outlook", PLAN, "--by", "monthly")[0].set_index(["series", "period"]).value
    cells = [("Japan", "2020-01"), ("Korea", "2020-02"), ("Japan", "2020-03")]
    assert figures[cells].tolist() == pytest.approx([11, 22, TRUTH.Japan.iloc[50]])
    run("outlook", PLAN, "--override", "none", "--save", PLAN)
    assert "outlook" not in open_project(PLAN).project.settings


def test_a_refresh_that_loses_figures_has_to_be_accepted(run):
    TRUTH[["Japan"]].to_csv("fewer.csv")
    before = PLAN.read_bytes()
    assert "add --accept" in run("refresh", PLAN, "fewer.csv", status=2)[1]
    assert PLAN.read_bytes() == before
    run("refresh", PLAN, "fewer.csv", "--accept")
    assert set(run("read", PLAN)[0].series) == {"Japan"}


def test_a_refresh_finds_its_source_among_several(run):
    TRUTH.add_prefix("Seats from ").to_csv("seats.csv")
    run("read", "seats.csv", "--save", "seats.tourcast")
    seats, plan = (open_project(path).project for path in (Path("seats.tourcast"), PLAN))
    save_project(seats.with_data(seats.data.with_source(plan.data.sources[0])), PLAN)
    assert set(run("refresh", PLAN, "new.csv")[0].series) == {"Japan", "Korea"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("read", "new.csv", "--save", PLAN), "is there already"),
        (("read", "new.csv", "--save", "old.csv"), "ends in .tourcast"),
        (("read", PLAN, "--defaults", "--save", PLAN), "would erase"),
        (("read", PLAN, "--dash", "zero"), "is for a data file"),
        (("read", PLAN, "--out", "old.csv"), "saving would replace it"),
        (("read", "absent.tourcast"), "was not found"),
        (("issue", "old.csv", "--name", "A"), "is not a project"),
        (("issue", PLAN, "--name", " "), "Give the issue a name"),
        (("issue", PLAN, "--name", "A", "--date", "soon"), "is not a day"),
        (("refresh", PLAN, "new.csv", "--source", "other"), "Choose from: old."),
        (("track", PLAN), "No forecast has been issued"),
    ],
)
def test_a_slip_gets_one_message_and_costs_nothing(run, arguments, message):
    before = PLAN.read_bytes()
    assert message in run(*arguments, status=2)[1]
    assert PLAN.read_bytes() == before


def test_reading_a_project_loads_neither_numba_nor_qt(run):
    code = (
        "import sys; from tourcast_gui.launch import main; main(['read', 'plan.tourcast']); "
        "print({'numba', 'PySide6'} & set(sys.modules))"
    )
    root = str(Path(__file__).parents[3])
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, {root!r}); {code}"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert (len(lines), lines[-1]) == (122, "set()")
