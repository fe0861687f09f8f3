import re

import numpy as np
import pytest

from tests.core.made import closure, monthly, seasonal
from tourcast_core.analyses import load
from tourcast_core.analyses.outlook import OutlookSettings
from tourcast_core.export.document import document_of
from tourcast_core.periods import Period
from tourcast_core.planning.overrides import Override
from tourcast_core.planning.scenarios import WhatIf
from tourcast_core.planning.targets import Target, Visit
from tourcast_core.series import Kind, Series
from tourcast_core.wording import amount

RISING, FALLING = seasonal(growth=0.08), 5 * seasonal(growth=-0.04, seed=1)
MARKETS = monthly(RISING, name="Rising"), monthly(FALLING, name="Falling")
PANEL = (*MARKETS, monthly(RISING + FALLING, name="Total"))


def report(series=PANEL, **settings):
    return load("report").run(series, OutlookSettings(**settings))


def brief(result):
    return " ".join(result.sections[0].paragraphs)


def test_it_opens_on_the_total_with_the_outlooks_own_figure():
    result = report()
    rows = load("outlook").run(PANEL).table().frame.set_index(["series", "period"])
    assert result.title == "Tourism outlook 2015 to 2016"
    assert f"for Total is about {amount(rows.value['Total', '2015'])} in 2015" in brief(result)
    assert "1 of the 2 markets is expected to grow in 2015" in brief(result)
    assert re.search(
        r"strongest is Rising \(\+\d+%\) and the weakest Falling \(-\d%\)", brief(result)
    )
    assert [s.pages for s in result.sections if s.pages] == [("Total", "Falling", "Rising")]
    assert not document_of(result).remarks


def test_markets_with_no_total_are_not_passed_off_as_one():
    assert "for Falling, the largest series, is" in brief(report(MARKETS))


def test_a_rate_is_given_in_per_cent():
    rates = [
        monthly(seasonal(seed=k) / 300, name=f"r{k}", kind=Kind.RATE, unit="%") for k in (0, 1)
    ]
    assert re.search(r"about [\d.]+% in 2015.* range is [\d.]+% to [\d.]+%", brief(report(rates)))
    assert "Both series are expected" in brief(report(rates))


def test_series_that_end_apart_share_a_table_and_no_growth_chart():
    result = report([*MARKETS, monthly(seasonal(132), name="Later")])
    assert result.table("volume").frame["2013"].notna().all()
    assert "growth" not in [chart.id for chart in result.charts]
    assert "of the 2 series" in brief(result)


def test_the_record_spells_out_what_was_entered():
    result = report(MARKETS[:1], targets=(Target(series="Rising", year="2015", value=1e6),))
    spelled = dict(result.provenance.settings.spelled())
    assert spelled["Targets"] == "(Series: Rising; Year: 2015; Target: 1,000,000)"


def test_overrides_and_targets_are_in_its_figures_and_declared():
    override = Override(series="Rising", period="2015", value=400_000, reason="New route")
    target = Target(series="Rising", year="2015", value=1e6)
    result = report(MARKETS[:1], overrides=(override,), targets=(target,))
    assert "about 400,000 in 2015" in brief(result) and "One figure was set" in brief(result)
    tables = {s.title: [table.id for table in s.tables] for s in result.sections}
    assert tables["Assumptions and method"] == ["overrides"]
    assert tables["Scenarios and targets"] == ["targets"]


def test_its_tables_are_those_of_the_analyses_that_it_gathers():
    result = report(by="quarterly")
    ids = [table.id for table in result.tables]
    assert len(set(ids)) == len(ids)
    for analysis in ("forecast", "predictivity"):
        assert result.table(analysis).frame.equals(load(analysis).run(PANEL).table().frame)
    assert "2015-Q1" in result.table("volume").frame and "in 2015," in brief(result)


@pytest.mark.parametrize(
    "series",
    [
        monthly(seasonal(5)),
        monthly(seasonal(7), "2005-03"),
        monthly(np.zeros(48)),
        monthly(seasonal() - 11_000),
        monthly(seasonal() * closure(120, 108)),
        monthly(np.where(np.arange(118) == 114, np.nan, seasonal(118))),
        Series("Yearly", Period.parse("2015"), np.array([5.0, 6, 8, 9])),
        Series("Daily", Period.parse("2020-02-01"), seasonal(500, growth=0)),
    ],
)
def test_awkward_series_make_a_report_with_no_broken_figure(series):
    blocks = document_of(report([series])).blocks
    text = " ".join(getattr(block, "text", "") for block in blocks)
    assert series.name in text and not re.search(r"\b(nan|inf)\b", text)


