from dataclasses import replace

import numpy as np
import pytest

from tourcast_core import analyses, combine, models
from tourcast_core.analyses.combine import ANALYSIS, CombineSettings
from tourcast_core.analyses.combine.study import open_case
from tourcast_core.backtest import Plan, backtest
from tourcast_core.combine.base import combined
from tourcast_core.errors import TourCastError
from tourcast_core.importing import read_file
from tourcast_core.periods import Frequency, Period
from tourcast_core.progress import Progress
from tourcast_core.series import Series

QUICK = tuple(id for id in combine.BY_ID if id not in ("mlp", "svr", "rbfn"))


def market(name="North", count=36, seed=0, frequency=Frequency.QUARTERLY):
    season = 1 + 0.2 * np.sin(2 * np.pi * np.arange(count) / frequency.season + 1)
    drift = np.random.default_rng(seed).normal(0.005, 0.03, count).cumsum()
    first = Period(frequency, 19_000) if frequency.in_days else Period.of(frequency, 2011)
    return Series(name, first, 200_000 * season * np.exp(drift))


def run(series, progress=None, methods=QUICK, **settings):
    return ANALYSIS.run(series, CombineSettings(methods=methods, **settings), progress)


def said(result):
    return " ".join(map(str, result.notes))


@pytest.fixture(scope="module")
def study():
    return run([market(), market("South", seed=1)], horizon=(1, 3))


def test_the_main_table_has_means_by_size_over_all_eleven_sets(study):
    errors, sets = study.table().frame, study.table("sets").frame
    assert list(errors.columns[:4]) == ["series", "method", "size", "mape"]
    own = sets.query("series == 'North' and method == 'gfcm' and horizon == 3")
    assert own["size"].value_counts().to_dict() == {2: 6, 3: 4, 4: 1}
    where = "series == 'North' and method == 'gfcm' and horizon == 3"
    by_size = own.groupby("size").mape
    assert errors.query(where).mape.tolist() == pytest.approx(by_size.mean().tolist())
    assert study.table("worst").frame.query(where).mape.tolist() == by_size.max().tolist()


def test_the_naive_forecast_stands_in_every_table_of_methods(study):
    for table in study.tables:
        assert ("naive" in table.frame.method.tolist()) == (table.id != "weights")
        assert set(table.frame.method) <= set(
            next(c for c in table.columns if c.key == "method").names
        )


def test_mape_is_in_per_cent_at_that_step_alone_on_the_last_sixty_per_cent(study):
    series, model = market(), models.BY_ID["naive"].model
    pasts = [series.part(0, target - 2) for target in range(20, 36)]
    forecasts = np.array([model.fit(past).forecast(past, 3)[-1] for past in pasts])
    row = study.table().frame.query("series == 'North' and method == 'naive' and horizon == 3")
    assert row.mape.item() == pytest.approx(100 * np.abs(forecasts / series.values[20:] - 1).mean())


@pytest.mark.parametrize("step", [1, 3])
def test_windows_and_weights_know_nothing_after_the_first_test_origin(step):
    series, settings, firsts = market(), CombineSettings(methods=QUICK), []
    origin = 21 - step
    changed = series.values * np.where(np.arange(36) < origin, 1, np.linspace(2, 0.8, 36))
    for each in (series, series.with_values(changed)):
        case = open_case(each, step, settings, Progress())
        for id, combiner in settings.combiners.items():
            case.try_combiner(id, combiner, Progress())
        assert case.holdout.origin == origin
        firsts.append([trial.forecasts[case.tested][0] for trial in case.trials])
    assert firsts[0] == pytest.approx(firsts[1], rel=1e-12)


def test_every_method_is_tried_unless_some_are_chosen():
    result = run([market()], methods=(), members=("gm", "theta"))
    assert set(result.table().frame.method) == {"naive", "gm", "theta", *combine.BY_ID}


def test_the_adopted_forecast_is_the_winner_with_its_members():
    series, team = market(), ("snaive", "theta", "gm")
    result = run([series], methods=("sa",), members=team[::-1])
    step = result.follow_ups[0]
    assert (step.changes["model"], set(step.changes["members"])) == ("sa", set(team))
    analysis = analyses.load(step.analysis)
    adopted = analysis.run([series], analysis.settings(**step.changes, horizon=4)).table().frame
    alone = [models.BY_ID[id].model.fit(series).forecast(series, 4) for id in team]
    assert adopted.forecast.tolist() == pytest.approx(np.mean(alone, axis=0))
    assert np.all((adopted.lo80 < adopted.forecast) & (adopted.forecast < adopted.hi80))


