"""Data in fiscal years say when their year starts, so no setting has to."""

from datetime import date

import numpy as np
import pytest

from tourcast_core.analyses import load
from tourcast_core.analyses.base import Scope, apply_scope
from tourcast_core.analyses.outlook import OutlookSettings
from tourcast_core.analyses.track.issuing import freeze
from tourcast_core.periods import Period
from tourcast_core.planning.events import Event
from tourcast_core.progress import Progress
from tourcast_core.series import Series

STEPS = np.arange(48)
VALUES = (100 + STEPS + 3 * np.sin(STEPS**2)) * np.resize([1.2, 1, 0.8, 1], 48)
QUARTERS = Series("Market", Period.parse("2010/11-Q1", 7), VALUES)
YEARS = Series("Market", Period.parse("2000/01", 7), VALUES[::4])
GAMES = tuple(Event(name="Games", since=when) for when in ("2015/16-Q2", "2022/23-Q2"))


def run(id, series, **settings):
    analysis = load(id)
    return analysis.run([series], analysis.settings(**settings))


@pytest.mark.parametrize(
    ("id", "settings"),
    [
        ("forecast", {"events": GAMES}),
        ("report", {"events": GAMES}),
        ("lengths", {"shock_start": "2019/20-Q3", "shock_end": "2020/21-Q1"}),
        ("combine", {"test_from": "2019/20-Q1", "methods": ("sa",)}),
    ],
)
def test_typed_periods_are_those_of_the_data(id, settings):
    told, untold = run(id, QUARTERS, year_start=7, **settings), run(id, QUARTERS, **settings)
    for ours, theirs in zip(untold.tables, told.tables, strict=True):
        assert ours.frame.equals(theirs.frame)


def test_an_issue_takes_events_in_fiscal_periods():
    settings = OutlookSettings(events=GAMES)
    issue, _ = freeze("Budget", date(2022, 8, 1), [QUARTERS], settings, Progress())
    forecast = run("forecast", QUARTERS, events=GAMES, year_start=7).table().frame["forecast"]
    assert issue.series[0].forecast.values == pytest.approx(forecast.to_numpy())


@pytest.mark.parametrize(("series", "first"), [(QUARTERS, "2022/23"), (YEARS, "2012/13")])
def test_the_forecast_is_summed_by_fiscal_year(series, first):
    result = run("forecast", series)
    years, periods = result.table("years").frame, result.table().frame["forecast"]
    assert list(years["period"][:1]) == [first]
    assert years["forecast"][0] == pytest.approx(periods[: series.frequency.per_year].sum())


def test_periods_that_straddle_new_year_are_summed_in_their_own_years():
    halves = Series("Halves", Period.parse("2010/11-H1", 4), np.arange(4.0))
    years, summed = apply_scope([YEARS, halves], Scope(scale="yearly"))[0].chosen
    assert years == YEARS
    assert (str(summed.first), summed.values.tolist()) == ("2010/11", [1, 5])


def test_fiscal_quarters_can_still_be_summed_into_calendar_years():
    (years,) = apply_scope([QUARTERS], Scope(scale="yearly"))[0].chosen
    assert (str(years.first), years.values[0]) == ("2011", pytest.approx(VALUES[2:6].sum()))