def test_regions_are_not_counted_as_markets_beside_their_own_parts():
    values = [(k + 1) * seasonal(noise=0.08, seed=k) for k in range(4)]
    rows = {"Total": sum(values), "Asia": sum(values[:2]), "A": values[0], "B": values[1]}
    rows |= {"Europe": sum(values[2:]), "C": values[2], "D": values[3]}
    series = [monthly(own, name=name) for name, own in rows.items()]
    assert "of the 4 markets" in brief(report(series))
    regions = load("report").run(series, OutlookSettings(series=("Asia", "Europe")))
    assert "Both markets are expected to grow" in brief(regions)


@pytest.mark.parametrize(("known", "reach", "steps"), [(120, "a year", 12), (116, "4 months", 4)])
def test_past_accuracy_is_for_as_far_as_the_outlook_goes(known, reach, steps):
    series = [monthly(RISING[:known], name="Rising")]
    forecast = load("forecast")
    record = forecast.run(series, forecast.settings(horizon=steps)).table("accuracy").frame
    said = brief(report(series, horizon=1))
    assert f"up to {reach} ahead" in said and f"by {record.error[0]:.1%} on average" in said


def test_the_opening_warns_of_the_largest_markets_and_names_those_with_no_growth_rate():
    shut = [monthly(k * seasonal(seed=k) * closure(120, 108), name=f"M{k}") for k in range(1, 5)]
    result = report([*MARKETS, *shut], reconcile="none")
    assert [note.series for note in result.sections[0].notes] == ["M4", "M3", "M2"]
    assert re.search(r"1 of the 2 series .* That leaves out M4, M3, M2", brief(result))


ARRIVALS = monthly(seasonal(144) * closure(144, 84), name="Tourist arrivals")
# Each is larger than the arrivals, and has its own shock two years later.
LARGER = 50 * seasonal(144, seed=2) * closure(144, 108, 6, 6, 0.3)


@pytest.mark.parametrize(
    "beside",
    [
        {"name": "GDP (current US$)"},
        {"name": "USD"},
        {"name": "Receipts"},
        {"name": "Japan", "unit": "million euro"},
        {"name": "Guest nights"},
        {"name": "Total seats"},
        {"name": "Electricity"},
        {"name": "Average spend", "kind": Kind.RATE},
    ],
    ids=str,
)
def test_arrivals_lead_and_set_the_base_year_whatever_is_larger(beside):
    result = report([monthly(LARGER, **beside), ARRIVALS], model="snaive")
    assert brief(result).startswith("The outlook for Tourist arrivals is about")
    assert "expected to grow" not in brief(result)
    assert result.table("base").title == "Per cent of 2011"
    assert result.chart().series == "Tourist arrivals"
    assert "growth" not in [chart.id for chart in result.charts]


def test_only_like_series_are_counted_and_compared():
    gdp = monthly(1e6 * seasonal(growth=0.3, seed=3), name="GDP")
    result = report([gdp, *MARKETS])
    assert "for Falling, the largest of its kind, is" in brief(result)
    assert "1 of the 2 series of this kind is expected to grow" in brief(result)
    assert "strongest is Rising" in brief(result)
    assert result.chart("growth").y.categories == ("Rising", "Falling")
    assert list(result.sections[1].tables[0].frame["series"]) == ["Falling", "Rising"]
    assert [s.pages for s in result.sections if s.pages] == [("Falling", "Rising", "GDP")]


def test_a_series_named_as_explanatory_does_not_lead():
    series = [monthly(LARGER, name="Web hits"), monthly(ARRIVALS.values, name="Japan")]
    assert brief(report(series, explanatory=("web hits",))).startswith("The outlook for Japan is")


def test_changes_and_stays_for_all_pass_over_what_is_not_demand():
    series = [ARRIVALS, monthly(LARGER, name="Nights"), monthly(LARGER, name="GDP")]
    what_if = WhatIf(name="Half", since="2017", percent=-50)
    result = report(series, model="snaive", what_ifs=(what_if,), visits=(Visit(nights=3),))
    rows = result.table("scenarios").frame.groupby("series").last()
    shares = (rows["scenario: Half"] / rows["value"]).to_dict()
    assert shares == pytest.approx({"Tourist arrivals": 0.5, "Nights": 0.5, "GDP": 1})
    assert set(result.table("value").frame["series"]) == {"Tourist arrivals"}


def test_the_study_follows_the_lead_and_draws_no_scatter_of_two():
    study = load("study")
    settings = study.settings(models=("snaive",), most_windows=2)
    result = study.run([monthly(LARGER, name="GDP"), ARRIVALS], settings)
    assert "studied on Tourist arrivals" in result.notes[0].text
    assert [line.label for line in result.chart("data-history").layers] == ["Tourist arrivals"]
    assert not [chart.id for chart in result.charts if "scatter" in chart.id]
    assert study.run(PANEL, settings).chart("models-scatter-snaive").layers[0].x.size == 3
