import numpy as np
import pytest

from tourcast_core.analyses.predictivity.grade import grade
from tourcast_core.entropy.ordinal import weighted_permutation_entropy as wpe
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency
from tourcast_core.progress import Progress


def test_a_flat_seasonal_market_is_easy_although_it_scores_no_more_than_chance(run, market):
    row = run("predictivity", [market(noise=0.01, growth=0)]).table().frame.iloc[0]
    assert row["grade"] == "Easy"
    assert row["wpe_predictivity"] < row["chance_high"] < 0.05
    assert row["seasonal_strength"] > 0.95


def test_grades_follow_the_noise_and_are_the_same_everywhere(run, market):
    series = [market(str(noise), noise=noise) for noise in (0.13, 0.01, 0.4, 0.06)]
    results = run("overview", series), run("predictivity", series, window=60, delay=1)
    for result in results:
        assert result.table().frame["grade"].tolist() == [
            "Hard",
            "Easy",
            "Very hard",
            "Fairly easy",
        ]
    assert results[1].table().frame["rank"].tolist() == [3, 1, 4, 2]
    assert (
        results[1].table("tracking").frame.set_index("reading")["spearman"]["seasonal_strength"]
        == -1
    )


def test_a_past_shock_leaves_the_grade_and_a_present_one_is_named(market):
    assert str(grade(market(closed=slice(110, 134)))) == "Easy"
    assert str(grade(market(closed=slice(170, None)))) == "In a shock (usually easy)"


def test_what_cannot_be_scored_says_why(run, market):
    gappy = np.where(np.arange(180) % 24 < 12, market().values, np.nan)
    series = [
        market("Short", 17),
        market("Same").with_values(np.zeros(60)),
        market("Gappy").with_values(gappy),
    ]
    result = run("predictivity", series)
    assert result.table().frame["grade"].tolist()[:2] == ["Too little data", "Never changes"]
    reasons = {note.series: note.text for note in result.notes if note.warning}
    assert "needs 36 months" in reasons["Short"]
    assert "undefined" in reasons["Same"]
    assert "missing" in reasons["Gappy"]


def test_a_long_list_shows_its_scores_before_its_grades(run, market):
    previews = []
    series = [market(str(seed), 48, seed=seed) for seed in range(201)]
    final = run("overview", series, Progress(preview=previews.append)).table().frame
    early = previews[0].table().frame
    assert early["wpe_predictivity"].equals(final["wpe_predictivity"])
    assert (early["grade"].iloc[-1], final["grade"].iloc[-1]) == ("", "Easy")


def test_multiscale_wpe_is_that_of_the_summed_series(run, market):
    rows = run("predictivity", [market()]).table("measures").frame.set_index(["scale", "measure"])
    quarters = market().values.reshape(-1, 3).sum(axis=1)
    assert rows["entropy"]["quarterly", "wpe"] == pytest.approx(wpe(quarters, 3, 4)[0])


def test_windows_are_split_at_the_shock_and_the_last_before_it_is_marked(run, market):
    series = market(closed=slice(120, 140))
    result = run("lengths", [series], windows=(60,))
    means = result.table().frame.set_index(["scale", "years", "measure", "era"]).sort_index()
    five = means.loc["monthly", 5, "wpe"]
    assert five["windows"].to_dict() == {"full": 121, "post": 60, "pre": 61}
    assert five["entropy"]["pre"] == pytest.approx(wpe(series.values[:120], 3, 12, 60).mean())
    assert result.chart("path-60").layers[-1].x.tolist() == [series.days[119]]
    moved = run("lengths", [series], windows=(60,), shock_start="2008-01").chart("path-60")
    assert moved.layers[-1].x.tolist() == [series.days[95]]
    with pytest.raises(TourCastError, match="cannot end"):
        run("lengths", [series], shock_start="2008-01", shock_end="2007")


def test_advice_compares_the_same_yearly_totals(run, market):
    series = market(months=240)
    options = run("advice", [series], model="snaive").table("options").frame
    totals = series.coarsened(Frequency.YEARLY).values
    # Repeating last year gives the same total at any scale, so none may look better.
    expected = np.abs(totals[-11:-1] / totals[-10:] - 1).mean()
    assert options["error"].tolist() == pytest.approx([expected] * len(options))


def test_advice_drops_history_that_misleads(run, market):
    years = np.arange(360) / 12
    turned = market(months=360, noise=0.002, growth=0)
    turned = turned.with_values(turned.values * (1 + 0.3 * np.minimum(years, 12)))
    result = run("advice", [turned, market("Steady", 240)], model="theta")
    advice = result.table().frame.iloc[0]
    assert advice["years"] <= 12
    assert advice["error"] < advice["usual_error"] / 2
    step = result.follow_ups[0]
    assert set(run(step.analysis, [turned], **step.changes).table().frame["series"]) == {"Market"}


def test_a_rise_that_a_shock_causes_is_never_shown_as_good_news(run, market):
    result = run("lengths", [market(growth=0, closed=slice(168, None))], windows=(60,))
    for id in ("path-60", "shock-gap", "wpe-predictivity"):
        assert "not good news" in result.chart(id).finding
