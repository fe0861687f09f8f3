"""How often to difference, decided by a test, since AIC cannot compare differencing orders."""

import numpy as np

from tourcast_core.series import Floats

_KPSS_AT_5_PERCENT = 0.463


def kpss(values: Floats) -> float:
    """The statistic of Kwiatkowski, Phillips, Schmidt and Shin (1992) for a stationary level."""
    count = values.size
    centred = values - values.mean()
    lags = int(3 * count**0.5 / 13)
    long_run = centred @ centred
    for lag in range(1, lags + 1):
        long_run += 2 * (1 - lag / (lags + 1)) * (centred[lag:] @ centred[:-lag])
    sums = np.cumsum(centred)
    return float(sums @ sums / (count * long_run)) if long_run > 0 else 0.0


def differences_needed(values: Floats, most: int) -> int:
    for order in range(most):
        if kpss(np.diff(values, order)) < _KPSS_AT_5_PERCENT:
            return order
    return most
