import json
import zipfile
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.made import monthly
from tourcast_core import analyses
from tourcast_core.analyses.base import ShockDates
from tourcast_core.errors import Cancelled, TourCastError
from tourcast_core.importing import ImportChoices
from tourcast_core.periods import Frequency, Period
from tourcast_core.planning.issued import Issue, Published
from tourcast_core.progress import Progress
from tourcast_core.project import Data, Project, Source
from tourcast_core.project.owners import owner_of
from tourcast_core.project.parts import Correction, Edit, Group
from tourcast_core.project.storage import open_project, save_project
from tourcast_core.result import Note
from tourcast_core.series import Kind, Series
from tourcast_core.settings import fields_of

texts, kinds = st.text(max_size=6), st.sampled_from(Kind)
figures = st.floats(-1e15, 1e15)
periods = st.builds(
    Period.of,
    st.sampled_from(list(Frequency)[2:]),
    st.integers(1950, 2050),
    st.just(1),
    st.integers(1, 12),
)
periods |= st.builds(Period, st.sampled_from(list(Frequency)[:2]), st.integers(-999, 20_000))


def several(items, least=0):
    return st.lists(items, min_size=least, max_size=2).map(tuple)


values = st.lists(figures | st.just(np.nan), max_size=5).map(lambda rest: [1.5, *rest])
series = st.builds(Series, texts, periods, values, texts, texts, texts, kinds)
sources = st.builds(
    Source,
    texts,
    several(series, 1),
    st.none() | st.just(Path("données", "入境.xlsx")),
    texts,
    st.none() | st.builds(ImportChoices, sheets=several(texts), header_rows=st.integers(0, 9)),
    continues=several(series),
    notes=several(st.builds(Note, texts, st.none() | texts, st.booleans())),
)
corrections = several(st.builds(Correction, periods, st.none() | figures, st.none() | figures))
edits = st.builds(
    Edit, st.none() | texts, st.booleans(), st.none() | kinds, corrections=corrections
)
published = st.builds(
    lambda one, *place: Published(one, one.with_values(-one.values), (one,) * 4, *place),
    series,
    several(texts),
    st.none() | texts,
)
issues = st.builds(Issue, texts, st.dates(), several(published), several(texts))
FIELDS = [
    (entry.id, field)
    for entry in analyses.ANALYSES
    for field in fields_of(entry.load().settings)
    if field.type is not Issue
]


def anything_for(field):
    """Values of any setting of any analysis, from its declaration alone."""
    if field.choices:
        item = st.sampled_from(list(field.choices))
    elif field.type in (int, float):
        draw = st.integers if field.type is int else st.floats
        low = -1000 if field.minimum is None else field.minimum
        item = draw(field.type(low), field.type(field.maximum or low + 2000))
    elif field.type in (str, bool):
        item = st.just("2024-07") if field.editor == "period" else st.from_type(field.type)
    else:
        cells = st.fixed_dictionaries({f.name: anything_for(f) for f in fields_of(field.type)})
        item = cells.map(lambda row: row_or_none(field.type, row)).filter(bool)
    return several(item) if field.many else st.none() | item if field.optional else item


def row_or_none(kind, cells):
    try:
        return kind(**cells)
    except TourCastError:
        return None


@st.composite
def projects(draw):
    read = draw(several(sources, 1))
    keys = st.sampled_from([f"{n}/{s.name}" for n, one in enumerate(read) for s in one.series])
    groups = draw(several(st.builds(Group, texts, several(keys))))
    data = Data(read, draw(st.dictionaries(keys, edits, max_size=2)), groups)
    project = Project(draw(texts), data, issues=draw(several(issues)))
    tables = [pair for pair in FIELDS if pair[1].many and not pair[1].choices]
    for id, field in draw(st.lists(st.sampled_from(FIELDS) | st.sampled_from(tables), max_size=6)):
        project = project.with_setting(owner_of(id, field), field, draw(anything_for(field)))
    return project


