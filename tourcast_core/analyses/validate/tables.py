"""What the trials come to: mean errors, their link with predictivity, and tests between models."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from tourcast_core.analyses.blocks import stacked
from tourcast_core.analyses.predictivity import columns
from tourcast_core.analyses.validate.trials import ERRORS, MODEL, MODEL_TITLES, Trial
from tourcast_core.evaluation.agreement import rank_agreement
from tourcast_core.evaluation.significance import diebold_mariano
from tourcast_core.models.robust import mean
from tourcast_core.progress import Progress
from tourcast_core.result import PERIOD, SERIES, Column, Format, Table
from tourcast_core.series import Floats

ALL_SERIES = "All series"
SCORES = (columns.WPE_PREDICTIVITY, columns.FANO)
PAIRING = (
    Column("error", "Error", names={column.key: column.label for column in ERRORS}),
    Column("reading", "Reading", names={column.key: column.label for column in SCORES}),
)

Trials = Sequence[Sequence[Trial]]


def errors_table(trials: Trials) -> Table:
    rows = [
        (
            *(one.windows.series.name, one.model, *one.means.values()),
            *(mean(one.wpe), mean(one.fano)),
            *(one.windows.length, one.windows.origins.size - len(one.failures)),
        )
        for group in trials
        for one in group
    ]
    heads = (SERIES, MODEL, *ERRORS, *SCORES, columns.WINDOW, columns.WINDOWS)
    return Table.of_rows("errors", "Mean errors", heads, rows, ("series",))


def correlations_table(errors: Table) -> Table:
    """Across series, for each model."""
    rows = [
        (model, error.key, score.key, *agreement)
        for model, part in errors.frame.groupby("model", sort=False)
        for score in SCORES
        for error in ERRORS
        for agreement in [rank_agreement(part[score.key].to_numpy(), part[error.key].to_numpy())]
    ]
    heads = (MODEL, *PAIRING, *columns.AGREEMENT)
    return Table.of_rows("correlations", "Predictivity against error", heads, rows)


def windows_table(trials: Trials, progress: Progress) -> Table:
    blocks = [
        (
            one.windows.series.name,
            one.model,
            one.windows.ends,
            *one.errors.values(),
            one.wpe,
            one.fano,
        )
        for group in trials
        for one in group
    ]
    ends = Column(PERIOD.key, "Window ends")
    heads = (SERIES, MODEL, ends, *ERRORS, *SCORES)
    return stacked("windows", "Every window", heads, blocks, progress, ("series", "period"))


def tests_table(trials: Trials, progress: Progress) -> Table:
    heads = (
        SERIES,
        Column("first", "First model", names=MODEL_TITLES),
        Column("second", "Second model", names=MODEL_TITLES),
        Column("statistic", "Statistic", Format.DECIMAL, "Below 0, the first has the lower MASE."),
        Column("p_value", "p", Format.SCORE, "Below 0.05, chance is an unlikely cause."),
    )
    return Table.of_rows("tests", "Diebold-Mariano tests", heads, _tests(trials, progress))


def _tests(trials: Trials, progress: Progress) -> Iterator[tuple[object, ...]]:
    pairs = list(combinations(range(len(trials[0])), 2))
    named = [(ALL_SERIES, trials)] if len(trials) > 1 else []
    for name, groups in (*named, *((group[0].windows.series.name, [group]) for group in trials)):
        for a, b in pairs:
            progress.check()
            gaps, overlap = _mean_gaps([(group[a], group[b]) for group in groups])
            verdict = diebold_mariano(gaps, np.zeros(gaps.size), overlap)
            yield name, groups[0][a].model, groups[0][b].model, *verdict


def _mean_gaps(pairs: Sequence[tuple[Trial, Trial]]) -> tuple[Floats, int]:
    """The mean difference in MASE at each date, and the most dates that one forecast spans.

    Markets move together, so each date counts once however many series there are.
    """
    starts, stops = np.hstack([a.windows.tested_days for a, _ in pairs])
    gaps = np.concatenate([a.errors["mase"] - b.errors["mase"] for a, b in pairs])
    dates, slots = np.unique(starts, return_inverse=True)
    known = ~np.isnan(gaps)
    counts = np.bincount(slots[known], minlength=dates.size)
    means = np.bincount(slots[known], gaps[known], dates.size) / np.where(counts, counts, np.nan)
    return means, int((np.searchsorted(dates, stops) - slots).max())
