"""Combinations learnt by scikit-learn: a perceptron, support vectors and an RBF network."""

from __future__ import annotations

import warnings
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar

import numpy as np

from tourcast_core.combine.base import TRIALS, Combiner, Evidence, Rule
from tourcast_core.series import Floats

Predictor = Callable[[Floats], Floats]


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
        from sklearn import config_context
        from sklearn.exceptions import ConvergenceWarning

        # Training is cut short on purpose. A filter that is put back would not be thread-safe.
        warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn")
        centre, spread = evidence.actuals.mean(), max(evidence.actuals.std(), 0.01)
        inputs, outputs = (
            (evidence.forecasts - centre) / spread,
            (evidence.actuals - centre) / spread,
        )
        cut, first_seed = 2 * outputs.size // 3, self.seed * TRIALS

        def error(option: Any) -> float:
            predict = self.train(inputs[:cut], outputs[:cut], option, first_seed)
            return float(evidence.shares[cut:] @ np.abs(predict(inputs[cut:]) - outputs[cut:]))

        with config_context(assume_finite=True, skip_parameter_validation=True):
            option = min(self.grid, key=error)
            trained = [
                self.train(inputs, outputs, option, first_seed + n) for n in range(self.trials)
            ]
        return _MeanPrediction(trained, centre, spread)


@dataclass(frozen=True, eq=False)
class _MeanPrediction(Rule):
    predictors: Sequence[Predictor]
    centre: float
    spread: float

    def apply(self, forecasts: Floats) -> Floats:
        inputs = (forecasts.reshape(-1, forecasts.shape[-1]) - self.centre) / self.spread
        mean = np.mean([predict(inputs) for predict in self.predictors], axis=0)
        return np.asarray(self.centre + self.spread * mean).reshape(forecasts.shape[:2])


@dataclass(frozen=True)
class Perceptron(Learned):
    """One hidden layer, of twice as many nodes as members. The grid is of learning rates."""

    grid = (0.03, 0.1, 0.3)

    def train(self, inputs: Floats, outputs: Floats, option: Any, seed: int) -> Predictor:
        from sklearn.neural_network import MLPRegressor

        network = MLPRegressor(
            hidden_layer_sizes=(2 * inputs.shape[1],),
            learning_rate_init=option,
            max_iter=50,
            tol=1e-3,
            shuffle=False,
            random_state=seed,
        )
        predict: Predictor = network.fit(inputs, outputs).predict
        return predict


@dataclass(frozen=True)
class SupportVectors(Learned):
    """The grid is of kernels and penalties. Nothing in it is random, so one trial is all."""

    grid = tuple(product(("linear", "rbf", "poly"), (0.1, 1.0, 10.0)))
    trials = 1

    def train(self, inputs: Floats, outputs: Floats, option: Any, seed: int) -> Predictor:
        from sklearn.svm import SVR

        machine = SVR(kernel=option[0], C=option[1], max_iter=20_000)
        predict: Predictor = machine.fit(inputs, outputs).predict
        return predict


@dataclass(frozen=True)
class RadialBasis(Learned):
    """Gaussian nodes spread by k-means++, twice as many as members. The grid is of widths."""

    grid = (1.0, 2.0, 4.0)

    def train(self, inputs: Floats, outputs: Floats, option: Any, seed: int) -> Predictor:
        from sklearn.cluster import kmeans_plusplus
        from sklearn.linear_model import Ridge

        nodes = min(2 * inputs.shape[1], len(np.unique(inputs, axis=0)))
        centres = kmeans_plusplus(inputs, nodes, random_state=seed)[0]

        def hidden(rows: Floats) -> Floats:
            distances = ((rows[:, None] - centres) ** 2).mean(axis=-1)
            return np.asarray(np.exp(-distances / (2 * option**2)))

        output = Ridge(alpha=0.01).fit(hidden(inputs), outputs)
        return lambda rows: np.asarray(output.predict(hidden(rows)))
