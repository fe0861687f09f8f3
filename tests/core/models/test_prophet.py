import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from tourcast_core.errors import FitError
from tourcast_core.models.prophet import Prophet
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Series

FIT = """
import os, sys, numpy as np
def refuse(event, details):
    if event.startswith(("socket.connect", "socket.getaddrinfo", "socket.sendto")):
        os._exit(9)
sys.addaudithook(refuse)
from tourcast_core.models.prophet import Prophet
from tourcast_core.periods import Period
from tourcast_core.series import Series
Prophet().fit(Series("A", Period.parse("2000-01"), 50 + np.sin(np.arange(120.0) ** 2)))
print(sum(len(files) for _, _, files in os.walk(os.environ["TMPDIR"])))
"""


@pytest.mark.parametrize(
    ("frequency", "step", "length", "mode"),
    [
        (Frequency.MONTHLY, "MS", 120, "multiplicative"),
        (Frequency.MONTHLY, "MS", 120, "additive"),
        (Frequency.DAILY, "D", 800, "multiplicative"),
        (Frequency.YEARLY, "YS", 15, "multiplicative"),
    ],
)
def test_it_equals_a_direct_call_of_the_package(frequency, step, length, mode, tmp_path):
    times = np.arange(length)
    values = (500 + 3 * times) * (1 + 0.2 * np.sin(times * np.pi / 6)) + 9 * np.sin(times**2)
    values -= 600 * (mode == "additive")
    values[[0, 7, -1]] = np.nan
    dates = pd.date_range("2005-01-01", periods=length + 12, freq=step)
    first = Period.parse("2005-01-01") if frequency.in_days else Period.of(frequency, 2005)
    series = Series("Visitors", first, values)
    forecast = Prophet().fit(series).forecast(series, 12)

    import prophet

    yearly = "auto" if frequency is not Frequency.YEARLY else False
    direct = prophet.Prophet(seasonality_mode=mode, yearly_seasonality=yearly)
    direct.fit(pd.DataFrame({"ds": dates[:length], "y": values}), output_dir=tmp_path)
    expected = direct.predict(pd.DataFrame({"ds": dates[length:]}))
    assert forecast == pytest.approx(expected["yhat"].to_numpy(), rel=1e-10)


def test_it_logs_nothing_opens_no_connection_and_leaves_no_file(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", FIT], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "0\n", "")
    assert not list(tmp_path.iterdir())


def wave(first="2000-01"):
    return Series("A", Period.parse(first), 100 + np.arange(60) + np.sin(np.arange(60.0) ** 2))


def test_dates_past_those_of_nanosecond_timestamps_are_taken():
    now, late = wave(), wave("2400-01")
    assert Prophet().fit(late).forecast(late, 3) == pytest.approx(
        Prophet().fit(now).forecast(now, 3), rel=0.01
    )


def test_a_lost_temporary_folder_is_a_reason_and_no_crash(tmp_path, monkeypatch):
    Prophet().fit(wave())
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "swept away"))
    with pytest.raises(FitError, match=r"temporary folder \(No such file"):
        Prophet().fit(wave())


def test_stan_failing_to_start_is_not_blamed_on_the_data(monkeypatch):
    Prophet().fit(wave())
    start = subprocess.Popen

    def blocked(command, **options):
        if "method=optimize" in command:
            raise PermissionError(13, "Permission denied")
        return start(command, **options)

    monkeypatch.setattr(subprocess, "Popen", blocked)
    with pytest.raises(FitError, match=r"could not run.*Permission denied"):
        Prophet().fit(wave())


@pytest.mark.parametrize("frequency", [f for f in Frequency if f.season > 1])
def test_its_shortest_history_has_seasons_even_in_1800(frequency):
    steps = np.arange(Prophet().minimum_length(frequency))
    values = 100 + 10 * np.cos(2 * np.pi * steps / frequency.season) + np.sin(steps**2)
    assert "seasons" in Prophet().fit(Series("A", Period.of(frequency, 1800), values)).describe()


def test_fits_side_by_side_equal_those_made_in_turn():
    def forecast(series):
        return Prophet().fit(series).forecast(series, 3).tolist()

    panel = [wave().with_values(wave().values + 50 * k) for k in range(3)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(forecast, panel)) == list(map(forecast, panel))
