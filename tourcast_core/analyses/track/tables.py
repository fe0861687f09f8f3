"""The tables of a track record."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple
from itertools import pairwise
from typing import Any

import numpy as np

from tourcast_core.analyses.track.scoring import Match, along, markets, score
from tourcast_core.errors import TourCastError
from tourcast_core.evaluation.errors import ratio
from tourcast_core.result import PERIOD, SERIES, Column, Format, Table
from tourcast_core.series import Kind

Row = tuple[Any, ...]
SIDES = {-2: "Far below", -1: "Below", 0: "In range", 1: "Above", 2: "Far above"}

_ISSUE = Column("issue", "Issue")
_FORECAST = Column("forecast", "Forecast", Format.AMOUNT, "As issued, with your overrides.")
_ACTUAL = Column("actual", "Actual", Format.AMOUNT)
_SIDE = Column(
    "position", "The actual was", help="The actual, against the 80% range. Far is past the 95%."
)
_BOUNDS = tuple(
    Column(f"{end}{level}", f"{word} ({level}%)", Format.AMOUNT)
    for level in (80, 95)
    for end, word in (("lo", "Low"), ("hi", "High"))
)
_SCORES = (
    Column("periods", "Periods", Format.INTEGER),
    Column("error", "Error", Format.PERCENT, "The misses, up or down, as a share of the actuals."),
    Column("bias", "Bias", Format.PERCENT, "Above zero, the forecast was too high on the whole."),
    Column("coverage80", "In 80% range", Format.PERCENT, "The share of actuals inside it."),
    Column("coverage95", "In 95% range", Format.PERCENT, "The share of actuals inside it."),
    Column("overrides", "Overrides"),
    Column("override_error", "With overrides", Format.PERCENT, "The error where you overrode."),
    Column("model_error", "Without them", Format.PERCENT, "The model's error in those periods."),
)


def figures(matches: Sequence[Match]) -> Table:
    columns = (
        *(_ISSUE, SERIES, PERIOD, _FORECAST, _ACTUAL),
        Column("miss", "Too high by", Format.PERCENT, "Below zero, the forecast was too low."),
        _SIDE,
        Column("model", "Model's figure", Format.AMOUNT, "Before your overrides."),
        *_BOUNDS,
    )
    rows = (
        (one.issue.name, one.name, *cells)
        for one in matches
        for cells in zip(
            one.forecast.first.labels(len(one.forecast)),
            one.forecast.values,
            one.actual,
            ratio(one.forecast.values - one.actual, np.abs(one.actual)),
            [SIDES.get(side, "") for side in one.side.tolist()],
            one.model,
            *one.bounds,
            strict=True,
        )
    )
    return Table.of_rows("track", "Forecast and actual", columns, rows)


def _scores(matches: Sequence[Match]) -> Row:
    found = score(matches)
    *overall, with_them, without = astuple(found)
    return (
        max(int(one.arrived.sum()) for one in matches),
        *overall,
        found.verdict,
        with_them,
        without,
    )


def issues(by_issue: Sequence[Sequence[Match]]) -> Table:
    columns = (_ISSUE, Column("date", "Date"), *_SCORES, Column("basis", "Settings"))
    rows = []
    for matches in by_issue:
        issue = matches[0].issue
        rows.append(
            (issue.name, str(issue.day), *_scores(markets(matches)), "; ".join(issue.basis))
        )
    return Table.of_rows("issues", "Score by issue", columns, rows)


def scores(matches: Sequence[Match]) -> Table:
    rows = [(one.issue.name, one.name, *_scores([one])) for one in matches]
    return Table.of_rows("scores", "Score by series", (_ISSUE, SERIES, *_SCORES), rows)


def alerts(outside: Sequence[Match]) -> Table:
    run = Column("in_a_row", "In a row", Format.INTEGER, "The latest periods on that side.")
    columns = (SERIES, _ISSUE, PERIOD, _SIDE, run, _ACTUAL, _FORECAST, *_BOUNDS[:2])
    rows = []
    for one in outside:
        at = int(np.flatnonzero(one.arrived)[-1])
        where = str(one.forecast.first + at), SIDES[int(one.side[at])], one.run_outside
        values = one.actual[at], one.forecast.values[at], *one.bounds[:2, at]
        rows.append((one.name, one.issue.name, *where, *values))
    return Table.of_rows("alerts", "Out of range", columns, rows)


def changes(by_issue: Sequence[Sequence[Match]]) -> Table:
    columns = (
        *(_ISSUE, Column("previous_issue", "Compared with"), SERIES),
        Column("period", "Periods", help="Those that both issues forecast."),
        Column("previous", "Before", Format.AMOUNT),
        _FORECAST,
        Column("change", "Change", Format.PERCENT),
    )
    return Table.of_rows("changes", "Change since the last issue", columns, _changes(by_issue))


def _changes(by_issue: Sequence[Sequence[Match]]) -> Iterator[Row]:
    for earlier, later in reversed(list(pairwise(by_issue))):
        before = {one.name: one for one in earlier}
        for one in later:
            if one.name in before:
                with suppress(TourCastError):  # issued at another scale, so not comparable
                    yield from _change(before[one.name], one)


def _change(old: Match, new: Match) -> Iterator[Row]:
    both = np.array([along(old.forecast, new.forecast), new.forecast.values])
    if (shared := np.flatnonzero(~np.isnan(both.sum(0)))).size:
        count = 1 if new.forecast.kind is Kind.COUNT else shared.size
        was, now = both[:, shared].sum(1) / count
        span = " to ".join(dict.fromkeys(str(new.forecast.first + at) for at in shared[[0, -1]]))
        change = float(ratio(now - was, abs(was)))
        yield new.issue.name, old.issue.name, new.name, span, was, now, change
