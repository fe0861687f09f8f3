"""Which scale, and how much history, forecast the same yearly totals best."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from tourcast_core.analyses.base import Analysis, Panel, Scope
from tourcast_core.analyses.limits import limit_fits
from tourcast_core.analyses.predictivity.charts import SIGNIFICANT
from tourcast_core.analyses.predictivity.columns import SCALE
from tourcast_core.analyses.predictivity.windows import PAPER_SCALES, at_scales
from tourcast_core.backtest import Plan, backtest
from tourcast_core.chart import Axis, Bars, Chart, Tone
from tourcast_core.evaluation.errors import mean_known, ratio
from tourcast_core.evaluation.significance import FEWEST_PAIRS, diebold_mariano
from tourcast_core.models import BY_ID, TITLES
from tourcast_core.models.shocks.diagnosis import diagnose
from tourcast_core.periods import Frequency, Period
from tourcast_core.progress import Progress
from tourcast_core.result import SERIES, Best, Column, FollowUp, Format, Note, Result, Table
from tourcast_core.series import Floats, Series
from tourcast_core.settings import setting

_LENGTHS = (5, 8, 12, 24)
_MOST_YEARS, _YEARS_BEFORE, _MOST_FOLLOW_UPS = 10, 3, 3
_LEAST_GAIN = 0.1
_HISTORY = Column("years", "Years of history", Format.INTEGER, "Empty for all that there is.")
_ERROR = "The mean miss on a year's total, forecast from the end of the year before."
_ADVICE = (
    SERIES,
    Column("advice", "Advice"),
    SCALE,
    _HISTORY,
    Column("error", "Error", Format.PERCENT, _ERROR),
    Column("usual_error", "Error with no change", Format.PERCENT, _ERROR),
    Column("tested", "Years tested", Format.INTEGER),
)
_OPTIONS = (SERIES, SCALE, _HISTORY, Column("error", "Error", Format.PERCENT, _ERROR, Best.LOWEST))
_METHOD = (
    "Summing shrinks percentage errors, so a coarser scale always looks better on its own terms. "
    "Here every choice forecasts the same yearly totals, in years that no shock touched.",
    "A change is advised only if it cut the error by a tenth or more, and too steadily to be "
    "luck. The best of several tries flatters itself, so expect a smaller gain.",
)


@dataclass(frozen=True, kw_only=True)
class AdviceSettings(Scope):
    model: str = setting("auto", "Model", "The model to forecast with.", choices=TITLES)


@dataclass(frozen=True, eq=False)
class _Option:
    """A way to prepare the data, and its miss on each year's total."""

    series: Series
    years: int | None
    misses: Floats

    @cached_property
    def error(self) -> float:
        return float(mean_known(self.misses))

    @property
    def cells(self) -> tuple[object, ...]:
        return self.series.frequency.value, self.years, self.error

    def __str__(self) -> str:
        history = f"last {self.years} years" if self.years else "all history"
        return f"{self.series.frequency.value} data, {history}"


@dataclass(frozen=True, eq=False)
class _Comparison:
    """The first option is the data as it is."""

    options: list[_Option]
    chosen: _Option

    @property
    def changes(self) -> bool:
        return self.chosen is not self.options[0]


def _normal_years(series: Series, yearly: Series) -> list[Period]:
    """The latest years with a total, where neither they nor the year before saw a shock."""
    shocks = [
        ((series.first + shock.start).day, (series.first + shock.stop).day)
        for shock in diagnose(series).shocks
    ]
    edges = yearly.first.days(len(yearly) + 1)
    return [
        yearly.first + k
        for k in range(_YEARS_BEFORE, len(yearly))
        if abs(yearly.values[k]) > 0
        and not any(start < edges[k + 1] and edges[k - 1] < stop for start, stop in shocks)
    ][-_MOST_YEARS:]


def _compare(settings: AdviceSettings, series: Series, progress: Progress) -> _Comparison | None:
    scales = at_scales(series, (*PAPER_SCALES, Frequency.YEARLY), settings.year_start)
    has_years = scales and scales[-1].frequency is Frequency.YEARLY
    targets = _normal_years(series, scales[-1]) if has_years else []
    if len(targets) < FEWEST_PAIRS:
        return None

    def attempt(data: Series, years: int | None = None, whole: _Option | None = None) -> _Option:
        year = data.frequency.per_year
        origins = [data.first.containing(one.day).since(data.first) for one in targets]
        # Where there are no more years than that, the forecast is the one from the whole history.
        shared = whole.misses[: bisect_right(origins, years * year)] if years and whole else ()
        plan = Plan(tuple(origins[len(shared) :]), year, window=years and years * year)
        test = backtest(data, BY_ID[settings.model].model, plan, progress)
        totals = test.actuals.sum(axis=1)
        misses = np.abs(ratio(test.forecasts.sum(axis=1) - totals, totals))
        return _Option(data, years, np.append(shared, misses))

    options = [attempt(data) for data in scales]
    if np.isnan(options[0].error):
        return None
    at_scale = _clearly_best(options[0], options[1:])
    available = targets[-1].since(scales[-1].first)
    shorter = [attempt(at_scale.series, years, at_scale) for years in _LENGTHS if years < available]
    return _Comparison(options + shorter, _clearly_best(at_scale, shorter))


