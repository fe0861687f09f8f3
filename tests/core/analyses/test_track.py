"""Scores of issued forecasts, against figures worked out by hand."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from tests.core.made import monthly, said
from tourcast_core.analyses.track import ANALYSIS, TrackSettings
from tourcast_core.errors import TourCastError
from tourcast_core.planning.issued import Issue, Published
from tourcast_core.series import Kind


def published(name, final, model=None, first="2024-01", **details):
    """Its ranges are 10 and 20 either side."""
    forecast = monthly(final, first, name)
    bounds = tuple(forecast.with_values(forecast.values + by) for by in (-10, 10, -20, 20))
    return Published(forecast, forecast.with_values(model or final), bounds, **details)


def track(series, *issues, **settings):
    made = [Issue(f"No. {n}", date(2024, n, 1), tuple(one)) for n, one in enumerate(issues, 1)]
    return ANALYSIS.run(series, TrackSettings(issues=made, **settings))


def row(result, table, place=0):
    return result.table(table).frame.iloc[place]


JAPAN = monthly([90, 100, 100, 135, 145], "2023-12", "Japan")
ISSUE = [published("Japan", [105, 100, 120, 120, 120, 120], [105, 100, 100, 100, 100, 100])]


def test_error_bias_coverage_and_overrides():
    result = track([JAPAN], ISSUE)
    frame = result.table().frame
    assert list(frame.columns[:5]) == ["issue", "series", "period", "forecast", "actual"]
    assert frame.actual.fillna(-1).tolist() == [100, 100, 135, 145, -1, -1]
    assert frame.position.tolist() == ["In range", "In range", "Above", "Far above", "", ""]
    found = row(result, "issues")
    assert (found.periods, found.coverage80, found.coverage95) == (4, 0.5, 0.75)
    assert (found.error, found.bias) == pytest.approx((45 / 480, -35 / 480))
    assert (found.override_error, found.model_error) == pytest.approx((40 / 280, 80 / 280))
    assert found.overrides == "Helped"
    assert "missed by 9.4% over 4 months, and ran 7.3% too low" in result.chart().finding
    alert = row(result, "alerts")
    assert (alert.period, alert.position, alert.in_a_row) == ("2024-04", "Far above", 2)
    assert [note.series for note in result.notes if note.warning] == ["Japan"]


def test_an_override_that_hurt_and_a_market_back_in_its_range():
    result = track([JAPAN], [published("Japan", [130, 100, 135, 145], [100, 100, 135, 145])])
    assert row(result, "scores").overrides == "Hurt"
    assert result.table("alerts").frame.empty


def test_the_change_since_the_last_issue_is_over_the_periods_that_both_cover():
    result = track([JAPAN], ISSUE, [published("Japan", [150, 150, 150], first="2024-05")])
    change = row(result, "changes")
    assert (change.period, change.previous, change.forecast) == ("2024-05 to 2024-06", 240, 300)
    assert change.change == 0.25
    assert "“No. 2” is waiting for its first actual, that of 2024-05." in said(result)
    assert row(result, "alerts").issue == "No. 1"


def test_a_remainder_gets_actuals_and_a_total_is_not_counted_twice():
    data = [monthly([100], "2024-01", "Japan"), monthly([150], "2024-01", "All")]
    issue = [
        published("Japan", [110]),
        published("Other", [40], parts=("Japan",), total="All"),
        published("All", [150], parts=("Japan",)),
    ]
    result = track(data, issue)
    assert result.table().frame.actual.tolist() == [100, 50, 150]
    assert row(result, "issues").error == pytest.approx(20 / 150)


def test_series_in_different_units_count_alike():
    rate = published("Occupancy", [0.6])
    rate = replace(rate, forecast=replace(rate.forecast, kind=Kind.RATE))
    data = [monthly([1000], "2024-01", "Japan"), monthly([0.5], "2024-01", "Occupancy")]
    assert row(track(data, [published("Japan", [1000]), rate]), "issues").error == pytest.approx(
        0.1
    )


def test_coarser_data_is_scored_on_sums_without_ranges():
    frame = track([JAPAN], ISSUE, scale="quarterly").table().frame
    assert (frame.period[0], frame.forecast[0], frame.actual[0]) == ("2024-Q1", 325, 335)
    assert frame.lo80.isna().all()


def test_a_series_that_went_or_has_only_zeros_stops_nothing():
    zeros = monthly([0, 0], "2024-01", "Nauru")
    result = track([zeros], [*ISSUE, published("Nauru", [1, 1])])
    assert "Not scored in “No. 1”. It is not in the data." in said(result)
    assert np.isnan(row(result, "scores", 1).error) and row(result, "scores", 1).coverage80 == 1


def test_with_no_issue_it_says_how_to_make_one():
    with pytest.raises(TourCastError, match="tourcast issue"):
        track([JAPAN])


def test_gdp_neither_drowns_the_score_nor_heads_the_chart():
    data = [monthly([1e9], "2024-01", "GDP"), monthly([100], "2024-01", "Arrivals")]
    result = track(data, [published("GDP", [1e9]), published("Arrivals", [120])])
    assert row(result, "issues").error == pytest.approx(0.1)
    assert result.chart("bias").y.categories == ("Arrivals", "GDP")
