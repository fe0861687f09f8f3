import numpy as np
import pytest
from scipy.optimize import minimize

from benchmarks.genetic import optimum
from tourcast_core.combine import BY_ID
from tourcast_core.combine.base import Evidence
from tourcast_core.combine.choquet import ChoquetIntegral, interaction
from tourcast_core.combine.grey import GreyCombination, Response, pose, response_error, search


def evidence(seed, count=15, size=4):
    """Nearly collinear members, as real ones are."""
    generator = np.random.default_rng(seed)
    actuals = np.exp(generator.normal(0.01, 0.08, count).cumsum())
    misses = generator.normal(0, 0.06, (count, 1)) + generator.normal(0, 0.02, (count, size))
    return Evidence(actuals[:, None] * (1 + misses), actuals, np.arange(count)[::-1] * 1.0)


def learn(id, known):
    return BY_ID[id].combiner.learn(known)


def test_inverse_error_weights_by_hand():
    known = Evidence(np.array([[3.0, 2], [1, 0]]), np.ones(2), np.array([1.0, 0]))
    assert learn("sa", known).weights == pytest.approx([0.5, 0.5])
    assert learn("vaco", known).weights == pytest.approx([1 / 3, 2 / 3])
    assert learn("dmsfe", known).weights == pytest.approx([1.9 / 5.5, 3.6 / 5.5])


@pytest.mark.parametrize("id", ["vaco", "dmsfe", "qp"])
def test_a_faultless_member_takes_all_the_weight(id):
    known = evidence(0)
    known.forecasts[:, 2] = known.actuals
    assert learn(id, known).weights == pytest.approx([0, 0, 1, 0], abs=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_qp_agrees_with_scipy(seed):
    known = evidence(seed)
    theirs = minimize(
        lambda weights: 100 * ((known.forecasts @ weights - known.actuals) ** 2).sum(),
        np.full(4, 0.25),
        method="SLSQP",
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
        tol=1e-14,
    )
    assert learn("qp", known).weights == pytest.approx(theirs.x, abs=1e-4)


def test_the_choquet_integral_is_a_weighted_mean_when_densities_add_up_to_one():
    densities, forecasts = np.array([0.1, 0.2, 0.3, 0.4]), evidence(1).forecasts[:, None] - 1
    assert interaction(densities) == 0
    assert ChoquetIntegral(densities[None]).apply(forecasts) == pytest.approx(forecasts @ densities)


@pytest.mark.parametrize("most", [0.02, 0.3, 1.0])
def test_the_choquet_integral_is_equations_21_and_22(most):
    densities, values = np.random.default_rng(0).uniform(0.01, most, 4), np.array([2.0, 7, 1, 4])
    strength, order = interaction(densities), [1, 3, 0, 2]
    assert strength > -1
    measures = (np.cumprod(1 + strength * densities[order]) - 1) / strength
    assert measures[-1] == pytest.approx(1)
    expected = values[order] @ np.diff(measures, prepend=0)
    assert ChoquetIntegral(densities[None]).apply(values[None, None]) == pytest.approx(expected)


def test_the_choquet_integral_learns_what_no_weighted_mean_can():
    past = evidence(2).forecasts
    known = Evidence(past, past.max(axis=1), np.arange(15.0)[::-1])
    fitted = learn("na-fcm", known).apply(past[:, None])[:, 0]
    assert fitted == pytest.approx(known.actuals, rel=1e-3)


def test_gfcm_is_equation_16():
    known, a, b = evidence(3), 0.7, np.array([0.1, 0.3, 0.2, 0.15])
    driven = known.forecasts.cumsum(axis=0) @ b / a
    totals = (known.actuals[0] - driven) * np.exp(-a * np.arange(15)) + driven
    expected, genes = np.diff(totals, prepend=0), np.array([a, *b / a])
    rule = Response(genes[None], known.actuals[0])
    assert rule.apply(known.forecasts[:, None])[:, 0] == pytest.approx(expected)
    error = np.mean(np.abs(expected / known.actuals - 1))
    assert response_error(genes, pose(known)[0]) == pytest.approx(error)


@pytest.mark.parametrize(("seed", "size"), [(0, 2), (1, 3), (2, 4), (3, 4), (4, 4)])
def test_the_genetic_algorithm_comes_within_a_hundredth_of_the_optimum(seed, size):
    known = evidence(seed, size=size)
    problem, bounds = pose(known)
    errors = [response_error(genes, problem) for genes in search(problem, bounds, 0, 10)]
    assert np.mean(errors) == pytest.approx(optimum(known), rel=0.01)


def test_the_seed_decides_the_search():
    first, again, other = (GreyCombination(seed).learn(evidence(0)).weights for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize("id", ["mlp", "svr", "rbfn"])
def test_learned_combiners_remove_a_shared_bias(id):
    actuals = np.random.default_rng(0).uniform(0.6, 1.4, 60)
    past = actuals[:, None] * [1.15, 1.25]
    rule = learn(id, Evidence(past[:40], actuals[:40], np.arange(40.0)[::-1]))
    assert np.abs(rule.apply(past[:, None])[40:, 0] / actuals[40:] - 1).mean() < 0.04
