"""How the forecast's method did on the periods it had not seen."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.analyses.forecast.making import Forecast
from tourcast_core.backtest import Plan, backtest
from tourcast_core.evaluation.errors import mean_known, ratio, wape
from tourcast_core.evaluation.residuals import FEWEST_RESIDUALS, ljung_box
from tourcast_core.models.baseline import SeasonalNaive
from tourcast_core.models.shocks.diagnosis import diagnose

_RESIDUAL_YEARS = 10


@dataclass(frozen=True)
class Record:
    """Errors and bias are shares of the actuals, up to a year ahead. NaN where there is no test."""

    origins: int
    error: float
    naive_error: float
    bias: float
    shaken: bool  # whether any of the tested periods lay in a shock
    pattern_p: float


def record_of(forecast: Forecast) -> Record:
    test, series = forecast.test, forecast.series
    steps = min(test.forecasts.shape[1], series.frequency.per_year)
    naive = backtest(series, SeasonalNaive(), Plan(tuple(test.origins.tolist()), steps)).forecasts
    ours, actuals = test.forecasts[:, :steps], test.actuals[:, :steps]
    # The two are compared on the same periods, where the naive forecast has any.
    tested = ~np.isnan(ours + actuals + (0 if np.isnan(naive[:-1]).all() else naive))
    ours, naive, actuals = ours[tested], naive[tested], actuals[tested]
    return Record(
        int(tested.any(axis=1).sum()),
        float(wape(actuals, ours)),
        float(wape(actuals, naive)),
        float(ratio(mean_known(ours - actuals), mean_known(np.abs(actuals)))),
        bool(diagnose(series).in_shock[test.targets[:, :steps][tested]].any()),
        _pattern_p(forecast),
    )


def _pattern_p(forecast: Forecast) -> float:
    series, fitted = forecast.series, forecast.test.fitted
    residuals = fitted.residuals(series) if fitted else np.empty(0)
    residuals = residuals[-max(_RESIDUAL_YEARS * series.frequency.season, 40) :]
    if residuals.size < FEWEST_RESIDUALS:
        return np.nan
    return ljung_box(residuals, min(max(series.frequency.season, 4), residuals.size // 5))
