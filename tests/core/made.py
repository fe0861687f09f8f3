"""Small invented series for the tests."""

import numpy as np

from tourcast_core.analyses.forecast import ANALYSIS, ForecastSettings
from tourcast_core.periods import Period
from tourcast_core.series import Series


def monthly(values, first="2005-01", name="Market", **details):
    return Series(name, Period.parse(first), np.array(values, dtype=float), **details)


def seasonal(length=120, noise=0.02, growth=0.03, swing=0.3, seed=0):
    """Monthly values around 10,000 that peak in July."""
    months = np.arange(length)
    logs = growth * months / 12 + swing * np.cos((months - 6) * np.pi / 6)
    return 10_000 * np.exp(logs + noise * np.random.default_rng(seed).normal(size=length))


def closure(length, start, shut=18, climb=18, floor=0.02, ceiling=1.0):
    """Shares of the normal level: a closure, then a steady climb."""
    corners = [start - 1, start, start + shut - 1, start + shut + climb]
    return np.interp(np.arange(length), corners, [1, floor, floor, ceiling])


def forecast(*series, **settings):
    return ANALYSIS.run(series, ForecastSettings(**settings))


def path(*series, column="forecast", **settings):
    return forecast(*series, **settings).table().frame[column].to_numpy()


def said(result):
    return " ".join(note.text for note in result.notes)
