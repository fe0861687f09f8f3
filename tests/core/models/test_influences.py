import numpy as np
import pytest
from dateutil.easter import easter

from tests.core.made import forecast, monthly, path, said, seasonal
from tourcast_core.backtest import Plan, backtest
from tourcast_core.models import BY_ID
from tourcast_core.models.holidays import HOLIDAYS
from tourcast_core.models.influences import Explained, FittedExplained
from tourcast_core.periods import Period
from tourcast_core.planning.events import Explanatory
from tourcast_core.series import Series

BY_NAME = {holiday.name: holiday for holiday in HOLIDAYS}


@pytest.mark.parametrize(
    ("name", "day"),
    [
        ("Easter", "2024-03-31"),
        ("Lunar New Year", "2024-02-10"),
        ("Ramadan", "2024-03-25"),
        ("Eid al-Fitr", "2024-04-10"),
        ("Eid al-Adha", "2024-06-17"),
        ("Mid-Autumn", "2024-09-17"),
        ("Diwali", "2024-10-31"),
    ],
)
def test_each_holiday_covers_its_feast_once_a_year(name, day):
    year, holiday = Series("Days", Period.parse("2024-01-01"), np.ones(366)), BY_NAME[name]
    row = holiday.along(year, 0)
    assert row[Period.parse(day).since(year.first)] == 1
    assert row.sum() == holiday.after - holiday.before + 1


def test_easter_is_kept_where_it_helps_and_moves_the_forecast():
    values = seasonal(144, seed=3)
    for year in range(12):
        values[12 * year + easter(2005 + year).month - 1] *= 1.25
    result = forecast(monthly(values[:132]), horizon=12)
    assert "Easter (+" in said(result)
    # Easter 2016 fell in March.
    assert result.table().frame["forecast"][2:4].tolist() == pytest.approx(
        values[134:136], rel=0.06
    )
    assert path(monthly(values[:132]), holidays=False)[2] < 0.9 * values[134]


def test_holidays_are_seldom_kept_by_chance():
    fits = [BY_ID["auto"].model.fit(monthly(seasonal(seed=seed))) for seed in range(40)]
    assert sum(isinstance(fit, FittedExplained) for fit in fits) <= 3


def seats_and_arrivals():
    seats = 500 * np.exp(np.random.default_rng(4).normal(0, 0.1, 108))
    return seats, seasonal(108) * (seats / 500) ** 0.7


def test_planned_seats_drive_the_forecast():
    seats, arrivals = seats_and_arrivals()
    data = monthly(arrivals[:96]), monthly(seats, name="Seats")
    result = forecast(*data, series="Market", explanatory="seats", horizon=12)
    assert result.table().frame["forecast"].tolist() == pytest.approx(arrivals[96:], rel=0.07)
    assert "A rise of 10% in Seats goes with a change of +" in said(result)


def test_an_earlier_origin_never_sees_later_seats():
    seats, arrivals = seats_and_arrivals()
    target = monthly(arrivals[:96])

    def at_month_80(seats):
        regressor = Explanatory.for_target(monthly(seats, name="Seats"), target)
        model = Explained(BY_ID["theta"].model, (regressor,))
        return backtest(target, model, Plan((80,), 12)).forecasts[0].tolist()

    assert at_month_80(seats) == at_month_80(np.append(seats[:80], 3 * seats[80:]))
