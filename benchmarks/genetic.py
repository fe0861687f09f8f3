"""GFCM's genetic algorithm: speed beside pymoo, and fit beside the exact optimum."""

import numpy as np
from scipy.optimize import linprog, minimize_scalar

from benchmarks.harness import ask_peer, best_time, panel, report
from tourcast_core.analyses.combine.settings import CombineSettings
from tourcast_core.analyses.combine.study import open_case
from tourcast_core.combine.base import TRIALS, Evidence
from tourcast_core.combine.grey import COEFFICIENT, DEVELOPMENT, pose, response_error, search
from tourcast_core.periods import Frequency, Period
from tourcast_core.progress import Progress


def optimum(evidence: Evidence) -> float:
    """The least MAPE. For each development coefficient the rest is a linear programme."""
    (count, size), actuals = evidence.forecasts.shape, evidence.actuals
    costs = np.concatenate([np.zeros(size), evidence.shares[1:], evidence.shares[1:]])
    bounds = [COEFFICIENT] * size + [(0, None)] * (2 * count - 2)

    def least(development: float) -> float:
        fading = np.exp(-development * np.arange(count))
        drivers = np.diff(evidence.forecasts.cumsum(axis=0) * (1 - fading[:, None]), axis=0)
        system = np.hstack([drivers, np.eye(count - 1), -np.eye(count - 1)])
        wanted = actuals[1:] - actuals[0] * np.diff(fading)
        return float(linprog(costs, A_eq=system, b_eq=wanted, bounds=bounds).fun)

    grid = np.geomspace(*DEVELOPMENT, 25)
    scanned = [least(development) for development in grid]
    best = int(np.argmin(scanned))
    around = grid[max(best - 1, 0)], grid[min(best + 1, grid.size - 1)]
    return min(scanned[best], minimize_scalar(least, bounds=around, method="bounded").fun)


def evidence() -> list[Evidence]:
    """The weight-fitting periods of the paper's design, for each Taiwan series and horizon."""
    found = []
    for monthly in panel("taiwan"):
        series = monthly.between(None, Period.parse("2019")).coarsened(Frequency.QUARTERLY)
        for step in (1, 3):
            case = open_case(series, step, CombineSettings(), Progress())
            past = np.column_stack([trial.forecasts for trial in case.alone])
            known = (case.targets < case.holdout.origin) & ~np.isnan(past.sum(axis=1))
            actuals = series.values[case.targets[known]]
            ages = np.arange(actuals.size, dtype=float)[::-1]
            found.append(Evidence(past[known] / actuals.mean(), actuals / actuals.mean(), ages))
    return found


def speed() -> None:
    problems = [pose(each) for each in evidence()]
    theirs, genes = ask_peer("genetic", "solve", problems)
    ours = best_time(lambda: [search(*posed, 0, 1) for posed in problems])
    report("GFCM's genetic algorithm, a run", ours / len(genes), "pymoo", theirs / len(genes))
    errors = [
        (response_error(search(*posed, 0, 1)[0], posed[0]), response_error(found, posed[0]))
        for posed, found in zip(problems, genes, strict=True)
    ]
    print("Mean fitted MAPE: {:.3%}, and pymoo's {:.3%}.".format(*np.mean(errors, axis=0)))


def gaps() -> None:
    excess = []
    for each in evidence():
        problem, bounds = pose(each)
        errors = [response_error(genes, problem) for genes in search(problem, bounds, 0, TRIALS)]
        excess += list(np.array(errors) / optimum(each) - 1)
    print(
        f"Above the optimum, in {len(excess)} runs: {np.mean(excess):.3%} on average, "
        f"{max(excess):.3%} at worst, and within 1% in {np.mean(np.less(excess, 0.01)):.1%}."
    )


if __name__ == "__main__":
    speed()
    gaps()
