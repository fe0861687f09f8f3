"""The study's tables, the paper's five among them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from statistics import fmean

import numpy as np

from tourcast_core.analyses.blocks import Block, as_block, stacked
from tourcast_core.analyses.combine.ranks import LEVELS, Contest, Standing
from tourcast_core.analyses.combine.study import NAIVE, TITLES, Case
from tourcast_core.evaluation.errors import mean_known
from tourcast_core.models.grey import Grey
from tourcast_core.progress import Progress
from tourcast_core.result import SERIES, Best, Column, Format, Table

_SINGLE = "single"
_METHOD = Column("method", "Method", names=TITLES | {_SINGLE: "A single model"})
_SIZE = Column("size", "Models", Format.INTEGER, "How many models are combined.")
_AHEAD = Column("horizon", "Periods ahead", Format.INTEGER)
_MAPE_HELP = "How far the forecasts missed on average, in per cent of what happened (MAPE)."
_MAPE = Column("mape", "Error (%)", Format.DECIMAL, _MAPE_HELP, Best.LOWEST)
_WAPE = Column(
    "wape",
    "Weighted error (%)",
    Format.DECIMAL,
    "All misses over all actual values (WAPE). Zeros do not upset it.",
    Best.LOWEST,
)
_LOG_MAPE = Column(
    "log_mape",
    "On the paper's log scale (%)",
    Format.DECIMAL,
    "MAPE of ln(seasonally adjusted value / 10,000). It looks much smaller than the real error, "
    "and only serves to compare with the paper.",
)
_WITHIN = (SERIES.key, _AHEAD.key)
_WORST = (
    Column("mape", "Worst error (%)", Format.DECIMAL, "With the unluckiest pick.", Best.LOWEST),
    Column("mean_mape", "Mean error (%)", Format.DECIMAL, "Over all the picks of models."),
    _LOG_MAPE,
    _AHEAD,
    Column("members", "Worst pick"),
)
_SETS = (_MAPE, _LOG_MAPE, _AHEAD, Column("members", "Made of"))
_WEIGHT = Column(
    "weight",
    "Weight",
    Format.DECIMAL,
    "GFCM's are its driving coefficients over the development coefficient, and NA-FCM's its "
    "fuzzy densities; those need not add up to 1. The time-varying GFCM's are its latest.",
)
_FITS = (
    Column("window", "Window", Format.INTEGER, "The recent values that a grey model stands on."),
    Column("failures", "Failed fits", Format.INTEGER),
    _AHEAD,
    Column("reason", "Latest reason"),
)
# The tables with rows for each case: the title, the columns after the method, and how rows compete.
_BY_CASE: dict[str, tuple[str, tuple[Column, ...], tuple[str, ...]]] = {
    "errors": ("Errors", (_SIZE, _MAPE, _WAPE, _LOG_MAPE, _AHEAD), _WITHIN),
    "worst": ("Worst cases", (_SIZE, *_WORST), _WITHIN),
    "sets": ("Every set", (_SIZE, *_SETS), _WITHIN),
    "weights": ("Weights", (Column("member", "Model", names=TITLES), _WEIGHT, _AHEAD), ()),
    "models": ("Single models", _FITS, ()),
}

Row = tuple[object, ...]


def case_blocks(case: Case, standing: Standing) -> dict[str, Block]:
    step = case.step
    rows: dict[str, list[Row]] = {
        "errors": [(*key, *means[:-1], step) for key, means in standing.means.items()],
        "worst": list(_worst(case)),
        "sets": [
            (t.method, t.size, t.mape, t.log_mape, step, _team(t.members)) for t in case.trials
        ],
        "weights": [
            (trial.method, id, weight, step)
            for trial in case.together
            if trial.weights is not None
            for id, weight in zip(trial.members, trial.weights, strict=True)
        ],
        "models": list(_models(case)),
    }
    return {id: (case.series.name, *as_block(own)) for id, own in rows.items() if own}


def tables(
    blocks: Sequence[dict[str, Block]],
    cases: Sequence[Standing],
    contests: Sequence[Contest],
    progress: Progress,
) -> tuple[Table, ...]:
    main, *others = (
        stacked(id, title, (SERIES, _METHOD, *heads), own, progress, within)
        for id, (title, heads, within) in _BY_CASE.items()
        for own in [[case[id] for case in blocks if id in case]]
    )
    across = (_summary(cases), _ranks(contests)) if contests else ()
    return main, *across, *others


@cache
def _team(members: tuple[str, ...]) -> str:
    return " + ".join(TITLES[member] for member in members)


def _worst(case: Case) -> Iterator[Row]:
    groups = {(NAIVE, 1): [case.naive], (_SINGLE, 1): case.alone}
    groups |= {key: trials for key, trials in case.groups.items() if key[1] > 1}
    for key, trials in groups.items():
        worst = max(trials, key=lambda trial: trial.mape)
        figures = worst.mape, fmean(trial.mape for trial in trials), worst.log_mape
        yield *key, *figures, case.step, _team(worst.members)


def _models(case: Case) -> Iterator[Row]:
    for id, test in case.singles.items():
        window = test.fitted.window_at(case.step) if isinstance(test.fitted, Grey) else None
        yield id, window, len(test.failures), case.step, ["", *test.failures.values()][-1]


def _summary(cases: Sequence[Standing]) -> Table:
    means: dict[tuple[int, str, int], list[tuple[float, ...]]] = {}
    for case in sorted(cases, key=lambda case: case.step):
        for key, own in case.means.items():
            means.setdefault((case.step, *key), []).append(own)
    rows = [
        (method, size, *mean_known(np.array(each), 0)[:-1], step, len(each))
        for (step, method, size), each in means.items()
    ]
    count = Column("count", "Series averaged", Format.INTEGER)
    columns = (_METHOD, _SIZE, _MAPE, _WAPE, _LOG_MAPE, _AHEAD, count)
    return Table.of_rows("summary", "All series", columns, rows, (_AHEAD.key,))


def _ranks(contests: Sequence[Contest]) -> Table:
    verdicts = {f"{level:.0%}": f"At the {level:.0%} level" for level in LEVELS} | {"no": "No"}
    columns = (
        Column("group", "Among"),
        _SIZE,
        _METHOD,
        Column("rank", "Mean rank", Format.DECIMAL, "1 is the best.", Best.LOWEST),
        Column("gap", "Behind GFCM by", Format.DECIMAL, "In mean rank. Negative is ahead of it."),
        Column("significant", "Gap is real", help="By Nemenyi's test.", names=verdicts),
        Column("f", "Friedman F", Format.DECIMAL, "Iman and Davenport's form of the statistic."),
        Column("p_value", "p-value", Format.SCORE, "Under 0.05, the group's methods do differ."),
        *(Column(f"cd{100 * x:.0f}", f"Critical gap ({x:.0%})", Format.DECIMAL) for x in LEVELS),
    )
    rows = []
    for contest in contests:
        ranking, ranks = contest.ranking, contest.ranks
        critical = [ranking.critical_difference(level) for level in LEVELS]
        for method, rank in ranks.items():
            gap = rank - ranks.get("gfcm", np.nan) if method != "gfcm" else np.nan
            passed = [x for x, cd in zip(LEVELS, critical, strict=True) if abs(gap) >= cd]
            passed = [level for level in passed if ranking.p_value < level]
            verdict = f"{passed[0]:.0%}" if passed else "" if np.isnan(gap) else "no"
            test = ranking.statistic, ranking.p_value, *critical
            rows.append((contest.group, contest.size, method, rank, gap, verdict, *test))
    return Table.of_rows("ranks", "Ranks", columns, rows, ("group", _SIZE.key))
