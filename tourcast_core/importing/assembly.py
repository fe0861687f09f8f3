"""Putting a table's figures on each series' calendar."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.grid import take
from tourcast_core.importing.layout import Layout
from tourcast_core.importing.limits import check_cells, check_series
from tourcast_core.importing.timeline import NO_PERIOD, Timeline
from tourcast_core.periods import Period
from tourcast_core.series import Flags, Floats, Integers

REPEATS = {
    None: "Some periods are repeated with the same value, and were counted once.",
    "first": "Where a period is repeated, its first value was kept.",
    "last": "Where a period is repeated, its last value was kept.",
    "sum": "Where a period is repeated, its values were added up.",
}


# A group of rows, a value column's number, and their first period and values. The last names the
# longer periods of a run that stands beside a finer one.
Run = tuple[int, int, Period, Floats, str]


def assemble(
    layout: Layout,
    values: Floats,
    timeline_of: Callable[[int, int], Timeline | None],
    findings: Findings,
) -> Iterator[Run]:
    """Every series that has a value and a timeline, in the file's order."""
    file = layout.axis.grid.file
    sizes = np.bincount(layout.groups)
    if not layout.axis.lacks:
        check_series(file, len(sizes) * values.shape[1])
    if len(sizes) > 1 and not layout.axis.lacks and not layout.timeline.is_mixed:
        columns = [_all_at_once(layout, *one, findings) for one in enumerate(values.T)]
    else:
        columns = [None] * values.shape[1]
    members = _members(layout, sizes) if None in columns else []
    for group in range(len(sizes)):
        for column, ready in enumerate(columns):
            findings.progress.check()
            if ready is not None:
                if (run := ready.get(group)) and timeline_of(group, column):
                    yield run
                continue
            figures = values[members[group], column]
            known = ~np.isnan(figures)
            if not known.any() or (timeline := timeline_of(group, column)) is None:
                continue
            rows = layout.rows[members[group][known]]
            cells = _Cells(layout, timeline, column, rows, figures[known])
            for totals, part in cells.dated().by_frequency(findings):
                yield group, column, *part.spread(findings), totals


def _members(layout: Layout, sizes: Integers) -> list[Integers]:
    """Each group's places among the layout's rows."""
    narrow = layout.groups.astype(np.min_scalar_type(len(sizes)))  # which sorts far faster
    return np.split(np.argsort(narrow, kind="stable"), sizes.cumsum()[:-1])


def _all_at_once(
    layout: Layout, column: int, figures: Floats, findings: Findings
) -> dict[int, Run] | None:
    """The run of each group that has any figure, or None if a period is repeated."""
    findings.progress.check()
    timeline, groups = layout.timeline, layout.groups
    origin = timeline.periods[timeline.starts.argmin()]
    places = (timeline.starts - origin.start) // origin.frequency.step
    steps, count = places[take(timeline.of_row, layout.rows)], groups.max() + 1
    firsts, lasts = np.full(count, places.max() + 1), np.full(count, -1)
    if not (known := ~np.isnan(figures)).all():
        groups, steps, figures = groups[known], steps[known], figures[known]
    np.minimum.at(firsts, groups, steps)
    np.maximum.at(lasts, groups, steps)
    lengths = np.maximum(lasts - firsts + 1, 0)
    ends = lengths.cumsum()
    check_cells(layout.axis.grid.file, total := int(ends[-1]))
    filled = np.full(total, np.nan)
    filled[(ends - lengths - firsts)[groups] + steps] = figures
    if total - np.count_nonzero(np.isnan(filled)) < len(figures):
        return None
    findings.count_cells(layout.axis.grid.file, total)
    filled.flags.writeable = False  # so that a series need not copy its part
    periods = {first: origin + first for first in np.unique(firsts).tolist()}
    spans = zip(firsts.tolist(), lengths.tolist(), ends.tolist(), strict=True)
    return {
        group: (group, column, periods[first], filled[end - length : end], "")
        for group, (first, length, end) in enumerate(spans)
        if length
    }


@dataclass(frozen=True, eq=False)
class _Cells:
    layout: Layout
    timeline: Timeline
    column: int
    rows: Integers
    figures: Floats

    def only(self, chosen: Flags | Integers) -> _Cells:
        return replace(self, rows=self.rows[chosen], figures=self.figures[chosen])

    def dated(self) -> _Cells:
        """A grid of days by months has cells for days that do not exist."""
        if not self.layout.axis.lacks:
            return self
        exists = self.timeline.of_row[self.rows] != NO_PERIOD
        for row in self.rows[~exists & (self.figures != 0)]:
            grid, column = self.layout.axis.grid, self.layout.value_columns[self.column]
            period = grid.quote(row, self.layout.axis.columns[-1])
            raise grid.error(row, column, f"the calendar has no {period} here. Remove the figure.")
        return self.only(exists)

    def by_frequency(self, findings: Findings) -> Iterator[tuple[str, _Cells]]:
        """The frequency with the most figures, then any other that is switched on."""
        if not self.timeline.is_mixed:
            yield from [("", self)] if len(self.rows) else []
            return
        periods = self.timeline.of_row[self.rows]
        per_year = self.timeline.per_year[periods]
        kinds = np.unique(per_year)[::-1]
        ranked = sorted(kinds, key=lambda kind: -len(np.unique(periods[per_year == kind])))
        for kind in ranked:
            frequency = self.timeline.periods[periods[(per_year == kind).argmax()]].frequency
            longer = kind < ranked[0]
            name = f"{frequency.value.capitalize()} {'totals' if longer else 'figures'}"
            if kind == ranked[0] or findings.keeps(name):
                yield "" if kind == ranked[0] else name, self.only(per_year == kind)
            else:
                reason = "totals for longer periods" if longer else "a few shorter periods"
                findings.switch_off(name, reason)

    def spread(self, findings: Findings) -> tuple[Period, Floats]:
        """The first period, and a value for every period from it."""
        periods = self.timeline.of_row[self.rows]
        starts, figures = self.timeline.starts[periods], self.figures
        first = self.timeline.periods[periods[starts.argmin()]]
        positions = (starts - first.start) // first.frequency.step
        findings.count_cells(self.layout.axis.grid.file, length := int(positions.max()) + 1)
        filled = np.full(length, np.nan)
        filled[positions] = figures
        if length - np.count_nonzero(np.isnan(filled)) < len(figures):
            rule = findings.choices.repeats
            distinct, firsts = np.unique(positions, return_index=True)
            if rule == "sum":
                filled[distinct] = np.bincount(positions, figures)[distinct]
            elif rule == "last":
                filled[distinct] = figures[::-1][np.unique(positions[::-1], return_index=True)[1]]
            else:
                filled[distinct] = figures[firsts]
            for at in np.flatnonzero(filled[positions] != figures) if rule is None else ():
                earlier = self.rows[(positions == positions[at]).argmax()]
                raise self._clash(first + positions[at], earlier, self.rows[at])
            findings.assume(REPEATS[rule], "repeats", rule)
        filled.flags.writeable = False
        return first, filled

    def _clash(self, period: Period, earlier: int, later: int) -> TourCastError:
        grid, column = self.layout.axis.grid, self.layout.value_columns[self.column]
        cause = (
            f"{period} has {grid.quote(later, column)} here but {grid.quote(earlier, column)} in "
            f"{grid.row_name(earlier)}."
        )
        return grid.ask(later, column, cause, "repeats")
