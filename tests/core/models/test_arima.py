import warnings

import numpy as np
import pytest
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.arima_process import arma_generate_sample
from statsmodels.tsa.statespace.sarimax import SARIMAX
from statsmodels.tsa.stattools import kpss as statsmodels_kpss

from tests.core.made import monthly
from tourcast_core.errors import FitError
from tourcast_core.models.arima.differencing import differences_needed, kpss
from tourcast_core.models.arima.engine import Order, Sample, estimate, estimate_grid
from tourcast_core.models.arima.family import Sarima
from tourcast_core.models.arima.likelihood import misfit, new_problem
from tourcast_core.models.arima.search import pack


def coefficients(problem):
    """In statsmodels' order and signs."""
    signs = (1, -1, 1, -1)
    return np.concatenate([signs[i] * problem.factors[i, : problem.shape[i]] for i in range(4)])


def simulated(seed, length=120):
    generator = np.random.default_rng(seed)
    noise = arma_generate_sample([1, -0.5], [1, 0.3], length, distrvs=generator.standard_normal)
    return 20 + 0.1 * np.arange(length) + 3 * np.sin(np.arange(length) * np.pi / 2) + noise


@pytest.mark.parametrize("seed", range(25))
def test_likelihood_equals_the_kalman_filters(seed):
    generator = np.random.default_rng(seed)
    p, q, big_p, big_q = (int(n) for n in generator.integers([1, 0, 0, 0], [4, 4, 3, 3]))
    p, q = (p, q) if seed % 2 else (q, p)
    season = int(generator.choice([4, 7, 12]))
    values = generator.normal(size=90)
    problem = new_problem(values[None].copy(), 0, (p, q, big_p, big_q, season))
    value = misfit(0.6 * generator.normal(size=p + q + big_p + big_q), problem)
    oracle = SARIMAX(
        values, order=(p, 0, q), seasonal_order=(big_p, 0, big_q, season), concentrate_scale=True
    )
    expected = oracle.loglike(coefficients(problem))
    assert -90 * (value + 0.5 * np.log(2 * np.pi * np.e)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("d", [0, 1, 2])
def test_grid_climbs_as_high_as_statsmodels(d):
    values = simulated(d)
    for ours in estimate_grid(Sample(values), Order(d=d, constant=d == 0)):
        with warnings.catch_warnings(action="ignore"):
            theirs = ARIMA(values, order=(ours.order.p, d, ours.order.q)).fit(cov_type="none")
        assert ours.log_likelihood > theirs.llf - 0.5, ours.order


@pytest.mark.parametrize("gaps", [[], [30, 31, 32, 77, 118]])
@pytest.mark.parametrize(
    "order",
    [
        Order(2, 0, 1, constant=True),
        Order(1, 1, 0, constant=True),
        Order(1, 0, 1, 0, 1, 1, 4, constant=True),
        Order(1, 1, 0, 1, 1, 0, 4),
    ],
    ids=str,
)
def test_forecasts_equal_statsmodels_with_regressors_and_gaps(order, gaps):
    regressor = np.random.default_rng(5).normal(size=128)
    values = simulated(3) + 2 * regressor[:120]
    values[gaps] = np.nan
    sample = Sample(values, regressor[None])
    fit = estimate(sample, order)
    ours = fit.predict(sample, 8)

    trend = np.arange(128.0) ** (order.d + order.seasonal_d)
    exogenous = np.column_stack([regressor, trend][: 1 + order.constant])
    seasonal = (order.seasonal_p, order.seasonal_d, order.seasonal_q, order.season)
    oracle = SARIMAX(
        values,
        exogenous[:120],
        (order.p, order.d, order.q),
        seasonal if order.season > 1 else (0, 0, 0, 0),
    )
    problem = new_problem(sample.columns(order), len(gaps), order.shape)
    misfit(pack(fit.free, order.shape), problem)
    names = [name for name in oracle.param_names if name.startswith(("ar.", "ma."))]
    oracle.enforce_stationarity = oracle.enforce_invertibility = False
    fixed = dict(zip(names, coefficients(problem), strict=True))
    with warnings.catch_warnings(action="ignore"), oracle.fix_params(fixed):
        theirs = oracle.fit(disp=False, method="powell", ftol=1e-12, xtol=1e-9)
    expected = theirs.get_forecast(8, exog=exogenous[120:])

    assert fit.log_likelihood == pytest.approx(theirs.llf, abs=0.02)
    assert ours.effects[0] == pytest.approx(theirs.params[0], abs=0.005)
    assert ours.mean == pytest.approx(expected.predicted_mean, abs=0.02)


def test_a_fixed_cycle_is_not_a_sound_fit():
    values = np.sin(np.arange(100.0)) + 1e-4 * np.random.default_rng(0).normal(size=100)
    assert not estimate(Sample(values), Order(p=2)).sound
    assert estimate(Sample(simulated(1)), Order(1, 1, 0)).sound


def test_orders_that_the_data_or_the_engine_cannot_carry_are_refused():
    with pytest.raises(FitError, match="too short"):
        estimate(Sample(simulated(0, 20)), Order(0, 1, 1, 0, 1, 1, 12))
    with pytest.raises(FitError, match="at most 3"):
        estimate(Sample(simulated(0)), Order(q=4))


def test_kpss_equals_statsmodels_and_finds_a_unit_root():
    noise = np.random.default_rng(1).normal(size=200)
    with warnings.catch_warnings(action="ignore"):
        assert kpss(noise.cumsum()) == pytest.approx(statsmodels_kpss(noise.cumsum(), nlags=3)[0])
    assert [differences_needed(noise, 2), differences_needed(noise.cumsum(), 2)] == [0, 1]


def test_the_stepwise_search_finds_a_simulated_airline_model():
    ar = np.convolve([1, -1], [1, *[0] * 11, -1])
    ma = np.convolve([1, -0.4], [1, *[0] * 11, -0.6])
    values = arma_generate_sample(ar, ma, 360, distrvs=np.random.default_rng(1).standard_normal)
    values += 20 * np.sin(np.arange(360) * np.pi / 6)
    values[[50, 200]] = np.nan
    found = Sarima().fit(monthly(values)).estimate
    assert (found.order.d, found.order.seasonal_d) == (1, 1)
    truth = estimate(Sample(values), Order(0, 1, 1, 0, 1, 1, 12))
    assert found.parameters <= truth.parameters + 1
    chosen = estimate(Sample(values), found.order)
    assert chosen.aicc <= truth.aicc
