"""MinT: the smallest change, judged by the forecasts' errors, that makes them add up.

Wickramasuriya, Athanasopoulos and Hyndman (2019), with Schäfer and Strimmer's (2005) shrinkage.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tourcast_core.planning.tree import Split
from tourcast_core.series import Floats


def shrinkage(scores: Floats) -> float:
    """How far to pull correlations toward zero, from errors of unit length, a row a series."""
    count, squares = scores.shape[1], scores**2
    signal = ((scores.T @ scores) ** 2).sum() - (squares.sum(axis=1) ** 2).sum()
    if count < 3 or signal <= 1e-12:
        return 1.0
    products = (squares.sum(axis=0) ** 2).sum() - (squares**2).sum()
    return float(np.clip((count * products - signal) / (count - 1) / signal, 0.0, 1.0))


def minimum_trace(
    values: Floats, deviations: Floats, errors: Floats, splits: Sequence[Split]
) -> Floats:
    """`deviations` are the standard errors of `values`; a figure that has none does not move.

    Correlations come from past `errors`, a row for each series.
    They are never formed as a matrix, so thousands of series need little memory.
    """
    from scipy.sparse import csr_array

    scores = np.nan_to_num(errors)
    scores /= np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-300)
    pull = shrinkage(scores)
    own = 1 - (1 - pull) * (scores**2).sum(axis=1)
    columns = [np.append(split.total, split.parts) for split in splits]
    signs = np.concatenate([np.append(1.0, -np.ones(split.parts.size)) for split in splits])
    starts = np.cumsum([0, *map(len, columns)])
    sums = csr_array((signs, np.concatenate(columns), starts), (len(splits), len(values)))
    moved = values.copy()
    for step, (gaps, deviation) in enumerate(zip((sums @ values).T, deviations.T, strict=True)):
        alone, shared = own * deviation**2, np.sqrt(1 - pull) * deviation[:, None] * scores
        together = sums @ shared
        covariance = (sums.multiply(alone) @ sums.T).toarray() + together @ together.T
        # Crossed totals repeat a constraint, and actuals may leave one with nothing to move.
        diagonal = covariance.diagonal()
        covariance += np.diag(np.where(diagonal > 0, 1e-11 * diagonal, 1.0))
        pulls = np.linalg.solve(covariance, gaps)
        moved[:, step] -= alone * (sums.T @ pulls) + shared @ (together.T @ pulls)
    return moved
