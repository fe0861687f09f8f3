"""One series at one horizon: members and weights fitted on earlier periods, tested on later."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from tourcast_core import combine, models
from tourcast_core.analyses.combine.settings import CombineSettings
from tourcast_core.backtest import Backtest, Plan, backtest
from tourcast_core.combine.base import Combiner, Holdout, combined
from tourcast_core.errors import FitError
from tourcast_core.evaluation.errors import mape, wape
from tourcast_core.models.grey import Grey
from tourcast_core.models.grey.rolling import SHORTEST, seasonal_factors
from tourcast_core.models.shocks.diagnosis import diagnose
from tourcast_core.periods import Period
from tourcast_core.progress import Progress
from tourcast_core.series import Flags, Floats, Integers, Series

NAIVE = "naive"
TITLES = models.TITLES | combine.TITLES

_RUN_IN, _FITTING_SHARE = 10, 0.4
_FEWEST_FITTED, _FEWEST_TESTED = 4, 2
_MOST_FOR_SUBSETS = 5
REFITS = 12
_CLOSED = 0.2
_PAPER_UNIT = 10_000


@dataclass(frozen=True, eq=False)
class Trial:
    """A single model, or one way of combining one set of models. Errors are in per cent.

    `error` is the one to judge by: MAPE, or WAPE where some of the actuals are zero.
    """

    method: str
    members: tuple[str, ...]
    forecasts: Floats
    weights: Floats | None
    mape: float
    wape: float
    log_mape: float
    error: float

    @property
    def size(self) -> int:
        return len(self.members)


@dataclass(eq=False)
class Case:
    """`singles` has the naive model and every model asked for; `team`, those that took part.

    Every method is scored on the same rows: those in `scored`.
    """

    series: Series
    holdout: Holdout
    singles: Mapping[str, Backtest]
    team: tuple[str, ...]
    scored: Flags
    closed: Flags
    trials: list[Trial] = field(default_factory=list)

    @property
    def step(self) -> int:
        return self.holdout.step

    @property
    def tested(self) -> Flags:
        return self.singles[NAIVE].origins >= self.holdout.origin

    @property
    def targets(self) -> Integers:
        return self.singles[NAIVE].targets[:, -1]

    @cached_property
    def actuals(self) -> Floats:
        return self.series.values[self.targets[self.scored]]

    @property
    def has_zeros(self) -> bool:
        return not self.actuals.all()

    @property
    def naive(self) -> Trial:
        return self.trials[0]

    @property
    def alone(self) -> list[Trial]:
        return [t for t in self.trials if t.size == 1 and t.method in self.team]

    @property
    def together(self) -> list[Trial]:
        """The combinations of the whole team."""
        return [trial for trial in self.trials if trial.size == len(self.team)]

    @property
    def groups(self) -> dict[tuple[str, int], list[Trial]]:
        """The trials of each method and size."""
        groups: dict[tuple[str, int], list[Trial]] = {}
        for trial in self.trials:
            groups.setdefault((trial.method, trial.size), []).append(trial)
        return groups

    def try_combiner(self, id: str, combiner: Combiner, progress: Progress) -> None:
        size, suited = len(self.team), {m: self._suited(m, combiner, progress) for m in self.team}
        for count in range(2 if size <= _MOST_FOR_SUBSETS else size, size + 1):
            for members in combinations(self.team, count):
                tests = [suited[member] for member in members]
                self.record(id, members, combined(tests, combiner, progress, self.holdout))

    def record(self, method: str, members: tuple[str, ...], test: Backtest) -> None:
        path, actuals = test.forecasts[:, -1], self.actuals
        forecasts = path[self.scored]
        plain, scaled = 100 * float(mape(actuals, forecasts)), 100 * float(wape(actuals, forecasts))
        on_logs = np.nan
        if self._paper_logs is not None and forecasts.min() > 0:
            on_logs = 100 * float(np.mean(np.abs(np.log(forecasts / actuals)) / self._paper_logs))
        error = scaled if self.has_zeros else plain
        self.trials.append(
            Trial(method, members, path, test.weights, plain, scaled, on_logs, error)
        )

    def _suited(self, id: str, combiner: Combiner, progress: Progress) -> Backtest:
        """A member in the combiner's own form. Where that fails, the plain one stands in."""
        plain, model = self._aligned[id], combiner.member(models.BY_ID[id].model)
        if model is models.BY_ID[id].model:
            return plain
        plan = Plan(tuple(plain.origins.tolist()), self.step)
        own = backtest(self.series, model, plan, progress).forecasts
        return replace(plain, forecasts=np.where(np.isnan(own), plain.forecasts, own))

    @cached_property
    def _aligned(self) -> dict[str, Backtest]:
        """The members without the origins at which any failed, so that every set has the same."""
        failed = np.isnan(sum(self.singles[id].forecasts for id in self.team))
        failures = {o: why for id in self.team for o, why in self.singles[id].failures.items()}
        return {
            id: replace(test, forecasts=np.where(failed, np.nan, test.forecasts), failures=failures)
            for id, test in self.singles.items()
        }

    @cached_property
    def _paper_logs(self) -> Floats | None:
        """ln(seasonally adjusted actuals / 10,000), where that is clear of zero."""
        training = self.series.values[: self.holdout.origin]
        factors = seasonal_factors(training, self.series.frequency.season)
        unit = _PAPER_UNIT * factors[self.targets[self.scored] % factors.size]
        if not (unit.min() > 0 and np.all(self.actuals > 1.1 * unit)):
            return None
        return np.log(self.actuals / unit)


