"""The validation framework: fit on each sliding window, forecast what follows, and score it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tourcast_core.backtest import Backtest, Plan, backtest
from tourcast_core.entropy.measures import Measure, read
from tourcast_core.evaluation import errors
from tourcast_core.models import BY_ID, TITLES
from tourcast_core.models.arima.family import GridArima
from tourcast_core.models.base import Model
from tourcast_core.models.regressors import Occasion
from tourcast_core.models.robust import mean
from tourcast_core.progress import Progress
from tourcast_core.result import Best, Column, Format, Note
from tourcast_core.series import Floats, Integers, Series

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

    def _predictivity(self, measure: Measure) -> Floats:
        values, starts = self.series.values, self.origins - self.length
        score = partial(
            read, measure, window=self.length, dimension=self.dimension, delay=self.delay
        )
        if self.step > 1:
            return np.array([score(values[s : s + self.length]).predictivity[0] for s in starts])
        return score(values[starts[0] : self.origins[-1]]).predictivity

    @cached_property
    def wpe(self) -> Floats:
        return self._predictivity(Measure.WPE)

    @cached_property
    def fano(self) -> Floats:
        return self._predictivity(Measure.SAMPLE)

    @property
    def step(self) -> int:
        return int(self.origins[1] - self.origins[0]) if self.origins.size > 1 else 1

    @property
    def tested_days(self) -> Integers:
        """Two rows: the first day that each window forecasts, and the day after the last."""
        edges = self.series.first.days(len(self.series) + 1)
        return edges[np.array([self.origins, self.origins + self.horizon])]

    @property
    def ends(self) -> list[str]:
        return [str(self.series.first + (origin - 1)) for origin in self.origins]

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
    """One model on one series' windows. `errors` has a value a window for each key of ERRORS."""

    windows: Windows
    model: str
    errors: dict[str, Floats]
    failures: list[str]

    def means(self) -> list[float]:
        return [float(errors.mean_known(self.errors[column.key])) for column in ERRORS]


def run_trials(
    all_windows: Sequence[Windows], models: Sequence[str], progress: Progress
) -> list[list[Trial]]:
    """A list for each Windows, with a trial for each model."""
    by_model = [_try_model(all_windows, model, progress) for model in models]
    return [list(trials) for trials in zip(*by_model, strict=True)]


def _try_model(all_windows: Sequence[Windows], model: str, progress: Progress) -> list[Trial]:
    outside = model == "prophet"
    size = 1 if outside else _WINDOWS_A_TASK
    tasks = [
        (windows, tuple(windows.origins[start : start + size].tolist()))
        for windows in all_windows
        for start in range(0, windows.origins.size, size)
    ]

    def work(task: tuple[Windows, tuple[int, ...]]) -> Backtest:
        windows, origins = task
        plan = Plan(origins, windows.horizon, window=windows.length)
        roll = partial(backtest, windows.series, windows.model(model), plan, progress)
        return _leaving_if_cancelled(roll, progress) if outside else roll()

    done = iter(progress.map(f"Testing {MODEL_TITLES[model]}", work, tasks))
    return [
        _scored(windows, model, [next(done) for _ in range(0, windows.origins.size, size)])
        for windows in all_windows
    ]


def _leaving_if_cancelled(work: Callable[[], Backtest], progress: Progress) -> Backtest:
    """A fit in a child process cannot be interrupted, so it is left to finish and tidy up."""
    helper = ThreadPoolExecutor(1, "tourcast-fit")
    future = helper.submit(work)
    helper.shutdown(wait=False)
    while not wait([future], _POLL_SECONDS).done:
        progress.check()
    return future.result()


def _scored(windows: Windows, model: str, parts: Sequence[Backtest]) -> Trial:
    actual = np.concatenate([part.actuals for part in parts])
    forecast = np.concatenate([part.forecasts for part in parts])
    series, length = windows.series, windows.length
    training = sliding_window_view(series.values, length)[windows.origins - length]
    season = series.frequency.season if length > series.frequency.season else 1
    scores = {
        "rmspe": errors.rmspe(actual, forecast),
        "mape": errors.mape(actual, forecast),
        "nrmse": errors.nrmse(actual, forecast),
        "mase": errors.mase(actual, forecast, training, season),
    }
    return Trial(windows, model, scores, [why for p in parts for why in p.failures.values()])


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
