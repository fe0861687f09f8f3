import io

import numpy as np
import pandas as pd
import pytest

from tourcast_core import api
from tourcast_core.cli import data_commands, main
from tourcast_core.errors import TourCastError

MONTHS = pd.period_range("2015-01", periods=60, freq="M")


@pytest.fixture
def wide():
    noise = np.random.default_rng(1).lognormal(0, 0.05, (60, 2))
    season = 1000 + 300 * np.sin(np.arange(60) * np.pi / 6)[:, None]
    return pd.DataFrame(season * noise * [1, 0.05], MONTHS, ["Japan", "Occupancy rate (%)"])


def long(wide):
    table = wide.rename_axis(index="period", columns="series").stack().rename("value")
    return table.reset_index()


SHAPES = {
    "month starts": lambda f: f.to_timestamp(),
    "month ends": lambda f: f.to_timestamp(how="end"),
    "a time zone": lambda f: f.to_timestamp().tz_localize("Asia/Tokyo"),
    "text": lambda f: f.set_axis(f.index.astype(str)),
    "month names": lambda f: f.set_axis(f.index.strftime("%b %Y")),
    "newest first": lambda f: f.iloc[::-1],
    "a period column": lambda f: f.reset_index(names="period"),
    "nullable": lambda f: f.astype("Float64"),
    "long": long,
    "long dates": lambda f: long(f.to_timestamp()),
    "long in its index": lambda f: long(f).set_index(["series", "period"]),
    "as read": api.read,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_holds_the_same_figures_to_the_last_bit(wide, shape):
    wide.iloc[7, 0] = np.nan
    table = api.read(SHAPES[shape](wide))
    back = table.pivot(index="period", columns="series", values="value")
    assert list(back.index) == list(MONTHS.astype(str))
    np.testing.assert_array_equal(back[wide.columns], wide)
    assert list(table["kind"].unique()) == ["count", "rate"]


@pytest.mark.parametrize(
    ("index", "first", "last"),
    [
        (pd.Index(range(2001, 2007)), "2001", "2006"),
        (pd.date_range("2001", periods=6, freq="YE"), "2001", "2006"),
        (pd.date_range("2001", periods=6, freq="QE"), "2001-Q1", "2002-Q2"),
        (pd.date_range("2001", periods=6, freq="D"), "2001-01-01", "2001-01-06"),
        (pd.period_range("2001Q2", periods=6, freq="Q"), "2001-Q2", "2002-Q3"),
        (pd.period_range("2001Q2", periods=6, freq="Q-JUN"), "2000/01-Q2", "2001/02-Q3"),
        (pd.period_range("2001", periods=6, freq="Y-MAR"), "2000/01", "2005/06"),
        (pd.period_range("2024-01-03", periods=6, freq="W"), "2024-01-01", "2024-02-05"),
    ],
)
def test_calendars(index, first, last):
    table = api.read(pd.Series(range(2010, 2016), index))
    assert list(table["period"].iloc[[0, -1]]) == [first, last]
    assert list(table["value"]) == list(range(2010, 2016))


@pytest.mark.parametrize("as_dates", [False, True])
def test_each_series_of_a_long_table_has_its_own_frequency(as_dates):
    parts = []
    for name in "MQY":
        periods = pd.period_range("2001", periods=24, freq=name)
        periods = periods.to_timestamp() if as_dates else periods.astype(str)
        parts.append(pd.DataFrame({"series": name, "period": periods, "value": 1.0}))
    last = api.read(pd.concat(parts)).groupby("series")["period"].last()
    assert list(last) == ["2002-12", "2006-Q4", "2024"]


@pytest.mark.parametrize("command", ["forecast", "predictivity"])
def test_the_figures_are_those_of_the_command_line(wide, command, tmp_path, capfdbinary):
    wide.to_csv(path := tmp_path / "data.csv", index_label="Month")
    assert main([command, str(path), "--until", "2019-06"], data_commands(), print) == 0
    printed = pd.read_csv(io.BytesIO(capfdbinary.readouterr().out))
    figures = printed.select_dtypes("number").columns
    for data in (wide, path, api.read(path)):
        table = getattr(api, command)(data, until=pd.Period("2019-06"))
        assert list(table) == list(printed)
        np.testing.assert_allclose(table[figures].astype(float), printed[figures], rtol=1e-12)


def test_rows_are_dictionaries_and_numpy_numbers_are_numbers(wide):
    shock = {"since": "2017-01", "until": "2017-03"}
    result = api.run("forecast", wide, horizon=np.int64(3), series="japan", shocks=[shock])
    assert len(result.table().frame) == 3
    assert result.provenance.settings.shocks[0].until == "2017-03"


def test_a_series_that_is_left_out_is_warned_of(wide):
    with pytest.warns(api.TourCastWarning, match="Nobody"):
        table = api.forecast(wide.assign(Nobody=np.nan), model="naive")
    assert set(table["series"]) == set(wide)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda f: f.reset_index(drop=True), "no periods"),
        (lambda f: f.assign(Note="x"), "“Note” does not hold numbers"),
        (lambda f: f.assign(Bad=np.inf), "infinity"),
        (lambda f: pd.concat([f, f]), "two rows for 2015-01"),
        (lambda f: pd.concat([long(f), long(f)]), "Japan has two rows"),
        (lambda f: pd.concat([f, f], axis=1), "two columns"),
        (lambda f: f.set_axis(pd.date_range("2020", periods=60, freq="h")), "two rows"),
        (lambda f: f.set_axis([*MONTHS[:-1].astype(str), "Total"]), "“Total”"),
        (lambda f: f.iloc[:2].set_axis(["01/02/2020", "02/01/2020"]), "could be"),
        (lambda f: f.iloc[:0], "empty"),
        (lambda f: f.to_numpy(), "DataFrame"),
    ],
)
def test_what_is_ambiguous_is_refused(wide, spoil, message):
    with pytest.raises(TourCastError, match=message):
        api.read(spoil(wide))


def test_unknown_names_are_refused(wide):
    with pytest.raises(TourCastError, match=r"no setting “horizn”.*horizon"):
        api.forecast(wide, horizn=3)
    with pytest.raises(TourCastError, match="no analysis"):
        api.run("forcast", wide)
