from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.made import closure, forecast, monthly, said, seasonal
from tourcast_core.analyses.outlook import ANALYSIS, OutlookSettings, planned
from tourcast_core.errors import TourCastError
from tourcast_core.export import export
from tourcast_core.models.base import Model
from tourcast_core.periods import Frequency, Period
from tourcast_core.planning.overrides import Override
from tourcast_core.planning.scenarios import RecoveryPath, WhatIf
from tourcast_core.planning.targets import Target, Visit
from tourcast_core.planning.totals import Total
from tourcast_core.progress import Progress
from tourcast_core.project import History, Project, Source
from tourcast_core.series import Kind, Series
from tourcast_core.settings import fields_of

# From 2012-01 to 2024-06, shut from 2020-03, and back to nine tenths.
SHARES = closure(150, 98, ceiling=0.9)
A, B, C, D = (np.round(k * seasonal(150, seed=k, swing=0.1 * k) * SHARES) for k in range(1, 5))


def named(**columns):
    return tuple(monthly(values, "2012-01", name) for name, values in columns.items())


PANEL = named(a=A, b=B, c=C, Total=A + B + C + 0.2 * D)


def run(series=PANEL, **chosen):
    return ANALYSIS.run(series, OutlookSettings(**chosen))


def cells(result, table="outlook", column="value"):
    return result.table(table).frame.set_index(["series", "period"])[column]


def test_years_are_actuals_and_then_the_same_forecast_as_everywhere():
    result, months = run(), cells(forecast(*PANEL), "forecast", "forecast")
    values, status = cells(result), cells(result, column="status")
    assert values["a", "2013"] == A[12:24].sum()
    assert values["Other", "2019"] == pytest.approx(0.2 * D[84:96].sum())
    assert values["Total", "2024"] == pytest.approx(
        PANEL[3].values[-6:].sum() + months["Total"][:6].sum()
    )
    assert values["b", "2025"] == pytest.approx(months["b"][6:18].sum())
    assert list(status["a"][-4:]) == ["Actual", "Part actual", "Forecast", "Forecast"]
    assert cells(result, column="lo80")["a", "2025"] < values["a", "2025"]


def test_the_remainder_can_be_asked_for_and_has_its_charts():
    whole = run()
    alone = ANALYSIS.run(PANEL, OutlookSettings(series=("other",)))
    assert cells(alone).to_dict() == cells(whole)[["Other"]].to_dict()
    assert alone.chart().title == whole.chart("other", "Total").title == "Other: outlook"
    assert alone.chart().finding == whole.chart("other", "Total").finding
    both = ANALYSIS.run(PANEL, OutlookSettings(series=("Other", "a")))
    assert list(both.table("volume").frame["series"]) == ["a", "Other"]
    with pytest.raises(TourCastError, match="no series “Other”"):
        ANALYSIS.run(PANEL[:3], OutlookSettings(series=("Other",)))


def test_a_remainder_comes_after_all_that_is_beneath_its_total():
    series = named(Total=A + B + C + 0.01 * D, c=C, X=A + B, a=A, b=B)
    names = run(series).table("volume").frame["series"]
    assert list(names) == ["Total", "c", "X", "a", "b", "Other"]


@pytest.mark.parametrize(
    "slip", [{"targets": (Target(series="z", year="2025", value=1),)}, {"base_year": "2019-03"}]
)
def test_a_slip_is_refused_before_anything_is_forecast(slip):
    stages = []
    with pytest.raises(TourCastError):
        ANALYSIS.run(named(a=A[:77]), OutlookSettings(**slip), Progress(stages.append))
    assert {status.stage for status in stages} == {"Preparing the series"}


def test_the_forecasts_years_are_the_outlooks():
    series = named(a=A[:144])
    years, result = forecast(*series).table("years").frame, run(series)
    ahead = result.table().frame.tail(2)
    for key in ("lo80", "hi95", "change"):
        assert years[key].to_numpy() == pytest.approx(ahead[key].to_numpy())


