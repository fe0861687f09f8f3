"""The paper's own figures, from the table that it used."""

import pandas as pd
import pytest

from tourcast_core.importing import read_file


@pytest.fixture(scope="module")
def printed(shared):
    return pd.read_csv(shared / "reference" / "predictivity_tables.csv", index_col="series")


@pytest.fixture(scope="module")
def states(workbook, printed):
    series = {one.name: one for one in read_file(workbook).series}
    return [series[name] for name in printed.index]


@pytest.mark.parametrize("window", [144, 288])
def test_the_scores_of_table_6(run, states, printed, window):
    found = run("predictivity", states, until="2019-01", window=window).table().frame.round(4)
    assert found["wpe_predictivity"].tolist() == printed[f"wpe_{window}"].tolist()
    assert found["psi_max"].tolist() == printed[f"psi_max_{window}"].tolist()


@pytest.mark.parametrize(("scale", "window"), [("quarterly", 48), ("half-yearly", 24)])
def test_the_scores_of_table_8(run, states, printed, scale, window):
    result = run("predictivity", states, until="2019-01", year_start=2, scale=scale, window=window)
    expected = printed[f"wpe_{scale.replace('-', '_')}_{window}"]
    assert result.table().frame["wpe_predictivity"].round(4).tolist() == expected.tolist()


def test_figure_1(run, states):
    best = run("tune", states[:1], until="2024-10").table().frame.iloc[0]
    assert (best["dimension"], best["delay"], round(best["wpe"], 3)) == (3, 12, 0.772)


@pytest.mark.parametrize("window", [144, 288])
def test_the_errors_of_table_6(run, states, printed, window):
    result = run("validate", states, until="2020-01", models="arima", window=window, horizon=12)
    found, erratic = result.table().frame.set_index("series"), ["Tas", "NT"]
    expected = printed[f"arima_rmspe_{window}"].drop(erratic)
    assert found["rmspe"].drop(erratic).tolist() == pytest.approx(expected.tolist(), rel=0.1)
    assert (found["rmspe"][erratic] < 0.6).all()
    assert found["wpe_predictivity"].round(4).tolist() == printed[f"wpe_{window}"].tolist()


def test_table_12(run, states):
    dates = {"until": "2024-10", "shock_start": "2020-03", "shock_end": "2022-06"}
    first = run("disruption", states[:1], **dates).table().frame.iloc[0]
    assert (first["model"], first["pairs"]) == ("arimax", 45)
    assert (first["kendall"], first["spearman"]) == pytest.approx((-0.5879, -0.7611), abs=0.08)
