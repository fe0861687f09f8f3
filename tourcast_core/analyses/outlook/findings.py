"""What the outlook's charts and notes say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from tourcast_core.analyses.outlook.annexes import losses
from tourcast_core.analyses.outlook.blocks import FORECAST
from tourcast_core.analyses.outlook.plan import Aim, Outlook, Page
from tourcast_core.planning.scenarios import standing
from tourcast_core.result import Hint, Note
from tourcast_core.series import Floats, Kind, Series
from tourcast_core.wording import amount


def base_figure(page: Page, row: int) -> float:
    place = page.years.place(page.base_year)
    return np.nan if place is None else float(page.yearly[row, place])


def _of_base(page: Page, row: int, value: float) -> str:
    base = base_figure(page, row)
    return f", {value / base:.0%} of {page.base_year}" if base > 0 and value >= 0 else ""


def _chance(aim: Aim) -> str:
    chance = f"about {aim.chance:.0%}"
    if not 0.02 <= aim.chance <= 0.98:
        chance = "under 2%" if aim.chance < 0.5 else "over 98%"
    return f"The chance of meeting the {aim.year} target of {amount(aim.target)} is {chance}."


def headline(page: Page, row: int) -> str:
    """On the first year that is all forecast, or else the last."""
    years, ahead = page.years, page.years.states[row] == FORECAST
    place = int(ahead.argmax()) if ahead.any() else years.count - 1
    if np.isnan(value := page.yearly[row, place]):
        return "No year is covered from start to end. Forecast further ahead to see one."
    unit = page.ledger.series[row].unit
    low, high = (amount(bound, unit) for bound in page.yearly_bounds[:2, row, place])
    lead = "About" if page.ledger.series[row].kind is Kind.COUNT else "An average of"
    said = f"{lead} {amount(value, unit)} in {years.labels[place]} (likely {low} to {high})"
    aims = [
        _chance(aim)
        for aim in page.aims
        if aim.row == row and aim.year.since(years.first) >= years.opening and aim.chance >= 0
    ]
    return " ".join([f"{said}{_of_base(page, row, value)}.", *aims[:1]])


def scenarios(page: Page, row: int) -> str:
    years, own = page.years, page.yearly[row]
    figures = {name: years.figures(values)[row] for name, values in page.scenarios.items()}
    gaps = np.nan_to_num(np.ptp([own, *figures.values()], axis=0))
    if not np.any(gaps > 1e-9 * np.abs(own)):
        return "No scenario changes this series' yearly figures."
    place = int(gaps.argmax())
    ranked = sorted(figures, key=lambda name: figures[name][place])
    ends = [f"{amount(figures[n][place])} in “{n}”" for n in dict.fromkeys([ranked[0], ranked[-1]])]
    against = f"against {amount(own[place])} in the outlook"
    return f"{years.labels[place]} has {' and '.join(ends)}, {against}."


def lost(page: Page, row: int) -> str:
    so_far, share = losses(page)[0][row], standing(page.ledger, np.array([row]))[0]
    now = f"The latest figures stand at {share:.0%} of the no-shock path."
    if page.ledger.series[row].kind is Kind.COUNT and so_far > 0:
        return f"About {amount(so_far)} have been lost since the shock. {now}"
    return now


def seasons(names: Sequence[str], year: Floats, series: Series) -> str:
    if not year.size or not np.ptp(year):
        return f"{series.name} shows no seasons in the outlook."
    high, low = names[int(year.argmax())], names[int(year.argmin())]
    return f"The outlook is highest in {high} and lowest in {low}."


def rolling(page: Page, row: int, latest: float) -> str:
    last, unit = page.ledger.series[row].last, page.ledger.series[row].unit
    if np.isnan(latest):
        return f"The year to {last} has gaps, so it has no figure."
    return f"The year to {last} came to {amount(latest, unit)}{_of_base(page, row, latest)}."


def notes(outlook: Outlook) -> Iterator[Note]:
    settings, base = outlook.pages[0].settings, outlook.pages[0].base_year
    yield Hint(
        "To override a forecast, type in its cell: a figure or a change such as +5%, and then "
        "your reason. Totals follow, and Delete brings back the model's figure."
    )
    if not any(page.years.place(base) is not None for page in outlook.pages):
        yield Note(
            f"The data do not cover the base year, {base}.", warning=bool(settings.base_year)
        )
    elif not settings.base_year:
        why = "before the shock" if outlook.baseline.shaken else "of the data"
        yield Note(f"The base year is {base}, the last full year {why}.")
    if outlook.pages[0].scenarios:
        yield Note(
            "Scenarios are your own assumptions. They change neither the outlook nor its ranges."
        )
    for page in outlook.pages:
        yield from _cautions(page)
    shaken = {
        one.name
        for page in (outlook.pages if settings.recoveries else ())
        for one, end in zip(page.ledger.series, page.ledger.no_shock[:, -1], strict=True)
        if not np.isnan(end)
    }
    shown = {page.ledger.series[row].name for page in outlook.pages for row in page.shown}
    for name in dict.fromkeys(path.series for path in settings.recoveries):
        if name in shown - shaken or not (name or shaken):
            text = "There is no recent shock to recover from, so the recovery path does nothing."
            yield Note(f"{text} If one was missed, add it under Shocks.", name, warning=True)


def _cautions(page: Page) -> Iterator[Note]:
    series = page.ledger.series
    for outcome in page.outcomes:
        if outcome.problem:
            text = f"Your override of {outcome.period} is not met, as {outcome.problem}."
            yield Note(text, series[outcome.row].name, warning=True)
    for aim in page.aims:
        if np.isnan(aim.outlook):
            text = f"The outlook has no figure for {aim.year} to set beside its target."
            yield Note(f"{text} Forecast further ahead.", series[aim.row].name, warning=True)
    for row in np.flatnonzero(np.isnan(page.yearly[:, page.years.opening])).tolist():
        if row in page.shown:
            text = (
                f"{page.years.labels[page.years.opening]} lacks some actuals, so it has no figure."
            )
            yield Note(text, series[row].name, warning=True)
