"""WPE at every dimension and delay, and the pair that suits each series."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tourcast_core.analyses.base import Analysis, Panel, Scope
from tourcast_core.analyses.blocks import Block, as_block, stacked
from tourcast_core.analyses.predictivity.columns import WPE_PREDICTIVITY
from tourcast_core.analyses.predictivity.readings import why_no_score
from tourcast_core.chart import Axis, Chart, HeatMap, Layer, Line, Points
from tourcast_core.entropy.tuning import DIMENSIONS, Tuning, counts_a_pattern, long_enough, tune
from tourcast_core.progress import Progress
from tourcast_core.result import SERIES, Column, Format, Note, Result
from tourcast_core.series import Series
from tourcast_core.settings import setting

_PAIR = (
    SERIES,
    Column("dimension", "Dimension", Format.INTEGER, "Values in each pattern (m)."),
    Column("delay", "Delay", Format.INTEGER, "Periods between a pattern's values (τ)."),
    Column("wpe", "WPE", Format.SCORE, "Normalised weighted permutation entropy."),
    WPE_PREDICTIVITY,
    Column("counts", "Counts a pattern", Format.DECIMAL, "About 100 are advised."),
    Column(
        "long_enough",
        "Long enough",
        help="Whether the series is as long as is advised for this dimension.",
    ),
)
_ADVICE = (
    "WPE falls at large dimensions only because there are far more possible patterns than data. "
    "So the recommended dimension is the largest with 100 counts a pattern, or else 3, and the "
    "delay is the one with the least WPE at that dimension.",
    "The length rules are advice: a score is given from 12 patterns up. Scores at different "
    "delays cannot be compared, so keep one seasonal cycle when ranking series.",
)


@dataclass(frozen=True, kw_only=True)
class TuneSettings(Scope):
    longest_delay: int | None = setting(
        None,
        "Longest delay",
        "Try every delay from 1 to this.",
        minimum=2,
        maximum=400,
        unset="23, or two cycles",
    )


@lru_cache(maxsize=64)
def _rules(length: int, delays: int) -> Block:
    """Each pair's dimension, delay, counts and verdict, which series of one length share."""
    return as_block(
        [
            (m, d, counts_a_pattern(length, m, d), "Yes" if long_enough(length, m) else "No")
            for m in DIMENSIONS
            for d in range(1, delays + 1)
        ]
    )


def _blocks(series: Series, tuning: Tuning) -> tuple[Block, Block]:
    """The recommended pair's row, and those of every pair."""
    rules = _rules(int(np.count_nonzero(~np.isnan(series.values))), tuning.delays.size)
    wpe = tuning.entropy.ravel()
    cells = *rules[:2], wpe, 1 - wpe, *rules[2:]
    best = DIMENSIONS.index(tuning.dimension) * tuning.delays.size + tuning.delay - 1
    return (series.name, *(column[best] for column in cells)), (series.name, *cells)


def _charts(series: Series, tuning: Tuning) -> Iterator[Chart]:
    dimension, delay, frequency = tuning.dimension, tuning.delay, series.frequency
    wpe = tuning.entropy[dimension - DIMENSIONS[0], delay - 1 : delay]
    cycle = ", one seasonal cycle" if delay == frequency.season else ""
    finding = (
        f"Use dimension {dimension} and delay {delay}: movement is most consistent over "
        f"{frequency.count(delay)}{cycle} (WPE {wpe[0]:.3f})."
    )
    x, at = Axis(f"Delay, in {frequency.noun}s"), np.array([delay])
    lines = []
    for colour, (m, row) in enumerate(zip(DIMENSIONS, tuning.entropy, strict=True)):
        short = not long_enough(len(series), m)
        label = f"Dimension {m}{' (too little data)' if short else ''}"
        if not np.isnan(row).all():
            lines.append(Line(label, tuning.delays, row, colour, dashed=short, thin=short))
    views: dict[str, tuple[str, Axis, tuple[Layer, ...]]] = {
        "lines": ("WPE by delay", Axis("WPE"), (*lines, Points("Recommended", at, wpe))),
        "heat-map": (
            "WPE by dimension and delay",
            Axis("Dimension"),
            (
                HeatMap("WPE", tuning.delays, np.array(DIMENSIONS), tuning.entropy),
                Points("", at, np.array([dimension]), names=("Recommended",)),
            ),
        ),
    }
    for id, (title, y, layers) in views.items():
        yield Chart(
            id, f"{series.name}: {title}", finding, x, y, layers, series.name, series.source
        )


def compute(panel: Panel, settings: TuneSettings, progress: Progress) -> Result:
    def work(series: Series) -> Tuning | None:
        longest = settings.longest_delay or max(23, 2 * series.frequency.season - 1)
        return tune(series.values, longest, progress)

    pairs = list(zip(panel.chosen, progress.map("Tuning", work, panel.chosen), strict=True))
    tuned = [(series, tuning) for series, tuning in pairs if tuning]
    best, grid, charts = [], [], []
    for series, tuning in progress.each("Drawing", tuned):
        recommended, every = _blocks(series, tuning)
        best.append(recommended)
        grid.append(every)
        charts += list(_charts(series, tuning))
    problems = [
        Note(why_no_score(series, len(series), 3, 1), series.name, warning=True)
        for series, tuning in pairs
        if not tuning
    ]
    return Result(
        "Tune the score",
        (
            stacked("recommended", "Recommended pair", _PAIR, best, progress),
            stacked("grid", "Every pair", _PAIR, grid, progress, ("series", "dimension")),
        ),
        tuple(charts),
        (*map(Note, _ADVICE), *problems),
    )


ANALYSIS = Analysis("tune", TuneSettings, compute)
