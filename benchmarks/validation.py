"""The paper's two ARIMA validations, whole, beside statsforecast's time for the same fits."""

import numpy as np

from benchmarks.harness import ask_peer, best_time, panel, report
from tourcast_core.analyses.validate import ANALYSIS, ValidateSettings
from tourcast_core.backtest import forget_backtests
from tourcast_core.periods import Period
from tourcast_core.progress import Progress

_WINDOWS, _HORIZON = (144, 288), 12
# statsforecast needs a quarter of an hour for every window, so it is timed on an even sample.
_PEER_STEP = 25


def speed() -> None:
    series = [one.between(None, Period.parse("2020-01")) for one in panel("australia_states")]

    def both(workers: int) -> None:
        forget_backtests()
        for window in _WINDOWS:
            settings = ValidateSettings(models=("arima",), window=window, horizon=_HORIZON)
            ANALYSIS.run(series, settings, Progress(workers=workers))

    fits, theirs = 0, 0.0
    for window in _WINDOWS:
        cases = [
            np.array(one.values[start : start + window])
            for one in series
            for start in range(len(one) - window - _HORIZON + 1)
        ]
        sample = cases[::_PEER_STEP]
        fits += 27 * len(cases)
        theirs += ask_peer("forecasters", "arima_grid_seconds", sample) * len(cases) / len(sample)
    for workers, cores in ((1, "one core"), (2, "two cores")):
        ours = best_time(lambda workers=workers: both(workers), 1)
        report(f"Validation, {fits:,} fits, {cores}", ours, "statsforecast, one core", theirs)


if __name__ == "__main__":
    speed()
