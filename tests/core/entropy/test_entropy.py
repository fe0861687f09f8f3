import antropy
import numpy as np
import ordpy
import pytest

from tourcast_core.entropy.fano import fano_bound
from tourcast_core.entropy.ordinal import weighted_permutation_entropy as wpe
from tourcast_core.entropy.sample import sample_entropy

WALK = np.random.default_rng(0).normal(size=160).cumsum()


@pytest.mark.parametrize(("dimension", "delay"), [(3, 1), (3, 12), (4, 2), (6, 1)])
def test_sliding_wpe_equals_ordpy(dimension, delay):
    expected = [
        ordpy.weighted_permutation_entropy(WALK[start : start + 120], dx=dimension, taux=delay)
        for start in range(41)
    ]
    assert wpe(WALK, dimension, delay, 120) == pytest.approx(expected, abs=1e-9)


def test_running_sums_survive_a_collapse_and_a_constant_stretch():
    values = np.concatenate([1e7 * WALK[:50], 1e-2 * WALK[50:100], np.full(50, 3.0)])
    afresh = [wpe(values[start : start + 30], 3, 1)[0] for start in range(121)]
    assert wpe(values, 3, 1, 30) == pytest.approx(afresh, abs=1e-8, nan_ok=True)
    assert np.isnan(afresh[-1])


def test_of_equal_values_the_earlier_ranks_lower():
    assert wpe(np.repeat(np.arange(20.0), 2), 4, 1)[0] == pytest.approx(0, abs=1e-12)
    assert wpe(np.repeat(np.arange(20.0), 2)[::-1], 4, 1)[0] > 0.1


def test_short_or_constant_data_has_no_score():
    assert np.isnan(wpe(WALK[:35], 3, 12)[0])
    assert np.isfinite(wpe(WALK[:36], 3, 12)[0])
    assert np.isnan(sample_entropy(WALK[:17])[0])
    assert np.isnan([wpe(np.zeros(60), 3, 1)[0], sample_entropy(np.full(60, 0.1))[0]]).all()


def test_sliding_sample_entropy_equals_antropy():
    windows = [WALK[start : start + 100] for start in range(61)]
    expected = [antropy.sample_entropy(w, 2, tolerance=0.65 * w.std()) for w in windows]
    assert sample_entropy(WALK, 100) == pytest.approx(expected, abs=1e-12)


def test_stretches_with_a_gap_do_not_count():
    padded = np.concatenate([WALK, [np.nan] * 3])
    assert wpe(padded, 3, 1)[0] == pytest.approx(wpe(WALK, 3, 1)[0])
    assert sample_entropy(padded)[0] == pytest.approx(sample_entropy(WALK)[0])


def test_fano_bound_solves_its_equation():
    hit = np.array([0.02, 0.3, 0.9, 0.999])
    entropy = -hit * np.log(hit) - (1 - hit) * np.log((1 - hit) / 143)
    assert fano_bound(entropy, 144) == pytest.approx(hit)
    assert fano_bound(np.array([0.0, 9.0]), 144) == pytest.approx([1, 1 / 144])
