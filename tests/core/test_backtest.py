from dataclasses import dataclass

import numpy as np
import pytest

from tourcast_core.backtest import Plan, backtest
from tourcast_core.errors import Cancelled
from tourcast_core.models.base import Fitted, Model
from tourcast_core.periods import Period
from tourcast_core.progress import Progress
from tourcast_core.series import Series

COUNTING = Series("A", Period.parse("2020-01"), np.arange(1.0, 21.0))


@dataclass(frozen=True)
class Witness(Model, Fitted):
    """Forecasts the first and last values it was fitted to, and the last it has seen."""

    first: float = 0
    last: float = 0
    factor: float = 1

    def minimum_length(self, frequency):
        return 4

    def estimate(self, history):
        return Witness(history.values[0], history.values[-1], self.factor)

    def forecast(self, history, horizon):
        return self.factor * np.array([self.first, self.last, history.values[-1]])

    def describe(self):
        return "witness"


def test_each_origin_sees_its_own_window_and_nothing_later():
    test = backtest(COUNTING, Witness(), Plan((10, 11, 12, 19), 3, refits=(12,), window=5))
    assert test.forecasts.tolist() == [[6, 10, 10], [6, 10, 11], [8, 12, 12], [8, 12, 19]]
    assert test.actuals[0].tolist() == [11, 12, 13]
    assert test.actuals[-1] == pytest.approx([20, np.nan, np.nan], nan_ok=True)


def test_a_failed_fit_is_a_row_with_a_reason():
    test = backtest(COUNTING, Witness(), Plan((3, 4), 3, refits=()))
    assert test.failures == {3: "too short: it needs 4 months and has 3"}
    assert np.isnan(test.forecasts).all(axis=1).tolist() == [True, False]


def test_wild_forecasts_fail_and_counts_stay_above_zero():
    assert "explodes" in backtest(COUNTING, Witness(factor=1e4), Plan((20,), 3)).last_failure
    assert not backtest(COUNTING, Witness(factor=-1), Plan((20,), 3)).forecasts.any()


def test_a_backtest_is_remembered_and_can_be_cancelled():
    plan = Plan((7, 8), 3)
    assert backtest(COUNTING, Witness(), plan) is backtest(COUNTING.part(0, 20), Witness(), plan)
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        backtest(COUNTING, Witness(), Plan((9,), 3), progress)
