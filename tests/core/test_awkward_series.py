"""Ordinary series that break forecasting tools, tried on every model and every combiner."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from tests.core.made import closure, forecast, monthly, path, said, seasonal
from tourcast_core.analyses.base import Panel
from tourcast_core.analyses.forecast import ForecastSettings
from tourcast_core.analyses.forecast.making import make_forecasts, requester
from tourcast_core.backtest import Plan, backtest
from tourcast_core.combine import COMBINERS
from tourcast_core.errors import TourCastError
from tourcast_core.importing import read_text
from tourcast_core.models import BY_ID, MODELS
from tourcast_core.models.transforms import Damped
from tourcast_core.periods import Frequency, Period
from tourcast_core.planning.events import Event
from tourcast_core.progress import Progress
from tourcast_core.series import Kind, Series

every_model = pytest.mark.parametrize("model", [entry.id for entry in MODELS])
every_combiner = pytest.mark.parametrize("model", [entry.id for entry in COMBINERS])


def alone(model, values, horizon=12):
    """One model's forecast, or the reason that it has none."""
    series = values if isinstance(values, Series) else monthly(values)
    test = backtest(series, Damped(BY_ID[model].model), Plan((len(series),), horizon))
    return test.last_failure or test.forecasts[0]


def with_gaps(values):
    return np.where(
        np.isin(np.arange(len(values)), [20, 41, 42, 43, len(values) - 2]), np.nan, values
    )


def shut_in_winter(values):
    return values * ~np.isin(np.arange(len(values)) % 12, [0, 1, 11])


@every_model
@pytest.mark.parametrize("value", [0, 250])
def test_one_value_throughout_is_the_forecast(model, value):
    assert alone(model, np.full(48, value)).tolist() == [value] * 12


@every_model
def test_five_points_give_a_forecast_or_the_length_needed(model):
    found = alone(model, [90, 110, 100, 120, 105])
    assert "it needs" in found if isinstance(found, str) else 50 < found.min() <= found.max() < 200


@every_model
def test_32_months_keep_their_one_peak(model):
    values = 100 + 900 * (np.arange(32) % 12 == 6) + np.random.default_rng(0).normal(0, 3, 32)
    assert (32 + alone(model, values).argmax()) % 12 == 6


@every_model
def test_27_months_give_a_seasonal_forecast(model):
    found, truth = alone(model, seasonal(39)[:27]), seasonal(39, noise=0)[27:]
    assert np.corrcoef(found, truth)[0, 1] > 0.8


@every_model
def test_gaps_do_not_drag_the_forecast_down(model):
    found = alone(model, with_gaps(seasonal(84)))
    assert found.sum() == pytest.approx(seasonal(96, noise=0)[84:].sum(), rel=0.12)


@every_model
@pytest.mark.parametrize("zeros", [shut_in_winter, lambda v: v * closure(84, 40, 9, 6, floor=0)])
def test_zeros_give_nothing_negative_or_wild(model, zeros):
    found = alone(model, zeros(seasonal(84)))
    assert len(found) > 20 if isinstance(found, str) else 0 <= found.min() <= found.max() < 40_000


@every_model
def test_ten_years_ahead_nothing_explodes(model):
    values = seasonal(96, growth=0.25)
    found = alone(model, values, 120).reshape(10, 12).sum(axis=1)
    assert found[-1] < 8 * values[-12:].sum()
    assert abs(found[-1] - found[-2]) <= abs(found[2] - found[1]) + 1e-6


@every_model
def test_the_unit_does_not_matter(model):
    values = seasonal(60)
    assert alone(model, values / 1000) == pytest.approx(alone(model, values) / 1000, rel=2e-3)


@every_model
def test_negative_values_are_kept_or_refused(model):
    found = alone(model, seasonal(60) - 11_000)
    assert (
        "negative" in found or "zero" in found
        if isinstance(found, str)
        else found.min() < 0 < found.max()
    )


@every_model
@pytest.mark.parametrize("seed", range(2))
def test_24_erratic_months_do_not_explode(model, seed):
    values = np.random.default_rng(seed).lognormal(5, 1, 24)
    found = alone(model, values, 24)
    assert isinstance(found, str) or found.max() < 10 * values.max()


@every_model
def test_nothing_after_an_origin_moves_its_forecast(model):
    values = seasonal(90) * closure(90, 50)
    changed = np.append(values[:72], values[72:] * 3 + 500)
    plan = Plan((60, 72, 90), 6, refits=(90,))
    first, second = (backtest(monthly(v), BY_ID[model].model, plan) for v in (values, changed))
    assert np.array_equal(first.forecasts[:2], second.forecasts[:2], equal_nan=True)
    assert not np.array_equal(first.forecasts[2], second.forecasts[2], equal_nan=True)


@every_combiner
@pytest.mark.parametrize(
    "values",
    [np.zeros(40), seasonal(5), shut_in_winter(with_gaps(seasonal(60))), seasonal(40) - 11_000],
    ids=["zero", "short", "gaps and zeros", "negative"],
)
def test_combiners_give_an_ordered_range_on_awkward_series(model, values):
    series = monthly(values)
    settings = ForecastSettings(model=model, members=("naive", "theta"), horizon=2)
    request = requester(Panel((series,), (series,)), settings)(series, 2)
    (made,) = make_forecasts("Trying", [request], Progress())
    low, high = made.calibration.spread.interval(0.95)
    assert np.all((low <= made.values) & (made.values <= high) & (high < 1e5))
    assert low.min() >= 0 or np.nanmin(values) < 0


