"""Compile the kernels, or load them from disk, before anybody is waiting for them."""

from contextlib import suppress
from typing import Any

import numpy as np

from tourcast_core.analyses import load
from tourcast_core.errors import TourCastError
from tourcast_core.models import MODELS
from tourcast_core.periods import Frequency, Period
from tourcast_core.progress import Progress
from tourcast_core.series import Series

# In the order that a planner comes to them. Prophet has nothing to compile, and would hold up the
# window while it loads.
_STEPS: tuple[tuple[str, dict[str, Any]], ...] = (
    ("overview", {}),
    ("forecast", {}),
    ("predictivity", {}),
    ("combine", {"latest": 12}),
    *(("forecast", {"model": model.id}) for model in MODELS[1:] if model.id != "prophet"),
)


def warm_up(progress: Progress | None = None) -> None:
    progress = progress or Progress()
    series = [invented(Frequency.MONTHLY, 96), invented(Frequency.MONTHLY, 96, shock_at=0.7)]
    for id, changes in _STEPS:
        progress.check()
        analysis = load(id)
        with suppress(TourCastError):  # a model need not suit these series
            analysis.run(series, analysis.settings(**changes), progress)


def invented(frequency: Frequency, length: int, shock_at: float | None = None) -> Series:
    """Seasonal, growing demand. A shock starts at that share of the length, and fades."""
    steps = np.arange(length)
    values = 100 + 60 * steps / length + 3 * np.sin(steps**2)
    values *= 1 + 0.2 * np.sin(2 * np.pi * steps / frequency.season)
    if shock_at is not None:
        start = int(shock_at * length)
        values[start:] *= np.minimum(0.05 + (steps[: length - start] / frequency.per_year) ** 2, 1)
    first = Period.of(Frequency.MONTHLY, 2001)
    first = Period(frequency, first.day) if frequency.in_days else Period.of(frequency, 2001)
    return Series(f"{frequency.count(length)}, shock at {shock_at}", first, values)
