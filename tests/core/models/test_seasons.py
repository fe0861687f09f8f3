import numpy as np
import pytest

from tests.core.made import monthly, path, seasonal
from tourcast_core.models.growth import yearly_growth
from tourcast_core.models.robust import deviation, median
from tourcast_core.models.seasons import learn_seasons
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Kind, Series


def days(count):
    t = np.arange(count)
    calendar = np.datetime64("2018-01-01") + t
    christmas = np.char.endswith(calendar.astype(str), "12-25")
    logs = 0.5 * np.sin(2 * np.pi * t / 365.25) + 0.4 * (t % 7 >= 5) + 0.8 * christmas
    noise = np.random.default_rng(0).normal(0, 0.04, count)
    return Series("Park", Period.parse("2018-01-01"), 1000 * np.exp(logs + noise))


@pytest.mark.parametrize("length", range(1, 40, 3))
def test_the_compiled_median_equals_numpys(length):
    values = np.random.default_rng(length).integers(0, 9, length) * 1.0
    assert median(np.append(values, np.nan)) == np.median(values)
    assert deviation(values) == pytest.approx(1.4826 * np.median(abs(values - np.median(values))))


def test_a_known_pattern_is_recovered_beside_a_trend():
    effects = learn_seasons(np.log(seasonal(growth=0.2)), Period.parse("2005-01")).along(132)
    assert effects == pytest.approx(0.3 * np.cos((np.arange(132) - 6) * np.pi / 6), abs=0.04)


@pytest.mark.parametrize("known", [12, 14, 17, 20, 23, 24, 26, 30])
@pytest.mark.parametrize("start", [0, 3, 8])
def test_a_forecast_from_a_year_or_two_has_the_seasons(known, start):
    values = seasonal(60)[start:]
    assert path(monthly(values[:known]), horizon=12) == pytest.approx(values[known:][:12], rel=0.13)


def test_a_peak_in_the_last_month_of_a_single_year_is_not_taken_for_growth():
    year = 1000 * np.array([1, 1, 1.05, 0.9, 0.75, 0.8, 0.85, 0.8, 0.85, 0.85, 0.9, 2.2])
    assert path(monthly(year), horizon=12) == pytest.approx(year, rel=0.15)


def test_a_year_of_steady_growth_is_not_taken_for_a_season():
    assert learn_seasons(np.arange(12) / 10, Period.parse("2005-01")).along(12).std() < 0.03


def test_a_single_year_of_days_gives_the_next_one_its_seasons():
    whole = days(730)
    months = path(whole.part(0, 365), horizon=360).reshape(12, 30).sum(axis=1)
    assert months == pytest.approx(whole.values[365:725].reshape(12, 30).sum(axis=1), rel=0.2)


@pytest.mark.parametrize("frequency", [Frequency.MONTHLY, Frequency.QUARTERLY, Frequency.WEEKLY])
def test_a_wild_year_or_two_with_gaps_and_zeros_is_always_forecast(frequency):
    random, year = np.random.default_rng(0), frequency.per_year
    first = Period(frequency, 4) if frequency.in_days else Period.of(frequency, 2010)
    for _ in range(40):
        values = np.exp(random.normal(3, 1, random.integers(year, 2 * year + 2))).round()
        for flaw in (0, np.nan):
            values[random.integers(1, values.size) :][: random.integers(year)] = flaw
        assert np.isfinite(path(Series("A", first, values), column="hi95")).all()


def test_a_gap_in_an_opening_climb_leaves_its_level_known():
    values = np.array([1, 4, 30, np.nan, 200, np.nan, 500, 900])
    assert np.isfinite(path(Series("A", Period.parse("2021-Q1"), values))).all()


def test_noise_alone_gives_little_pattern():
    noise = np.random.default_rng(0).normal(size=120)
    assert learn_seasons(noise, Period.parse("2005-01")).along(120).std() < 0.2


def test_daily_forecasts_have_the_week_the_year_and_fixed_dates():
    whole = days(1490)
    assert path(whole.part(0, 1400)) == pytest.approx(whole.values[1400:], rel=0.2)


def test_weekly_forecasts_have_the_year():
    weeks = days(1820).coarsened(Frequency.WEEKLY)
    assert np.abs(path(weeks.part(0, 208), horizon=52) / weeks.values[208:] - 1).mean() < 0.04


def test_a_season_that_is_never_reported_is_not_invented():
    open_months = np.isin(np.arange(81) % 12, [5, 6, 7, 8])
    found = path(monthly(np.where(open_months, seasonal(81), np.nan)), horizon=12)
    assert found[:8].tolist() == [0] * 8
    assert found[8:] == pytest.approx(seasonal(93, noise=0)[89:], rel=0.1)


def test_clear_growth_is_the_series_own_and_doubtful_growth_is_the_usual():
    assert yearly_growth(monthly(seasonal(noise=0, growth=-0.05))) == pytest.approx(-0.05, abs=0.01)
    erratic = np.repeat([100, 160, 70, 150, 80, 130, 90], 12)
    assert yearly_growth(monthly(erratic)) == pytest.approx(0.045, abs=0.01)
    assert yearly_growth(monthly(erratic, kind=Kind.RATE)) == pytest.approx(0, abs=0.01)