def test_short_series_do_not_stop_the_others():
    long, short = monthly(seasonal(48), name="Long"), monthly(seasonal(5), name="Short")
    automatic, sarima = forecast(long, short), forecast(long, short, model="sarima")
    assert set(automatic.table().frame["series"]) == {"Long", "Short"}
    assert "With only 5 months of data" in said(automatic)
    assert set(sarima.table().frame["series"]) == {"Long"}
    assert str(sarima.notes[0]) == "Short: Not forecast: too short: it needs 8 months and has 5."
    with pytest.raises(TourCastError, match="too short"):
        forecast(short, model="sarima")


def test_a_market_reported_late_starts_when_it_starts():
    late = monthly(np.append(np.full(60, np.nan), seasonal(48)))
    assert path(late) == pytest.approx(path(monthly(seasonal(48), "2010-01")))


def test_gaps_are_mentioned():
    assert "no value for 5 months" in said(forecast(monthly(with_gaps(seasonal(84)))))


def test_a_market_shut_every_winter_stays_shut():
    found, truth = path(monthly(shut_in_winter(seasonal(84)))), seasonal(108, noise=0)[84:]
    assert found == pytest.approx(shut_in_winter(truth), rel=0.08)


@pytest.mark.parametrize("floor", [0, 0.02])
@pytest.mark.parametrize("shut", [2, 9, 30])
def test_no_rebound_is_forecast_until_the_data_show_one(floor, shut):
    result = forecast(monthly(seasonal(96 + shut) * closure(96 + shut, 96, 99, floor=floor)))
    assert result.table().frame["forecast"].max() <= 25_000 * floor
    assert "No rebound is forecast" in said(result)


@pytest.mark.parametrize("position", [-1, -2, -8, -30])
@pytest.mark.parametrize("slip", [10, 0.1])
def test_a_mistyped_value_does_not_bend_the_forecast(position, slip):
    values = seasonal(96)
    mistyped = values.copy()
    mistyped[position] *= slip
    assert path(monthly(mistyped)) == pytest.approx(path(monthly(values)), rel=0.05)


@pytest.mark.parametrize("since", [4, 14, 40])
@pytest.mark.parametrize("step", [1.5, 3])
def test_a_lasting_jump_is_followed_and_not_taken_for_a_trend(since, step):
    values = seasonal(120) * np.where(np.arange(120) >= 96 - since, step, 1)
    assert path(monthly(values[:96])) == pytest.approx(values[96:], rel=0.1)


def test_ranges_widen_over_ten_years():
    table = forecast(monthly(seasonal(96)), horizon=120).table().frame
    widths = ((table["hi80"] - table["lo80"]) / table["forecast"]).to_numpy()[6::12]
    assert np.all(np.diff(widths) > 0)
    assert widths[-1] < 2


def test_month_ends_read_as_month_starts():
    def stamped(day_of):
        rows = [f"{day_of(Period.parse('2015-01') + t)},{v}" for t, v in enumerate(seasonal(48))]
        return read_text("\n".join(["Date,Arrivals", *rows]), "Pasted").series

    def month_end(month):
        return date.fromordinal((month + 1).first_day.toordinal() - 1)

    assert path(*stamped(month_end)).tolist() == path(*stamped(lambda m: m.first_day)).tolist()


def test_an_event_given_in_days_lands_in_its_months():
    values = seasonal(96)
    values[[26, 61]] *= 1.4
    days = [
        ("2007-03-10", "2007-03-19"),
        ("2010-02-05", "2010-02-13"),
        ("2013-05-01", "2013-05-10"),
    ]
    events = [Event(name="Games", since=since, until=until) for since, until in days]
    result = forecast(monthly(values), events=[*events, Event(name="Expo", since="1990-05-01")])
    lift = result.table().frame["forecast"] / path(monthly(seasonal(96)))
    assert lift.tolist() == pytest.approx([1] * 4 + [1.4] + [1] * 19, rel=0.05)
    assert "“Expo” touches neither data nor forecast" in said(result)


def test_a_partly_counted_month_is_left_out_and_rates_are_averaged():
    days = Series("Occupancy", Period.parse("2020-01-01"), np.full(1000, 0.6), kind=Kind.RATE)
    result = forecast(days, scale="monthly", horizon=1)
    assert result.table().frame.iloc[0, :3].tolist() == ["Occupancy", "2022-09", pytest.approx(0.6)]
    assert "2022-09 is only partly counted" in said(result)
    assert path(replace(days, kind=Kind.COUNT), scale="monthly")[0] == pytest.approx(18, rel=0.02)


@pytest.mark.parametrize("frequency", Frequency)
@pytest.mark.parametrize("length", [1, 2, 3, 7, 15, 30, 70])
def test_any_length_at_any_frequency_gets_an_ordered_range(frequency, length):
    generator = np.random.default_rng(length)
    values = generator.poisson(3, length) * generator.choice([0, 1, 50], length)
    first = Period(frequency, 24_000 - 6_000 * frequency.in_days)
    table = forecast(Series("Sparse", first, values * 1.0)).table().frame
    figures = table[["lo95", "lo80", "forecast", "hi80", "hi95"]].to_numpy()
    assert figures.min() >= 0
    assert np.all(np.diff(figures) >= 0)


def test_nothing_after_until_moves_a_shock_a_weight_a_total_or_a_range():
    def tables(later):
        parts = [seasonal(170, seed=seed) * closure(170, 120) for seed in range(2)]
        rows = [np.append(row[:150], later * row[150:]) for row in (*parts, sum(parts))]
        data = [monthly(row, name=name) for row, name in zip(rows, "ABT", strict=True)]
        return [table.frame for table in forecast(*data, until="2017-06").tables]

    changed = tables(np.random.default_rng(0).random(20) * 5)
    assert all(one.equals(other) for one, other in zip(tables(1), changed, strict=True))
    assert all(len(frame) for frame in changed)
