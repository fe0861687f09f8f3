"""What is assumed of the `holidays` package, which is silent where a calendar runs out."""

import numpy as np
import pytest

from tourcast_core.models import holidays
from tourcast_core.periods import Period
from tourcast_core.series import Series

FEASTS = sorted({(holiday.country, holiday.feast) for holiday in holidays.HOLIDAYS})


@pytest.mark.parametrize(("country", "feast"), FEASTS)
def test_no_feast_is_missed_or_doubled_from_1950_to_2100(country, feast):
    days = np.array(holidays._feasts(country)[feast])
    years = days.astype("datetime64[D]").astype("datetime64[Y]").astype(str)
    assert (years[0], years[-1]) == ("1950", "2100")
    assert np.diff(days).min() >= 350 and np.diff(days).max() <= 385


def test_feasts_keep_their_names_in_any_language(monkeypatch):
    english = holidays._feasts("KR")
    monkeypatch.setenv("LANGUAGE", "th")
    assert holidays._feasts.__wrapped__("KR") == english


@pytest.mark.parametrize("first", ["1900-01", "2102-01"])
def test_outside_those_years_a_holiday_has_no_effect(first):
    series = Series("A", Period.parse(first), np.ones(120))
    assert not any(holiday.along(series, 24).any() for holiday in holidays.HOLIDAYS)
