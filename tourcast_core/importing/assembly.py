"""Putting a table's figures on each series' calendar."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.importing.choices import ImportChoices, named
from tourcast_core.importing.layout import Layout
from tourcast_core.importing.loading import check_cells
from tourcast_core.periods import Period
from tourcast_core.progress import Progress
from tourcast_core.series import Floats, Integers

MAX_SERIES = 50_000


@dataclass(frozen=True, eq=False)
class Run:
    """The values of one group of rows in the layout's value column number `column`."""

    group: int
    column: int
    first: Period
    values: Floats


def check_series(file: str, count: int) -> None:
    if count > MAX_SERIES:
        raise TourCastError(
            f"{file} holds {count:,} series, and the limit is {MAX_SERIES:,}. "
            "Keep only the series that you need."
        )


def assemble(
    layout: Layout,
    periods: list[Period],
    values: Floats,
    choices: ImportChoices,
    progress: Progress,
) -> tuple[list[Run], list[str]]:
    """Every series that has a value, in the file's order, and what was left out of them."""
    file = layout.axis.grid.file
    check_series(file, (int(layout.groups.max()) + 1) * values.shape[1])
    starts = np.array([period.start for period in periods])[layout.periods]
    fineness = np.array([period.frequency.per_year for period in periods])[layout.periods]
    order = np.argsort(layout.groups.astype(np.uint16), kind="stable")
    runs, notes, cells = [], {}, 0
    for group, members in enumerate(np.split(order, np.cumsum(np.bincount(layout.groups))[:-1])):
        progress.check()
        members = members[np.argsort(starts[members], kind="stable")]
        for column in range(values.shape[1]):
            known = members[~np.isnan(values[members, column])]
            if not len(known):
                continue
            if (finest := fineness[known].max()) > fineness[known].min():
                known = known[fineness[known] == finest]
                notes["Totals for longer periods, such as years among months, were left out."] = 1
            first = periods[layout.periods[known[0]]]
            positions = (starts[known] - first.start) // first.frequency.step
            cells += int(positions[-1]) + 1
            check_cells(file, cells)
            figures = values[known, column]
            if (np.diff(positions) == 0).any():
                if choices.repeats is None:
                    _check_agreement(layout, periods, known, column, positions, figures)
                notes[_REPEATS[choices.repeats]] = 1
                positions, figures = _merge(positions, figures, choices.repeats)
            filled = np.full(positions[-1] + 1, np.nan)
            filled[positions] = figures
            runs.append(Run(group, column, first, filled))
    return runs, list(notes)


_REPEATS = {
    None: "Some periods are repeated with the same value, and were counted once.",
    "first": "Where a period is repeated, its first value was kept.",
    "last": "Where a period is repeated, its last value was kept.",
    "sum": "Where a period is repeated, its values were added up.",
}


def _check_agreement(
    layout: Layout,
    periods: list[Period],
    known: Integers,
    column: int,
    positions: Integers,
    figures: Floats,
) -> None:
    clashes = np.flatnonzero((np.diff(positions) == 0) & (np.diff(figures) != 0))
    if len(clashes):
        grid, at, column = layout.axis.grid, clashes[0], layout.value_columns[column]
        earlier, later = layout.rows[known[at : at + 2]]
        raise grid.error(
            later,
            column,
            f"{periods[layout.periods[known[at]]]} has {grid.quote(later, column)} here but "
            f"{grid.quote(earlier, column)} in {grid.row_name(earlier)}. Remove one, or set "
            f"{named('repeats')}.",
        )


def _merge(positions: Integers, figures: Floats, rule: str | None) -> tuple[Integers, Floats]:
    distinct, firsts, counts = np.unique(positions, return_index=True, return_counts=True)
    if rule == "sum":
        return distinct, np.add.reduceat(figures, firsts)
    return distinct, figures[firsts + counts - 1 if rule == "last" else firsts]
