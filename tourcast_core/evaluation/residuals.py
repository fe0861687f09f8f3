"""Whether a fit's one-step errors still hold a pattern."""

import numpy as np

from tourcast_core.series import Floats

FEWEST_RESIDUALS = 20


def ljung_box(residuals: Floats, lags: int) -> float:
    """The p-value of Ljung and Box's test that the first `lags` autocorrelations are all zero."""
    from scipy.special import chdtrc

    count, centred = residuals.size, residuals - residuals.mean()
    products = np.array([centred[lag:] @ centred[: count - lag] for lag in range(lags + 1)])
    if products[0] == 0:
        return 1.0
    terms = (products[1:] / products[0]) ** 2 / (count - np.arange(1, lags + 1))
    return float(chdtrc(lags, count * (count + 2) * terms.sum()))
