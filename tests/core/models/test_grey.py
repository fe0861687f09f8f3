import numpy as np
import pytest
from scipy.special import binom

from tourcast_core import models
from tourcast_core.backtest import Plan, backtest
from tourcast_core.errors import FitError
from tourcast_core.models.grey import Grey, rolling
from tourcast_core.models.grey.curve import accumulate, fit_curve, prepare, respond
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Series

IDS = ("gm", "ngbm", "fgm", "fngbm")


def series(values, frequency=Frequency.YEARLY):
    return Series("Test", Period.of(frequency, 1990), np.array(values, dtype=float))


def forecast(id, history, horizon):
    return models.BY_ID[id].model.fit(history).forecast(history, horizon)


def accumulation(count, order):
    """Equation 7, as a matrix."""
    lags = np.subtract.outer(np.arange(count), np.arange(count))
    return np.tril(binom(abs(lags) + order - 1, abs(lags)))


def response(first, a, b, order, power, count):
    """Equation 12, restored."""
    rest = 1 - power
    totals = ((first**rest - b / a) * np.exp(-a * rest * np.arange(count)) + b / a) ** (1 / rest)
    return np.linalg.solve(accumulation(count, order), totals)


def curve_of(values, order, power, count):
    curve, room = np.empty(count), np.empty((3, count))
    prepare(np.array(values), order, True, room)
    respond(np.array(values), order, power, room, curve)
    return curve


@pytest.mark.parametrize("order", [0.2, 0.75, 1.0])
def test_accumulation_is_the_papers_and_the_opposite_order_undoes_it(order):
    values, totals, back = np.random.default_rng(0).uniform(1, 5, 9), np.empty(9), np.empty(9)
    accumulate(values, order, totals)
    accumulate(totals, -order, back)
    assert totals == pytest.approx(accumulation(9, order) @ values)
    assert back == pytest.approx(values)


@pytest.mark.parametrize(
    ("a", "b", "order", "power"),
    [(-0.03, 3.0, 1, 0), (0.01, 2.6, 1, 0.1), (0.02, 1.9, 0.7, 0), (0.02, 1.7, 0.7, 0.1)],
)
def test_each_model_recovers_its_own_response(a, b, order, power):
    truth = response(3.0, a, b, order, power, 14)
    # The midpoint rule is off by about a² / 12, and by more where the power bends the first steps.
    known = 2e-3 if power else 2 * a**2
    assert curve_of(truth[:10], order, power, 14) == pytest.approx(truth, rel=known)
    found = np.empty(14)
    fit_curve(truth[:10], order != 1, power != 0, found)
    assert found == pytest.approx(truth, rel=5e-3)


def test_the_search_finds_the_order_and_the_power():
    order, _ = fit_curve(response(3.0, 0.02, 1.9, 0.7, 0, 10), True, False, np.empty(14))
    _, power = fit_curve(response(3.0, 0.01, 2.6, 1, 0.1, 10), False, True, np.empty(14))
    assert (order, power) == pytest.approx((0.7, 0.1), abs=0.01)


def test_order_one_and_power_zero_is_the_textbook_gm():
    values = np.array([2.874, 3.278, 3.337, 3.390, 3.679])
    totals = values.cumsum()
    slope, b = np.polyfit((totals[1:] + totals[:-1]) / 2, values[1:], 1)
    expected = (1 - np.exp(-slope)) * (values[0] + b / slope) * np.exp(slope * np.arange(1, 8))
    assert curve_of(values, 1.0, 0.0, 8)[1:] == pytest.approx(expected)
    assert curve_of(values, 1 - 1e-9, 1e-9, 8)[1:] == pytest.approx(expected)


def test_no_growth_is_no_division_by_zero():
    assert curve_of([3.0] * 5, 1.0, 0.0, 8) == pytest.approx(3.0)


@pytest.mark.parametrize("id", IDS)
def test_four_points_are_enough(id):
    assert forecast(id, series([100, 110, 121, 133.1]), 1) == pytest.approx(146.4, rel=0.02)
    with pytest.raises(FitError, match="needs 4 years"):
        forecast(id, series([100, 110, 121]), 1)


@pytest.mark.parametrize("id", IDS)
def test_the_unit_changes_nothing(id):
    values = 500 * np.exp(np.random.default_rng(1).normal(0.01, 0.05, 30).cumsum())
    small, large = (series(values * k, Frequency.QUARTERLY) for k in (1e-3, 1e3))
    assert forecast(id, small, 8) * 1e6 == pytest.approx(forecast(id, large, 8))


@pytest.mark.parametrize("id", IDS)
def test_seasons_come_back_even_when_shut_or_with_gaps(id):
    values = np.tile([0.0, 80, 300, 120], 5)
    values[-2] = np.nan
    assert forecast(id, series(values, Frequency.QUARTERLY), 4) == pytest.approx([0, 80, 300, 120])


def test_seasonal_factors_are_means_over_the_overall_mean():
    factors = rolling.seasonal_factors(np.array([1.0, 3, 2, 6]), 2)
    assert factors == pytest.approx([0.5, 1.5])


def test_zeros_before_a_market_opens_make_no_season():
    late = series([0] * 6 + [100] * 12, Frequency.QUARTERLY)
    assert forecast("gm", late, 4) == pytest.approx(100)


def test_the_window_is_short_for_a_turning_series_and_long_for_a_noisy_one():
    turning = 100 + 30 * np.sin(np.arange(40) / 3)
    noisy = 100 + 5 * (-1.0) ** np.arange(40)
    assert Grey().estimate(series(turning)).window_at(1) == 4
    assert Grey().estimate(series(noisy)).window_at(3) >= 9


def test_growth_levels_off_far_ahead():
    path = forecast("gm", series(100 * 1.1 ** np.arange(12)), 40)
    assert np.all(np.diff(path) > 0)
    assert path[-1] == pytest.approx(path[20], rel=0.01)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ([1, 30, 900, 27_000], "runs away"),
        ([1000, 600, 100, 1], "turns negative"),
        ([5, -2, 4, 6], "negative values"),
    ],
)
def test_an_unsound_fit_is_a_failure_with_a_reason(values, reason):
    test = backtest(series(values), Grey(), Plan((4,), 3))
    assert reason in test.last_failure
    assert np.isnan(test.forecasts).all()
