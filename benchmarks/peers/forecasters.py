"""statsforecast, at its default settings."""

import contextlib
import itertools
import time

import numpy as np
from numpy.typing import NDArray
from statsforecast import models

Floats = NDArray[np.float64]


def arima_grid_seconds(windows: list[Floats]) -> float:
    """The time for all 27 orders on every window."""
    models.ARIMA(order=(1, 1, 1)).fit(windows[0])
    started = time.perf_counter()
    for values, order in itertools.product(windows, itertools.product(range(3), repeat=3)):
        with contextlib.suppress(ValueError, RuntimeError):
            models.ARIMA(order=order, include_mean=order[1] == 0).fit(values)
    return time.perf_counter() - started


def automatic(
    name: str, histories: list[Floats], season: int, horizon: int
) -> tuple[float, list[Floats]]:
    """The time that an automatic model takes over all the histories, and its forecasts."""
    model = getattr(models, name)(season_length=season)
    model.forecast(histories[0][: max(4 * season, 12)], horizon)
    started = time.perf_counter()
    forecasts = [model.forecast(values, horizon)["mean"] for values in histories]
    return time.perf_counter() - started, forecasts
