"""The study's tables, the paper's five among them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from tourcast_core.analyses.combine.ranks import LEVELS, Contest
from tourcast_core.analyses.combine.study import NAIVE, TITLES, Case, Trial
from tourcast_core.evaluation.errors import mean_known
from tourcast_core.models.grey import Grey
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


def tables(cases: Sequence[Case], contests: Sequence[Contest]) -> tuple[Table, ...]:
    across = (_summary(cases), _ranks(contests)) if contests else ()
    return _errors(cases), *across, _worst(cases), _sets(cases), _weights(cases), _models(cases)


def _means(trials: Sequence[Trial]) -> tuple[float, ...]:
    return tuple(map(fmean, zip(*((t.mape, t.wape, t.log_mape) for t in trials), strict=True)))


def _team(trial: Trial) -> str:
    return " + ".join(TITLES[member] for member in trial.members)


def _errors(cases: Sequence[Case]) -> Table:
    columns = (SERIES, _METHOD, _SIZE, _MAPE, _WAPE, _LOG_MAPE, _AHEAD)
    rows = [
        (case.series.name, *key, *_means(trials), case.step)
        for case in cases
        for key, trials in case.groups.items()
    ]
    return Table.of_rows("errors", "Errors", columns, rows, _WITHIN)


def _summary(cases: Sequence[Case]) -> Table:
    means: dict[tuple[int, str, int], list[tuple[float, ...]]] = {}
    for case in sorted(cases, key=lambda case: case.step):
        for key, trials in case.groups.items():
            means.setdefault((case.step, *key), []).append(_means(trials))
    rows = [
        (method, size, *mean_known(np.array(each), 0), step, len(each))
        for (step, method, size), each in means.items()
    ]
    count = Column("count", "Series averaged", Format.INTEGER)
    columns = (_METHOD, _SIZE, _MAPE, _WAPE, _LOG_MAPE, _AHEAD, count)
    return Table.of_rows("summary", "All series", columns, rows, (_AHEAD.key,))


def _worst(cases: Sequence[Case]) -> Table:
    def rows(case: Case) -> Iterator[tuple[object, ...]]:
        groups = {(NAIVE, 1): [case.naive], (_SINGLE, 1): case.alone}
        groups |= {key: trials for key, trials in case.groups.items() if key[1] > 1}
        for key, trials in groups.items():
            worst = max(trials, key=lambda trial: trial.mape)
            figures = worst.mape, _means(trials)[0], worst.log_mape
            yield case.series.name, *key, *figures, case.step, _team(worst)

    columns = (
        SERIES,
        _METHOD,
        _SIZE,
        Column("mape", "Worst error (%)", Format.DECIMAL, "With the unluckiest pick.", Best.LOWEST),
        Column("mean_mape", "Mean error (%)", Format.DECIMAL, "Over all the picks of models."),
        _LOG_MAPE,
        _AHEAD,
        Column("members", "Worst pick"),
    )
    every = [row for case in cases for row in rows(case)]
    return Table.of_rows("worst", "Worst cases", columns, every, _WITHIN)


def _sets(cases: Sequence[Case]) -> Table:
    columns = (SERIES, _METHOD, _SIZE, _MAPE, _LOG_MAPE, _AHEAD, Column("members", "Made of"))
    rows = [
        (case.series.name, t.method, t.size, t.mape, t.log_mape, case.step, _team(t))
        for case in cases
        for t in case.trials
    ]
    return Table.of_rows("sets", "Every set", columns, rows, _WITHIN)


def _weights(cases: Sequence[Case]) -> Table:
    help = (
        "GFCM's are its driving coefficients over the development coefficient, and NA-FCM's its "
        "fuzzy densities; those need not add up to 1. The time-varying GFCM's are its latest."
    )
    member = Column("member", "Model", names=TITLES)
    columns = (SERIES, _METHOD, member, Column("weight", "Weight", Format.DECIMAL, help), _AHEAD)
    rows = [
        (case.series.name, trial.method, id, weight, case.step)
        for case in cases
        for trial in case.together
        if trial.weights is not None
        for id, weight in zip(trial.members, trial.weights, strict=True)
    ]
    return Table.of_rows("weights", "Weights", columns, rows)


def _models(cases: Sequence[Case]) -> Table:
    columns = (
        SERIES,
        _METHOD,
        Column(
            "window", "Window", Format.INTEGER, "The recent values that a grey model stands on."
        ),
        Column("failures", "Failed fits", Format.INTEGER),
        _AHEAD,
        Column("reason", "Latest reason"),
    )
    rows = []
    for case in cases:
        for id, test in case.singles.items():
            window = test.fitted.window_at(case.step) if isinstance(test.fitted, Grey) else None
            reason = ["", *test.failures.values()][-1]
            rows.append((case.series.name, id, window, len(test.failures), case.step, reason))
    return Table.of_rows("models", "Single models", columns, rows)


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
