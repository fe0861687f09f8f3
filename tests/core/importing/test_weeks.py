"""Which seven days a weekly date stands for."""

import pandas as pd
import pytest

from tourcast_core import api
from tourcast_core.periods import Frequency

DAYS = pd.Series(range(1, 71), pd.date_range("2024-01-01", periods=70), name="Visits")
WEEKS = DAYS.resample("W").sum()  # dated by their Sundays, from 7 January
FROM_MONDAY, FROM_SUNDAY = ("2024-01-01", WEEKS.tolist()), ("2024-01-07", WEEKS.tolist())


def table(heading, title="", spelling="%Y-%m-%d", name="Visits"):
    return title + WEEKS.rename(name).to_csv(index_label=heading, date_format=spelling)


@pytest.mark.parametrize(
    "heading",
    "Week ending|W/E|WE|Week end|week_end_date|WeekEnding|Week ended (Sunday)|Period ending|To"
    "|Semaine se terminant le|Semaine finissant le|Woche bis|Semana que termina el|週終了日".split(
        "|"
    ),
)
def test_a_heading_says_that_dates_end_their_weeks(read, heading):
    assert read(table(heading)) == {"Visits": FROM_MONDAY}


def test_months_get_the_right_days(imported):
    flat = pd.Series(70, WEEKS.index, name="Visits").to_csv(index_label="Week ending")
    found = imported(flat)
    months = found.series[0].coarsened(Frequency.MONTHLY)
    assert (str(months.first), months.values.tolist()) == ("2024-01", [310, 290])
    assert [note.text for note in found.notes] == [
        "Weeks are named by their first day, so “2024-03-10” is 2024-03-04."
    ]


def test_titles_cells_and_sheet_names_say_so_too(read):
    assert read(table("Date", "Visits in the week ending\n\n")) == {"Visits": FROM_MONDAY}
    assert read(table("Week", spelling="w/e %d %b %Y")) == {"Visits": FROM_MONDAY}
    rows = [["Date", "Visits"], *([str(day.date()), n] for day, n in WEEKS.items())]
    assert read({"Weeks ending": rows}) == {"Visits": FROM_MONDAY}
    across = [list(line) for line in zip(*rows, strict=True)]
    assert read({"A": [["For weeks ended"], [], *across]}) == {"Visits": FROM_MONDAY}
    numbered = [["W/E", "Visits"], *([45298 + 7 * at, n] for at, n in enumerate(WEEKS))]
    assert read({"A": numbered}) == {"Visits": FROM_MONDAY}


@pytest.mark.parametrize("order", [1, -1])
def test_both_ends_of_the_week_may_be_given(read, order):
    ends = {"Week start": WEEKS.index - pd.Timedelta(days=6), "Week end": WEEKS.index}
    frame = pd.DataFrame(dict([*ends.items()][::order])).assign(Visits=WEEKS.to_numpy())
    assert read(frame.to_csv(index=False)) == {"Visits": FROM_MONDAY}


def test_other_dates_start_their_weeks(read, imported):
    assert read(table("Week commencing", "Up to the week ending 16 March\n\n")) == {
        "Visits": FROM_SUNDAY
    }
    assert read(table("Date", name="Stock at week end")) == {"Stock at week end": FROM_SUNDAY}
    assert read(table("", "Visitors to Skye\n\n")) == {"Visits": FROM_SUNDAY}
    assert read(table("Date", "Week-end visits\n\n")) == {"Visits": FROM_SUNDAY}
    assert not imported(table("Week of")).notes
    assert "--week-dates" in imported(table("Date")).notes[0].text
    assert read(table("Date"), week_dates="end") == {"Visits": FROM_MONDAY}
    assert read(table("Week ending"), week_dates="start") == {"Visits": FROM_SUNDAY}


@pytest.mark.parametrize(
    ("weeks", "first"),
    [
        (WEEKS, "2024-01-01"),
        (WEEKS.drop(WEEKS.index[3]), "2024-01-01"),
        (WEEKS.to_period(), "2024-01-01"),
        (DAYS[5:].resample("W-FRI").sum(), "2024-01-06"),
        (WEEKS.rename_axis("week_start"), "2024-01-07"),
        (WEEKS.set_axis(pd.date_range("2024-01-01", periods=10, freq="7D")), "2024-01-01"),
        (pd.DataFrame({"series": "A", "period": WEEKS.index, "value": WEEKS.array}), "2024-01-01"),
    ],
)
def test_pandas_dates_a_week_by_its_last_day(weeks, first):
    table = api.read(weeks)
    assert table["period"][0] == first
    assert api.read(table)["period"][0] == first
