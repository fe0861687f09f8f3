"""The outlook's charts of one series, and the ranking of markets by their growth."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from tourcast_core.analyses.charts import actual_line, calendar_chart
from tourcast_core.analyses.forecast.charts import first_view
from tourcast_core.analyses.outlook import findings
from tourcast_core.analyses.outlook.annexes import Growth
from tourcast_core.analyses.outlook.blocks import ACTUAL, FORECAST, PART_ACTUAL
from tourcast_core.analyses.outlook.plan import Page
from tourcast_core.analyses.outlook.tables import STATES
from tourcast_core.chart import Axis, Band, Bars, Chart, Colour, Layer, Line, Points, Tone
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Floats, Kind, Series
from tourcast_core.wording import amount

_MOST_YEARS, _MOST_RANKED = 10, 15
_SCENARIO_COLOURS = (5, 2, 3, 6, 7, 8, 1, 4)  # the forecast's blue is kept for the outlook
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()


class _Deferred(Chart):
    """A chart that is worked out when first looked at, as one change may touch hundreds."""

    @staticmethod
    def of(id: str, title: str, series: Series, draw: Callable[[], Chart]) -> Chart:
        chart, name = object.__new__(_Deferred), series.name
        vars(chart).update(id=id, title=title, series=name, source=series.source)
        vars(chart)["_draw"] = draw
        return chart

    def __getattr__(self, name: str) -> Any:
        if name not in ("finding", "x", "y", "layers"):
            raise AttributeError(name)
        drawn = vars(self._draw())
        vars(self).update({key: drawn[key] for key in ("finding", "x", "y", "layers")})
        return drawn[name]


def series_charts(page: Page, row: int) -> Iterator[Chart]:
    ledger, drawing = page.ledger, _Drawing(page, row)
    series, year = ledger.series[row], ledger.first.frequency.per_year
    shaken = not np.isnan(ledger.no_shock[row, -1])
    rolling = f"rolling 12-month {'total' if series.kind is Kind.COUNT else 'average'}"
    for id, title, draw, offered in (
        ("outlook", "outlook", drawing.outlook, True),
        ("scenarios", "scenarios", drawing.scenarios, bool(page.scenarios)),
        ("years", "by year", drawing.years, True),
        ("seasons", "seasons, year over year", drawing.seasons, year > 1),
        ("rolling", rolling, drawing.rolling, 1 < year < len(series)),
        ("lost", "against the no-shock path", drawing.lost, shaken),
    ):
        if offered:
            yield _Deferred.of(id, f"{series.name}: {title}", series, draw)
    # A remainder is not among the data, so the window could not otherwise reach its chart.
    for rest in page.remainders.get(row, ()):
        title = f"{ledger.series[rest].name}: outlook"
        yield _Deferred.of("other", title, series, _Drawing(page, rest).outlook)


@dataclass(frozen=True)
class _Drawing:
    page: Page
    row: int

    @property
    def _series(self) -> Series:
        return self.page.ledger.series[self.row]

    @property
    def _horizon(self) -> int:
        return self.page.sheet.forecasts[self.row].values.size

    def _whole(self, values: Floats) -> Floats:
        return np.append(self._series.values, values[-self._horizon :])

    def _joined(self, values: Floats) -> Floats:
        """From the last actual on, so that lines meet."""
        return self._whole(values)[-self._horizon - 1 :]

    def _ahead(self, label: str, values: Floats, *look: Any) -> Line:
        return Line(label, self._series.last.days(self._horizon + 1), self._joined(values), *look)

    def _over_time(self, finding: str, layers: list[Layer], since: float | None = None) -> Chart:
        start, end = first_view(self.page.sheet.forecasts[self.row])
        start = start if since is None else max(since, self._series.first.day)
        return calendar_chart("", "", finding, self._series, layers, limits=(start, end))

    def _level(self, yearly: float, year: Period) -> float:
        """A year's figure as that of its average period."""
        periods = self.page.ledger.shares(year.day, (year + 1).day).sum()
        return yearly / periods if self._series.kind is Kind.COUNT else yearly

    def _base_line(self, x: Floats, by_period: bool = False) -> list[Layer]:
        base = self.page.base_year
        if np.isnan(level := findings.base_figure(self.page, self.row)):
            return []
        by_period &= self._series.frequency is not Frequency.YEARLY
        label = f"Average of {base}" if by_period else f"Level of {base}"
        level = self._level(level, base) if by_period else level
        return [Line(label, x, np.full(x.size, level), Tone.MUTED, dashed=True)]

    @property
    def _aims(self) -> list[tuple[Period, float]]:
        aims = self.page.aims
        return [(a.year, a.target) for a in aims if a.row == self.row and not np.isnan(a.outlook)]

    @property
    def _days(self) -> Floats:
        return self._series.first.days(len(self._series) + self._horizon).astype(float)

    def outlook(self) -> Chart:
        page, row, series = self.page, self.row, self._series
        days, (low, high, lowest, highest) = self._days, map(self._joined, page.bounds(row))
        ahead = days[-self._horizon - 1 :]
        layers: list[Layer] = [
            Band("Likely range (95%)", ahead, lowest, highest, opacity=0.12),
            Band("Likely range (80%)", ahead, low, high, opacity=0.22),
            *self._base_line(days, by_period=True),
            actual_line(series),
        ]
        if not np.allclose(page.final[row], page.ledger.model[row], rtol=1e-6, atol=0):
            layers.append(self._ahead("Model", page.ledger.model[row], 3, True, True))
        layers.append(self._ahead("Outlook", page.final[row], Tone.FORECAST))
        targets = np.full(days.size, np.nan)
        for year, target in self._aims:
            targets[(days >= year.day) & (days < (year + 1).day)] = self._level(target, year)
        if self._aims and series.frequency is Frequency.YEARLY:
            layers.append(Points("Target", days[~np.isnan(targets)], targets[~np.isnan(targets)]))
        elif self._aims:
            layers.append(Line(f"Target, a {series.frequency.noun}", days, targets, Tone.HIGHLIGHT))
        return self._over_time(findings.headline(page, row), layers)

    def scenarios(self) -> Chart:
        page, row, series = self.page, self.row, self._series
        layers: list[Layer] = [*self._no_shock(), actual_line(series)]
        layers += self._scenario_lines(self._ahead)
        layers.append(self._ahead("Outlook", page.final[row], Tone.FORECAST))
        since = (series.last + -max(self._horizon, series.frequency.per_year)).day
        return self._over_time(findings.scenarios(page, row), layers, since)

    def _no_shock(self) -> list[Line]:
        path = self.page.ledger.no_shock[self.row]
        days, known = self.page.ledger.edges[:-1], ~np.isnan(path)
        return [Line("No-shock path", days[known], path[known], Tone.MUTED, True)] * bool(
            known.any()
        )

    def lost(self) -> Chart:
        page, row, (path,) = self.page, self.row, self._no_shock()
        count = max(path.x.size - page.final.shape[1], 0)
        actuals = page.ledger.history[row, page.ledger.past - count :]
        lower = np.fmin(actuals, path.y[:count])
        layers: list[Layer] = [
            Band("Lost", path.x[:count], lower, path.y[:count], Tone.HIGHLIGHT),
            path,
            actual_line(self._series),
            self._ahead("Outlook", page.final[row], Tone.FORECAST),
        ]
        return self._over_time(findings.lost(page, row), layers, path.x[0] - 3 * 365)

    def years(self) -> Chart:
        page, row, years = self.page, self.row, self.page.years
        base = years.place(page.base_year)
        start = min(
            years.count - _MOST_YEARS, years.opening - 3, years.count if base is None else base
        )
        start = max(start, int(np.isnan(page.yearly[row]).argmin()))
        figures, states = page.yearly[row, start:], years.states[row, start:]
        low, high = page.yearly_bounds[:2, row, start:]
        places, layers = np.arange(figures.size), list[Layer]()
        looks = {
            ACTUAL: (Tone.MUTED, 1.0),
            PART_ACTUAL: (Tone.FORECAST, 0.8),
            FORECAST: (Tone.FORECAST, 0.45),
        }
        for state, (tone, opacity) in looks.items():
            if (own := (states == state) & ~np.isnan(figures)).any():
                layers.append(Bars(STATES[state], places[own], figures[own], tone, opacity=opacity))
        whiskers = np.column_stack([low, high, np.full(low.size, np.nan)]).ravel()
        layers.append(Line("Likely range (80%)", np.repeat(places, 3), whiskers))
        layers += self._base_line(np.array([-0.5, figures.size - 0.5]))
        aims = [(year.since(years.first) - start, target) for year, target in self._aims]
        if shown := [aim for aim in aims if aim[0] >= 0]:
            at, targets = np.array(shown).T
            layers.append(Points("Target", at, targets))
        x = Axis(categories=tuple(years.labels[start:]))
        return Chart(
            "", "", findings.headline(page, row), x, Axis(self._series.unit), tuple(layers)
        )

    def seasons(self) -> Chart:
        page, row, start = self.page, self.row, self.page.base_year
        blocks = page.sheet.by(Frequency.MONTHLY)
        frequency, opening = blocks.first.frequency, page.years.first + page.years.opening
        count, figures = frequency.per_year, blocks.figures(page.final)[row]
        years = [opening + k for k in range(-2, min(page.years.count - page.years.opening, 3))]
        names = _MONTHS[start.year_start - 1 :] + _MONTHS[: start.year_start - 1]
        if frequency is not Frequency.MONTHLY:
            opens = blocks.first.containing(start.day)
            names = [label[-2:] for label in opens.labels(count)]
        layers, latest = list[Layer](), figures[:0]
        for colour, year in enumerate(dict.fromkeys([start, *years])):
            at = blocks.first.containing(year.day).since(blocks.first) + np.arange(count)
            inside, at = (at >= 0) & (at < blocks.count), np.clip(at, 0, blocks.count - 1)
            values, ahead = np.where(inside, figures[at], np.nan), blocks.states[row, at] != ACTUAL
            tone = Tone.ACTUAL if year == start else colour - 1
            meeting = ahead | np.append(ahead[1:], False)
            for label, kept, dashed in (
                (str(year), ~ahead, False),
                (f"{year} forecast", meeting, True),
            ):
                if not np.isnan(line := np.where(kept, values, np.nan)).all():
                    layers.append(Line(label, np.arange(count), line, tone, dashed))
            latest = latest if np.isnan(values).any() else values
        finding = findings.seasons(names, latest, self._series)
        return Chart(
            "", "", finding, Axis(categories=tuple(names)), Axis(self._series.unit), tuple(layers)
        )

    def _scenario_lines(self, line: Callable[[str, Floats, int], Line]) -> list[Line]:
        looks = zip(self.page.scenarios.items(), cycle(_SCENARIO_COLOURS))
        return [line(name, values[self.row], colour) for (name, values), colour in looks]

    def rolling(self) -> Chart:
        series, year, horizon = self._series, self._series.frequency.per_year, self._horizon
        weights = np.full(year, 1.0 if series.kind is Kind.COUNT else 1 / year)
        days, sums = self._days[year - 1 :], np.convolve(series.values, weights, "valid")

        def ahead(label: str, values: Floats, colour: Colour) -> Line:
            rolled = np.convolve(self._whole(values)[-horizon - year :], weights, "valid")
            return Line(label, days[-horizon - 1 :], rolled, colour)

        layers: list[Layer] = [
            *self._base_line(days),
            Line("Actual", days[:-horizon], sums),
            *self._scenario_lines(ahead),
            ahead("Outlook", self.page.final[self.row], Tone.FORECAST),
        ]
        if self._aims:
            ends = [series.first.containing((year + 1).day - 1).day for year, _ in self._aims]
            layers.append(Points("Target", np.array(ends), np.array([t for _, t in self._aims])))
        finding = findings.rolling(self.page, self.row, sums[-1])
        return self._over_time(finding, layers, min(self.page.base_year.day, series.last.day) - 730)


