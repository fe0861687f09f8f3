"""Each measure's mean over the windows of each length, at one scale."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.analyses.blocks import Block
from tourcast_core.entropy.measures import Measure, read
from tourcast_core.kernels import kernel
from tourcast_core.models.robust import mean
from tourcast_core.progress import Progress
from tourcast_core.series import Floats, Integers, Series

ERAS = {"full": "All", "pre": "Before the shock", "post": "Reaching into the shock or past it"}
_FIGURES = ("entropy", "predictivity", "psi_max", "windows")
_MEASURES = [measure.value for measure in Measure]


@dataclass(frozen=True, eq=False)
class Means:
    """`figures` go by length in `years`, measure, era and figure."""

    scale: str
    years: Integers
    figures: Floats

    def curve(self, measure: str, era: str, figure: str) -> tuple[Integers, Floats]:
        """The lengths that have a score, and the figure at each."""
        own = self.figures[:, _MEASURES.index(measure), list(ERAS).index(era)]
        scored = own[:, -1] > 0
        return self.years[scored], own[scored, _FIGURES.index(figure)]

    def block(self) -> Block:
        """The scale, years, era, measure and figures of all that has a score."""
        length, measure, era = at = np.nonzero(self.figures[..., -1])
        eras, measures = np.array(list(ERAS), object), np.array(_MEASURES, object)
        return self.scale, self.years[length], eras[era], measures[measure], *self.figures[at].T


def means_by_length(
    series: Series, lengths: range, dimension: int, shock_day: int | None, progress: Progress
) -> Means:
    """A window is before the shock if all of it is, and after it otherwise."""
    scale = series.frequency
    years = np.arange(lengths.start, min(lengths.stop, len(series) // scale.per_year + 1))
    figures = np.zeros((years.size, len(Measure), len(ERAS), len(_FIGURES)))
    start = 0 if shock_day is None else series.first.containing(shock_day).since(series.first)
    for window, rows in zip((years * scale.per_year).tolist(), figures, strict=True):
        for measure, own in zip(Measure, rows, strict=True):
            one = read(measure, series.values, window, dimension, scale.season, progress=progress)
            _fill(one.entropy, one.predictivity, one.fano, max(start - window + 1, 0), own)
    if shock_day is None:
        figures[:, :, 1:] = 0
    return Means(scale.value, years, figures)


@kernel
def _fill(entropy: Floats, predictivity: Floats, fano: Floats, calm: int, eras: Floats) -> None:
    for era, (start, stop) in enumerate(((0, entropy.size), (0, calm), (calm, entropy.size))):
        eras[era, 0], eras[era, 1] = mean(entropy[start:stop]), mean(predictivity[start:stop])
        eras[era, 2] = mean(fano[start:stop])
        for value in entropy[start:stop]:
            eras[era, 3] += not np.isnan(value)