@pytest.mark.parametrize("method", ["gfcm", "tv-gfcm"])
def test_the_adopted_forecast_combines_as_the_study_does(method):
    series = market(count=30)
    step = run([series], methods=(method,)).follow_ups[0]
    analysis = analyses.load(step.analysis)
    adopted = analysis.run([series], analysis.settings(**step.changes, horizon=2)).table().frame
    plan = Plan(tuple(range(1, 31)), 2, tuple(range(30, 0, -8)))
    combiner = CombineSettings().combiners[method]
    forms = [combiner.member(models.BY_ID[id].model) for id in CombineSettings().team]
    expected = combined([backtest(series, form, plan) for form in forms], combiner).forecasts[-1]
    assert adopted.forecast.tolist() == pytest.approx(expected)


def test_the_winner_is_named_and_offered(study):
    whole = study.table().frame.query("size == 4")
    winner = whole.groupby("method").mape.mean().idxmin()
    assert study.follow_ups[0].changes["model"] == winner
    assert f"Over all 4 tests, {combine.TITLES[winner]} was the best" in said(study)
    assert study.chart("ranks").y.categories[0] in study.chart("ranks").finding


def test_what_the_forecast_could_not_repeat_is_not_offered():
    assert run([market()], methods=("dmsfe",)).follow_ups
    assert not run([market()], methods=("dmsfe",), discount=0.5).follow_ups


def test_series_that_cannot_be_tested_are_named_and_the_rest_go_on():
    flows = replace(market("Flows"), values=market().values - 220_000)
    result = run([market(), market("New", 5), flows, replace(market("Shut"), values=np.zeros(36))])
    assert set(result.table().frame.series) == {"North"}
    warned = {note.series: note.text for note in result.notes if note.warning}
    assert "needs 10 quarters" in warned["New"]
    assert "negative values" in warned["Flows"]
    assert "zero" in warned["Shut"]


def test_a_closure_is_not_scored_unless_asked():
    series = market(count=240, frequency=Frequency.MONTHLY)
    values = series.values.copy()
    values[190:205] *= 0.01
    usual, asked = (
        run([series.with_values(values)], methods=("sa",), score_closures=flag)
        for flag in (False, True)
    )
    assert "15 months when a shock all but closed" in said(usual)
    assert "all but closed" not in said(asked)
    assert asked.table().frame.mape[0] > 2 * usual.table().frame.mape[0]


@pytest.mark.parametrize(
    ("frequency", "count", "step"),
    [(Frequency.YEARLY, 10, 1), (Frequency.DAILY, 400, 14), (Frequency.MONTHLY, 40, 12)],
)
def test_other_calendars_and_short_series(frequency, count, step):
    errors = run([market(count=count, frequency=frequency)], horizon=step).table().frame
    assert set(errors.method) >= set(QUICK)
    assert errors.mape.between(0, 60).all()


def test_zeros_and_gaps():
    values = market().values * np.resize([0, 1, 1, 1], 36)
    values[[13, 26]] = np.nan
    result = run([market().with_values(values)])
    assert result.table().frame.wape.between(0, 30).all()
    assert "judged by the weighted error" in said(result)
    assert "1 quarter with a missing value" in said(result)


def test_a_constant_series_has_no_error():
    result = run([market().with_values(np.full(36, 70.0))], methods=(), members=("gm", "fgm"))
    assert result.table().frame.mape.max() < 0.5


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"members": "gm"}, "at least two"), ({"test_from": "2030"}, "2013-Q1 and 2019-Q3")],
)
def test_bad_settings_say_what_to_do(settings, message):
    with pytest.raises(TourCastError, match=message):
        run([market()], **settings)


def test_single_model_errors_are_of_the_size_of_the_papers(shared):
    markets = read_file(shared / "data" / "panels" / "taiwan.csv").series[:6]
    result = run(markets, methods=("sa",), scale="quarterly", until="2019-12")
    means = result.table("summary").frame.query("size == 1").set_index("method").log_mape
    paper = {"gm": 2.300, "ngbm": 2.582, "fgm": 2.518, "fngbm": 2.431}
    assert means[list(paper)].to_dict() == pytest.approx(paper, rel=0.25)
