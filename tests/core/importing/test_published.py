import json

import pytest

from tourcast_core.errors import TourCastError
from tourcast_core.importing import read_file

REFUSED = {
    "13": "no year",
    "21": "years run one way",
    "26": "--repeats",
    "28": "week numbers",
    "30": "“2021ecember” is not a period",
}


def test_the_workbook_has_ten_short_names(workbook):
    imported = read_file(workbook)
    names = ["NSW", "Vic", "Qld", "SA", "WA", "Tas", "NT", "ACT", "Other Territories", "Total"]
    assert [series.name for series in imported.series] == names
    assert {(str(s.first), str(s.last)) for s in imported.series} == {("1991-01", "2025-06")}
    assert not imported.notes


def test_published_files_read_right_or_are_refused(shared):
    folder = shared / "data" / "published"
    for entry in json.loads((folder / "manifest.json").read_text(encoding="utf-8")):
        if cause := REFUSED.get(entry["file"][:2]):
            with pytest.raises(TourCastError, match=cause):
                read_file(folder / entry["file"])
            continue
        series = read_file(folder / entry["file"]).series
        assert entry["n_series"] in (None, len(series)), entry["file"]
        for probe in entry["probes"]:
            assert any(
                (probe["period"], probe["value"])
                in zip(s.first.labels(len(s)), s.values, strict=True)
                for s in series
                if (probe["series_contains"] or "") in s.label
            ), (entry["file"], probe)
