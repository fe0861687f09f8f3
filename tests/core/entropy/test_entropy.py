import tracemalloc

import antropy
import numpy as np
import ordpy
import pytest
from scipy import stats

from tourcast_core.entropy.fano import fano_bound
from tourcast_core.entropy.measures import Measure, read
from tourcast_core.entropy.ordinal import permutation_entropy, share_of_ties, wpe_of_rows
from tourcast_core.entropy.ordinal import weighted_permutation_entropy as wpe
from tourcast_core.entropy.sample import sample_entropy
from tourcast_core.entropy.shannon import shannon_entropy
from tourcast_core.entropy.shuffled import chance_band
from tourcast_core.entropy.tuning import tune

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


@pytest.mark.parametrize(("dimension", "delay"), [(3, 12), (5, 1)])
def test_sliding_permutation_entropy_equals_ordpy(dimension, delay):
    expected = [
        ordpy.permutation_entropy(WALK[start : start + 150], dx=dimension, taux=delay)
        for start in range(11)
    ]
    assert permutation_entropy(WALK, dimension, delay, 150) == pytest.approx(expected, abs=1e-9)


def test_shannon_entropy_is_that_of_numpys_histogram():
    counts = [np.histogram(WALK[start : start + 100], "sturges")[0] for start in range(61)]
    expected = [stats.entropy(count, base=count.size) for count in counts]
    assert shannon_entropy(WALK, 100) == pytest.approx(expected)


@pytest.mark.parametrize("measure", Measure)
def test_every_measure_ignores_the_unit_and_has_no_score_for_a_constant(measure):
    counts = np.random.default_rng(1).poisson(3, 100).astype(float)
    persons, thousands = (read(measure, v, 60, 3, 12) for v in (counts, counts / 1000))
    assert persons.predictivity == pytest.approx(thousands.predictivity)
    assert np.all((persons.predictivity >= 0) & (persons.predictivity <= 1))
    assert np.isnan(read(measure, np.full(60, 7.0), 60, 3, 12).predictivity).all()


def test_a_large_dimension_allocates_no_cell_for_unseen_patterns():
    wpe(WALK, 11, 1)
    tracemalloc.start()
    score = wpe(WALK, 11, 1)[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0 < score < 1
    assert peak < 1e6  # 11! cells would take 319 MB


@pytest.mark.parametrize("dimension", [3, 7])
def test_rows_score_as_they_do_alone(dimension):
    rows = np.where(np.arange(160) % 37, WALK, np.nan).reshape(2, 80)
    expected = [wpe(row, dimension, 2)[0] for row in rows]
    assert wpe_of_rows(rows, dimension, 2) == pytest.approx(expected)


def test_noise_falls_inside_its_band_nine_times_in_ten_and_a_walk_above_it():
    noise = np.random.default_rng(2).normal(size=(300, 100))
    bands = np.array([chance_band(row, 3, 12, 100, seed=0) for row in noise])
    scores = 1 - wpe_of_rows(noise, 3, 12)
    assert np.mean((bands[:, 0] <= scores) & (scores <= bands[:, 1])) == pytest.approx(
        0.9, abs=0.05
    )
    assert 1 - wpe(WALK, 3, 1)[0] > chance_band(WALK, 3, 1, 160, seed=0)[1]


def test_the_share_of_ties_leaves_out_vectors_with_gaps():
    assert share_of_ties(np.array([1, 1, 2, 3, 4, 3, np.nan]), 3, 1) == 0.5


def test_tuning_finds_the_cycle_and_takes_a_larger_dimension_only_with_enough_data():
    def cycle(length):
        return np.resize(WALK[:9], length) + 0.01 * np.arange(length)

    assert (tune(cycle(400), 12).dimension, tune(cycle(400), 12).delay) == (3, 9)
    assert tune(cycle(2500), 12).dimension == 4
    assert tune(WALK[:10], 12) is None