def test_the_base_year_is_before_the_shock_and_growth_on_a_collapse_is_withheld():
    result = run()
    assert cells(result, column="of_base")["a", "2023"] == A[132:144].sum() / A[84:96].sum()
    assert np.isnan(cells(result, column="change")["a", "2022"])
    assert cells(result, column="remark")["a", "2022"] == "Growth not meaningful"
    assert cells(result, column="change")["a", "2020"] < -0.7


def test_fiscal_years_and_quarters():
    assert cells(run(year_start=7))["a", "2018/19"] == A[78:90].sum()
    result = run(year_start=7, by="quarterly")
    assert cells(result, column="of_base")["a", "2023/24-Q4"] == A[-3:].sum() / A[87:90].sum()
    with pytest.raises(TourCastError, match="such as 2018/19"):
        run(year_start=7, base_year="2019")


def test_a_yearly_override_keeps_the_seasons_and_the_total_follows():
    chosen = OutlookSettings(overrides=(Override(series="A", period="2025", value=2e5),))
    a, b, _, _, total = planned(PANEL, chosen)
    assert a.final[6:18] == pytest.approx(a.model[6:18] * 2e5 / a.model[6:18].sum())
    assert a.final[:6] == pytest.approx(a.model[:6])
    assert b.final == pytest.approx(b.model)
    assert total.final - total.model == pytest.approx(a.final - a.model, abs=1e-6)
    assert np.all((a.lo80 < a.final) & (a.final < a.hi80))


def test_overrides_of_a_total_its_part_and_a_month_all_stand_in_any_order():
    rows = (
        Override(series="Total", period="2025", value=1e6, reason="Board"),
        Override(series="a", period="2025", percent=10),
        Override(series="a", period="2025-03", value=5.0),
    )
    result = run(overrides=rows)
    assert cells(result)["Total", "2025"] == pytest.approx(1e6)
    assert cells(result)["a", "2025"] == pytest.approx(
        1.1 * cells(result, column="model")["a", "2025"]
    )
    assert cells(result, column="reason")["Total", "2025"] == "Board"
    assert cells(run(overrides=rows, by="monthly"))["a", "2025-03"] == pytest.approx(5)
    assert cells(run(overrides=rows[::-1])).equals(cells(result))
    assert cells(ANALYSIS.run(PANEL, OutlookSettings(overrides=rows, series="b")))["b"].equals(
        cells(result)["b"]
    )


@pytest.mark.parametrize(
    ("period", "words"),
    [("2019", "now known"), ("2024", "leave room"), ("2040", "beyond"), ("2025-01-05", "whole")],
)
def test_an_override_that_cannot_stand_says_why_and_alters_no_actual(period, words):
    result = run(overrides=(Override(series="a", period=period, value=1.0),))
    assert words in said(result)
    assert cells(result)["a", "2019"] == A[84:96].sum()
    assert cells(result)["a", "2024"] >= A[-6:].sum()


def test_a_shut_market_reopens_with_its_seasons():
    shut = monthly(np.append(seasonal(96), np.zeros(12)))
    (one,) = planned(
        [shut], OutlookSettings(overrides=(Override(series="Market", period="2015", value=1e5),))
    )
    assert one.final[12:].sum() == pytest.approx(1e5)
    assert one.final[12:].argmax() == 6


def test_scenarios_reach_their_share_and_leave_the_outlook_alone():
    result = run(
        recoveries=(RecoveryPath(name="Low", by="2025", share=70),),
        what_ifs=(
            WhatIf(name="Route", series="b", since="2025-07", extra=100),
            WhatIf(name="Closure", series="a", since="2025", until="2025", percent=-100),
        ),
    )
    table = result.table("scenarios").frame.set_index(["series", "period"])
    total, a = table.loc["Total"], table.loc["a"]
    assert total["scenario: Low"]["2026"] == pytest.approx(0.7 * total["no_shock"]["2026"])
    assert list(total["scenario: Route"] - total["value"]) == pytest.approx([0, 600, 1200])
    assert a["scenario: Closure"]["2025"] == 0
    assert result.table().frame.equals(run().table().frame)


def test_the_loss_is_near_what_the_shock_took():
    lost = run().table("lost").frame.set_index("series")["lost"]
    assert lost["b"] == pytest.approx((B / SHARES - B).sum(), rel=0.15)
    assert lost.drop("Total").sum() == pytest.approx(lost["Total"])


