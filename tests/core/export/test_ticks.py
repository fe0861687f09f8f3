from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tourcast_core.export.ticks import calendar_ticks
from tourcast_core.periods import Frequency, Period

MONTHS = Period.of(Frequency.MONTHLY, 2005, 3)
DAYS = Period.starting(date(2024, 1, 3))
WEEKS = Period.starting(date(2024, 1, 7), Frequency.WEEKLY)
FISCAL = Period.of(Frequency.QUARTERLY, 2020, 2, year_start=7)
YEARS = Period.of(Frequency.YEARLY, 2001)


def day(text):
    return (date.fromisoformat(text) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("calendar", "low", "high", "first", "labels"),
    [
        (MONTHS, "2005-03-01", "2020-01-01", "2010-01-01", ["2010", "2015", "2020"]),
        (MONTHS, "2024-01-02", "2025-07-01", "2024-07-01", ["Jul 2024", "Jan 2025", "Jul 2025"]),
        (DAYS, "2024-01-03", "2024-01-20", "2024-01-08", ["8 Jan 2024", "15 Jan 2024"]),
        (WEEKS, "2024-01-03", "2024-01-20", "2024-01-07", ["7 Jan 2024", "14 Jan 2024"]),
        (FISCAL, "2020-06-01", "2020-11-01", "2020-07-01", ["2020/21-Q1", "2020/21-Q2"]),
        (FISCAL, "2020-01-01", "2023-01-01", "2020-07-01", ["2020/21", "2021/22", "2022/23"]),
        (YEARS, "2019-06-01", "2020-06-01", "2020-01-01", ["2020"]),
    ],
)
def test_marks_stand_on_round_dates(calendar, low, high, first, labels):
    ticks = calendar_ticks(calendar, day(low), day(high), 4)
    assert [label for _, label in ticks] == labels
    assert ticks[0][0] == day(first)


@given(
    st.sampled_from([MONTHS, DAYS, WEEKS, FISCAL, YEARS]),
    st.floats(-1e5, 1e5) | st.floats(),
    st.floats(0, 1e4) | st.floats(0),
    st.integers(0, 15),
)
def test_any_zoom_gives_few_distinct_marks_in_view(calendar, low, width, most):
    ticks = calendar_ticks(calendar, low, low + width, most)
    assert len({label for _, label in ticks}) == len(ticks) <= most
    assert all(low <= position <= low + width for position, _ in ticks)
