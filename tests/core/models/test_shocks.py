from dataclasses import replace

import numpy as np
import pytest

from tests.core.made import closure, forecast, monthly, path, said, seasonal
from tourcast_core.analyses.base import ShockDates
from tourcast_core.importing import read_file
from tourcast_core.models.shocks.diagnosis import State, diagnose
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Mark, Series

SHAKEN = seasonal(200, growth=0) * closure(200, 120)


def test_australias_shocks_are_found(workbook):
    total = read_file(workbook).series[-1]
    starts = {str(total.first + shock.start): shock for shock in diagnose(total).shocks}
    assert {"2003-03", "2003-04"} & starts.keys()
    assert list(starts)[-1] in ("2020-02", "2020-03")
    assert list(starts.values())[-1].depth > 0.99


@pytest.mark.parametrize("noise", [0, 0.02, 0.15])
@pytest.mark.parametrize("growth", [-0.1, 0, 0.2])
def test_a_series_with_no_shock_gets_none(noise, growth):
    for seed in range(10):
        found = diagnose(monthly(seasonal(60 + 20 * seed, noise, growth, seed=seed)))
        assert (found.shocks, found.jumps) == ((), ())


def test_a_closure_has_a_start_a_trough_and_an_end():
    (shock,) = diagnose(monthly(SHAKEN)).shocks
    assert (shock.start, shock.state) == (120, State.RECOVERED)
    assert 120 <= shock.trough < 138
    assert shock.stop == pytest.approx(155, abs=2)
    assert shock.depth == pytest.approx(0.98, abs=0.015)
    assert diagnose(monthly(SHAKEN[:148])).shocks[0].state is State.ONGOING


def test_a_market_that_never_returns_settles_and_is_forecast_there():
    values = seasonal(224, growth=0) * closure(224, 120, ceiling=0.7)
    assert diagnose(monthly(values[:200])).shocks[0].state is State.SETTLED
    assert path(monthly(values[:200])) == pytest.approx(values[200:], rel=0.1)


def test_a_market_that_overshoots_is_not_pulled_back():
    values = seasonal(174, growth=0) * closure(174, 120, ceiling=1.3)
    assert path(monthly(values[:162]), horizon=12).sum() > 0.9 * values[162:].sum()


def test_a_recovery_under_way_goes_on_with_the_old_seasons():
    found, truth = path(monthly(SHAKEN[:147]), horizon=12), SHAKEN[147:159]
    assert np.abs(found - truth).sum() < 0.15 * truth.sum()


def test_a_short_dip_mends_faster_than_a_long_closure():
    def regained(months):
        values = seasonal(120 + months, growth=0) * closure(120 + months, 120, 99, floor=0.5)
        return path(monthly(values), horizon=12).sum()

    assert regained(3) > 1.2 * regained(20)


def test_seasons_that_changed_after_a_shock_are_followed():
    months = np.arange(216)
    values = (
        seasonal(216, growth=0)
        * closure(216, 120)
        * np.where((months > 140) & (months % 12 == 0), 1.3, 1)
    )
    assert path(monthly(values[:204]))[0] == pytest.approx(values[204], rel=0.08)


def test_a_series_that_starts_in_a_shock_gets_a_warning_and_does_not_run_away():
    result = forecast(monthly(SHAKEN[124:153]))
    assert "The data begin in a shock" in said(result)
    assert result.table().frame["forecast"].mean() == pytest.approx(10_000, rel=0.3)


@pytest.mark.parametrize("scale", [Frequency.QUARTERLY, Frequency.HALF_YEARLY, Frequency.YEARLY])
def test_a_closure_shows_at_every_scale(scale):
    coarse = monthly(SHAKEN).coarsened(scale)
    assert [shock.start * scale.step for shock in diagnose(coarse).shocks] == [120]


def test_a_daily_closure_is_dated_to_the_day():
    days = np.arange(1900)
    noise = np.random.default_rng(0).normal(0, 0.05, days.size)
    values = np.exp(0.3 * np.sin(days / 58.13) + 0.3 * (days % 7 == 5) + noise)
    series = Series(
        "Park", Period.parse("2016-01-01"), 900 * values * closure(1900, 1234, 200, 150)
    )
    assert [shock.start for shock in diagnose(series).shocks] == [1234]


def test_the_planners_dates_replace_those_found():
    series = monthly(SHAKEN)
    own = Mark((series.first + 118).day, (series.first + 160).day)
    marked = diagnose(replace(series, marks=(own,))).shocks
    assert [(shock.start, shock.stop) for shock in marked] == [(118, 160)]
    assert diagnose(replace(series, marks=(replace(own, shock=False),))).shocks == ()


def test_marking_a_dip_too_small_to_find_lifts_the_forecast():
    series = monthly(seasonal(96, growth=0) * np.where(np.arange(96) >= 93, 0.92, 1))
    result = forecast(series, shocks=ShockDates(since="2012-10"))
    assert result.table("shocks").frame["start"].tolist() == ["2012-10"]
    assert result.table().frame["forecast"][12:].sum() > 1.01 * path(series)[12:].sum()


def test_the_calendar_does_not_matter_holidays_aside():
    now, then = monthly(SHAKEN[:150], "2010-01"), monthly(SHAKEN[:150], "1990-01", "Other name")
    assert path(now, holidays=False).tolist() == path(then, holidays=False).tolist()
