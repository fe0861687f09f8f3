"""What a combiner is, and how it is rolled along its members' backtests."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from tourcast_core.backtest import Backtest
from tourcast_core.series import Floats


class Combiner(ABC):
    """A frozen dataclass of settings."""

    @abstractmethod
    def combine(self, past: Floats, actuals: Floats, latest: Floats) -> float:
        """One forecast from the members' `latest`.

        `past` has a row for each earlier origin whose actual is known, oldest first, and a
        column for each member. It may have no rows.
        """


def combined(members: Sequence[Backtest], combiner: Combiner) -> Backtest:
    """The combination's own backtest. A member that fails at an origin sits that origin out."""
    first = members[0]
    stacked = np.stack([member.forecasts for member in members], axis=-1)
    forecasts = np.full(first.forecasts.shape, np.nan)
    failures, targets = {}, first.targets
    for row, origin in enumerate(first.origins.tolist()):
        present = ~np.isnan(stacked[row, 0])
        if not present.any():
            failures[origin] = first.failures[origin]
            continue
        usable = stacked[:, :, present]
        known = (targets < origin) & ~np.isnan(first.actuals + usable.sum(axis=-1))
        for step in range(len(stacked[row])):
            rows = known[:, step]
            forecasts[row, step] = combiner.combine(
                usable[rows, step], first.actuals[rows, step], usable[row, step]
            )
    return Backtest(first.series, first.origins, forecasts, failures)
