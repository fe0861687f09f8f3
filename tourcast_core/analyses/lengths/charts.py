"""Charts of mean scores by length of history, and of how windows' scores are spread."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from tourcast_core.analyses.lengths.means import ERAS, Means
from tourcast_core.analyses.predictivity.columns import MEASURE_NAMES
from tourcast_core.chart import Axis, Bars, Chart, Line, Tone
from tourcast_core.series import Floats, Series

_ERA_COLOURS = {"full": Tone.ACTUAL, "pre": Tone.FORECAST, "post": Tone.HIGHLIGHT}
_YEARS = Axis("Years of history in each window")
# Each chart's id, measure, column and the name of what it shows.
_BY_SCALE = (
    ("wpe-predictivity", "wpe", "predictivity", "predictivity"),
    ("wpe-entropy", "wpe", "entropy", "weighted permutation entropy"),
    ("sample-bound", "sample", "psi_max", "Fano's bound from sample entropy"),
    ("sample-entropy", "sample", "entropy", "sample entropy"),
)
_BINS, _SLIGHT = 20, 0.02


def length_charts(series: Series, scales: Sequence[Means]) -> Iterator[Chart]:
    """`scales` are those with a score, finest first."""

    def chart(id: str, title: str, finding: str, y: str, lines: list[Line]) -> Chart:
        heading = f"{series.name}: {title}"
        return Chart(id, heading, finding, _YEARS, Axis(y), (*lines,), series.name, series.source)

    for id, measure, figure, name in _BY_SCALE:
        drawn = {
            one: _lines(one.scale.capitalize(), one, measure, figure, colour)
            for colour, one in enumerate(scales)
        }
        if lines := [line for own in drawn.values() for line in own]:
            finding = _finding(name, next(one for one in drawn if drawn[one]), measure, figure)
            yield chart(id, f"{name} by length and scale", finding, f"Mean {name}", lines)
    finest = scales[0]
    bounds = {
        measure: _lines(MEASURE_NAMES[measure], finest, measure, "psi_max", colour)
        for colour, measure in enumerate(("permutation", "shannon"))
    }
    if lines := [line for own in bounds.values() for line in own]:
        first = next(measure for measure in bounds if bounds[measure])
        name = f"the bound from {first.replace('shannon', 'Shannon')} entropy"
        finding = _finding(name, finest, first, "psi_max")
        title = "Fano's bound from permutation and Shannon entropy"
        yield chart("other-bounds", title, finding, "Mean of Fano's bound", lines)
    lines = [
        Line(label, *finest.curve("wpe", era, "predictivity"), _ERA_COLOURS[era])
        for era, label in ERAS.items()
    ]
    if all(line.x.size for line in lines):
        title = "predictivity before and after the shock"
        yield chart("shock-gap", title, _gap_finding(finest), "Mean predictivity", lines)


def _lines(label: str, means: Means, measure: str, figure: str, colour: int) -> list[Line]:
    lines = (
        Line(label, *means.curve(measure, "full", figure), colour),
        Line(f"{label}, before the shock", *means.curve(measure, "pre", figure), colour, True),
    )
    return [line for line in lines if line.x.size]


def _by_years(means: Means, measure: str, figure: str) -> Iterator[dict[int, float]]:
    """For all windows, and then for those before the shock."""
    for era in ("full", "pre"):
        years, figures = means.curve(measure, era, figure)
        yield dict(zip(years.tolist(), figures.tolist(), strict=True))


def _finding(name: str, means: Means, measure: str, figure: str) -> str:
    full, calm = _by_years(means, measure, figure)
    text = f"In {means.scale} data, {name} is {full[min(full)]:.2f} over {min(full)} years"
    if len(full) > 1:
        text += f" and {full[max(full)]:.2f} over {max(full)}"
    if calm:
        years = max(calm)
        moved = f"takes it from {calm[years]:.2f} to {full[years]:.2f}"
        slight = abs(calm[years] - full[years]) < _SLIGHT
        text += f"; at {years} years the shock {'barely moves it' if slight else moved}"
        if figure != "entropy":
            return f"{text}.{_caveat(calm[years], full[years])}"
    return f"{text}."


def _gap_finding(means: Means) -> str:
    full, calm = _by_years(means, "wpe", "predictivity")
    years = max(calm, key=lambda years: abs(calm[years] - full[years]))
    return (
        f"The shock matters most to windows of {years} years: their mean predictivity is "
        f"{calm[years]:.2f} before it, and {full[years]:.2f} with it counted."
    ) + _caveat(calm[years], full[years])


def _caveat(before: float, counted: float) -> str:
    rose = counted - before >= _SLIGHT
    return " A deep fall looks like a pattern: it is not good news." if rose else ""


def distribution_chart(series: Series, scores: Floats, shock: range | None) -> Chart:
    window = len(series) - scores.size + 1
    calm = scores[: max(shock.start - window + 1, 0)] if shock else scores[:0]
    scores, calm = scores[~np.isnan(scores)], calm[~np.isnan(calm)]
    edges = np.linspace(0, min(np.ceil(scores.max() * 5 + 1e-9) / 5, 1), _BINS + 1)
    centres, width = (edges[1:] + edges[:-1]) / 2, 0.9 * edges[1]

    def bars(label: str, values: Floats, tone: Tone) -> Bars:
        return Bars(label, centres, np.histogram(values.clip(0, 1), edges)[0], tone, width)

    finding = f"Windows score from {scores.min():.2f} to {scores.max():.2f}"
    layers = [bars("All windows", scores, Tone.MUTED)]
    if calm.size:
        finding += f"; those before the shock, from {calm.min():.2f} to {calm.max():.2f}"
        layers.append(bars("Of which before the shock", calm, Tone.FORECAST))
    return Chart(
        f"spread-{window}",
        f"{series.name}: spread of predictivity, windows of {series.frequency.count(window)}",
        f"{finding}.",
        Axis("Predictivity"),
        Axis("Windows"),
        tuple(layers),
        series.name,
        series.source,
    )
