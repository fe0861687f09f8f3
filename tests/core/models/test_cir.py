import numpy as np
import pytest

from tourcast_core.errors import FitError
from tourcast_core.models.cir import Cir, FittedCir
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Series


def monthly(values):
    return Series("Visitors", Period.of(Frequency.MONTHLY, 2000), np.array(values, dtype=float))


def simulate(speed, level, volatility, start, steps, paths):
    """By the exact transition law, a scaled non-central chi-square."""
    generator, rows = np.random.default_rng(0), [np.full(paths, start)]
    scale = volatility**2 * -np.expm1(-speed) / (4 * speed)
    for _ in range(steps):
        centre = rows[-1] * np.exp(-speed) / scale
        rows.append(
            scale * generator.noncentral_chisquare(4 * speed * level / volatility**2, centre)
        )
    return np.array(rows).T


@pytest.mark.parametrize("truth", [(0.1, 100.0, 1.5), (0.7, 5000.0, 30.0), (0.3, 2.0, 0.9)])
def test_known_parameters_are_recovered(truth):
    fits = [Cir(years=300).fit(monthly(path)) for path in simulate(*truth, truth[1], 3000, 20)]
    found = np.mean([(fit.speed, fit.level, fit.volatility) for fit in fits], axis=0)
    assert found == pytest.approx(truth, rel=0.04)


def test_the_forecast_is_the_mean_of_simulated_paths_even_after_a_gap():
    expected = simulate(0.2, 100.0, 2.0, 30.0, 7, 20_000).mean(axis=0)
    forecast = FittedCir(0.2, 100.0, 2.0).forecast(monthly([50, 30, np.nan]), 6)
    assert forecast == pytest.approx(expected[2:], rel=0.01)


def test_growth_becomes_a_drift_and_a_fall_stops_at_zero():
    rising, falling = monthly(100 * 1.05 ** np.arange(40)), monthly(np.arange(40, 0, -1))
    steps = np.diff(Cir().fit(rising).forecast(rising, 120))
    assert steps == pytest.approx(steps[0], rel=1e-3)
    assert Cir().fit(falling).forecast(falling, 120).min() >= 0


def test_negative_values_are_refused_with_a_reason():
    with pytest.raises(FitError, match="below zero"):
        Cir().fit(monthly(np.arange(-5, 20)))
