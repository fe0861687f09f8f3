"""The validation framework: fit on each sliding window, forecast what follows, and score it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tourcast_core.analyses.blocks import period_names
from tourcast_core.backtest import Backtest, Plan, backtest
from tourcast_core.entropy.measures import Measure, read
from tourcast_core.errors import TourCastError
from tourcast_core.evaluation import errors
from tourcast_core.models import BY_ID, TITLES
from tourcast_core.models.arima.family import GridArima
from tourcast_core.models.base import Model
from tourcast_core.models.regressors import Occasion
from tourcast_core.models.robust import mean
from tourcast_core.progress import Progress
from tourcast_core.result import Best, Column, Format, Note
from tourcast_core.series import Floats, Integers, Series
from tourcast_core.wording import listed

# Here "arima" is the paper's, so the registry's model of that id goes by another.
_ADJUSTED_ARIMA = "arima-adjusted"
MODEL_TITLES = {"arima": "ARIMA (the paper's grid)", "arimax": "ARIMAX (with hindsight)"} | {
    _ADJUSTED_ARIMA if id == "arima" else id: title for id, title in TITLES.items()
}
MODEL = Column("model", "Model", names=MODEL_TITLES)
ERRORS = (
    Column("rmspe", "RMSPE", Format.PERCENT, "Root mean squared percentage error.", Best.LOWEST),
    Column("mape", "MAPE", Format.PERCENT, "Mean absolute percentage error.", Best.LOWEST),
    Column("nrmse", "NRMSE", Format.PERCENT, "RMSE over the mean of the actuals.", Best.LOWEST),
    Column(
        "mase",
        "MASE",
        Format.DECIMAL,
        "Mean absolute error, where 1 is that of repeating the last cycle within the window.",
        Best.LOWEST,
    ),
)
HINDSIGHT = (
    "ARIMAX has a dummy that knows when the shock ended, as nobody did at the time. Its errors "
    "are a study after the fact, not what a real forecast would have achieved."
)
_WINDOWS_A_TASK = 16
# With fewer tasks, threads finish before other processes would have paid for their start.
_TASKS_FOR_PROCESSES = 300
_POLL_SECONDS = 0.1
_NEAR_ZERO = 0.05  # as a share of the mean


@dataclass(frozen=True, eq=False)
class Windows:
    """Stretches of `length` periods, each ending just before one of `origins`."""

    series: Series
    origins: Integers
    length: int
    horizon: int
    dimension: int
    delay: int
    shock: range | None

    def predictivity(self, measure: Measure, progress: Progress) -> Floats:
        values = self.series.values[self.origins[0] - self.length : self.origins[-1]]
        shape = self.length, self.dimension, self.delay, self.step
        return read(measure, values, *shape, progress).predictivity

    @property
    def step(self) -> int:
        return int(self.origins[1] - self.origins[0]) if self.origins.size > 1 else 1

    @property
    def tested_days(self) -> Integers:
        """Two rows: the first day that each window forecasts, and the day after the last."""
        edges = self.series.first.days(len(self.series) + 1)
        return edges[np.array([self.origins, self.origins + self.horizon])]

    @property
    def ends(self) -> NDArray[np.object_]:
        return period_names(self.series.first, len(self.series))[self.origins - 1]

    def nears_zero(self, positions: range) -> bool:
        sizes = np.abs(self.series.values)
        return bool(np.any(sizes[positions.start : positions.stop] <= _NEAR_ZERO * mean(sizes)))

    def model(self, id: str) -> Model:
        if id == "arimax" and self.shock:
            first = self.series.first
            days = (first + self.shock.start).day, (first + self.shock.stop).day
            return GridArima((Occasion("Shock", (days,)),))
        if id in ("arima", "arimax"):
            return GridArima()
        return BY_ID["arima" if id == _ADJUSTED_ARIMA else id].model


@dataclass(frozen=True, eq=False)
class Trial:
    """One model on one series' windows.

    `errors` has a value a window for each key of ERRORS, as the two scores have.
    """

    windows: Windows
    model: str
    errors: dict[str, Floats]
    failures: list[str]
    wpe: Floats
    fano: Floats

    @cached_property
    def means(self) -> dict[str, float]:
        return {key: mean(sizes) for key, sizes in self.errors.items()}


def distinct_models(models: Sequence[str]) -> list[str]:
    if not models:
        raise TourCastError("Choose at least one model.")
    return list(dict.fromkeys(models))


def run_trials(
    all_windows: Sequence[Windows], models: Sequence[str], progress: Progress
) -> list[list[Trial]]:
    """A list for each Windows, with a trial for each model."""
    tasks = [
        (windows, model, start)
        for windows in all_windows
        for model in models
        for start in range(0, windows.origins.size, _task_size(model))
    ]
    stage = f"Testing {listed([MODEL_TITLES[model] for model in models], 4)}"
    if len(tasks) < _TASKS_FOR_PROCESSES:
        parts = iter(progress.map(stage, lambda task: _try(task, progress), tasks))
    else:
        parts = iter(progress.spread(stage, _try, tasks))
    scores = progress.map(
        "Scoring each window",
        lambda one: [one.predictivity(m, progress) for m in (Measure.WPE, Measure.SAMPLE)],
        all_windows,
    )

    def gathered(windows: Windows, model: str, wpe: Floats, fano: Floats) -> Trial:
        progress.check()
        own = [next(parts) for _ in range(0, windows.origins.size, _task_size(model))]
        sizes = zip(ERRORS, np.hstack([sizes for sizes, _ in own]), strict=True)
        failures = [why for _, reasons in own for why in reasons]
        return Trial(windows, model, {c.key: row for c, row in sizes}, failures, wpe, fano)

    return [
        [gathered(windows, model, *own) for model in models]
        for windows, own in zip(all_windows, scores, strict=True)
    ]


def _task_size(model: str) -> int:
    return 1 if model == "prophet" else _WINDOWS_A_TASK


def _try(task: tuple[Windows, str, int], progress: Progress) -> tuple[Floats, list[str]]:
    """A row for each of ERRORS on a few windows, and the reason for each failure."""
    windows, model, start = task
    series, length = windows.series, windows.length
    origins = windows.origins[start : start + _task_size(model)]
    plan = Plan(tuple(origins.tolist()), windows.horizon, window=length)
    roll = partial(backtest, series, windows.model(model), plan, progress)
    test = _leaving_if_cancelled(roll, progress) if model == "prophet" else roll()
    pair, training = (test.actuals, test.forecasts), sliding_window_view(series.values, length)
    season = series.frequency.season if length > series.frequency.season else 1
    sizes = [measure(*pair) for measure in (errors.rmspe, errors.mape, errors.nrmse)]
    sizes.append(errors.mase(*pair, training[origins - length], season))
    return np.array(sizes), list(test.failures.values())


def _leaving_if_cancelled(work: Callable[[], Backtest], progress: Progress) -> Backtest:
    """A fit in a child process cannot be interrupted, so it is left to finish and tidy up."""
    helper = ThreadPoolExecutor(1, "tourcast-fit")
    future = helper.submit(work)
    helper.shutdown(wait=False)
    while not wait([future], _POLL_SECONDS).done:
        progress.check()
    return future.result()


def trial_notes(trials: Sequence[Trial]) -> Iterator[Note]:
    """What the reader must know about one series' trials."""
    windows = trials[0].windows
    name, count = windows.series.name, windows.origins.size
    for trial in trials:
        if trial.failures:
            yield Note(
                f"{MODEL_TITLES[trial.model]} failed on {len(trial.failures):,} of {count:,} "
                f"windows, which its errors leave out ({trial.failures[-1]}).",
                name,
                warning=True,
            )
    if windows.nears_zero(range(windows.origins[0], windows.origins[-1] + windows.horizon)):
        yield Note(
            "Some actuals are zero or nearly so. Percentage errors skip a zero and balloon near "
            "one, so go by MASE.",
            name,
        )
