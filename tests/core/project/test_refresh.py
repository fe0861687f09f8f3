from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.core.made import monthly, said, seasonal
from tourcast_core.analyses.base import Scope, ShockDates
from tourcast_core.errors import TourCastError
from tourcast_core.importing import ImportChoices
from tourcast_core.periods import Period
from tourcast_core.progress import Progress
from tourcast_core.project import Project, Source
from tourcast_core.project.project import SHARED
from tourcast_core.project.reading import read
from tourcast_core.project.refresh import refreshed, successor
from tourcast_core.result import Note
from tourcast_core.settings import fields_of

JAPAN, KOREA = seasonal(26).round(), seasonal(26, seed=1).round()
SHOCKS = next(field for field in fields_of(Scope) if field.name == "shocks")


def source(first="2020-01", picked=None, **columns):
    series = tuple(monthly(values, first, name) for name, values in columns.items())
    return Source("Arrivals", series, Path("arrivals.csv"), picked=picked)


@pytest.fixture
def project():
    return Project.of(source(Japan=JAPAN[:24], Korea=KOREA[:24]))


def changes(refresh):
    return refresh.result.table().frame[["change", "series", "period"]].to_numpy().tolist()


def test_new_periods_and_revisions_are_listed_under_the_planners_names(project):
    project = project.with_data(project.data.renamed("Japan", "Nippon"))
    japan = JAPAN.copy()
    japan[23] *= 1.1
    refresh = refreshed(project, 0, source(Japan=japan, Korea=KOREA[:25]))
    assert changes(refresh) == [
        ["Revised", "Nippon", "2021-12"],
        ["New figure", "Nippon", "2022-01"],
        ["New figure", "Nippon", "2022-02"],
        ["New figure", "Korea", "2022-01"],
    ]
    assert refresh.result.table().frame.difference[0] == pytest.approx(0.1)
    assert said(refresh.result) == "2 new periods (2022-01 to 2022-02) and 1 revised figure."
    assert not refresh.doubtful
    assert refresh.project.data.named("Nippon").values.tolist() == japan.tolist()


def test_the_same_file_changes_nothing(project):
    refresh = refreshed(project, 0, project.data.sources[0])
    assert (refresh.project, said(refresh.result)) == (project, "Nothing has changed.")


def test_the_settings_of_a_series_that_went_return_with_it(project):
    rows = (ShockDates(since="2020-03", series="Korea"),)
    project = project.with_setting(SHARED, SHOCKS, rows)
    refresh = refreshed(project, 0, source(Japan=JAPAN[:24], India=KOREA[:24] * 3))
    assert [row[:2] for row in changes(refresh)] == [
        ["Series gone", "Korea"],
        ["New series", "India"],
    ]
    assert refresh.doubtful and refresh.project.value(SHARED, SHOCKS) == ()
    back = refreshed(refresh.project, 0, source(Japan=JAPAN, Korea=KOREA))
    assert back.project.value(SHARED, SHOCKS) == rows


def test_a_reworded_heading_is_known_by_its_figures(project):
    refresh = refreshed(project, 0, source(Japan=JAPAN, **{"Korea, Rep.": KOREA}))
    assert [one.name for one in refresh.project.series] == ["Japan", "Korea"]
    assert "“Korea, Rep.” has the figures of “Korea”" in said(refresh.result)
    assert not refresh.doubtful


def test_a_download_of_recent_months_does_not_cost_the_history(project):
    recent = source("2021-07", Japan=JAPAN[18:], Korea=KOREA[18:])
    kept, dropped = refreshed(project, 0, recent), refreshed(project, 0, recent, False)
    assert kept.project.series[0].values.tolist() == JAPAN.tolist()
    assert kept.spliced and not kept.doubtful
    assert dropped.doubtful and "36 figures gone" in said(dropped.result)


def test_reading_the_recent_download_again_keeps_the_history_too(project, tmp_path):
    path, months = tmp_path / "recent.csv", Period.parse("2021-07").labels(8)
    path.write_text("Month,Japan\n" + "".join(map("{},{:.0f}\n".format, months, JAPAN[18:])))
    new = read(successor(project.data.sources[0], path), "", Progress()).source
    again = read(refreshed(project, 0, new).project.data.sources[0], "", Progress()).source
    assert again.series[0].values.tolist() == JAPAN.tolist()


def test_losing_a_group_through_a_removed_member_is_doubted(project):
    project = project.with_data(project.data.grouped("Asia", ["Japan", "Korea"]).without(["Korea"]))
    refresh = refreshed(project, 0, source(Japan=JAPAN))
    assert refresh.doubtful and "The group Asia is left out" in said(refresh.result)


def test_figures_in_thousands_are_not_joined_to_figures_in_ones(project):
    refresh = refreshed(project, 0, source("2021-07", Japan=JAPAN[18:] / 1000, Korea=KOREA[18:]))
    assert [len(one) for one in refresh.project.series] == [8, 26]
    assert refresh.doubtful and "differ greatly, for Japan." in said(refresh.result)


def test_an_older_download_is_doubted_and_another_table_is_refused(project):
    older = refreshed(project, 0, source(Japan=JAPAN[:20], Korea=KOREA[:20]))
    assert older.doubtful and "older download" in said(older.result)
    with pytest.raises(TourCastError, match="none of the series"):
        refreshed(project, 0, source(Hotels=np.arange(24)))


def test_ticks_stay_and_a_revision_under_a_correction_is_pointed_out():
    project = Project.of(source(picked=("Japan",), Japan=JAPAN, Korea=KOREA))
    project = project.with_data(project.data.corrected("Japan", Period.parse("2020-01"), 5.0))
    refresh = refreshed(project, 0, source(Japan=[7, *JAPAN[1:]], Korea=KOREA, India=KOREA * 2))
    assert [(one.name, one.values[0]) for one in refresh.project.series] == [("Japan", 5)]
    assert "ticked: India." in said(refresh.result) and "now says 7" in said(refresh.result)


def test_a_year_given_for_one_file_is_not_used_for_the_next():
    old = Source("2023", choices=ImportChoices(year="2023", dash="zero"))
    assert successor(old, Path("next.csv")).choices == ImportChoices(dash="zero")


@pytest.mark.parametrize(("factor", "doubtful"), [(1000, True), (0.001, True), (0.02, False)])
def test_a_file_of_later_periods_alone_in_another_unit_is_doubtful(project, factor, doubtful):
    refresh = refreshed(project, 0, source("2022-01", Japan=JAPAN[24:] * factor, Korea=KOREA[24:]))
    assert refresh.doubtful == doubtful


def test_kept_periods_are_work_to_lose(project):
    later = source("2022-01", Japan=JAPAN[24:], Korea=KOREA[24:])
    assert refreshed(project, 0, later).project.holds_work
    assert not refreshed(project, 0, source(Japan=JAPAN, Korea=KOREA)).project.holds_work


def test_what_was_guessed_of_the_later_file_is_told(project):
    guess = Note("A dash was read as no figure.")
    later = replace(source(Japan=JAPAN, Korea=KOREA), notes=(guess,))
    assert guess in (refresh := refreshed(project, 0, later)).result.notes
    assert guess not in refreshed(refresh.project, 0, later).result.notes
