"""The planner's events and explanatory series, as regressors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tourcast_core.backtest import Plan, backtest
from tourcast_core.errors import FitError, TourCastError
from tourcast_core.models import BY_ID
from tourcast_core.models.base import bridged
from tourcast_core.models.regressors import Occasion
from tourcast_core.periods import stretch_of_days
from tourcast_core.series import Floats, Series
from tourcast_core.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Event(Settings):
    name: str = setting("", "Event", "Rows with one name share one effect, past and future.")
    since: str = setting("", "From", "Its first day or period.", editor="period")
    until: str | None = setting(
        None, "Until", "Its last day or period.", unset="The same", editor="period"
    )
    series: str | None = setting(
        None, "Series", "The series that it bears on.", unset="All", editor="series"
    )


def occasions(events: Sequence[Event], year_start: int) -> tuple[Occasion, ...]:
    """One regressor for each name."""
    names: dict[str, str] = {}
    stretches: dict[str, list[tuple[int, int]]] = {}
    for event in events:
        typed = event.name.strip() or f"the event of {event.since}"
        name = names.setdefault(typed.casefold(), typed)
        days = stretch_of_days(event.since, event.until or event.since, year_start)
        stretches.setdefault(name, []).append(days)
    return tuple(Occasion(name, _merged(days)) for name, days in stretches.items())


def _merged(stretches: Sequence[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    """So that a day which two rows hold does not get the effect twice."""
    merged: list[tuple[int, int]] = []
    for start, stop in sorted(stretches):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], stop)
        else:
            merged.append((start, stop))
    return tuple(merged)


@dataclass(frozen=True)
class Explanatory:
    """Another series on a log-like scale, so that its effect is an elasticity.

    From an origin on, its values are forecast. Only at the `present` origin are values that it
    has beyond that used as they stand, as plans (scheduled seats, say).
    """

    series: Series
    present: int

    @staticmethod
    def for_target(series: Series, target: Series) -> Explanatory:
        aligned = series.coarsened(target.frequency, target.first.year_start).trimmed()
        if not len(aligned) or aligned.first.containing(target.first.day).day != target.first.day:
            raise TourCastError(
                f"The periods of {series.name} do not match those of {target.name}."
            )
        return Explanatory(aligned, (target.last + 1).day)

    @property
    def name(self) -> str:
        return self.series.name

    def along(self, history: Series, horizon: int) -> Floats:
        start = history.first.since(self.series.first)
        stop = start + len(history) + horizon
        planned = (history.last + 1).day == self.present
        known = self.series.part(0, max(stop if planned else stop - horizon, 0)).trimmed()
        if not len(known):
            return np.zeros(stop - start)
        values = bridged(known.values)
        if stop > len(known):
            test = backtest(known, BY_ID["auto"].model, Plan((len(known),), stop - len(known)))
            if test.last_failure:
                raise FitError(f"{self.name} could not be forecast: {test.last_failure}")
            values = np.append(values, test.forecasts[0])
        # The unit comes from the first values, so that it is the same at every origin.
        sizes = np.abs(values[values != 0][:1])
        logs = np.arcsinh(values / (0.05 * sizes[0])) - np.arcsinh(20) if sizes.size else values
        return np.asarray(logs[np.maximum(np.arange(start, stop), 0)])
