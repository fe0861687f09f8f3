"""Combinations by machine learning: a perceptron, support vectors and an RBF network."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, ClassVar

import numpy as np

from tourcast_core.combine.base import TRIALS, Combiner, Evidence, Rule
from tourcast_core.combine.perceptron import network_outputs, train_network
from tourcast_core.combine.radial import spread_centres, squared_distances
from tourcast_core.combine.support import support_weights
from tourcast_core.series import Floats

Predictor = Callable[[Floats], Floats]

_RIDGE = 0.01


@dataclass(frozen=True)
class Learned(Combiner):
    """Takes the option of `grid` that best forecasts the evidence's last third from the rest."""

    seed: int = 0

    fewest = 4
    lessons = 3
    steps = (1,)
    grid: ClassVar[Sequence[Any]]
    trials: ClassVar[int] = TRIALS

    @abstractmethod
    def train(self, inputs: Floats, outputs: Floats, option: Any, seed: int) -> Predictor: ...

    def learn(self, evidence: Evidence) -> Rule:
        centre, spread = evidence.actuals.mean(), max(evidence.actuals.std(), 0.01)
        inputs, outputs = (
            (evidence.forecasts - centre) / spread,
            (evidence.actuals - centre) / spread,
        )
        cut, first_seed = 2 * outputs.size // 3, self.seed * TRIALS

        def error(option: Any) -> float:
            predict = self.train(inputs[:cut], outputs[:cut], option, first_seed)
            return float(evidence.shares[cut:] @ np.abs(predict(inputs[cut:]) - outputs[cut:]))

        option = min(self.grid, key=error)
        trained = [self.train(inputs, outputs, option, first_seed + n) for n in range(self.trials)]
        return _MeanPrediction(trained, centre, spread)


@dataclass(frozen=True, eq=False)
class _MeanPrediction(Rule):
    predictors: Sequence[Predictor]
    centre: float
    spread: float

    def apply(self, forecasts: Floats) -> Floats:
        inputs = (forecasts.reshape(-1, forecasts.shape[-1]) - self.centre) / self.spread
        inputs = np.ascontiguousarray(inputs)
        mean = sum(predict(inputs) for predict in self.predictors) / len(self.predictors)
        return np.asarray(self.centre + self.spread * mean).reshape(forecasts.shape[:2])


@dataclass(frozen=True)
class Perceptron(Learned):
    """One hidden layer, of twice as many nodes as members. The grid is of learning rates."""

    grid = (0.03, 0.1, 0.3)

    def train(self, inputs: Floats, outputs: Floats, option: Any, seed: int) -> Predictor:
        network = train_network(inputs, outputs, 2 * inputs.shape[1], option, seed)
        return partial(network_outputs, network)


@dataclass(frozen=True)
class SupportVectors(Learned):
    """The grid is of kernels and penalties. Nothing in it is random, so one trial is all."""

    grid = tuple(product(("linear", "rbf", "poly"), (0.1, 1.0, 10.0)))
    trials = 1

    def train(self, inputs: Floats, outputs: Floats, option: Any, seed: int) -> Predictor:
        form, penalty = option
        scale = 1 / (inputs.shape[1] * inputs.var() or 1.0)

        def likeness(rows: Floats) -> Floats:
            if form == "rbf":
                return np.exp(-scale * squared_distances(rows, inputs))
            products = rows @ inputs.T
            return products if form == "linear" else scale**3 * products * products * products

        weights, intercept = support_weights(likeness(inputs), outputs, penalty)
        return lambda rows: likeness(rows) @ weights + intercept


@dataclass(frozen=True)
class RadialBasis(Learned):
    """Gaussian nodes spread by k-means++, twice as many as members. The grid is of widths."""

    grid = (1.0, 2.0, 4.0)

    def train(self, inputs: Floats, outputs: Floats, option: Any, seed: int) -> Predictor:
        size = inputs.shape[1]
        centres = inputs[spread_centres(inputs, min(2 * size, len(inputs)), seed)]

        def hidden(rows: Floats) -> Floats:
            exponents: Floats = squared_distances(rows, centres) / (-2 * size * option**2)
            return np.exp(exponents)

        # Ridge regression, with an intercept that bears no penalty.
        levels = hidden(inputs)
        usual, level = levels.sum(axis=0) / len(levels), outputs.sum() / len(levels)
        levels -= usual
        system = levels.T @ levels + _RIDGE * np.eye(len(centres))
        weights = np.linalg.solve(system, outputs @ levels)
        return lambda rows: (hidden(rows) - usual) @ weights + level
