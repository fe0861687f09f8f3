"""The charts and sentences of a track record."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tourcast_core.analyses.track.scoring import Match, score
from tourcast_core.chart import Axis, Band, Bars, Chart, Layer, Line, Points, Tone

_MOST_ISSUES, _MOST_BARS = 5, 20


def finding(matches: Sequence[Match]) -> str:
    """How one issue has done on these series."""
    issue, found = matches[0].issue, score(matches)
    longest = max(matches, key=lambda one: int(one.arrived.sum()))
    if not (count := int(longest.arrived.sum())):
        return f"“{issue.name}” is waiting for its first actual, that of {longest.forecast.first}."
    span = longest.forecast.frequency.count(count)
    if np.isnan(found.error):
        return f"“{issue.name}” has no error in per cent, as the actuals of its {span} are zero."
    lean = f"{abs(found.bias):.1%} too {'high' if found.bias > 0 else 'low'}"
    text = (
        "Across the series, " * (len(matches) > 1)
        + f"“{issue.name}” missed by {found.error:.1%} over {span}"
    )
    text += f", and ran {lean}." if abs(found.bias) >= 0.0005 else "."
    if found.verdict in ("Helped", "Hurt"):
        text += (
            f" Overrides {found.verdict.lower()} where they applied: "
            f"{found.overridden_error:.1%} against the model's {found.model_error:.1%}."
        )
    return text


def latest_scored(matches: Sequence[Match]) -> Match:
    return next((one for one in reversed(matches) if one.arrived.any()), matches[-1])


def series_chart(matches: Sequence[Match]) -> Chart:
    """One series: its actuals, its latest issues, and the range of the latest with a score."""
    main = latest_scored(matches)
    forecast, days = main.forecast, main.forecast.days
    others = [one for one in matches[-_MOST_ISSUES:] if one is not main]
    layers: list[Layer] = []
    if not np.isnan(main.bounds).all():
        layers.append(Band("Likely range (80%)", days, main.bounds[0], main.bounds[1]))
    start = min((one.forecast.first for one in (main, *others)), key=lambda period: period.day)
    if main.history is not None:
        recent = main.history.between(start + -max(2 * start.frequency.season, 8), None)
        layers.append(Line("Actual", recent.days, recent.values))
    for colour, one in enumerate(others, start=1):
        drawn = Line if len(one.forecast) > 1 else Points
        layers.append(drawn(one.issue.name, one.forecast.days, one.forecast.values, colour))
    if not np.allclose(main.model, forecast.values, 1e-9, 0, True):
        layers.append(Line("Before overrides", days, main.model, Tone.MUTED, dashed=True))
    drawn = Line if len(forecast) > 1 else Points
    layers.append(drawn(main.issue.name, days, forecast.values, Tone.FORECAST))
    if (outside := np.abs(main.side) > 0).any():
        layers.append(Points("Outside the range", days[outside], main.actual[outside]))
    return Chart(
        "track",
        f"{main.name}: issued and actual",
        finding([main]),
        Axis(calendar=forecast.first),
        Axis(forecast.unit),
        tuple(layers),
        main.name,
        main.history.source if main.history else "",
    )


def bias_chart(matches: Sequence[Match], said: str) -> Chart:
    """The leading series of one issue."""
    scored = [(one, score([one]).bias) for one in matches]
    scored = [(one, bias) for one, bias in scored if not np.isnan(bias)]
    shown = sorted(scored, key=lambda pair: pair[0].ranking.places[pair[0].name])[:_MOST_BARS]
    biases = np.array([bias for _, bias in shown])
    return Chart(
        "bias",
        f"Too high or too low, by series: {matches[0].issue.name}",
        said,
        Axis("Forecast above the actual", percent=True),
        Axis(categories=tuple(one.name for one, _ in shown)),
        (Bars("", np.arange(biases.size), biases),),
    )
