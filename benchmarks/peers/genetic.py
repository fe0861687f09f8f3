"""pymoo's genetic algorithm at its default settings, on GFCM's problem."""

import time

import numpy as np
from numpy.typing import NDArray
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.optimize import minimize

Floats = NDArray[np.float64]
Posed = tuple[tuple[Floats, Floats, Floats], Floats]


class Response(Problem):
    """The whole population is scored in one NumPy expression, which is pymoo's fast way."""

    def __init__(self, posed: Posed) -> None:
        (self.totals, self.actuals, self.shares), bounds = posed
        super().__init__(n_var=bounds.shape[1], n_obj=1, xl=bounds[0], xu=bounds[1])

    def _evaluate(self, genes: Floats, out: dict[str, Floats], *_: object, **__: object) -> None:
        driven = genes[:, 1:] @ self.totals.T
        fading = np.exp(-genes[:, :1] * np.arange(self.actuals.size))
        response = np.diff(driven + (self.actuals[0] - driven) * fading)
        out["F"] = np.abs(response - self.actuals[1:]) @ self.shares[1:]


def solve(problems: list[Posed]) -> tuple[float, list[Floats]]:
    """The time for one run on each problem, and the genes found."""
    minimize(Response(problems[0]), GA(), ("n_gen", 2), seed=0)
    started = time.perf_counter()
    genes = [minimize(Response(posed), GA(), seed=0).X for posed in problems]
    return time.perf_counter() - started, genes
