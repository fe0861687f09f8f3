"""Whether two sets of forecasts differ, or two rankings agree, by more than chance."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tourcast_core.series import Floats

FEWEST_PAIRS = 4
_RESAMPLES = 1000


class Verdict(NamedTuple):
    statistic: float
    p_value: float


class Agreement(NamedTuple):
    """Two rank correlations with their two-sided p-values, and the pairs behind them."""

    kendall: float
    kendall_p: float
    spearman: float
    spearman_p: float
    pairs: int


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


def rank_agreement(first: Floats, second: Floats) -> Agreement:
    """Kendall's tau-b and Spearman's rho over the pairs in which both are known."""
    first, second = _known_pairs(first, second)
    if not _can_rank(first, second):
        return Agreement(np.nan, np.nan, np.nan, np.nan, first.size)
    from scipy.stats import kendalltau, spearmanr

    kendall, spearman = kendalltau(first, second), spearmanr(first, second)
    return Agreement(
        kendall.statistic, kendall.pvalue, spearman.statistic, spearman.pvalue, first.size
    )


def spearman_interval(first: Floats, second: Floats, block: int, seed: int) -> tuple[float, float]:
    """A 95% interval for pairs that follow each other in time, by a circular block bootstrap."""
    first, second = _known_pairs(first, second)
    if first.size < 3 * block or not _can_rank(first, second):
        return np.nan, np.nan
    from scipy.stats import rankdata

    starts = np.random.default_rng(seed).integers(0, first.size, (_RESAMPLES, first.size // block))
    picks = (starts[:, :, None] + np.arange(block)).reshape(_RESAMPLES, -1) % first.size
    x, y = (rankdata(side[picks], axis=1) - (picks.shape[1] + 1) / 2 for side in (first, second))
    sizes = np.sqrt((x * x).sum(1) * (y * y).sum(1))
    low, high = np.quantile((x * y).sum(1)[sizes > 0] / sizes[sizes > 0], [0.025, 0.975])
    return float(low), float(high)


def _known_pairs(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    known = ~np.isnan(first + second)
    return first[known], second[known]


def _can_rank(first: Floats, second: Floats) -> bool:
    return first.size >= FEWEST_PAIRS and bool(np.ptp(first) > 0 and np.ptp(second) > 0)