def growth_chart(growth: Growth, source: str) -> Chart:
    names, gains = growth.names, growth.gains
    if len(names) > _MOST_RANKED:
        largest = np.sort(np.argsort(-np.abs(gains))[: _MOST_RANKED - 1])
        names = [*(names[k] for k in largest), f"{len(names) - largest.size} more"]
        gains = np.append(gains[largest], gains.sum() - gains[largest].sum())
    net, span = growth.gains.sum(), f"from {growth.since} to {growth.until}"
    lead = 0 if net >= 0 else -1
    finding = (
        f"{growth.names[lead]} {'adds' if net >= 0 else 'loses'} the most {span}: "
        f"{amount(abs(growth.gains[lead]))}, in a net {'gain' if net >= 0 else 'loss'} of "
        f"{amount(abs(net))}."
    )
    places = np.arange(gains.size)
    sides = (("Gain", gains >= 0, Tone.FORECAST), ("Loss", gains < 0, Tone.HIGHLIGHT))
    layers = [Bars(name, places[own], gains[own], tone) for name, own, tone in sides if own.any()]
    title = f"Who adds the growth{f' of {growth.total}' if growth.total else ''}, {span}"
    y = Axis(categories=tuple(names))
    return Chart("growth", title, finding, Axis(growth.unit), y, tuple(layers), source=source)
