import threading
from dataclasses import replace

import numpy as np
import pytest

from tourcast_core.errors import Cancelled, FitError, TourCastError
from tourcast_core.export import export
from tourcast_core.models.prophet import Prophet
from tourcast_core.periods import Frequency, Period
from tourcast_core.progress import Progress


def test_errors_are_those_worked_out_by_hand(run, market):
    values = market(months=60).values
    row = run("validate", [market(months=60)], models="snaive", window=36).table().frame.iloc[0]
    starts = range(13)
    actual = np.array([values[s + 36 : s + 48] for s in starts])
    misses = np.array([values[s + 24 : s + 36] for s in starts]) - actual
    usual = [np.abs(values[s + 12 : s + 36] - values[s : s + 24]).mean() for s in starts]
    assert row["windows"] == 13
    assert row["rmspe"] == pytest.approx(np.sqrt(((misses / actual) ** 2).mean(1)).mean())
    assert row["nrmse"] == pytest.approx((np.sqrt((misses**2).mean(1)) / actual.mean(1)).mean())
    assert row["mase"] == pytest.approx((np.abs(misses).mean(1) / usual).mean())


def test_a_window_scores_the_same_however_many_are_tried_and_whatever_comes_later(run, market):
    def windows(**settings):
        result = run("validate", [market()], models="cir", window=60, **settings)
        return result.table("windows").frame.set_index("period")

    every = windows()
    for some in (windows(most_windows=10), windows(until="2010-12")):
        assert 1 < len(some) < len(every)
        for column in ("rmspe", "wpe_predictivity", "psi_max"):
            assert some[column].tolist() == pytest.approx(every[column][some.index].tolist())


def test_a_seasonal_model_beats_the_papers_arima_significantly(run, market):
    series = [market(str(seed), 130, seed=seed) for seed in range(2)]
    result = run("validate", series, models=("sarima", "arima"), window=72)
    pooled = result.table("tests").frame.iloc[0]
    assert pooled["series"] == "All series"
    assert pooled["statistic"] < 0
    assert pooled["p_value"] < 0.05


def test_short_series_and_failed_fits_are_named_and_the_rest_go_on(run, market):
    flows = market("Flows").with_values(market().values - 1500)
    result = run("validate", [market(), market("Short", 30), flows], models="cir", window=60)
    assert result.table().frame["windows"].tolist() == [109, 0]
    assert {note.series for note in result.notes if note.warning} == {"Short", "Flows"}
    with pytest.raises(TourCastError, match="needs 72 months"):
        run("validate", [market("Short", 30)], window=60)


def test_the_dummy_helps_arimax_through_a_shock_and_is_labelled_hindsight(run, market):
    result = run("disruption", [market(closed=slice(120, 138))], models=("arimax", "arima"))
    errors = result.table("errors").frame.set_index("model")["mase"]
    assert errors["arimax"] < errors["arima"]
    assert result.table("windows").frame["period"][0] == "2009-12"
    assert "after the fact" in result.notes[0].text


def test_prophets_windows_run_side_by_side_and_cancelling_does_not_wait(run, market, monkeypatch):
    statuses, finished, fits = [], [], iter(range(99))
    progress, release = Progress(statuses.append, workers=2), threading.Event()
    both_running = threading.Barrier(2, progress.cancel)

    def estimate(self, history):
        if next(fits) < 2:
            release.wait(0.06)  # long enough for progress to be reported
        else:
            both_running.wait(30)
            finished.append(release.wait(30))
        raise FitError("a stand-in")

    monkeypatch.setattr(Prophet, "estimate", estimate)
    with pytest.raises(Cancelled):
        run("validate", [market(seed=99)], progress, models="prophet")
    assert not finished
    release.set()
    assert any(status.seconds_left for status in statuses)


def test_the_study_gathers_every_part_and_exports(run, market, tmp_path):
    series = [market(str(k), 150, 0.02 * k, closed=slice(110, 122), seed=k) for k in range(1, 5)]
    result = run("study", series, models=("arima", "cir"), focus="2")
    parts = {"scores", "advice", "tune", "lengths", "shock", "models", "arima"}
    assert {table.id.split("-")[0] for table in result.tables} == parts
    assert all(len(table.frame) for table in result.tables)
    assert all(chart.finding and "nan" not in chart.finding for chart in result.charts)
    assert result.table("tune-grid").frame.equals(run("tune", series[1:2]).table("grid").frame)
    export(replace(result, charts=result.charts[:1]), tmp_path / "study.xlsx")
    assert (tmp_path / "study.xlsx").stat().st_size > 50_000


@pytest.mark.parametrize(
    ("frequency", "length"),
    [
        ("monthly", 1),
        ("monthly", 17),
        ("monthly", 70),
        ("yearly", 30),
        ("daily", 200),
        ("weekly", 170),
    ],
)
def test_the_study_takes_awkward_data(run, market, frequency, length):
    values, time = market(months=length).values, np.arange(length)
    kinds = {
        "Plain": values,
        "Gappy": np.where(time % 9 == 4, np.nan, values),
        "Shut": np.where(time % 12 < 7, 0, values),
        "Zero": 0 * values,
        "Net": values - 1100,
    }
    scale = Frequency(frequency)
    first = Period(scale, 18_000 if scale.in_days else 1990 * 12)
    series = [market(name).with_values(one, first) for name, one in kinds.items()]
    result = run("study", series, models=("snaive", "cir"), focus="Shut")
    assert result.table().frame["series"].tolist() == list(kinds)
    for table in result.tables:
        assert not np.isinf(table.frame.select_dtypes(float).to_numpy()).any()
    assert not [chart.finding for chart in result.charts if "nan" in chart.finding]


def test_a_closure_in_the_test_periods_is_pointed_out_with_a_way_round_it(run, market):
    series = [market(closed=slice(120, 138))]
    changes = run("validate", series, models="snaive", window=60).follow_ups[0].changes
    assert changes == {"until": "2009-12"}
    calm = run("validate", series, models="snaive", window=60, **changes)
    assert calm.table().frame["rmspe"][0] < 0.1
    assert not calm.follow_ups


def test_having_no_shock_is_an_answer_and_one_can_be_set(run, market):
    assert run("disruption", [market()]).table().frame["shock"].tolist() == ["none found"]
    result = run("disruption", [market()], models="cir", shock_start="2010-Q2")
    assert result.table("shocks").frame["shock"].tolist() == ["2010-04 to 2011-03"]
