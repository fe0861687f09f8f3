"""Edits, groups and settings, against sums worked by hand and by pandas."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency, Period
from tourcast_core.project import Data, History, Project, Source
from tourcast_core.series import Kind, Series
from tourcast_core.settings import Settings, fields_of, setting

at = Period.parse


def series(name, first, values, **details):
    return Series(name, at(first), np.array(values, float), **details)


A, B = series("A", "2020-01", range(1, 13)), series("B", "2020-03", [10, np.nan, 30, 40])
DATA = Data((Source("first", (A, B)),))


def said(data, name):
    return [note.text for note in data.notes if note.series == name]


def test_a_group_invents_no_zero_and_says_what_it_lacks():
    data = DATA.grouped("Both", ["A", "B"])
    assert data.series[2] == series("Both", "2020-03", [13, np.nan, 35, 46])
    assert said(data, "Both") == [
        "The sum of A and B.",
        "It starts in 2020-03, for lack of B before.",
        "It ends in 2020-06, for lack of B after.",
        "It has no figure for 1 month in which a member has none, the first being 2020-04 (B).",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_random_groups_match_pandas(seed):
    random, members, columns = np.random.default_rng(seed), [], []
    for name in "abcd":
        values = random.uniform(1, 99, random.integers(30, 40))
        values[random.integers(1, 29)] = np.nan
        first = f"2020-{random.integers(1, 13):02d}"
        members.append(series(name, first, values))
        columns.append(pd.Series(values, pd.period_range(first, periods=len(values), freq="M")))
    total = Data((Source("s", tuple(members)),)).grouped("All", list("abcd")).series[-1]
    expected = pd.concat(columns, axis=1).dropna().sum(axis=1)
    found = pd.Series(total.values, total.first.labels(len(total))).dropna()
    assert found.to_dict() == pytest.approx({str(p): value for p, value in expected.items()})


def test_a_group_follows_its_members_even_when_they_are_removed():
    data = DATA.grouped("Both", ["A", "B"]).corrected("B", at("2020-04"), 20).without(["A", "B"])
    assert data.series == (series("Both", "2020-03", [13, 24, 35, 46]),)
    assert [one.name for one in data.restored().series] == ["A", "B", "Both"]


def test_a_group_of_months_and_quarters_is_quarterly():
    quarters = Source("second", (series("Q", "2020-Q2", [100, 200]),))
    total = DATA.with_source(quarters).grouped("Both", ["A", "Q"]).series[-1]
    assert total == series("Both", "2020-Q2", [115, 224])


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda: DATA.renamed("A", " b "), "already a series"),
        (lambda: DATA.without(["B"]).renamed("A", "B"), "already a removed series"),
        (lambda: DATA.renamed("A", " "), "Type a name"),
        (lambda: DATA.without(["A", "B"]), "must stay"),
        (lambda: DATA.marked(["A"], Kind.RATE).grouped("G", ["A", "B"]), "Rates cannot"),
        (lambda: DATA.rescaled(["B"], Frequency.YEARLY), "one whole year"),
        (lambda: DATA.corrected("A", at("2020-Q1"), 1), "no period"),
        (lambda: DATA.corrected("A", at("2020-01"), np.inf), "must be a number"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(edit, words):
    with pytest.raises(TourCastError, match=words):
        edit()


def test_corrections_apply_at_their_own_scale_and_rates_average():
    data = DATA.corrected("A", at("2020-01"), 7).rescaled(["A"], Frequency.QUARTERLY)
    data = data.corrected("A", at("2020-Q4"), 50)
    assert data.series[0].values.tolist() == [12, 15, 24, 50]
    assert data.marked(["A"], Kind.RATE).series[0].values.tolist() == [4, 5, 8, 50]
    assert data.rescaled(["A"], None).series[0].values.tolist() == [7, *range(2, 13)]
    assert DATA.corrected("A", at("2020-01"), 7).corrected("A", at("2020-01"), 1) == DATA


def test_edits_survive_a_new_reading_and_a_revised_figure_is_pointed_out():
    data = DATA.renamed("A", "Japan").corrected("Japan", at("2020-02"), 5)
    data = data.grouped("Both", ["Japan", "B"]).marked(["B"], Kind.COUNT)
    later = data.with_source(Source("next", (B, series("A", "2020-01", [1, 9, 100, 4]))), 0)
    assert later.named("Japan").values.tolist() == [1, 5, 100, 4]
    assert later.named("Both").values.tolist() == [110]
    assert said(later, "Japan") == ["2020-02 is corrected from 2 to 5. The data now says 9."]
    lacking = data.with_source(Source("next", (A,)), 0)
    assert said(lacking, None) == [
        "The group Both is left out. The data no longer has B.",
        "Your edits are kept for series that are no longer in the data: B.",
    ]
    assert lacking.with_source(DATA.sources[0], 0).series == data.series


def test_series_of_one_name_are_told_apart_by_their_source():
    again = Source("other", (A, B), picked=("A",))
    data = DATA.with_source(again).with_source(again)
    assert list(data.keys) == ["A", "B", "A (other)", "A (other 2)"]


@dataclass(frozen=True, kw_only=True)
class Event(Settings):
    name: str = setting("", "Name", "")
    series: tuple[str, ...] = setting((), "Series", "", editor="series")


@dataclass(frozen=True, kw_only=True)
class Plan(Settings):
    series: tuple[str, ...] = setting((), "Series", "", editor="series")
    events: tuple[Event, ...] = setting((), "Events", "")
    model: str = setting("", "Model", "")


def test_settings_follow_a_rename_and_a_removed_series_never_widens_an_event():
    fields, project = fields_of(Plan), Project("p", DATA)
    events = (Event(name="A", series=("A",)), Event(series=("A", "B")), Event(name="All"))
    for field, value in zip(fields, (("A",), events, "A"), strict=True):
        project = project.with_setting("plan", field, value)
    renamed = project.with_data(DATA.renamed("A", "Z"))
    assert [renamed.value("plan", field) for field in fields] == [
        ("Z",),
        (Event(name="A", series=("Z",)), Event(series=("Z", "B")), Event(name="All")),
        "A",
    ]
    removed = project.with_data(DATA.without(["A"]))
    assert removed.value("plan", fields[1]) == (Event(series=("B",)), Event(name="All"))
    assert removed.with_data(removed.data.restored()).value("plan", fields[1]) == events
    emptied = removed.with_setting("plan", fields[1], ())
    assert emptied.value("plan", fields[1]) == ()
    assert emptied.with_data(DATA).value("plan", fields[1]) == events[:1]


def test_history_joins_keystrokes_and_forgets_what_was_undone():
    start = Project("0")
    history = History(start)
    for name, run in (("1", ""), ("2", "typing"), ("23", "typing")):
        history.record(f"To {name}", replace(start, name=name), run)
    history.undo()
    assert (history.project.name, history.undoable, history.redoable) == ("1", "To 1", "To 23")
    history.record("To 4", replace(start, name="4"), "typing")
    history.record("Back", replace(start, name="1"), "typing")
    assert (history.undoable, history.redoable) == ("To 1", "")
    history.undo()
    assert (history.project, history.undoable) == (start, "")
