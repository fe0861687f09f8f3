import warnings

import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.exponential_smoothing.ets import ETSModel
from statsmodels.tsa.forecasting.theta import ThetaModel

from tests.core.made import monthly, seasonal
from tourcast_core.models.ets import recursion
from tourcast_core.models.ets.engine import Sample
from tourcast_core.models.ets.family import Ets, Theta
from tourcast_core.models.ets.recursion import ADDITIVE, DAMPED, MULTIPLICATIVE, NONE

VALUES = seasonal(72, noise=0.04) * np.exp(np.random.default_rng(1).normal(0, 0.02, 72).cumsum())
VALUES /= VALUES.mean()
WORDS = {NONE: None, ADDITIVE: "add", MULTIPLICATIVE: "mul", DAMPED: "add"}
FORMS = [
    (ADDITIVE, NONE, NONE),
    (MULTIPLICATIVE, ADDITIVE, NONE),
    (ADDITIVE, DAMPED, ADDITIVE),
    (MULTIPLICATIVE, NONE, ADDITIVE),
    (MULTIPLICATIVE, DAMPED, MULTIPLICATIVE),
]


def oracle(form):
    error, trend, season = (WORDS[part] for part in form)
    return ETSModel(pd.Series(VALUES), error, trend, form[1] == DAMPED, season, 12)


@pytest.mark.parametrize("form", FORMS)
def test_the_recursion_equals_statsmodels(form):
    ours = Sample(VALUES, 12).estimate(form)
    alpha, beta, gamma, phi, level, slope, *seasons = ours.parameters
    known = {
        "smoothing_level": alpha,
        "smoothing_trend": beta,
        "smoothing_seasonal": gamma,
        "damping_trend": phi,
        "initial_level": level,
        "initial_trend": slope,
    } | {f"initial_seasonal.{k}": value for k, value in enumerate(seasons[::-1])}
    model = oracle(form)
    theirs = model.smooth(np.array([known[name] for name in model.param_names]))
    assert ours.log_likelihood == pytest.approx(theirs.llf, abs=1e-3)
    assert ours.predict(VALUES, 11) == pytest.approx(theirs.forecast(11).to_numpy(), rel=1e-4)
    assert ours.residuals(VALUES) == pytest.approx(theirs.resid.to_numpy(), abs=1e-4)


@pytest.mark.parametrize("form", FORMS)
def test_the_peak_is_as_high_as_statsmodels(form):
    with warnings.catch_warnings(action="ignore"):
        theirs = oracle(form).fit(disp=False)
    assert Sample(VALUES, 12).estimate(form).log_likelihood > theirs.llf - 0.5


@pytest.mark.parametrize("form", FORMS)
def test_the_backward_pass_gives_the_gradient(form):
    values = np.where(np.arange(72) == 30, np.nan, VALUES)
    point = np.array([0.5, 0.4, 0.6, 0.9, 0.9, 0.002, *np.linspace(-0.1, 0.1, 12)])
    point[6:] += form[2] == MULTIPLICATIVE
    problem, gradient = recursion.new_problem(values, form, point), np.zeros(18)
    recursion._gradient(point, recursion._misfit(point, problem), gradient, problem)
    expected = [
        (recursion._misfit(point + step, problem) - recursion._misfit(point - step, problem)) / 2e-6
        for step in 1e-6 * np.eye(18)
    ]
    assert gradient == pytest.approx(expected, abs=1e-5)


def test_the_automatic_choice_finds_a_growing_season():
    fitted = Ets().fit(monthly(seasonal(180, growth=0.1)))
    assert fitted.describe().startswith(("ETS(M,A,M)", "ETS(M,Ad,M)"))


def test_theta_equals_statsmodels():
    values = 100 + np.random.default_rng(2).normal(1, 4, 60).cumsum()
    expected = ThetaModel(values, period=1, deseasonalize=False).fit().forecast(6)
    series = monthly(values)
    assert Theta().fit(series).forecast(series, 6) == pytest.approx(expected.to_numpy(), rel=2e-3)
