"""Days and weeks are too noisy to read a shock from, so they are read four weeks at a time."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.base import bridged
from tourcast_core.models.robust import mean
from tourcast_core.models.seasons import BLOCKS_A_YEAR
from tourcast_core.series import Floats, Series


@dataclass(frozen=True)
class Blocks:
    """Runs of `size` periods, the last of which ends with the series' `length`."""

    size: int
    a_year: int
    length: int

    @staticmethod
    def of(series: Series) -> Blocks:
        frequency = series.frequency
        if frequency.in_days:
            return Blocks(28 // frequency.step, BLOCKS_A_YEAR, len(series))
        return Blocks(1, frequency.per_year, len(series))

    def means(self, values: Floats) -> Floats:
        """Of values that end where the series does. An incomplete first block is left out."""
        return _means(np.array(values), self.size)

    def position(self, block: int) -> int:
        return self.length % self.size + block * self.size

    def turning_point(self, values: Floats, block: int) -> int:
        """The period, in or beside a block, at which the level changes most."""
        if self.size == 1 or block == 0:
            return block
        start = self.position(block - 1)
        around = bridged(values[start : self.position(block + 2)])
        return start + 1 + int(np.abs(np.cumsum(around - around.mean())[:-1]).argmax())


@kernel
def _means(values: Floats, size: int) -> Floats:
    means = np.empty(values.size // size)
    for block in range(means.size):
        start = values.size % size + block * size
        means[block] = mean(values[start : start + size])
    return means
