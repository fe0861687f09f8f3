"""A file of format 1, made from the invented sample, opens for good. Never save it again."""

import hashlib
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from tourcast_core.analyses.track import ANALYSIS, TrackSettings
from tourcast_core.importing import ImportChoices
from tourcast_core.periods import Period
from tourcast_core.project.storage import open_project
from tourcast_core.result import Note
from tourcast_core.series import Kind

FILE = Path(__file__).with_name("format-1.tourcast")


@pytest.fixture(scope="module")
def project():
    opened = open_project(FILE)
    assert not opened.warning
    return opened.project


def test_the_file_is_the_one_that_fixed_the_format():
    assert hashlib.sha256(FILE.read_bytes()).hexdigest()[:16] == "2e2fbf85a049857f"


def test_its_sources_edits_and_groups(project):
    data, (read, pasted) = project.data, project.data.sources
    assert (project.name, read.path) == ("Invented island", Path("invented-island.csv"))
    assert read.choices == ImportChoices(dash="zero", missing=("n.a.",))
    assert (len(read.series), len(read.used)) == (6, 5)
    assert pasted.continues == pasted.series and pasted.text.startswith("Month,Occupancy")
    assert Note("Counted at the pier.", "Far away", warning=True) in data.notes
    assert list(data.removed.values()) == ["Ferries"]
    far, rate = data.named("Far away"), data.named("Occupancy")
    assert (far.first, len(far), far.label) == (Period.parse("2012-01"), 156, "Long haul")
    assert far.values[13] == 1234.5 and np.isnan(far.values[14])
    assert data.edit_of("Far away").corrections[0].was == 2259
    assert "Invented" in far.source and far.unit == "persons"
    assert (rate.kind, str(rate.first), rate.values[0]) == (Kind.RATE, "2020/21-Q3", 61.125)
    assert data.named("Mainland").values[13] == 21722 + 8123


def test_its_settings(project):
    saved = {name: one.value for own in project.settings.values() for name, one in own.items()}
    assert (saved["horizon"], saved["window"], saved["base_year"]) == (12, 60, "2019")
    assert (saved["shocks"][0].until, saved["events"][0].name) == ("2022-06", "Regatta")
    assert saved["totals"][1].parts == ("Northern mainland", "Eastern mainland")
    assert [(o.series, o.value, o.percent, o.reason) for o in saved["overrides"]] == [
        ("Far away", None, 10, "New flights"),
        ("Other", 2000, None, "Charter"),
    ]
    assert (saved["recoveries"][0].share, saved["what_ifs"][0].percent) == (90, -50)
    assert (saved["targets"][0].value, saved["visits"][0].nights) == (900_000, 6.5)


def test_its_issues(project):
    assert [(one.name, one.day) for one in project.issues] == [
        ("Budget 2024", date(2024, 1, 31)),
        ("Mid-year 2024", date(2024, 7, 31)),
    ]
    assert "Until: 2023-12" in project.issues[0].basis
    table = ANALYSIS.run(project.series, TrackSettings(issues=project.issues)).table().frame
    january = table[table.period == "2024-01"].set_index("series")
    figures = january.loc["Far away", ["forecast", "model", "lo80", "hi80", "lo95", "hi95"]]
    assert figures.tolist() == pytest.approx([2819, 2563, 2382, 3321, 2066, 3666], abs=0.5)
    assert january.actual[["Far away", "Other"]].tolist() == [2475, 5467]
