import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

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


def test_it_equals_a_direct_call_of_the_package(tmp_path):
    months = np.arange(120)
    values = (500 + 3 * months) * (1 + 0.2 * np.sin(months * np.pi / 6)) + 9 * np.sin(months**2)
    values[40] = np.nan
    series = Series("Visitors", Period.of(Frequency.MONTHLY, 2005), values)
    forecast = Prophet().fit(series).forecast(series, 12)

    import prophet

    frame = pd.DataFrame({"ds": pd.date_range("2005-01-01", periods=120, freq="MS"), "y": values})
    direct = prophet.Prophet(seasonality_mode="multiplicative").fit(frame, output_dir=tmp_path)
    expected = direct.predict(direct.make_future_dataframe(12, "MS", include_history=False))
    assert forecast == pytest.approx(expected["yhat"].to_numpy(), rel=1e-12)


def test_it_logs_nothing_opens_no_connection_and_leaves_no_file(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", FIT], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "0\n", "")
    assert not list(tmp_path.iterdir())