def _clearly_best(current: _Option, rivals: Sequence[_Option]) -> _Option:
    better = [
        rival
        for rival in rivals
        if np.array_equal(np.isnan(rival.misses), np.isnan(current.misses))
        and rival.error < (1 - _LEAST_GAIN) * current.error
        and diebold_mariano(rival.misses, current.misses).p_value < SIGNIFICANT
    ]
    return min(better, key=lambda option: option.error, default=current)


def _verb(series: Series, comparison: _Comparison) -> str:
    """Days and weeks are only tried as months and longer, so for them any advice is a change."""
    return "Use" if comparison.changes or series.frequency.in_days else "Keep"


def _row(series: Series, comparison: _Comparison) -> tuple[object, ...]:
    chosen, usual = comparison.chosen, comparison.options[0]
    advice = f"{_verb(series, comparison)} {chosen}"
    return (
        series.name,
        advice,
        *chosen.cells,
        usual.error,
        np.count_nonzero(~np.isnan(usual.misses)),
    )


def _chart(series: Series, comparison: _Comparison) -> Chart:
    options, chosen = comparison.options, comparison.chosen
    finding = (
        f"{_verb(series, comparison)} {chosen}: it misses a year's total by {chosen.error:.1%}, "
        "and nothing else is clearly better."
    )
    if comparison.changes:
        finding = (
            f"For yearly totals use {chosen}: the miss falls from {options[0].error:.1%} to "
            f"{chosen.error:.1%}."
        )
    errors, rows = np.array([option.error for option in options]), np.arange(len(options))
    advised = rows == options.index(chosen)
    return Chart(
        "options",
        f"{series.name}: error by scale and history",
        finding,
        Axis("Mean miss on a year's total", percent=True),
        Axis(categories=tuple(str(one).replace(" data", "").capitalize() for one in options)),
        (
            Bars("Advised", rows[advised], errors[advised]),
            Bars("", rows[~advised], errors[~advised], Tone.MUTED),
        ),
        series.name,
        series.source,
    )


def _follow_ups(
    compared: Sequence[tuple[Series, _Comparison]], settings: AdviceSettings
) -> Iterator[FollowUp]:
    changed = [(series, one.chosen) for series, one in compared if one.changes]
    for series, chosen in changed[:_MOST_FOLLOW_UPS]:
        data, since = chosen.series, settings.since
        if chosen.years:
            start = data.last + (1 - chosen.years * data.frequency.per_year)
            since = str(series.first.containing(start.day))
        changes = {
            "series": (series.name,),
            "scale": data.frequency.value,
            "since": since,
            "until": settings.until,
            "year_start": max(settings.year_start, data.first.year_start),
            "model": settings.model,
            "shocks": settings.shocks,
        }
        yield FollowUp(f"Forecast {series.name} as advised", "forecast", changes)


def compute(panel: Panel, settings: AdviceSettings, progress: Progress) -> Result:
    choices = len(PAPER_SCALES) + 1 + len(_LENGTHS)
    count = len(panel.chosen) * choices * _MOST_YEARS
    limit_fits(count, [settings.model], "Choose fewer series, or a quicker model.")
    outcomes = progress.spread("Comparing forecasts", partial(_compare, settings), panel.chosen)
    pairs = list(zip(panel.chosen, outcomes, strict=True))
    compared = [(series, one) for series, one in pairs if one]
    problem = (
        f"No advice: it takes forecasts of {FEWEST_PAIRS} whole years free of shocks, after "
        f"{_YEARS_BEFORE} years of history. Keep the data as it is."
    )
    advice = [
        _row(series, one)
        if one
        else (series.name, "Too few normal years", series.frequency.value, None, None, None, 0)
        for series, one in pairs
    ]
    options = [(series.name, *option.cells) for series, one in compared for option in one.options]
    return Result(
        "Best scale and history",
        (
            Table.of_rows("advice", "Best choice", _ADVICE, advice),
            Table.of_rows("options", "Every choice tried", _OPTIONS, options, ("series",)),
        ),
        tuple(_chart(*pair) for pair in progress.each("Drawing", compared)),
        (
            *map(Note, _METHOD),
            *(Note(problem, s.name, warning=True) for s, one in pairs if not one),
        ),
        tuple(_follow_ups(compared, settings)),
    )


ANALYSIS = Analysis("advice", AdviceSettings, compute)