def test_the_chance_of_a_target_agrees_with_the_range():
    row = run().table().frame.set_index(["series", "period"]).loc["a", "2025"]
    targets = [Target(series="a", year="2025", value=row[key]) for key in ("lo80", "value", "hi80")]
    chances = run(targets=targets).table("targets").frame["chance"]
    assert list(chances) == pytest.approx([0.9, 0.5, 0.1], abs=0.06)


def test_spend_is_each_market_at_its_own_rate_and_the_total_is_their_sum():
    visits = Visit(nights=5, spend=100), Visit(spend=300, series="a"), Visit(nights=6, since="2026")
    result = run(visits=visits)
    values, spend, nights = (cells(result, "value", key) for key in ("value", "spend", "nights"))
    assert spend["Total", "2025"] == pytest.approx(
        100 * values["Total", "2025"] + 200 * values["a", "2025"]
    )
    assert list((nights / values)["b"][-2:]) == pytest.approx([5, 6])


def test_a_late_market_has_no_invented_years_and_the_total_says_so():
    late = monthly(C[60:], "2017-01", "c")
    result = run((*named(a=A, b=B), late, *named(Total=A + B + C)))
    assert cells(result)["c"].index[0] == "2017"
    assert cells(result)["Other", "2016"] == C[48:60].sum()
    assert "c (from 2017-01)" in said(result)


def test_planning_refits_nothing(monkeypatch):
    run()
    monkeypatch.setattr(Model, "fit", None)
    monkeypatch.setattr("tourcast_core.analyses.forecast.making.calibrate", None)
    changed = run(
        overrides=(Override(series="Total", period="2025", percent=5),),
        recoveries=(RecoveryPath(by="2026"),),
        by="quarterly",
    )
    assert changed.table("scenarios").frame.size


# A grid with its margins, whose grand total also has a remainder.
GRID = named(a=A, b=B, c=C, d=D, ab=A + B, cd=C + D, ac=A + C, bd=B + D, T=1.1 * (A + B + C + D))
TWO_WAYS = named(ab=A + B, cd=C + D, ac=A + C, bd=B + D, T=A + B + C + D + 50)
SPLITS = [("T", ("ab", "cd"), "1"), ("T", ("ac", "bd"), "2")]
MARGINS = [(name, tuple(name), "") for name in ("ab", "cd", "ac", "bd")]
NAMES = st.sampled_from(["ab", "cd", "ac", "bd", "T", "Other"])
PERIODS = st.sampled_from(["2023", "2024", "2025", "2025-Q2", "2025-05", "2026"])
PERCENTS, TITLES = st.floats(-100, 200), st.sampled_from(["One", "Two"])
STEPS = st.one_of(
    st.sampled_from(["undo", "redo"]),
    st.builds(Override, series=NAMES, period=PERIODS, value=st.floats(-1e5, 3e6)),
    st.builds(Override, series=NAMES, period=PERIODS, percent=PERCENTS),
    st.builds(
        RecoveryPath, name=TITLES, by=PERIODS, share=st.floats(0, 150), series=st.none() | NAMES
    ),
    st.builds(
        WhatIf,
        name=TITLES,
        series=NAMES,
        since=PERIODS,
        percent=PERCENTS,
        extra=st.floats(-1e4, 1e4),
    ),
)


