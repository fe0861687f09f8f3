"""Charts that rank series, set a score against error, and follow a score through time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tourcast_core.analyses.charts import calendar_chart
from tourcast_core.analyses.predictivity.grade import LEVELS
from tourcast_core.chart import Axis, Bars, Chart, Layer, Line, Points, Tone
from tourcast_core.evaluation.agreement import Agreement
from tourcast_core.series import Floats, Series
from tourcast_core.wording import listed

MOST_BARS = 30
SIGNIFICANT = 0.05
_LEVEL_COLOURS = (2, 0, 1, 5)
_NOTABLE_RISE = 0.02


def credited(charts: Sequence[Chart], series: Sequence[Series]) -> tuple[Chart, ...]:
    """With the series' sources named on the charts that cover them all."""
    source = listed([name for name in dict.fromkeys(one.source for one in series) if name], 3)
    return tuple(chart if chart.series else replace(chart, source=source) for chart in charts)


def _both_ends(ranked: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    if len(ranked) <= MOST_BARS:
        return ranked, ""
    half = MOST_BARS // 2
    return pd.concat([ranked[:half], ranked[-half:]]), f" (first and last {half})"


def ranking_chart(frame: pd.DataFrame) -> Chart | None:
    ranked, part = _both_ends(frame.dropna(subset="typical_error").sort_values("rank"))
    if ranked.empty:
        return None
    names, errors = tuple(ranked["series"]), ranked["typical_error"].to_numpy()
    levels = np.searchsorted(list(LEVELS.values()), errors, "right")
    bars = tuple(
        Bars(name, np.flatnonzero(levels == level), errors[levels == level], _LEVEL_COLOURS[level])
        for level, name in enumerate(LEVELS)
        if level in levels
    )
    finding = f"In normal times a simple forecast of {names[0]} misses by {errors[0]:.1%}."
    if len(names) > 1:
        finding = (
            f"In normal times {names[0]} is the easiest to forecast, typically missed by "
            f"{errors[0]:.1%}; "
            f"{names[-1]} is the hardest, at {errors[-1]:.1%}."
        )
    x = Axis("Typical error of a simple forecast", percent=True)
    return Chart("ranking", f"Ease of forecasting{part}", finding, x, Axis(categories=names), bars)


def chance_chart(frame: pd.DataFrame) -> Chart | None:
    scored = frame.dropna(subset="wpe_predictivity")
    if scored.empty:
        return None
    ranked, part = _both_ends(scored.sort_values("wpe_predictivity", ascending=False))
    names, rows = tuple(ranked["series"]), np.arange(len(ranked))
    above = int((scored["wpe_predictivity"] > scored["chance_high"]).sum())
    finding = f"{names[0]} scores {'above' if above else 'no more than'} what chance would give."
    if len(scored) > 1:
        finding = (
            f"{names[0]} moves most consistently from one cycle to the next; {above:,} of "
            f"{len(scored):,} series score above what chance would give."
        )
    ends = ranked[["chance_low", "chance_high"]].assign(gap=np.nan).to_numpy().ravel()
    layers = (
        Bars("Predictivity", rows, ranked["wpe_predictivity"].to_numpy(), opacity=0.6),
        Line("The same values shuffled (middle 90%)", ends, np.repeat(rows, 3), Tone.ACTUAL),
    )
    x, y = Axis("Predictivity (1 - WPE)"), Axis(categories=names)
    return Chart("chance", f"Predictivity beside chance{part}", finding, x, y, layers)


def tracking_sentence(reading: str, agreement: Agreement) -> str:
    if np.isnan(agreement.spearman):
        return f"There are too few series to tell whether {reading} tracks error."
    evidence = f"rank correlation {agreement.spearman:.2f} over {agreement.pairs:,} series"
    if agreement.spearman_p >= SIGNIFICANT:
        return f"The link between {reading} and error ({evidence}) could be chance."
    way = "smaller" if agreement.spearman < 0 else "larger"
    return f"Series with higher {reading} have {way} errors ({evidence})."


def scatter_chart(
    id: str,
    title: str,
    finding: str,
    names: Sequence[str],
    x: tuple[Axis, Floats],
    y: tuple[Axis, Floats],
) -> Chart:
    """A reading across, an error up, and a point for each series."""
    points = Points("", x[1], y[1], Tone.FORECAST, tuple(names) if len(names) <= MOST_BARS else ())
    return Chart(id, title, finding, x[0], y[0], (points,))


def path_chart(id: str, series: Series, scores: Floats, shock: range | None) -> Chart:
    """Each window's predictivity at its last period, with the last before the shock marked."""
    window, days = len(series) - scores.size + 1, series.days[-scores.size :]
    layers: list[Layer] = [Line("Predictivity of the window ending then", days, scores, 0)]
    finding = f"Predictivity ran from {np.nanmin(scores):.2f} to {np.nanmax(scores):.2f}."
    last = shock.start - window if shock else -1
    if last >= 0 and not np.isnan(scores[last] + scores[-1]):
        at = slice(last, last + 1)
        layers.append(Points("Last window before the shock", days[at], scores[at]))
        finding = (
            f"Predictivity was {scores[last]:.2f} before the shock of "
            f"{series.first + (last + window)}, and is {scores[-1]:.2f} now."
        )
        peak = np.nanmax(scores[last : last + 1 + series.frequency.per_year])
        if peak > scores[last] + _NOTABLE_RISE:
            finding += f" Its rise to {peak:.2f} is the fall repeating itself, not good news."
    title = f"predictivity over time, windows of {series.frequency.count(window)}"
    limits = (float(days[0]), float((series.last + 1).day))
    return calendar_chart(id, title, finding, series, layers, Axis("Predictivity"), limits)
