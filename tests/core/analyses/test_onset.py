"""A fall in the very last month, judged by the other series of the file."""

import numpy as np
import pytest

from tests.core.made import forecast, monthly, said, seasonal
from tourcast_core.analyses.base import ShockDates


def markets(*last_shares):
    made = []
    for seed, share in enumerate(last_shares):
        values = seasonal(seed=seed) * (1 + seed)
        values[-1] *= share
        made.append(monthly(values, name=f"Market {seed}"))
    return made


def next_month(panel, **settings):
    """The first market's row, as shares of its forecast had nothing happened."""
    usual = forecast(*markets(1), horizon=1).table().frame["forecast"][0]
    frame = forecast(*panel, horizon=1, reconcile="none", **settings).table().frame
    return frame.loc[0, ["forecast", "lo95"]].to_numpy(dtype=float) / usual


def test_an_uneven_collapse_of_most_series_is_a_shock_that_may_deepen():
    struck = markets(0.4, 0.2, 0.6, 1)
    share, lowest = next_month(struck)
    assert share == pytest.approx(0.4, abs=0.05) and lowest < 0.1
    result = forecast(*struck, reconcile="none")
    assert "The shock that began in 2014-12 is not over" in said(result)
    assert set(result.table("shocks").frame["series"]) == {"Market 0", "Market 1", "Market 2"}


@pytest.mark.parametrize(
    "shares",
    [(0.4, 1, 1, 1), (0.4, 0.4, 0.4, 0.4), (0.4, 0.1), (0.4, 0.1, 0.2, 1, 1, 1, 1)],
    ids=["mistyped", "partly counted", "too few to tell", "a minority"],
)
def test_any_other_collapsed_last_month_is_set_aside(shares):
    assert next_month(markets(*shares))[0] == pytest.approx(1, abs=0.05)


def test_the_choice_of_series_has_no_say_and_the_planner_has_the_last_word():
    struck = markets(0.4, 0.2, 0.6, 1)
    np.testing.assert_array_equal(next_month(struck, series=("Market 0",)), next_month(struck))
    denied = (ShockDates(since="2014-12", shock=False),)
    assert next_month(struck, shocks=denied)[0] == pytest.approx(1, abs=0.05)
