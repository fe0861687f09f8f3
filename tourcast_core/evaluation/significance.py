"""Whether two sets of forecasts differ by more than chance."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tourcast_core.series import Floats

FEWEST_PAIRS = 4


class Verdict(NamedTuple):
    statistic: float
    p_value: float


def diebold_mariano(first: Floats, second: Floats, horizon: int = 1) -> Verdict:
    """Test whether two methods' losses, at the same origins in order, have the same mean.

    A negative statistic favours the first. Forecasts `horizon` origins ahead overlap, so the
    variance takes in `horizon - 1` autocovariances. The correction for small samples is that of
    Harvey, Leybourne and Newbold (1997). Their t distribution rejects too often at long horizons,
    so its degrees of freedom are shared among the `2 * horizon - 1` terms of the variance. With
    fewer than three horizons' worth of origins there is no verdict.
    """
    from scipy.special import stdtr

    differences = first - second
    known = ~np.isnan(differences)
    count = int(known.sum())
    if count < max(3 * horizon, FEWEST_PAIRS):
        return Verdict(np.nan, np.nan)
    mean = float(differences[known].mean())
    # A missing origin keeps its place, so that the lags stay true.
    centred = np.where(known, differences - mean, 0.0)
    lags = np.arange(horizon)
    products = np.array([centred[lag:] @ centred[: centred.size - lag] for lag in lags])
    products[1:] *= 2
    # The plain sum can come out negative; with Bartlett's weights it cannot.
    variance = (products.sum() if products.sum() > 0 else products @ (1 - lags / horizon)) / count
    if variance <= 0:
        return Verdict(0.0, 1.0) if mean == 0 else Verdict(np.nan, np.nan)
    corrected = count + 1 - 2 * horizon + horizon * (horizon - 1) / count
    statistic = mean * float(np.sqrt(corrected / variance))
    freedom = (count - 1) / (2 * horizon - 1)
    return Verdict(statistic, float(2 * stdtr(freedom, -abs(statistic))))
