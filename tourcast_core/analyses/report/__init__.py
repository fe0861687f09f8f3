"""The report that a board reads: the outlook, its markets, and how far to trust it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tourcast_core.analyses import forecast, outlook
from tourcast_core.analyses.base import Analysis, Panel
from tourcast_core.analyses.forecast.making import Forecast
from tourcast_core.analyses.outlook import OutlookSettings
from tourcast_core.analyses.outlook.plan import outlook_of
from tourcast_core.analyses.outlook.tables import outlook_tables
from tourcast_core.analyses.predictivity import columns, scores
from tourcast_core.analyses.report import accuracy, method
from tourcast_core.analyses.report.summary import Summary
from tourcast_core.analyses.sections import Report, Section
from tourcast_core.chart import Chart
from tourcast_core.progress import Progress
from tourcast_core.result import SERIES, Result, Table

_MOST_CAUTIONS = 3
# The forecast's tables stand beside the outlook's, which has the planner's overrides in it.
_MODEL_TITLES = {"forecast": "Model's forecast", "years": "Model's forecast by year"}


def _tables(result: Result, *ids: str) -> tuple[Table, ...]:
    return tuple(table for id in ids for table in result.tables if table.id == id)


def _charts(result: Result, *ids: str, series: str | None = None) -> tuple[Chart, ...]:
    return tuple(c for c in result.charts if c.id in ids and series in (None, c.series))


def _narrowed(table: Table, title: str, *keys: str) -> Table:
    by_key = {column.key: column for column in table.columns}
    return replace(table, title=title, columns=tuple(by_key[key] for key in (SERIES.key, *keys)))


def _ordered(tables: Sequence[Table], summary: Summary) -> tuple[Table, ...]:
    """With the leading series first, and so on the page when a long table is cut."""
    places = {name: place for place, name in enumerate(summary.names)}
    return tuple(
        replace(
            t, frame=t.frame.sort_values(SERIES.key, key=lambda s: s.map(places), kind="stable")
        )
        for t in tables
    )


def _sections(
    plan: Result,
    across: Sequence[Table],
    made: Result,
    scored: Result,
    summary: Summary,
    settings: OutlookSettings,
    forecasts: Mapping[str, Forecast],
) -> Iterator[Section]:
    lead, record = summary.names[0], made.table("accuracy")
    record = replace(record, frame=record.frame[~record.frame[SERIES.key].isin(summary.aside)])
    markets = len(summary.alike) == len(summary.names)
    warnings = dict.fromkeys(note for note in (*plan.notes, *made.notes) if note.warning)
    paged = {name: place for place, name in enumerate(summary.names)}
    # One about a series with a page is repeated there, so only the leading few open the report.
    cautions = [note for note in warnings if note.series not in paged]
    repeated = [note for note in warnings if note.series in summary.alike]
    cautions += sorted(repeated, key=lambda note: paged[note.series or ""])[:_MOST_CAUTIONS]
    yield Section(
        "The outlook in brief",
        (
            *summary.paragraphs(),
            *accuracy.in_brief(record, lead, forecasts),
            *method.in_brief(settings),
        ),
        tuple(cautions),
        _charts(plan, "years", series=lead),
    )
    volume, change, base = across
    gaps = ", blank where that year had collapsed" if "remark" in change.frame else ""
    # What a total leaves is needed for the sums, but its rates are mostly noise.
    rates = [
        replace(
            table,
            title=title,
            columns=tuple(column for column in table.columns if column.key != "remark"),
            frame=table.frame[table.frame[SERIES.key].isin(summary.names)],
        )
        for table, title in ((change, change.title + gaps), (base, base.title))
    ]
    yield Section(
        "The outlook in figures",
        tuple(summary.on_those_aside()),
        charts=_charts(plan, "growth"),
        tables=_ordered([replace(volume, title="The outlook"), *rates], summary),
    )
    yield Section(
        "Scenarios and targets",
        charts=_charts(plan, "scenarios", series=lead),
        tables=_ordered(_tables(plan, "targets", "scenarios", "value"), summary),
    )
    by_year = _narrowed(
        summary.recent, "By year", "period", "status", "value", "lo80", "hi80", "change", "of_base"
    )
    yield Section(
        "Market by market" if markets else "Series by series",
        notes=tuple(
            note for note in dict.fromkeys((*warnings, *made.notes)) if note.series in paged
        ),
        charts=tuple(chart for chart in _charts(plan, "outlook") if chart.series in paged),
        tables=(by_year,),
        pages=summary.names,
    )
    keys: tuple[str, ...] = ("grade", "typical_error", "wpe_predictivity", "seasonal_strength")
    yield Section(
        f"How predictable the {'markets' if markets else 'series'} are",
        columns.MEANING,
        charts=_charts(scored, "ranking"),
        tables=_ordered([_narrowed(scored.table(), "", *keys)], summary),
    )
    keys = ("error", "naive_error", "bias", "held80", "held95", "origins")
    (tested,) = _ordered([_narrowed(record, "", *keys)], summary)
    yield Section(
        "Past accuracy", tuple(accuracy.paragraphs(record)), (), accuracy.charts(tested), (tested,)
    )
    yield Section(
        "Assumptions and method",
        tuple(method.paragraphs(settings)),
        tuple(note for note in made.notes if note.series is None and not note.warning),
        tables=(*_tables(plan, "overrides"), *method.assumptions(settings)),
    )


def _compute(panel: Panel, settings: OutlookSettings, progress: Progress) -> Result:
    plan = yearly = outlook.ANALYSIS.compute(panel, settings, progress)
    if settings.by != "yearly":
        yearly = outlook.ANALYSIS.compute(panel, replace(settings, by="yearly"), progress)
    planned = outlook_of(panel, settings, progress)
    together = planned.baseline.together
    # The outlook runs past the horizon to the end of a year, and its record must reach as far.
    made = forecast.explained(together, panel, settings, progress, cut=False)
    scoring = scores.PredictivitySettings(year_start=settings.year_start, seed=settings.seed)
    scored = scores.compute(panel, scoring, progress)
    summary = Summary(yearly, panel.chosen, together.sums, planned.baseline.ranking)
    _, *across = outlook_tables(planned, without=summary.aside)
    sections = tuple(_sections(plan, across, made, scored, summary, settings, together.forecasts))
    placed = [chart for section in sections for chart in section.charts]
    models = [replace(t, title=_MODEL_TITLES.get(t.id, t.title)) for t in made.tables]
    return Report(
        summary.title,
        (*plan.tables, *models, *scored.tables),
        tuple(
            dict.fromkeys((*placed, *_charts(plan, "years", "scenarios"), *_charts(made, "why")))
        ),
        tuple(dict.fromkeys(note for section in sections for note in section.notes)),
        first_shown=plan.first_shown,
        subtitle=summary.subtitle,
        sections=sections,
    )


ANALYSIS = Analysis("report", OutlookSettings, _compute)
