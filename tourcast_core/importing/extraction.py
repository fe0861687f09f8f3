"""From one table to its pieces of series."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.assembly import assemble
from tourcast_core.importing.axis import Axis
from tourcast_core.importing.contexts import Context
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.labels import (
    Description,
    describe_columns,
    describe_groups,
    title_lines,
)
from tourcast_core.importing.layout import Layout, find_layout
from tourcast_core.importing.numbers import Numbers, read_values
from tourcast_core.importing.timeline import Timeline, read_timeline
from tourcast_core.periods import Period
from tourcast_core.series import Floats

GROWTH = "changes, shares or running totals"


class Piece(NamedTuple):
    """All or some years of a series. `within` is the year or month that its headings gave."""

    description: Description
    within: str
    first: Period
    values: Floats
    place: str


@dataclass(frozen=True, eq=False)
class Table:
    """It is `in_parts` if a series may have a piece for each year or month."""

    sheet: str
    titles: list[list[str]]
    pieces: list[Piece]
    in_parts: bool


def extract(axis: Axis, numbers: Numbers, findings: Findings, alone: bool) -> Table | None:
    """None if the table has no figures. It is `alone` if it has its sheet to itself."""
    layout = find_layout(axis, numbers, read_timeline(axis, findings), findings)
    if layout is None:
        return None
    columns = describe_columns(layout, numbers)
    findings.progress.check()
    kept = _wanted(columns, findings)
    if not kept:
        return None
    layout = replace(layout, value_columns=layout.value_columns[kept])
    findings.layouts.append(layout)
    _state_layout(layout, findings)
    context = Context(layout, findings, alone)
    groups, across = context.take(describe_groups(layout)), context.take([columns[i] for i in kept])
    dropped = [bool(findings.choices.exclude) and findings.drops(*one.parts) for _, one in groups]
    any_dated = any(within for within, _ in across)

    def timeline_of(group: int, column: int) -> Timeline | None:
        within = across[column][0] or groups[group][0]
        if any_dated and not within:
            findings.leave_out(
                across[column][1].label, "totals, changes, or figures with no period"
            )
            return None
        return None if dropped[group] else context.timeline(within)

    findings.progress.check()
    values = read_values(axis.grid, numbers, layout.rows, layout.value_columns, findings)
    places = [axis.grid.column_name(column) for column in layout.value_columns]
    pieces, turned, percent = [], axis.grid.turned, _percentages(layout, numbers, values)
    for group, at, first, figures, totals in assemble(layout, values, timeline_of, findings):
        (in_rows, rows), (in_column, column) = groups[group], across[at]
        outer, inner = (column, rows) if turned else (rows, column)
        unit = "%" if (group, at) in percent else outer.unit or inner.unit
        one = Description((*outer.parts, *inner.parts, totals), unit)
        pieces.append(Piece(one, in_rows + in_column, first, figures, places[at]))
    return Table(axis.grid.sheet, title_lines(layout), pieces, bool(axis.lacks)) if pieces else None


def _percentages(layout: Layout, numbers: Numbers, values: Floats) -> set[tuple[int, int]]:
    """Each group and value column in which most figures have a per cent sign."""
    if not numbers.percents.any():
        return set()
    signed = numbers.percents[layout.axis.grid.cells[np.ix_(layout.rows, layout.value_columns)]]
    found = set[tuple[int, int]]()
    for column in np.flatnonzero(signed.any(axis=0)).tolist():
        plain = ~signed[:, column] & (np.abs(values[:, column]) > 0)  # a zero often has no sign
        lead = np.bincount(layout.groups, signed[:, column].astype(int) - plain)
        groups = np.flatnonzero(lead > 0)
        found.update((group, column) for group in groups.tolist())
    return found


def _wanted(columns: list[Description], findings: Findings) -> list[int]:
    """Growth rates, shares and running totals are left out, unless they are all there is."""
    on = [at for at, one in enumerate(columns) if not findings.drops(*one.parts, one.label)]
    derived = {
        at: part
        for at in on
        for part in columns[at].parts
        if words.GROWTH.search(words.fold(part)) and not findings.keeps(*columns[at].parts)
    }
    if len(derived) == len(on):
        return on
    for name in derived.values():
        findings.switch_off(name, GROWTH)
    return [at for at in on if at not in derived]


def _state_layout(layout: Layout, findings: Findings) -> None:
    axis, grid = layout.axis, layout.axis.grid
    way = "across" if grid.turned else "down"
    findings.assume(f"The periods run {way}.", "orientation", way, sure=True)
    if not grid.top and not grid.left:
        places = " and ".join(map(grid.column_name, sorted(axis.columns)))
        findings.assume(f"The periods are in {places}.", "period_column", sure=True)
    count, line = len(layout.heading_rows), "column" if grid.turned else "row"

    def lines(count: int) -> str:
        return f"{count} {line}{'' if count == 1 else 's'}"

    others = {lines(n): {"header_rows": n} for n in (count - 1, count + 1) if 0 <= n <= 50}
    findings.assume(f"The headings take {lines(count)}.", "header_rows", count, True, others)
