"""Charts of mean scores by length of history, and of how windows' scores are spread."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from tourcast_core.analyses.predictivity.columns import MEASURE_NAMES
from tourcast_core.chart import Axis, Bars, Chart, Line, Tone
from tourcast_core.series import Floats, Series

ERAS = {"full": "All", "pre": "Before the shock", "post": "Reaching into the shock or past it"}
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


def length_charts(series: Series, means: pd.DataFrame) -> Iterator[Chart]:
    def chart(id: str, title: str, finding: str, y: str, lines: list[Line]) -> Chart:
        heading = f"{series.name}: {title}"
        return Chart(id, heading, finding, _YEARS, Axis(y), (*lines,), series.name, series.source)

    scales = list(dict.fromkeys(means["scale"]))
    for id, measure, column, name in _BY_SCALE:
        rows = means[(means["measure"] == measure) & (means["era"] != "post")]
        lines = [
            _line(f"{scale.capitalize()}{_suffix(era)}", part, column, scales.index(scale))
            for scale, group in rows.groupby("scale", sort=False)
            for era, part in group.groupby("era")
            if isinstance(scale, str)
        ]
        if lines:
            finding = _finding(name, rows, column)
            yield chart(id, f"{name} by length and scale", finding, f"Mean {name}", lines)
    finest = means[means["scale"] == scales[0]]
    rows = finest[finest["measure"].isin(("permutation", "shannon")) & (finest["era"] != "post")]
    if not rows.empty:
        lines = [
            _line(MEASURE_NAMES[str(measure)] + _suffix(era), part, "psi_max", measure == "shannon")
            for (measure, era), part in rows.groupby(["measure", "era"])
        ]
        first = rows["measure"].min()
        name = f"the bound from {first.replace('shannon', 'Shannon')} entropy"
        finding = _finding(name, rows[rows["measure"] == first], "psi_max")
        title = "Fano's bound from permutation and Shannon entropy"
        yield chart("other-bounds", title, finding, "Mean of Fano's bound", lines)
    rows = finest[finest["measure"] == "wpe"]
    if rows["era"].nunique() == len(ERAS):
        lines = [
            Line(
                label, part["years"].to_numpy(), part["predictivity"].to_numpy(), _ERA_COLOURS[era]
            )
            for era, label in ERAS.items()
            for part in (rows[rows["era"] == era],)
        ]
        title = "predictivity before and after the shock"
        yield chart("shock-gap", title, _gap_finding(rows), "Mean predictivity", lines)


def _suffix(era: object) -> str:
    return ", before the shock" if era == "pre" else ""


def _line(label: str, rows: pd.DataFrame, column: str, colour: int) -> Line:
    dashed = rows["era"].iloc[0] == "pre"
    return Line(label, rows["years"].to_numpy(), rows[column].to_numpy(), int(colour), dashed)


def _finding(name: str, rows: pd.DataFrame, column: str) -> str:
    finest = rows[rows["scale"] == rows["scale"].iloc[0]]
    full, calm = (
        finest[finest["era"] == era].set_index("years")[column] for era in ("full", "pre")
    )
    text = (
        f"In {rows['scale'].iloc[0]} data, {name} is {full.iloc[0]:.2f} over {full.index[0]} years"
    )
    if len(full) > 1:
        text += f" and {full.iloc[-1]:.2f} over {full.index[-1]}"
    if len(calm):
        years = calm.index[-1]
        moved = f"takes it from {calm[years]:.2f} to {full[years]:.2f}"
        slight = abs(calm[years] - full[years]) < _SLIGHT
        text += f"; at {years} years the shock {'barely moves it' if slight else moved}"
        if "entropy" not in column:
            return f"{text}.{_caveat(calm[years], full[years])}"
    return f"{text}."


def _gap_finding(rows: pd.DataFrame) -> str:
    table = rows.pivot(index="years", columns="era", values="predictivity")
    years = table.index.tolist()[np.nanargmax((table["pre"] - table["full"]).abs())]
    return (
        f"The shock matters most to windows of {years} years: their mean predictivity is "
        f"{table['pre'][years]:.2f} before it, and {table['full'][years]:.2f} with it counted."
    ) + _caveat(table["pre"][years], table["full"][years])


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
