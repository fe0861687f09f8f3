from dataclasses import replace

import numpy as np
import pytest

from tourcast_core import models
from tourcast_core.backtest import Backtest, Plan, backtest
from tourcast_core.combine import BY_ID
from tourcast_core.combine.base import Holdout, combined
from tourcast_core.errors import Cancelled
from tourcast_core.periods import Frequency, Period
from tourcast_core.progress import Progress
from tourcast_core.series import Series

SEASON = np.array([0.8, 1.0, 1.3, 0.9])


def series(values):
    return Series("Test", Period.of(Frequency.QUARTERLY, 2001), values)


def arrivals(count=36):
    drift = np.random.default_rng(0).normal(0.01, 0.03, count).cumsum()
    return 1000 * np.exp(drift) * np.resize(SEASON, count)


def members(values, first=10, horizon=4, ids=("gm", "naive", "fgm")):
    plan = Plan(tuple(range(first, len(values) + 1)), horizon, ())
    return [backtest(series(values), models.BY_ID[id].model, plan) for id in ids]


def made(values, *factors):
    """Members whose forecasts are the truth times a factor for each origin."""
    origins = np.arange(1, len(values))
    return [Backtest(series(values), origins, (values[1:] * f)[:, None], {}) for f in factors]


@pytest.mark.parametrize("holdout", [None, Holdout(23, 3)])
@pytest.mark.parametrize("id", BY_ID)
def test_no_combiner_sees_past_its_origin(id, holdout):
    values, changed = arrivals(), arrivals()
    changed[23:] *= np.linspace(1.3, 0.2, 13)
    one, other = (
        combined(members(each, first=6), BY_ID[id].combiner, holdout=holdout).forecasts
        for each in (values, changed)
    )
    np.testing.assert_allclose(one[:18], other[:18], rtol=1e-12)
    assert np.isfinite(one[17, 2])
    assert one[18, 2] != other[18, 2]


@pytest.mark.parametrize("id", BY_ID)
def test_a_failed_member_sits_out_and_far_steps_stay_sane(id):
    team = members(arrivals(), first=28, horizon=40)
    forecasts = team[1].forecasts.copy()
    forecasts[-1] = np.nan
    team[1] = replace(team[1], forecasts=forecasts, failures={36: "its curve turns negative"})
    test = combined(team, BY_ID[id].combiner)
    others = np.array([team[0].forecasts[-1], team[2].forecasts[-1]])
    assert test.last_failure is None
    assert np.all(test.forecasts[-1] >= 0.75 * others.min(axis=0))
    assert np.all(test.forecasts[-1] <= 1.25 * others.max(axis=0))
    assert id in ("mlp", "svr", "rbfn") or test.weights[1] == 0


@pytest.mark.parametrize("id", BY_ID)
def test_with_no_past_errors_the_members_are_averaged(id):
    team = members(arrivals(), first=36)
    test = combined(team, BY_ID[id].combiner)
    assert test.forecasts == pytest.approx(np.mean([one.forecasts for one in team], axis=0))
    assert test.weights == pytest.approx(1 / 3)


@pytest.mark.parametrize("id", BY_ID)
def test_the_unit_changes_nothing(id):
    small, large = (
        combined(members(arrivals() * k), BY_ID[id].combiner, holdout=Holdout(24, 2)).forecasts
        for k in (1e-3, 1e3)
    )
    np.testing.assert_allclose(small * 1e6, large, rtol=1e-5)


@pytest.mark.parametrize("id", ["vaco", "qp", "tv-gfcm"])
def test_the_weights_are_those_behind_the_forecast(id):
    team = members(arrivals())
    test = combined(team, BY_ID[id].combiner)
    assert test.forecasts[-1, 0] == pytest.approx(test.weights @ [m.forecasts[-1, 0] for m in team])


def test_when_every_member_fails_so_does_the_combination():
    test = combined(members(arrivals() - 1000, ids=("gm", "fgm")), BY_ID["gfcm"].combiner)
    assert "negative" in test.last_failure
    assert np.isnan(test.forecasts[-1]).all()


def test_it_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        combined(members(arrivals()), BY_ID["mlp"].combiner, progress)


def test_time_varying_coefficients_follow_the_better_member():
    noise = 1 + np.random.default_rng(1).normal(0, 0.1, 79)
    early = np.arange(79) < 30
    team = made(arrivals(80), np.where(early, 1, noise), np.where(early, noise, 1))
    assert combined(team, BY_ID["tv-gfcm"].combiner).weights[1] > 0.85


def test_time_varying_coefficients_learn_part_of_a_seasonal_miss():
    values, miss = arrivals(40), np.resize([1.1, 0.9, 1.0, 1.0], 39)
    test = combined(made(values, miss, miss), BY_ID["tv-gfcm"].combiner)
    assert test.forecasts[-4:, 0] == pytest.approx(values[-4:], rel=0.08)


def test_grey_members_are_rebuilt_after_a_break():
    values = 1000 * np.resize(SEASON, 48) * np.random.default_rng(2).normal(1, 0.01, 48)
    values[36:42] *= [0.05, 0.03, 0.03, 0.1, 0.4, 0.8]
    grey = models.Grey(windows=(10,))
    plain, rebuilt = (
        backtest(series(values), model, Plan((30, 45, 46), 1))
        for model in (grey, BY_ID["tv-gfcm"].combiner.member(grey))
    )
    assert rebuilt.forecasts[:, 0] == pytest.approx(values[[30, 45, 46]], rel=0.1)
    assert plain.forecasts[1:, 0] != pytest.approx(values[45:47], rel=0.3)