def open_case(series: Series, step: int, settings: CombineSettings, progress: Progress) -> Case:
    """Test the single models, ready for combining. Raises FitError if that cannot be done."""
    first, start = _split(series, step, settings)
    origins = tuple(range(first - step + 1, len(series) - step + 1))
    holdout = Holdout(start - step + 1, step)
    singles = {
        id: _single(series, id, origins, holdout, progress) for id in (NAIVE, *settings.team)
    }
    naive = singles[NAIVE]
    possible = (naive.origins >= holdout.origin) & ~np.isnan(naive.actuals + naive.forecasts)[:, -1]
    closed = possible & _closures(series)[naive.targets[:, -1]] & (not settings.score_closures)
    possible &= ~closed
    if not np.any(naive.actuals[possible, -1]):
        raise FitError("its test periods are all zero, closed or missing")
    made = {id: ~np.isnan(singles[id].forecasts[:, -1]) for id in settings.team}
    team = tuple(id for id in made if made[id][possible].mean() > 0.5)
    scored = np.logical_and.reduce([possible, *(made[id] for id in team)])
    if len(team) < 2 or not np.any(naive.actuals[scored, -1]):
        worst = max(made, key=lambda id: len(singles[id].failures))
        reason = [*singles[worst].failures.values()][-1]
        raise FitError(f"too few of the models could forecast it ({TITLES[worst]}: {reason})")
    case = Case(series, holdout, singles, team, scored, closed)
    for id in dict.fromkeys((NAIVE, *team)):
        case.record(id, (id,), singles[id])
    return case


def _split(series: Series, step: int, settings: CombineSettings) -> tuple[int, int]:
    """The positions of the first period that is forecast, and of the first that is tested."""
    length, frequency = len(series), series.frequency
    earliest = SHORTEST + step - 1
    # The last step - 1 periods before the test are not yet known when its first forecast is made.
    fitting = _FEWEST_FITTED + step - 1
    if length < (needed := earliest + fitting + _FEWEST_TESTED):
        raise FitError(f"too short: it needs {frequency.count(needed)} and has {length}")
    first = max(earliest, min(max(_RUN_IN, 2 * frequency.season), length - fitting - 8))
    if settings.test_from is None:
        first = max(first, length - settings.latest - 2 * (step - 1))
        return first, first + max(round(_FITTING_SHARE * (length - first)), fitting)
    day = Period.parse(settings.test_from, settings.year_start).day
    start = int(np.searchsorted(series.days, day))
    if not earliest + fitting <= start <= length - _FEWEST_TESTED:
        soonest, last = (
            series.first + (earliest + fitting),
            series.first + (length - _FEWEST_TESTED),
        )
        raise FitError(f"its test can only start between {soonest} and {last}")
    first = max(first, start - round(_FITTING_SHARE * settings.latest) - (step - 1))
    return min(first, start - fitting), start


def _single(
    series: Series, id: str, origins: tuple[int, ...], holdout: Holdout, progress: Progress
) -> Backtest:
    model = models.BY_ID[id].model
    if isinstance(model, Grey):
        # As in the paper, the periods that fit the weights also choose the window, once.
        model = model.estimate(series.part(0, holdout.origin))
    every = 1 if id == NAIVE else max(len(origins) // REFITS, 1)
    refits = tuple(origin for origin in origins if (origin - holdout.origin) % every == 0)
    return backtest(series, model, Plan(origins, holdout.step, refits), progress)


def _closures(series: Series) -> Flags:
    """Periods all but lost to a shock. Hindsight picks them, but only to leave them unscored."""
    diagnosis, closed = diagnose(series), np.zeros(len(series), dtype=bool)
    for shock in diagnosis.shocks:
        low = series.values < _CLOSED * diagnosis.usual(shock, len(series))
        closed[shock.start : shock.stop] = low[shock.start : shock.stop]
    return closed
