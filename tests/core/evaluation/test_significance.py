import numpy as np
import pytest
from scipy import stats

from tourcast_core.evaluation import errors
from tourcast_core.evaluation.agreement import rank_agreement, spearman_interval
from tourcast_core.evaluation.significance import diebold_mariano


def overlapping_losses(generator, horizon, count):
    """Errors `horizon` steps ahead share all but one shock with their neighbours."""
    shocks = generator.normal(size=count + horizon - 1)
    return np.convolve(shocks, np.ones(horizon), "valid") ** 2


@pytest.mark.parametrize(("horizon", "count"), [(1, 20), (1, 194), (12, 100), (12, 194)])
def test_diebold_mariano_holds_its_size(horizon, count):
    generator = np.random.default_rng(horizon)
    pairs = [[overlapping_losses(generator, horizon, count) for _ in "ab"] for _ in range(2000)]
    size = np.mean([diebold_mariano(*pair, horizon).p_value < 0.05 for pair in pairs])
    assert size == pytest.approx(0.05, abs=0.02)
    if horizon > 1:
        assert np.mean([diebold_mariano(*pair).p_value < 0.05 for pair in pairs]) > 0.3


def test_at_one_step_diebold_mariano_is_the_paired_t_test():
    first, second = np.random.default_rng(0).normal([[0], [0.5]], 1, (2, 30))
    assert diebold_mariano(first, second) == pytest.approx(tuple(stats.ttest_rel(first, second)))


def test_diebold_mariano_on_awkward_losses():
    seesaw = np.resize([1.0, -0.8], 40)
    assert 0 < diebold_mariano(seesaw, np.zeros(40), 2).p_value < 1
    assert diebold_mariano(seesaw, seesaw) == (0, 1)
    assert np.isnan(diebold_mariano(seesaw[:30], np.zeros(30), 12).p_value)


def test_table_6_gives_the_papers_table_7():
    rmspe = [0.1506, 0.1680, 0.1805, 0.1323, 0.2374, 0.2079, 0.3982, 0.4107, 0.2533, np.nan]
    scores = [0.4490, 0.2785, 0.6496, 0.2142, 0.2451, 0.3019, 0.1340, 0.0984, 0.1802, 0.5]
    found = rank_agreement(np.array(scores), np.array(rmspe))
    assert found == pytest.approx((-0.5556, 0.0446, -0.6667, 0.0499, 9), abs=5e-5)
    assert np.isnan(rank_agreement(np.ones(9), np.arange(9.0)).spearman)


@pytest.mark.parametrize("decimals", [0, 9])
@pytest.mark.parametrize("count", [9, 20, 33, 34, 500])
def test_rank_agreement_is_scipys_with_and_without_ties(count, decimals):
    first, second = np.random.default_rng(count).normal(size=(2, count)).cumsum(0).round(decimals)
    theirs = (*stats.kendalltau(first, second), *stats.spearmanr(first, second), count)
    assert rank_agreement(first, second) == pytest.approx(theirs, rel=1e-9, abs=0)


def test_a_few_pairs_get_the_exact_chance_of_their_order():
    assert rank_agreement(np.arange(4.0), -np.arange(4.0)).spearman_p == pytest.approx(2 / 24)
    one_swap = rank_agreement(np.arange(5.0), np.array([1.0, 0, 2, 3, 4]))
    assert (one_swap.spearman, one_swap.spearman_p) == pytest.approx((0.9, 10 / 120))


def test_blocks_of_one_give_the_ordinary_bootstrap():
    pair = np.random.default_rng(1).normal(size=(2, 30)).cumsum(0).round(1)
    picks = np.random.default_rng(5).integers(0, 30, (1000, 30))
    rhos = [np.corrcoef(ranks)[0, 1] for ranks in stats.rankdata(pair.T[picks], axis=1).mT]
    assert spearman_interval(*pair, 1, 5) == pytest.approx(np.quantile(rhos, [0.025, 0.975]))


def test_blocks_widen_the_interval_for_pairs_that_drift():
    first, second = np.random.default_rng(3).normal(size=(2, 96)).cumsum(axis=1)
    (low, high), plain = (spearman_interval(first, second, block, seed=0) for block in (12, 1))
    assert low < plain[0] < stats.spearmanr(first, second).statistic < plain[1] < high


def test_error_measures_on_a_worked_example():
    actual, forecast = np.array([100, 200, 0, np.nan]), np.array([110, 160, 10, 5.0])
    assert errors.mape(actual, forecast) == pytest.approx(0.15)
    assert errors.rmspe(actual, forecast) == pytest.approx(np.sqrt(0.025))
    assert errors.nrmse(actual, forecast) == pytest.approx(np.sqrt(600) / 100)
    assert errors.mase(actual, forecast, np.array([1, 2, 9, 14.0]), 2) == pytest.approx(2)