@given(projects())
def test_a_project_survives_save_and_open_unchanged(tmp_path_factory, project):
    path = tmp_path_factory.getbasetemp() / "any.tourcast"
    save_project(project, path)
    opened = open_project(path)
    assert replace(opened.project, id=project.id) == project and not opened.warning
    # Series compare equal whatever their labels and sources.
    assert [(s.label, s.source) for s in opened.project.series] == [
        (s.label, s.source) for s in project.series
    ]


@pytest.fixture
def saved(tmp_path):
    one = monthly(np.arange(30.0), name="Japan")
    issue = Issue("First", date(2024, 1, 31), (Published(one, one, (one,) * 4),))
    save_project(Project.of(Source("Made", (one,))).with_issue(issue), tmp_path / "plan.tourcast")
    return tmp_path / "plan.tourcast"


def test_opening_reports_its_progress_and_can_be_cancelled(saved):
    heard = []
    open_project(saved, progress=(progress := Progress(heard.append)))
    assert (heard[-1].stage, heard[-1].done) == ("Preparing the series", 1)
    progress.cancel()
    with pytest.raises(Cancelled):
        open_project(saved, progress=progress)


def rewrite(path, **changes):
    with zipfile.ZipFile(path) as archive:
        document, numbers = json.loads(archive.read("project.json")), archive.read("values.f64")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("project.json", json.dumps(document | changes))
        archive.writestr("values.f64", numbers)


def test_a_file_cut_short_or_with_any_byte_spoiled_never_gives_other_figures(saved):
    whole, right, refused = saved.read_bytes(), open_project(saved).project, 0
    for place in range(0, len(whole), 3):
        flipped = whole[:place] + bytes([whole[place] ^ 0x15]) + whole[place + 1 :]
        for damaged in (whole[:place], flipped):
            saved.write_bytes(damaged)
            try:
                assert replace(open_project(saved).project, id=right.id) == right
            except TourCastError as problem:
                refused += "plan.tourcast is damaged" in str(problem)
            assert saved.read_bytes() == damaged
    assert refused > len(whole) / 2


@pytest.mark.parametrize(
    "changes",
    [{"data": []}, {"data": {}}, {"name": 3}, {"format": "one"}, {"issues": [{}]}, {"settings": 1}],
)
def test_a_document_of_the_wrong_shape_is_called_damaged(saved, changes):
    rewrite(saved, **changes)
    with pytest.raises(TourCastError, match="is damaged"):
        open_project(saved)


def test_a_newer_file_is_refused_by_its_number_alone(saved):
    rewrite(saved, format=2, version="9.0", data="of another shape")
    with pytest.raises(TourCastError, match=r"saved by a newer TourCast \(9.0\)"):
        open_project(saved)


def test_settings_that_came_or_went_in_another_release_cost_only_themselves(saved):
    rows = [{"since": "2020-03", "colour": "red"}, {"since": "2021-01", "shock": "perhaps"}]
    forecast = {"horizon": 7, "model": "retired", "tempo": 3}
    rewrite(saved, shared={"shocks": rows}, settings={"forecast": forecast, "gone": {"a": 1}})
    opened = open_project(saved)
    kept = {n: s.value for own in opened.project.settings.values() for n, s in own.items()}
    assert kept == {"horizon": 7, "shocks": (ShockDates(since="2020-03"),)}
    assert all(word in opened.warning for word in ("retired", "tempo", "gone", "colour", "perhaps"))


def test_issues_follow_a_rename_and_need_names_of_their_own(saved):
    project = open_project(saved).project
    renamed = project.with_data(project.data.renamed("Japan", "Nippon"))
    assert renamed.issues[0].series[0].name == "Nippon"
    with pytest.raises(TourCastError, match="already an issue"):
        project.with_issue(replace(project.issues[0], name="FIRST"))