@pytest.mark.parametrize(("series", "sums"), [(GRID, SPLITS + MARGINS), (TWO_WAYS, SPLITS)])
@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(steps=st.lists(STEPS, min_size=1, max_size=8))
def test_parts_add_up_after_any_overrides_scenarios_and_undos(series, sums, steps):
    totals = tuple(Total(total=total, parts=parts, split=split) for total, parts, split in sums)
    tables = {
        f.type: f for f in fields_of(OutlookSettings) if f.type in (Override, RecoveryPath, WhatIf)
    }
    history = History(Project.of(Source("made", series)))
    for step in steps:
        if isinstance(step, str):
            getattr(history, step)()
        else:
            field, project = tables[type(step)], history.project
            rows = (*project.value("outlook", field), step)
            history.record("Step", project.with_setting("outlook", field, rows))
    rows = {field.name: history.project.value("outlook", field) for field in tables.values()}
    result = run(series, totals=totals, by="monthly", **rows)
    assert cells(result)["ab", "2024-06"] == (A + B)[-1]
    for table in (one for one in result.tables if one.id in ("outlook", "scenarios")):
        for key in (key for key in table.frame if key == "value" or key.startswith("scenario")):
            wide = cells(result, table.id, key).unstack("series")
            assert (wide[[one.name for one in series]] >= 0).all(axis=None)
            for total, parts, split in sums:
                rest = wide.get("Other" if split == "1" else f"Other ({total})", 0)
                added = wide[list(parts)].sum(axis=1) + rest
                assert added.to_numpy() == pytest.approx(wide[total].to_numpy(), abs=1e-3)


def test_one_way_of_splitting_follows_an_override_in_the_other():
    result = run(TWO_WAYS, overrides=(Override(series="ac", period="2025", percent=50),))
    rises = (cells(result) / cells(result, column="model")).xs("2025", level="period")
    assert rises[["ac", "bd"]].tolist() == pytest.approx([1.5, 1])
    assert rises[["ab", "cd"]].tolist() == pytest.approx([rises["T"]] * 2, rel=0.01)


def test_a_remainder_appears_only_when_something_is_left_over():
    exact = named(ab=A + B, cd=C + D, ac=A + C, bd=B + D, T=A + B + C + D)
    assert len(run(exact).table("volume").frame) == 5
    rows = [Override(series=one.name, period="2025", value=k * 1e5) for k, one in enumerate(exact)]
    year = cells(run(exact, overrides=rows[:4])).xs("2025", level="period")
    assert year.drop("T").sum() == pytest.approx(2 * year["T"])


def days(first, values):
    return Series("Market", Period.parse(first), np.array(values, dtype=float))


AWKWARD = {
    "rate": monthly(seasonal(66) / 200, name="Market", kind=Kind.RATE),
    "net flow": monthly(seasonal(66) - 11_000),
    "zero": monthly(np.zeros(30)),
    "short": monthly(seasonal(5), "2005-04"),
    "one value": monthly([4], "2005-12"),
    "gap": monthly(np.where(np.arange(66) == 62, np.nan, seasonal(66))),
    "quarterly": PANEL[0].coarsened(Frequency.QUARTERLY),
    "fiscal quarters": PANEL[0].coarsened(Frequency.QUARTERLY, 2),
    "yearly": PANEL[0].coarsened(Frequency.YEARLY),
    "fiscal years": PANEL[0].coarsened(Frequency.YEARLY, 7),
    "daily": days("2022-03-05", seasonal(800, swing=0, growth=0)),
    "weekly": days("2022-03-05", seasonal(900, swing=0, growth=0)).coarsened(Frequency.WEEKLY),
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_every_kind_of_series_has_an_outlook_that_can_be_overridden_and_drawn(kind):
    series = [replace(AWKWARD[kind], name="Market")]
    (_, year), value = list(cells(run(series)).items())[-1]
    result = run(
        series,
        overrides=(Override(series="Market", period=year, value=value + 77),),
        targets=(Target(series="Market", year=year, value=80.0),),
        recoveries=(RecoveryPath(by=year),),
        visits=(Visit(nights=2),),
    )
    assert cells(result)["Market", year] == pytest.approx(value + 77)
    assert all(chart.layers and "nan" not in chart.finding for chart in result.charts)
    assert len(run(series, by="monthly").table().frame)


def test_a_rate_is_averaged():
    rate = AWKWARD["rate"]
    assert cells(run([rate]))["Market", "2006"] == pytest.approx(rate.values[12:24].mean())


def test_the_outlook_is_exported(tmp_path):
    result = run(targets=(Target(series="a", year="2025", value=1e5),))
    export(result, tmp_path / "years.svg", chart=result.chart("years"))
    assert replace(result.chart(), title="").layers
    assert "Level of 2019" in (tmp_path / "years.svg").read_text()
