from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Kind, Series, fingerprint

MONTH_BASED = [frequency for frequency in Frequency if not frequency.in_days]


def monthly(values, first="2020-01", **details):
    return Series("A", Period.parse(first), np.array(values, dtype=float), **details)


@given(
    st.sampled_from(MONTH_BASED), st.integers(1900, 2100), st.integers(1, 12), st.integers(0, 30)
)
def test_a_printed_period_reads_back(frequency, year, year_start, later):
    period = Period.of(frequency, year, 1, year_start) + later
    assert Period.parse(str(period).lower(), year_start) == period
    assert period.containing(period.day + 27) == period
    assert period.containing(period.day - 1) == period + -1


def test_periods_print_as_documented():
    assert str(Period.of(Frequency.HALF_YEARLY, 2024, 2)) == "2024-H2"
    assert str(Period.of(Frequency.QUARTERLY, 2024, 4, year_start=7)) == "2024/25-Q4"
    assert Period.of(Frequency.QUARTERLY, 2024, 4, year_start=7).first_day == date(2025, 4, 1)
    assert Period.parse("2024-02-28").labels(3) == ["2024-02-28", "2024-02-29", "2024-03-01"]


@pytest.mark.parametrize("text", ["", "soon", "2024-13", "2024-Q5", "2023-02-29", "2024/25"])
def test_what_is_not_a_period_is_refused(text):
    with pytest.raises(TourCastError, match="not a period"):
        Period.parse(text)


def test_values_cannot_be_changed_from_outside():
    values = np.arange(3.0)
    series = monthly(values)
    values[0] = 9
    assert series == monthly([0, 1, 2])
    assert fingerprint([series]) != fingerprint([monthly(values)])
    with pytest.raises(ValueError, match="read-only"):
        series.values[0] = 1


def test_bounds_of_another_frequency_keep_whole_periods():
    series = monthly(range(36)).between(Period.parse("2020-Q3"), Period.parse("2021"))
    assert (str(series.first), str(series.last)) == ("2020-07", "2021-12")
    assert len(series.between(None, Period.parse("2020-08-30"))) == 1


@pytest.mark.parametrize("kind", Kind)
def test_days_coarsen_as_in_pandas_without_the_partial_months(kind):
    values = np.random.default_rng(0).random(400)
    months = Series("A", Period.parse("2023-01-10"), values, kind=kind).coarsened(Frequency.MONTHLY)
    groups = pd.Series(values, pd.date_range("2023-01-10", periods=400)).resample("MS")
    assert str(months.first) == "2023-02"
    assert months.values == pytest.approx(
        (groups.sum() if kind is Kind.COUNT else groups.mean()).to_numpy()[1:-1]
    )


def test_fiscal_quarters_and_gaps():
    quarters = monthly([9, 1, 2, 3, 4, np.nan, 6, 7, 8, 9]).coarsened(Frequency.QUARTERLY, 2)
    assert str(quarters.first) == "2020/21-Q1"
    assert quarters.values == pytest.approx([6, np.nan, 24], nan_ok=True)


def test_weeks_are_shared_between_months_by_their_days():
    weeks = Series("A", Period.starting(date(2024, 1, 1), Frequency.WEEKLY), np.full(9, 70.0))
    assert weeks.coarsened(Frequency.MONTHLY).values == pytest.approx([310, 290])


def test_blocks_that_do_not_fit_are_refused():
    quarters = monthly(range(36)).coarsened(Frequency.QUARTERLY)
    with pytest.raises(TourCastError, match="do not fit"):
        quarters.coarsened(Frequency.YEARLY, 2)
    with pytest.raises(TourCastError, match="cannot be made monthly"):
        quarters.coarsened(Frequency.MONTHLY)
