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
