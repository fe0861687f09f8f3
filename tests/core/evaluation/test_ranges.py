import numpy as np
import pytest
from statsmodels.stats.diagnostic import acorr_ljungbox

from tests.core.made import closure, forecast, monthly, said, seasonal
from tourcast_core.backtest import Plan, backtest
from tourcast_core.evaluation.ranges import calibrate
from tourcast_core.evaluation.residuals import ljung_box
from tourcast_core.evaluation.uncertainty import expected_spread
from tourcast_core.models import BY_ID


def wandering(seed):
    walk = np.random.default_rng(1000 + seed).normal(0, 0.02, 132).cumsum()
    return seasonal(132, noise=0.04, seed=seed) * np.exp(walk)


@pytest.mark.parametrize("model", ["auto", "snaive"])
def test_ranges_hold_their_share_of_simulated_futures(model):
    held, sums = [], []
    for seed in range(40):
        series, future = monthly(wandering(seed)[:120]), wandering(seed)[120:]
        test = backtest(series, BY_ID[model].model, Plan.leading_up_to_now(series, 12))
        spread = calibrate(test, automatic=model == "auto").spread
        held.append(
            [(lo <= future) & (future <= hi) for lo, hi in map(spread.interval, (0.8, 0.95))]
        )
        totals = spread.paths(np.random.default_rng(0).normal(size=(500, 25))).sum(axis=1)
        sums.append(np.quantile(totals, 0.1) <= future.sum() <= np.quantile(totals, 0.9))
    narrow, wide = np.mean(held, axis=(0, 2))
    assert narrow == pytest.approx(0.8, abs=0.08)
    assert wide == pytest.approx(0.95, abs=0.045)
    assert np.mean(sums) == pytest.approx(0.8, abs=0.17)


def share_held(make, known, steps):
    held = []
    for values in map(make, range(60)):
        series, future = monthly(values[:known]), values[known : known + steps]
        test = backtest(series, BY_ID["auto"].model, Plan.leading_up_to_now(series, steps))
        low, high = calibrate(test, automatic=True).spread.interval(0.8)
        held.append((low <= future) & (future <= high))
    return np.mean(held)


def test_ranges_hold_most_actuals_when_the_seasons_rest_on_two_years():
    assert share_held(wandering, 26, 6) > 0.62


def test_a_recovery_that_lurches_gets_wider_ranges_than_a_steady_one():
    def width(lurch):
        lurches = lurch * np.resize([1, -1, -1, 1], 126) * (np.arange(126) >= 110)
        series = monthly(seasonal(126) * (closure(126, 90, 12, 30) + lurches))
        low, high = expected_spread(series, seasonal(127)[-1:] * 0.8).interval(0.8)
        return high[0] - low[0]

    assert width(0.08) > 1.3 * width(0)


def test_sample_paths_agree_with_the_ranges():
    series = monthly(seasonal(150) * closure(150, 120))
    spread = expected_spread(series, BY_ID["auto"].model.fit(series).forecast(series, 12))
    paths = spread.paths(np.random.default_rng(0).normal(size=(40_000, 25)))
    expected = np.array(spread.interval(0.8))
    assert np.quantile(paths, [0.1, 0.9], axis=0) == pytest.approx(expected, rel=0.02)
    assert paths.min() >= 0


def test_a_method_that_keeps_missing_gets_wider_ranges():
    def width(model):
        table = forecast(monthly(seasonal(growth=0.25)), model=model, horizon=6).table().frame
        return (table["hi80"] / table["lo80"]).mean() - 1

    assert width("snaive") > 1.5 * width("auto")


@pytest.mark.parametrize("model", ["gm", "snaive"])
def test_a_method_that_is_blind_to_a_recovery_has_ranges_that_take_it_in(model):
    values = seasonal(162) * closure(162, 120)
    table = forecast(monthly(values[:150]), model=model, horizon=12).table().frame
    assert ((table["lo95"] <= values[150:]) & (values[150:] <= table["hi95"])).all()


def test_a_years_range_is_narrower_than_its_months_ranges_added_up():
    result = forecast(monthly(seasonal(114)))
    months, years = result.table().frame, result.table("years").frame.set_index("period")
    assert years["actual_periods"].tolist() == [6, 0]
    assert years["forecast"].tolist() == pytest.approx(
        [seasonal(114)[108:].sum() + months["forecast"][:6].sum(), months["forecast"][6:18].sum()]
    )
    assert months["lo80"][6:18].sum() < years.loc["2015", "lo80"] < years.loc["2015", "forecast"]


def test_the_forecast_is_the_weighted_sum_of_the_members_it_lists():
    result = forecast(monthly(seasonal(150) * closure(150, 120)))
    members = result.table("members").frame
    assert members["weight"].sum() == pytest.approx(1)
    expected = result.table().frame["forecast"].mean()
    assert members["weight"] @ members["mean"] == pytest.approx(expected)
    for words in (
        "is not over",
        "repeating the last season missed by",
        "80% range held",
        "one-step",
    ):
        assert words in said(result)


def test_ljung_box_equals_statsmodels():
    noise = np.random.default_rng(0).normal(size=80)
    assert ljung_box(noise, 12) == pytest.approx(acorr_ljungbox(noise, [12])["lb_pvalue"].item())


def test_growth_on_a_collapsed_year_is_not_given():
    result = forecast(monthly(seasonal(144) * closure(144, 120)))
    assert result.table("years").frame["change"].notna().tolist() == [False, True]
    assert "a year earlier" not in result.chart().finding
