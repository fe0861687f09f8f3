import json
from datetime import date

import pytest

from tourcast_core.importing import ImportChoices, Question, read_file

ANSWERS = {"13": {"year": "name"}, "26": {"repeats": "first"}, "28": {"week_start": "06-09"}}


def test_the_workbook_has_ten_short_names(workbook):
    imported = read_file(workbook)
    names = ["NSW", "Vic", "Qld", "SA", "WA", "Tas", "NT", "ACT", "Other Territories", "Total"]
    assert [series.name for series in imported.series] == names
    assert {(str(s.first), str(s.last)) for s in imported.series} == {("1991-01", "2025-06")}
    assert not imported.notes


def test_published_files_read_right_after_at_most_one_answer(shared):
    folder = shared / "data" / "published"
    for entry in json.loads((folder / "manifest.json").read_text(encoding="utf-8")):
        if answer := ANSWERS.get(entry["file"][:2], {}):
            with pytest.raises(Question) as caught:
                read_file(folder / entry["file"])
            assert caught.value.field in answer
        series = read_file(folder / entry["file"], ImportChoices(**answer)).series
        assert entry["n_series"] in (None, len(series)), entry["file"]
        for probe in entry["probes"]:
            if "season_week" in probe:
                # A weekly series keeps to one weekday, so a week may start a few days off.
                day, first = date.fromisoformat(probe["period"]), series[0].first
                probe["period"] = str(first + round((day - first.first_day).days / 7))
            assert any(
                (probe["period"], probe["value"])
                in zip(s.first.labels(len(s)), s.values, strict=True)
                for s in series
                if (probe["series_contains"] or "") in s.label
            ), (entry["file"], probe)
