"""Other futures than the outlook: recovery paths and what-ifs. They never change the outlook."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.periods import Period, stretch_of_days
from tourcast_core.planning.ledger import Ledger
from tourcast_core.planning.measures import Measure
from tourcast_core.series import Floats, Integers
from tourcast_core.settings import Settings, setting

_NAME_HELP = "Recovery paths and what-ifs with one name make one scenario."


@dataclass(frozen=True, kw_only=True)
class RecoveryPath(Settings):
    name: str = setting("", "Scenario", _NAME_HELP, unset="")
    by: str = setting("", "Reached by", "When it gets there.", unset="", editor="period")
    share: float = setting(
        100.0, "% of no-shock path", "The level that it then keeps.", minimum=0, maximum=1000
    )
    series: str | None = setting(
        None, "Series", "The series that recovers.", unset="All", editor="series"
    )


@dataclass(frozen=True, kw_only=True)
class WhatIf(Settings):
    name: str = setting("", "Scenario", _NAME_HELP, unset="")
    series: str | None = setting(
        None, "Series", "The series that it bears on.", unset="All", editor="series"
    )
    since: str = setting("", "From", "Its first day or period.", unset="", editor="period")
    until: str | None = setting(
        None, "Until", "Its last day or period.", unset="For good", editor="period"
    )
    percent: float = setting(0.0, "Change (%)", "-100 is a closure.", minimum=-100)
    extra: float = setting(0.0, "Extra a period", "Added to each month, if the data are monthly.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.extra and not self.series:
            raise TourCastError("Choose the series that the extra visitors come from.")


def title_of(row: RecoveryPath | WhatIf) -> str:
    return row.name.strip() or "Scenario"


def scenario(
    ledger: Ledger, outlook: Floats, rows: Sequence[RecoveryPath | WhatIf], year_start: int
) -> Floats:
    """The outlook under one scenario's rows. Those about series outside the ledger are passed over.

    Recovery paths go first, from the highest total down, so that a market's own path stands.
    """
    tree, values = ledger.tree, outlook.copy()
    here = [row for row in rows if not row.series or row.series in ledger.rows]

    def order(row: RecoveryPath | WhatIf) -> tuple[bool, float]:
        rank = tree.ranks[ledger.rows[row.series]] if row.series else np.inf
        return isinstance(row, WhatIf), -rank

    for row in sorted(here, key=order):
        at = np.array([ledger.rows[row.series]]) if row.series else np.flatnonzero(tree.tops)
        if isinstance(row, WhatIf):
            changes = _what_if(ledger, values, at, row, year_start)
        else:
            changes = np.nan_to_num(_recovery(ledger, at, row, year_start) - values[at])
        changes *= ~tree.known[at]
        plain = tree.ranks[at] == 0
        values[at[plain]] = np.maximum(
            values[at[plain]] + changes[plain], tree.floors[at[plain], None]
        )
        for total, change in zip(at[~plain].tolist(), changes[~plain], strict=True):
            # Totals may share parts, so each is only moved as far as it still has to go.
            leaves = tree.leaves(total)
            gap = values[total] + change - values[leaves].sum(axis=0)
            tree.spread(values, leaves, gap, tree.known)
        tree.settle(values, tree.known)
    return values


def _what_if(ledger: Ledger, values: Floats, at: Integers, row: WhatIf, year_start: int) -> Floats:
    start, stop = stretch_of_days(row.since, row.until or row.since, year_start)
    shares = ledger.shares(start, stop if row.until else np.inf)[ledger.past :]
    # A change for all is a change in demand, and says nothing of rooms, occupancy or GDP.
    touched = bool(row.series) | (ledger.measures[at] <= Measure.UNNAMED)
    return np.asarray(np.outer(touched, shares) * (row.percent / 100 * values[at] + row.extra))


def standing(ledger: Ledger, at: Integers) -> Floats:
    """The latest quarter's share of the no-shock path. NaN for a series with no such path."""
    recent = slice(max(ledger.past - max(ledger.first.frequency.per_year // 4, 1), 0), ledger.past)
    actual, expected = ledger.history[at, recent], ledger.no_shock[at, recent]
    known = ~np.isnan(actual + expected)
    level, usual = (np.where(known, one, 0.0).sum(axis=1) for one in (actual, expected))
    shares = np.divide(level, usual, out=np.ones_like(level), where=usual > 0)
    return np.where(np.isnan(ledger.no_shock[at, -1]), np.nan, shares)


def _recovery(ledger: Ledger, at: Integers, row: RecoveryPath, year_start: int) -> Floats:
    """The share of the no-shock path moves evenly from where it stands, and is then kept."""
    ends = ledger.edges[ledger.past :]
    span = max((Period.parse(row.by, year_start) + 1).day - ends[0], 1.0)
    done, now = np.minimum((ends[1:] - ends[0]) / span, 1.0), standing(ledger, at)[:, None]
    return np.asarray((now + (row.share / 100 - now) * done) * ledger.no_shock[at, ledger.past :])
