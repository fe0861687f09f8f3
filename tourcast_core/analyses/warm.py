"""Compile the kernels, or load them from disk, before anybody is waiting for them."""

import numpy as np

from tourcast_core.analyses import load
from tourcast_core.periods import Frequency, Period
from tourcast_core.progress import Progress
from tourcast_core.series import Series


def warm_up(progress: Progress) -> None:
    months = np.arange(72)
    values = 100 + months + 20 * np.sin(months * np.pi / 6) + 3 * np.sin(months**2)
    series = [Series("Warm-up", Period.of(Frequency.MONTHLY, 2001), values)]
    for id in ("overview", "forecast", "predictivity", "combine"):
        progress.check()
        load(id).run(series, progress=progress)
