"""Whether figures show that a series is the sum of others. Parts have a row each."""

from __future__ import annotations

import numpy as np

from tourcast_core.series import Flags, Floats

# What a sum may leave over: as a share of the total, and of the total's own ups and downs.
_NEAR, _STEADY = 0.02, 0.05
# A series that is called a total needs only to hold the others, and to move with them.
_LEAST_COVERED, _LEAST_AGREEMENT = 0.4, 0.7
_FEWEST_PERIODS_TO_SIFT, _ENOUGH_PERIODS, _EXACT = 12, 24, 1e-4


def misfit(totals: Floats, sums: Floats) -> Floats:
    """The share that each row of `sums` leaves over; infinite if the match may be chance."""
    rests = totals - sums
    known = ~np.isnan(rests)
    totals, count = np.where(known, totals, np.nan), known.sum(axis=-1)
    share = np.nansum(np.abs(rests), axis=-1) / (np.nansum(totals, axis=-1) + 1e-300)
    wobble, moves = (np.nansum(np.abs(np.diff(rows)), axis=-1) for rows in (rests, totals))
    # The fewer the periods, the closer the match must be.
    strictness = np.minimum(count / 24, 1.0) ** 3
    convincing = (count >= 4) & (share <= _NEAR) & (wobble < _STEADY * strictness * moves)
    return np.asarray(np.where(convincing, share, np.inf))


def adds_up(total: Floats, parts: Floats) -> bool:
    """Where one part is nearly the whole, any small series would do unless it had to help."""
    left = misfit(total, parts.sum(axis=0))
    return bool(left < misfit(total, parts[np.nansum(parts, axis=1).argmax()]) / 10)


def holds(total: Floats, parts: Floats) -> bool:
    """The looser match that is asked of a series whose name says that it is a total."""
    covered = parts.sum(axis=0)
    known = ~np.isnan(total + covered)
    total, covered = total[known], covered[known]
    return bool(
        total.size >= 6
        and np.all(covered <= total + 0.005 * total.mean())
        and covered.sum() >= _LEAST_COVERED * total.sum()
        and np.ptp(np.diff(total))
        and np.ptp(np.diff(covered))
        and np.corrcoef(np.diff(total), np.diff(covered))[0, 1] >= _LEAST_AGREEMENT
    )


def regressed(total: Floats, others: Floats) -> Flags | None:
    """Which of the others look like parts. None if they have too few periods in common to say."""
    known = ~np.isnan(total + others.sum(axis=0))
    if known.sum() < len(others) + 4:
        return None
    design, target = others[:, known].T, total[known]
    if np.abs(design @ np.linalg.lstsq(design, target)[0] - target).sum() > _NEAR * target.sum():
        return np.zeros(len(others), dtype=bool)
    return _weights(design, target) > 0.5


def sifted(total: Floats, others: Floats) -> Flags:
    """The same among more series than periods, where only a near-exact sum can be told.

    Weights that may not be negative come out mostly zero. A series that only mops up noise gets
    any weight, and a true part gets one.
    """
    known, gaps = total > 0, np.isnan(others).sum(axis=0)
    if known.sum() < _FEWEST_PERIODS_TO_SIFT:
        return np.zeros(len(others), dtype=bool)
    known &= gaps <= np.sort(gaps[known])[:_ENOUGH_PERIODS].max()
    design, target = np.nan_to_num(others[:, known].T), total[known]
    kept = _weights(design, target) > 0.5
    if kept.any():
        kept[kept] = np.abs(_weights(design[:, kept], target) - 1) < 0.2
    left = target - design[:, kept].sum(axis=1)
    return np.asarray(kept & (np.abs(left).sum() <= _EXACT * target.sum()))


def _weights(design: Floats, target: Floats) -> Floats:
    from scipy.optimize import nnls

    sizes = np.maximum(np.linalg.norm(design, axis=0), 1e-300)
    whole = np.linalg.norm(target) or 1.0
    return np.asarray(
        nnls(design / sizes, target / whole, maxiter=100 * sizes.size)[0] * whole / sizes
    )
