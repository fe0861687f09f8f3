import numpy as np
import pytest
from scipy.stats import friedmanchisquare, rankdata

from tourcast_core.evaluation.ranking import friedman

# The two-model rows of the grey combination paper's Tables 1 and 2: MLP, RBFN, SVR, NA-FCM, GFCM.
PAPER = """
    3.138 3.801 5.099 4.282 9.861 3.242  5.659 6.669 19.399 7.616 11.179 17.418
    9.672 7.693 12.819 6.633 8.807 13.024  9.328 8.585 52.844 7.254 10.272 19.035
    2.988 2.979 4.750 3.940 9.795 2.258  7.669 6.109 33.262 7.063 10.160 12.531
    1.185 1.950 3.838 4.051 1.320 1.609  3.078 2.780 7.145 8.322 2.496 11.885
    1.170 1.924 3.566 3.985 1.242 1.626  2.965 2.716 6.648 8.718 2.468 7.853
"""


def test_the_papers_ranks_statistic_and_critical_differences():
    ranking = friedman(np.array(PAPER.split(), dtype=float).reshape(5, 12).T)
    assert ranking.ranks == pytest.approx([3.917, 4.5, 2.917, 2.167, 1.5], abs=5e-4)
    assert ranking.statistic == pytest.approx(16.789, abs=5e-4)
    assert ranking.p_value < 0.01
    gaps = [ranking.critical_difference(level) for level in (0.01, 0.05, 0.1)]
    assert gaps == pytest.approx([2.101, 1.761, 1.587], abs=1e-3)


def test_the_statistic_follows_from_scipys():
    errors = np.random.default_rng(0).random((9, 4))
    chi_square = friedmanchisquare(*errors.T).statistic
    assert friedman(errors).statistic == pytest.approx(8 * chi_square / (27 - chi_square))


def test_ties_share_their_ranks():
    errors = np.random.default_rng(0).integers(0, 3, (9, 4)).astype(float)
    assert friedman(errors).ranks == pytest.approx(rankdata(errors, axis=1).mean(axis=0))
    assert friedman(np.ones((3, 4))).p_value == 1


def test_two_cases_that_agree_are_a_coin_toss():
    assert friedman(np.array([[1.0, 2], [3, 4]])).p_value == 0.5
