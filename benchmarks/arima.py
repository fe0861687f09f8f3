"""The 27-order ARIMA grid: speed beside statsforecast, likelihood beside statsmodels."""

import warnings

import numpy as np
from statsmodels.tsa.arima.model import ARIMA

from benchmarks.harness import ask_peer, best_time, panel, report
from tourcast_core.models.arima.engine import Estimate, Order, Sample, estimate_grid
from tourcast_core.series import Floats


def grid(values: Floats, thorough: bool) -> list[Estimate]:
    sample, bases = Sample(values), [Order(d=d, constant=d == 0) for d in range(3)]
    return [one for base in bases for one in estimate_grid(sample, base, thorough)]


def windows(length: int, each: int) -> list[Floats]:
    """Seeded windows of real arrivals, by state and by market."""
    generator = np.random.default_rng(length)
    return [
        np.array(series.values[start : start + length])
        for series in panel("australia_states") + panel("australia_markets")
        for start in generator.integers(0, 348 - length, each)
    ]


def speed() -> None:
    for length in (132, 288):
        cases = windows(length, 1)
        fits = 27 * len(cases)
        theirs = ask_peer("forecasters", "arima_grid_seconds", cases) / fits
        for thorough, starts in ((True, "several starts"), (False, "one start")):
            ours = best_time(lambda c=cases, t=thorough: [grid(values, t) for values in c]) / fits
            report(f"ARIMA grid, {length} months, {starts}, a fit", ours, "statsforecast", theirs)


def likelihood() -> None:
    shortfalls = []
    for values in windows(144, 2) + windows(288, 2):
        # statsmodels' diffuse prior has a fixed variance, so it is only sound on small numbers.
        scaled = values / np.diff(values).std()
        for ours in grid(scaled, thorough=True):
            with warnings.catch_warnings(action="ignore"):
                try:
                    order = ours.order.p, ours.order.d, ours.order.q
                    theirs = ARIMA(scaled, order=order).fit(cov_type="none")
                except np.linalg.LinAlgError:
                    continue
            if np.all(theirs.llf_obs[ours.order.d :] != 0):
                shortfalls.append(theirs.llf - ours.log_likelihood)
    gaps = np.array(shortfalls)
    print(
        f"Of {gaps.size} sound statsmodels fits, the log-likelihood is no more than 0.5 below in "
        f"{np.mean(gaps <= 0.5):.2%}, and more than 0.5 above in {np.mean(gaps < -0.5):.2%}."
    )


if __name__ == "__main__":
    speed()
    likelihood()
