"""The slow half of the outlook: all that the planner's overrides and scenarios cannot change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tourcast_core import models
from tourcast_core.analyses.base import Panel, find_names
from tourcast_core.analyses.forecast.making import Forecast
from tourcast_core.analyses.forecast.settings import ForecastSettings
from tourcast_core.analyses.forecast.together import Family, Together, forecast_together
from tourcast_core.analyses.forecast.why import on_totals, warnings_on
from tourcast_core.analyses.outlook.blocks import Blocks, year_of
from tourcast_core.analyses.outlook.choosing import places_of
from tourcast_core.analyses.outlook.ranges import Ranges
from tourcast_core.backtest import Plan, backtest
from tourcast_core.memory import Memory
from tourcast_core.models.shocks.diagnosis import Shock, diagnose
from tourcast_core.periods import Frequency, Period
from tourcast_core.planning.ledger import Ledger
from tourcast_core.planning.ranking import Ranking, ranked
from tourcast_core.planning.totals import aligned
from tourcast_core.planning.tree import Split, Tree
from tourcast_core.progress import Progress
from tourcast_core.result import Note
from tourcast_core.series import Floats, Integers, Series
from tourcast_core.settings import fields_of

_TRACING = "Tracing the no-shock paths"
# A shock that ended longer ago than this is no longer what an outlook is measured against.
_LONG_AGO = {True: 10, False: 3}  # years, for a collapse and for any other


@dataclass(frozen=True, eq=False)
class Sheet:
    """The series whose forecasts span the same periods.

    `shown` are the rows to report on, and `places` their order among those of all sheets.
    """

    ledger: Ledger
    forecasts: tuple[Forecast, ...]
    shown: Integers
    places: Floats
    settings: ForecastSettings
    _blocks: Memory[Blocks] = field(default_factory=lambda: Memory(len(Frequency)))
    _ranges: Memory[Ranges] = field(default_factory=lambda: Memory(len(Frequency)))

    def showing_remainders(self, figures: Sequence[Floats]) -> Sheet:
        """Without the remainders that are nothing, both in the past and in all these figures."""
        ledger = self.ledger
        rests = np.array([split.parts[-1] for split in ledger.tree.splits], dtype=np.int64)
        sizes = np.abs(np.hstack([ledger.history[rests], *(one[rests] for one in figures)]))
        totals = np.abs(ledger.model[[split.total for split in ledger.tree.splits]])
        empty = rests[~(sizes > 1e-9 * totals.max(axis=1, keepdims=True)).any(axis=1)]
        kept = ~np.isin(self.shown, empty)
        kept |= not kept.any()  # as nothing else was asked for
        return replace(self, shown=self.shown[kept], places=self.places[kept])

    def by(self, scale: Frequency) -> Blocks:
        """In longer periods, or in its own if they are longer still."""
        start = self.settings.year_start
        return self._blocks.recall(scale, lambda: Blocks.of(self.ledger, scale, start))

    def ranges(self, scale: Frequency, progress: Progress) -> Ranges:
        blocks, seed = self.by(scale), self.settings.seed
        return self._ranges.recall(scale, lambda: Ranges.of(blocks, self.forecasts, seed, progress))


@dataclass(frozen=True, eq=False)
class Baseline:
    sheets: list[Sheet]
    together: Together
    ranking: Ranking
    base_year: Period
    shaken: bool  # whether the base year is the last before a shock
    notes: list[Note]


_baselines: Memory[Baseline] = Memory(3)


def baseline_of(panel: Panel, outlook: ForecastSettings, progress: Progress) -> Baseline:
    own = {f.name: getattr(outlook, f.name) for f in fields_of(ForecastSettings)}
    settings = ForecastSettings(**own)
    key = panel.everything, tuple(one.source for one in panel.everything), settings
    return _baselines.recall(key, lambda: _baseline(panel, settings, progress))


def _baseline(panel: Panel, settings: ForecastSettings, progress: Progress) -> Baseline:
    def to_year_end(last: Period) -> Period:
        return last.containing((year_of((last + 1).day - 1, settings.year_start) + 1).day - 1)

    together = forecast_together(panel, settings, progress, to_year_end)
    paths = _no_shock_paths(together.families, progress)
    alike: dict[object, list[tuple[Family, Floats]]] = defaultdict(list)
    for family, path in zip(together.families, paths, strict=True):
        alike[family.first, family.values.shape[1]].append((family, path))
    places = places_of(panel, together, settings.series)
    explanatory = find_names(panel.everything, settings.explanatory)
    ranking = ranked(progress.each("Ranking", panel.everything), together.sums, explanatory)
    sheets = [_sheet(group, places, ranking, settings) for group in alike.values()]
    notes = [
        Note(text, name, warning=True)
        for name, forecast in progress.each("Checking", list(together.forecasts.items()))
        if name in together.chosen
        for text in warnings_on(forecast, settings.model)
    ]
    notes = [*together.notes, *notes, *on_totals(together, settings.reconcile)]
    lead = next(one for one in panel.everything if one.name == ranking.groups[0][0])
    return Baseline(sheets, together, ranking, *_base_year(lead, settings.year_start), notes)


def main_shock(series: Series) -> Shock | None:
    """The deepest of the recent shocks that have normal times before them."""
    length, year = len(series), series.frequency.per_year
    shocks = [
        shock
        for shock in diagnose(series).shocks
        if shock.start >= year and length - shock.stop <= _LONG_AGO[shock.is_collapse] * year
    ]
    return max(shocks, key=lambda shock: shock.depth, default=None)


def _base_year(lead: Series, year_start: int) -> tuple[Period, bool]:
    """One year for the whole table, from the series that leads, whichever are shown."""
    shock = main_shock(lead)
    after = lead.first + (shock.start if shock else len(lead))
    return year_of(after.day, year_start) + -1, shock is not None


def _no_shock_paths(families: Sequence[Family], progress: Progress) -> list[Floats]:
    """What the automatic forecast would have said on the eve of each family's main shock.

    A path runs from the shock to the end of the forecast, and adds up as the forecast does.
    """
    paths = progress.map("Finding the shocks", _since_the_shock, families)
    eves, rows = [], []
    for family, path in zip(progress.each(_TRACING, families), paths, strict=True):
        start = family.first + (family.values.shape[1] - path.shape[1])
        for row in np.flatnonzero(family.tree.ranks == 0) if path.size else ():
            before = family.series[row].between(None, start + -1)
            if len(before) >= start.frequency.per_year and before.last.since(start) == -1:
                eves.append((before, path.shape[1]))
                rows.append(path[row])
    traced = progress.spread(_TRACING, _unshaken, eves)
    for own, forecast in zip(rows, traced, strict=True):
        own[:] = own if forecast is None else forecast
    for family, path in zip(progress.each(_TRACING, families), paths, strict=True):
        tree, free = family.tree, np.zeros(path.shape, dtype=bool)
        Tree(tree.splits, free, tree.floors, np.abs(path)).settle(path, free, changed=False)
    return paths


def _since_the_shock(family: Family) -> Floats:
    """The actuals and then the forecast, or no periods at all if there was no shock."""
    top = family.series[int(family.tree.ranks.argmax())]
    if (shock := main_shock(top)) is None:
        return np.empty((len(family.series), 0))
    start = top.first + shock.start
    actuals = aligned(family.series, start, max(family.first.since(start), 0))
    return np.hstack([np.nan_to_num(actuals), family.values])


def _unshaken(eve: tuple[Series, int], _: Progress) -> Floats | None:
    before, horizon = eve
    test = backtest(before, models.BY_ID["auto"].model, Plan((len(before),), horizon))
    return None if test.last_failure else test.forecasts[0]


def _sheet(
    group: Sequence[tuple[Family, Floats]],
    places: dict[str, float],
    ranking: Ranking,
    settings: ForecastSettings,
) -> Sheet:
    families, first = [family for family, _ in group], group[0][0].first
    series = tuple(one for family in families for one in family.series)
    past = max(first.since(one.first) for one in series)
    model = np.vstack([family.values for family in families])
    no_shock, splits, row = np.full((len(series), past + model.shape[1]), np.nan), [], 0
    for family, path in group:
        no_shock[row : row + len(path), no_shock.shape[1] - path.shape[1] :] = path
        splits += [Split(split.total + row, split.parts + row) for split in family.tree.splits]
        row += len(path)
    tree = Tree(
        splits,
        np.vstack([family.tree.known for family in families]),
        np.hstack([family.tree.floors for family in families]),
        np.vstack([family.tree.shape for family in families]),
    )
    shown = [row for row, one in enumerate(series) if one.name in places]
    # A family is of one measure, remainders and all.
    measures = np.array([ranking.measures[f.series[0].name] for f in families for _ in f.series])
    history = aligned(series, first + -past, past)
    return Sheet(
        Ledger(series, first, history, model, no_shock, tree, measures),
        tuple(one for family in families for one in family.forecasts),
        np.array(shown, dtype=np.int64),
        np.array([places[series[row].name] for row in shown]),
        settings,
    )
