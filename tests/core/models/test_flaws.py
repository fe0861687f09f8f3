"""Gaps and slips, as real downloads have them, leave the forecast as it was."""

import numpy as np
import pytest

from tests.core.made import closure, forecast, monthly, path, said, seasonal
from tourcast_core.models.shocks.diagnosis import diagnose
from tourcast_core.periods import Period
from tourcast_core.series import Series

RECOVERING = (seasonal(200, growth=0) * closure(200, 120))[:150]


def changed(values, place, to):
    values = values.copy()
    values[place] = to
    return monthly(values)


@pytest.mark.parametrize("stop", [128, 140, 146])
def test_a_shock_is_found_behind_the_gap_that_hides_its_start(stop):
    gapped = changed(RECOVERING, slice(120, stop), np.nan)
    assert [shock.start for shock in diagnose(gapped).shocks] == [120]
    assert path(gapped).sum() == pytest.approx(path(monthly(RECOVERING)).sum(), rel=0.1)


def test_a_long_break_in_the_count_closes_no_season():
    values = seasonal(150)
    gapped = changed(values, slice(116, 147), np.nan)
    assert path(gapped) == pytest.approx(path(monthly(values)), rel=0.1)


@pytest.mark.parametrize(("back", "factor"), [(1, 10), (2, 10), (3, 0.1), (5, 10)])
def test_a_mistyped_month_in_a_recovery_is_set_aside_and_named(back, factor):
    mistyped = changed(RECOVERING, -back, factor * RECOVERING[-back])
    assert path(mistyped).sum() == pytest.approx(path(monthly(RECOVERING)).sum(), rel=0.1)
    assert str(mistyped.last + (1 - back)) in said(forecast(mistyped))


def test_a_collapse_that_fills_most_of_the_history_is_found():
    values = RECOVERING[106:].copy()
    values[14:34] *= np.random.default_rng(0).lognormal(0, 0.8, 20)
    assert [shock.start for shock in diagnose(monthly(values)).shocks] == [14]


def test_years_of_zeros_before_a_market_was_counted_are_not_its_history():
    values = seasonal(120)
    late = changed(values, slice(0, 84), 0)
    result, alone = forecast(late), forecast(late.part(84, 120))
    assert result.table().frame["forecast"].tolist() == alone.table().frame["forecast"].tolist()
    assert f"0 until {late.first + 84}" in said(result)


@pytest.mark.parametrize("noise", [0.1, 1.0, 2.0])
def test_a_sum_lies_inside_its_own_range_however_noisy_the_days(noise):
    values = np.random.default_rng(0).lognormal(6, noise, 1000)
    result = forecast(Series("Park", Period.parse("2020-01-01"), values), horizon=500)
    years = result.table("years").frame
    assert len(years) and (years["lo80"] < years["forecast"]).all()
    assert (years["forecast"] < years["hi80"]).all()


def test_a_total_still_adds_up_when_one_part_was_counted_late():
    parts = [(k + 1) * seasonal(120, noise=0.08, seed=k) for k in range(3)]
    parts[0][:72] = 0
    named = zip(("A", "B", "C", "Total"), (*parts, sum(parts)), strict=True)
    frame = forecast(*(monthly(values, name=name) for name, values in named)).table().frame
    sums = frame.groupby("series")["forecast"].sum()
    assert sums["Total"] == pytest.approx(sums[["A", "B", "C"]].sum())
