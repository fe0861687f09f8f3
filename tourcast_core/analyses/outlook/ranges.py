"""The likely ranges of a ledger's sums by year, quarter or month."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from tourcast_core.analyses.forecast import sums
from tourcast_core.analyses.forecast.making import Forecast
from tourcast_core.analyses.outlook.blocks import ACTUAL, Blocks
from tourcast_core.progress import Progress
from tourcast_core.series import Floats


@dataclass(frozen=True, eq=False)
class Ranges:
    """Both hold the outcome less the forecast, for the blocks from the `opening` one on.

    `spreads` is by quantile, series and block, and `misses` gives one series' by path and block.
    """

    blocks: Blocks
    spreads: Floats
    misses: Callable[[int], Floats]

    @staticmethod
    def of(blocks: Blocks, forecasts: Sequence[Forecast], seed: int, progress: Progress) -> Ranges:
        def misses(row: int) -> Floats:
            one = forecasts[row]
            weights = sums.weights_of(blocks.shares[:, blocks.opening :], one.series.kind)
            return sums.misses(one, one.paths(seed), weights)

        rows = progress.each("Finding the ranges", range(len(forecasts)))
        quantiles = [np.quantile(misses(row), sums.QUANTILES, 0) for row in rows]
        # Paths take too much room to keep for any but the few series that have targets.
        return Ranges(blocks, np.stack(quantiles, 1), cache(misses))

    def bounds(self, figures: Floats) -> Floats:
        """At each of QUANTILES, NaN for actuals. An override moves a range as a whole."""
        blocks, ledger = self.blocks, self.blocks.ledger
        bounds = np.full((len(sums.QUANTILES), *figures.shape), np.nan)
        bounds[:, :, blocks.opening :] = figures[:, blocks.opening :] + self.spreads
        lowest = blocks.figures(ledger.model * ledger.tree.known) + ledger.tree.floors[:, None]
        return np.where(blocks.states == ACTUAL, np.nan, np.maximum(bounds, lowest))

    def chance(self, row: int, place: int, shortfall: float) -> float:
        """Of the outcome passing the figure by `shortfall` or more."""
        if self.blocks.states[row, place] == ACTUAL:
            return float(shortfall <= 0)
        return float(np.mean(self.misses(row)[:, place - self.blocks.opening] >= shortfall))
