import pytest

from tourcast_core.periods import Period
from tourcast_core.planning.events import Event, occasions


@pytest.mark.parametrize(
    ("rows", "days"),
    [
        ([("2024-06", None), ("2024-06", None)], [30, 0]),
        ([("2024-06-10", "2024-06-12"), ("2024-06", None)], [30, 0]),
        ([("2024-06-21", "2024-07-05"), ("2024-06-16", "2024-06-25")], [15, 5]),
        ([("2024-06-01", "2024-06-03"), ("2024-07-01", "2024-07-02")], [3, 2]),
    ],
)
def test_a_day_of_an_event_counts_once_however_many_rows_hold_it(rows, days):
    (games,) = occasions([Event(name="Games", since=a, until=b) for a, b in rows], 1)
    assert games.shares(Period.parse("2024-06"), 2) * [30, 31] == pytest.approx(days)
