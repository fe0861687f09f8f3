"""Automatic ETS, automatic SARIMA and the whole forecast, beside statsforecast."""

import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.cases import competition_batches
from benchmarks.harness import ask_peer, best_time, report
from benchmarks.inputs import invented
from tourcast_core.analyses.forecast import ANALYSIS
from tourcast_core.importing import read_file
from tourcast_core.models import BY_ID
from tourcast_core.periods import Frequency
from tourcast_core.progress import Progress

_EVERY = 12


def speed() -> None:
    batches = list(competition_batches(Frequency.MONTHLY))[::_EVERY]
    series, cases = [b.known[0] for b in batches], [b.cases[0] for b in batches]
    histories, together = [np.array(one.values) for one in series], 0.0

    def mase(forecasts: list[np.ndarray]) -> float:
        pairs = zip(forecasts, cases, strict=True)
        return float(
            np.mean([np.abs(path - case.actuals).mean() / case.scale for path, case in pairs])
        )

    for id, title, peer in (("ets", "ETS", "AutoETS"), ("sarima", "SARIMA", "AutoARIMA")):

        def ours(id: str = id) -> list[np.ndarray]:
            return [BY_ID[id].model.fit(one).forecast(one, 24) for one in series]

        seconds, theirs = ask_peer("forecasters", "automatic", peer, histories, 12, 24)
        together += seconds
        work = f"Automatic {title}, a monthly series (MASE {mase(ours()):.3f})"
        named = f"`{peer}` (MASE {mase(theirs):.3f})"
        report(work, best_time(ours) / len(series), named, seconds / len(series))

    generator = np.random.default_rng(0)

    def whole() -> None:
        # A change far below any rounding keeps remembered backtests out of the timing.
        fresh = [one.with_values(one.values * (1 + 1e-9 * generator.random())) for one in series]
        ANALYSIS.run(fresh, progress=Progress(workers=1))

    work = "The whole forecast, with backtest and ranges"
    report(work, best_time(whole) / len(series), "`AutoETS` + `AutoARIMA`", together / len(series))


def cores(count: int = 600) -> None:
    """Two cores beside one, start-up of the second process included."""
    with tempfile.TemporaryDirectory() as folder:
        series = read_file(invented(str(2 * count), Path(folder))).series
    ANALYSIS.run([series[0].part(1, len(series[0]))])  # loads the kernels in this process
    seconds = []
    for workers, share in ((1, series[:count]), (2, series[count:])):
        started = time.perf_counter()
        ANALYSIS.run(share, progress=Progress(workers=workers, processes=True))
        seconds.append((time.perf_counter() - started) / count)
    report(f"The whole forecast of {count} series, two cores", seconds[1], "one core", seconds[0])


if __name__ == "__main__":
    speed()
    cores()
