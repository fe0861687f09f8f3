"""The tables beside the outlook: overrides, scenarios, targets, value, growth and losses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tourcast_core.analyses.outlook.blocks import ACTUAL, Blocks
from tourcast_core.analyses.outlook.plan import Outlook, Page
from tourcast_core.analyses.outlook.tables import (
    MODEL,
    OUTLOOK,
    REASON,
    STATUS,
    recent,
    stacked,
    table_of,
)
from tourcast_core.periods import Period
from tourcast_core.planning.scenarios import standing
from tourcast_core.planning.targets import derived, per_visitor
from tourcast_core.result import PERIOD, SERIES, Column, Format, Table, Typing
from tourcast_core.series import Flags, Floats, Kind

_YEAR = Column("period", "Year")
_NO_SHOCK = "What the automatic forecast would have said on the eve of the shock."


def overrides_table(outlook: Outlook) -> Iterator[Table]:
    outcomes = [one for page in outlook.pages for one in page.outcomes if one.row in page.shown]
    rows = [
        (
            o.override.series,
            str(o.period),
            o.final,
            o.model,
            o.final / (o.model or np.nan) - 1,
            o.override.reason,
            o.problem,
        )
        for o in outcomes
    ]
    typing = Typing("overrides", ("series", "period"), np.ones(len(rows), dtype=bool), {})
    columns = (
        SERIES,
        PERIOD,
        replace(OUTLOOK, typing=typing),
        MODEL,
        Column("difference", "Difference", Format.PERCENT),
        REASON,
        Column("problem", "Not met, as"),
    )
    if rows:
        yield Table.of_rows("overrides", "Overrides", columns, rows)


def scenarios_table(outlook: Outlook) -> Iterator[Table]:
    def cells(page: Page) -> tuple[Page, Blocks, Flags, dict[str, Any]]:
        blocks = page.blocks
        figures = {f"scenario: {n}": blocks.figures(one) for n, one in page.scenarios.items()}
        figures |= {"value": blocks.figures(page.final), "no_shock": blocks.no_shock}
        return page, blocks, (blocks.states != ACTUAL) & ~np.isnan(figures["value"]), figures

    if names := outlook.pages[0].scenarios:
        found = stacked([cells(page) for page in outlook.pages])
        columns = [SERIES, PERIOD, OUTLOOK]
        columns += [Column(f"scenario: {name}", name, Format.AMOUNT) for name in names]
        if not np.isnan(found["no_shock"]).all():
            columns.append(Column("no_shock", "No-shock path", Format.AMOUNT, _NO_SHOCK))
        yield table_of("scenarios", "Scenarios", columns, found)


def targets_table(outlook: Outlook) -> Iterator[Table]:
    rows = [
        (
            page.ledger.series[a.row].name,
            str(a.year),
            a.target,
            a.outlook,
            a.outlook - a.target,
            a.chance,
        )
        for page in outlook.pages
        for a in page.aims
    ]
    columns = (
        SERIES,
        _YEAR,
        Column("target", "Target", Format.AMOUNT),
        OUTLOOK,
        Column("gap", "Above the target", Format.AMOUNT),
        Column("chance", "Chance of meeting it", Format.PERCENT, "If no new shock comes."),
    )
    if rows:
        yield Table.of_rows("targets", "Targets", columns, rows)


def value_table(outlook: Outlook) -> Iterator[Table]:
    def cells(page: Page) -> tuple[Page, Blocks, Flags, dict[str, Any]]:
        ledger, blocks, settings = page.ledger, page.blocks, page.settings
        visitors = np.hstack([ledger.history, page.final])
        found: dict[str, Floats] = {"value": blocks.figures(page.final)}
        shares = page.ranges.bounds(found["value"]) / np.where(
            found["value"] > 0, found["value"], np.nan
        )
        for measure in ("nights", "spend"):
            each = per_visitor(ledger, settings.visits, measure, settings.year_start)
            found[measure] = amounts = blocks.gathered(derived(ledger, visitors, each))
            found[f"{measure}_lo80"], found[f"{measure}_hi80"] = amounts * shares[:2]
        given = ~(np.isnan(found["nights"]) & np.isnan(found["spend"]))
        return page, blocks, given & recent(page, blocks), found

    if outlook.pages[0].settings.visits:
        found = stacked([cells(page) for page in outlook.pages])
        columns = [SERIES, PERIOD, STATUS, replace(OUTLOOK, label="Visitors")]
        ranges = "From the range of visitors alone: your figures for each are taken as certain."
        for key in ("nights", "spend"):
            if not np.isnan(found[key]).all():
                columns += [
                    Column(key, key.capitalize(), Format.AMOUNT, "In thousands, if visitors are."),
                    Column(f"{key}_lo80", "Low (80%)", Format.AMOUNT, ranges),
                    Column(f"{key}_hi80", "High (80%)", Format.AMOUNT, ranges),
                ]
        yield table_of("value", "Nights and spend", columns, found)


@dataclass(frozen=True, eq=False)
class Growth:
    """What each part adds to a whole between two years, largest first. A total may be lacking."""

    total: str
    since: Period
    until: Period
    names: list[str]
    gains: Floats
    before: float
    unit: str


def growths(outlook: Outlook) -> list[Growth]:
    """From the last actual year to the last of the outlook: of each top total, or else of the lead
    and the series like it.
    """
    found, ranking = [], outlook.baseline.ranking
    alike = ranking.leading([page.ledger.series[row].name for page, row in outlook.listed])
    for page in outlook.pages:
        ledger, years, shown = page.ledger, page.years, page.sheet.shown
        wholes = [
            (ledger.series[split.total].name, split.parts[np.isin(split.parts, shown)], split.total)
            for split in ledger.tree.splits
            if ledger.tree.tops[split.total] and page.shown.issuperset(split.parts[:-1].tolist())
        ]
        # Series that end at other times are on other pages, and would be missing from the whole.
        if alike and not ledger.tree.splits and all(name in ledger.rows for name in alike):
            rows = np.sort([ledger.rows[name] for name in alike])
            wholes = [("", rows, -1)] if ledger.series[rows[0]].kind is Kind.COUNT else []
        for name, rows, total in wholes if years.opening else ():
            before, after = page.yearly[:, years.opening - 1], page.yearly[:, -1]
            rows = rows[~np.isnan(after - before)[rows]]
            rows = rows[np.argsort((before - after)[rows], kind="stable")]
            if rows.size > 1:
                since, until = years.first + (years.opening - 1), years.first + (years.count - 1)
                names, unit = [ledger.series[r].name for r in rows], ledger.series[rows[0]].unit
                base = before[total] if name else before[rows].sum()
                found.append(Growth(name, since, until, names, (after - before)[rows], base, unit))
    return found


def growth_table(found: list[Growth]) -> Iterator[Table]:
    columns = (
        SERIES,
        Column("total", "Part of"),
        Column("span", "Between"),
        Column("gain", "Gain", Format.AMOUNT),
        Column("points", "Adds to the whole", Format.PERCENT, "These add up to its growth."),
    )
    rows = [
        (name, one.total, span, gain, gain / one.before if one.before > 0 else np.nan)
        for one, span in ((one, f"{one.since} and {one.until}") for one in found)
        for name, gain in zip(one.names, one.gains.tolist(), strict=True)
    ]
    if rows:
        yield Table.of_rows("growth", "Who adds the growth", columns, rows)


def losses(page: Page) -> tuple[Floats, Floats]:
    """For each series, the no-shock path less the actuals so far, and less the outlook."""
    ledger = page.ledger
    gaps = ledger.no_shock - np.hstack([ledger.history, page.final])
    return np.nansum(gaps[:, : ledger.past], axis=1), gaps[:, ledger.past :].sum(axis=1)


def losses_table(outlook: Outlook) -> Iterator[Table]:
    rows = []
    for page in outlook.pages:
        ledger, (past, ahead) = page.ledger, losses(page)
        shares, starts = standing(ledger, np.arange(len(past))), np.isnan(ledger.no_shock).argmin(1)
        since = {start: str(ledger.first + (start - ledger.past)) for start in set(starts.tolist())}
        rows += [
            (place, ledger.series[row].name, since[starts[row]], past[row], ahead[row], shares[row])
            for place, row in zip(page.sheet.places, page.sheet.shown.tolist(), strict=True)
            if not np.isnan(ahead[row]) and ledger.series[row].kind is Kind.COUNT
        ]
    columns = (
        SERIES,
        Column("since", "Since"),
        Column("lost", "Lost so far", Format.AMOUNT, f"Against the no-shock path. {_NO_SHOCK}"),
        Column("to_come", "Lost in the outlook", Format.AMOUNT, "Below zero, it is a gain."),
        Column(
            "share",
            "Now, of the no-shock path",
            Format.PERCENT,
            "The last quarter, over the no-shock path.",
        ),
    )
    if rows:
        yield Table.of_rows("lost", "Lost to the shock", columns, [r[1:] for r in sorted(rows)])
