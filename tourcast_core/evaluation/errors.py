"""Error measures. Each works along the last axis, skips missing pairs, and gives NaN for none."""

import numpy as np

from tourcast_core.series import Floats


def mean_known(values: Floats, axis: int | None = -1) -> Floats:
    """The mean of the values that are not NaN, without NumPy's warning when there are none."""
    known = ~np.isnan(values)
    return ratio(np.where(known, values, 0.0).sum(axis), known.sum(axis))


def ratio(top: Floats | float, bottom: Floats | float) -> Floats:
    """NaN where the bottom is zero."""
    return np.asarray(top / np.where(bottom == 0, np.nan, bottom))


def mape(actual: Floats, forecast: Floats) -> Floats:
    """Mean absolute percentage error, as a fraction. An actual of zero has none."""
    return mean_known(np.abs(ratio(forecast - actual, actual)))


def wape(actual: Floats, forecast: Floats) -> Floats:
    """Absolute errors as a share of the actuals, which stays sound when some actuals are zero."""
    errors = np.abs(forecast - actual)
    return ratio(mean_known(errors), mean_known(np.abs(actual) + 0.0 * errors))


def rmspe(actual: Floats, forecast: Floats) -> Floats:
    """Root mean squared percentage error, as a fraction. An actual of zero has none."""
    return np.sqrt(mean_known(ratio(forecast - actual, actual) ** 2))


def nrmse(actual: Floats, forecast: Floats) -> Floats:
    """Root mean squared error, as a share of the mean size of the actuals."""
    errors = forecast - actual
    return ratio(np.sqrt(mean_known(errors**2)), mean_known(np.abs(actual) + 0.0 * errors))


def mase(actual: Floats, forecast: Floats, training: Floats, season: int) -> Floats:
    """Mean absolute error, over that of repeating the last cycle within the training values."""
    naive = mean_known(np.abs(training[..., season:] - training[..., :-season]))
    return ratio(mean_known(np.abs(forecast - actual)), naive)
