"""The three learners against scikit-learn's."""

import numpy as np
import pytest
from sklearn.cluster import kmeans_plusplus
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR

from tourcast_core.combine.learned import Perceptron, RadialBasis, SupportVectors
from tourcast_core.combine.radial import spread_centres

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
SHAPES = [(3, 2), (10, 4), (48, 3), (260, 4)]


def sample(count, size):
    """Inputs and outputs to train on, and other inputs."""
    generator = np.random.default_rng(count)
    outputs = generator.normal(size=2 * count)
    inputs = outputs[:, None] + generator.normal(0, 0.4, (2 * count, size))
    return inputs[:count], outputs[:count], inputs[count:]


@pytest.mark.parametrize("rate", Perceptron.grid)
@pytest.mark.parametrize(("count", "size"), SHAPES)
def test_the_perceptron(count, size, rate):
    inputs, outputs, later = sample(count, size)
    theirs = MLPRegressor(
        hidden_layer_sizes=(2 * size,),
        learning_rate_init=rate,
        max_iter=50,
        tol=1e-3,
        shuffle=False,
        random_state=7,
    ).fit(inputs, outputs)
    ours = Perceptron().train(inputs, outputs, rate, 7)
    assert ours(later) == pytest.approx(theirs.predict(later), abs=1e-7)


@pytest.mark.parametrize(("form", "penalty"), SupportVectors.grid)
@pytest.mark.parametrize(("count", "size"), SHAPES[:3])
def test_support_vectors(count, size, form, penalty):
    inputs, outputs, later = sample(count, size)
    theirs = SVR(kernel=form, C=penalty, tol=1e-7).fit(inputs, outputs)
    ours = SupportVectors().train(inputs, outputs, (form, penalty), 0)
    assert ours(later) == pytest.approx(theirs.predict(later), rel=0.01, abs=0.01)


@pytest.mark.parametrize("width", RadialBasis.grid)
@pytest.mark.parametrize(("count", "size"), SHAPES[2:])
def test_the_radial_basis_network(count, size, width):
    inputs, outputs, later = sample(count, size)
    centres = kmeans_plusplus(inputs, 2 * size, random_state=3)[0]
    hidden, ahead = (rbf_kernel(x, centres, gamma=0.5 / size / width**2) for x in (inputs, later))
    theirs = Ridge(alpha=0.01).fit(hidden, outputs).predict(ahead)
    assert RadialBasis().train(inputs, outputs, width, 3)(later) == pytest.approx(theirs)


def test_no_two_centres_are_the_same():
    rows = np.tile(np.eye(3), (4, 1))
    assert sorted(spread_centres(rows, 6, 0) % 3) == [0, 1, 2]
