import numpy as np
import pytest

from tourcast_core.analyses import load
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Series


@pytest.fixture
def market():
    """Monthly arrivals from 2000, with a season, growth, noise and perhaps a closure."""

    def market(name="Market", months=180, noise=0.02, growth=0.04, closed=slice(0), seed=0):
        time = np.arange(months)
        logs = growth * time / 12 + 0.3 * np.sin(time * np.pi / 6)
        values = 1000 * np.exp(logs + np.random.default_rng(seed).normal(0, noise, months))
        values[closed] *= 0.02
        return Series(name, Period.of(Frequency.MONTHLY, 2000), values)

    return market


@pytest.fixture
def run():
    def run(id, series, progress=None, /, **settings):
        analysis = load(id)
        return analysis.run(series, analysis.settings(**settings), progress)

    return run
