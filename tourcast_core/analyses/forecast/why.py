"""“Why this forecast”, in sentences."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tourcast_core.analyses.forecast.making import HEED_SHOCKS, Forecast
from tourcast_core.analyses.forecast.record import Record
from tourcast_core.analyses.forecast.settings import METHODS
from tourcast_core.analyses.forecast.together import Together
from tourcast_core.models.holidays import Holiday
from tourcast_core.models.influences import FittedExplained
from tourcast_core.models.recovery import course_of
from tourcast_core.models.regressors import Occasion, Regressor
from tourcast_core.models.shocks.diagnosis import Diagnosis, Shock, State, diagnose
from tourcast_core.result import Note
from tourcast_core.series import Series
from tourcast_core.wording import listed

_MOST_LISTED = 4


def diagnosis_behind(forecast: Forecast) -> Diagnosis:
    """Of the series without its holidays and events, which is what the models saw."""
    fitted, series = forecast.test.fitted, forecast.series
    if isinstance(fitted, FittedExplained):
        return diagnose(fitted.influences.removed(series))
    return diagnose(series)


def warnings_on(forecast: Forecast, method: str) -> list[str]:
    return [
        *_cautions(diagnosis_behind(forecast), method, forecast.heeds_shocks),
        *_unused(forecast),
    ]


def explain(forecast: Forecast, record: Record, method: str) -> list[Note]:
    diagnosis, name = diagnosis_behind(forecast), forecast.series.name
    automatic = method == "auto"
    warnings = warnings_on(forecast, method)
    remarks = [
        _method(forecast, method),
        *(_repairs(diagnosis) if automatic else ()),
        *_gaps(forecast.series),
        *_influences(forecast),
        *_past(forecast, record),
    ]
    return [Note(text, name, warning=True) for text in warnings] + [Note(t, name) for t in remarks]


def on_totals(together: Together, method: str) -> Iterator[Note]:
    """How each chosen series is tied to others, and what that did to its forecast."""
    for family in together.families:
        ties: dict[int, list[str]] = defaultdict(list)
        for split in family.tree.splits:
            total, (*parts, rest) = family.series[split.total], split.parts.tolist()
            ties[split.total] += _as_total(
                total, [family.series[k] for k in parts], family.series[rest]
            )
            for part in parts:
                ties[part].append(f"It is a part of {total.name}.")
        for row, sentences in ties.items():
            if (name := family.series[row].name) in together.chosen:
                yield Note(" ".join([*sentences, *_moved(family.forecasts[row], method)]), name)


def _as_total(total: Series, parts: Sequence[Series], rest: Series) -> Iterator[str]:
    named = (
        _listed([one.name for one in parts])
        if len(parts) <= _MOST_LISTED
        else f"{len(parts)} series"
    )
    if np.nan_to_num(rest.values).any():
        year = total.frequency.per_year
        share = np.nansum(rest.values[-year:]) / (np.nansum(total.values[-year:]) or np.inf)
        size = f"{share:.1%}" if abs(share) >= 0.001 else "under 0.1%"
        yield f"It is the total of {named}, and “{rest.name}” is what they leave ({size} lately)."
    else:
        yield f"It is the total of {named}."
    if late := [
        f"{one.name} (from {one.first})" for one in parts if one.first.day > total.first.day
    ]:
        yield f"Reported late, and counted in “{rest.name}” until then: {_listed(late)}."


def _moved(forecast: Forecast, method: str) -> Iterator[str]:
    year = forecast.series.frequency.per_year
    own, final = forecast.own[:year].sum(), forecast.values[:year].sum()
    how = "by summing the parts" if method == "bottom-up" else "by MinT"
    if own > 0 and abs(final / own - 1) >= 0.0005:
        yield f"Making totals add up, {how}, moved its first year by {final / own - 1:+.1%}."


def _listed(items: Sequence[str]) -> str:
    """Of a long list the last are named, as the latest periods matter most."""
    most = _MOST_LISTED - 1
    return listed([*items[-most:], *items[:-most]] if len(items) > _MOST_LISTED else items, most)


def _cautions(diagnosis: Diagnosis, method: str, heeds_shocks: bool) -> Iterator[str]:
    series, shocks = diagnosis.series, diagnosis.shocks
    frequency, last = series.frequency, shocks[-1] if shocks else None
    if last and not heeds_shocks:
        if last.is_collapse and len(series) - last.stop < 3 * frequency.per_year:
            yield (
                f"{METHODS[method]} takes the shock of {series.first + last.start} for normal "
                "periods. The automatic forecast allows for it."
            )
    elif last and last.state is State.ONGOING:
        yield _in_a_shock(diagnosis, last, method in HEED_SHOCKS)
    if shocks and shocks[0].start == 0 and len(series) - shocks[0].stop < 3 * frequency.per_year:
        yield (
            "The data begin in a shock, or at a launch, so the normal level is not known. "
            "Earlier years would give a safer forecast."
        )
    if len(series) - 1 in diagnosis.one_offs and method == "auto":
        yield (
            f"{series.last} is far from what came before, and was set aside as mistyped or "
            "only partly counted. If it is right, and the start of a shock, add it under Shocks."
        )
    unreported = np.isnan(series.values[-frequency.year_lag :])
    if (
        method == "auto"
        and unreported.any()
        and np.any(unreported & diagnosis.shut_ahead(unreported.size))
    ):
        yield "Seasons that the data never report are taken to be closed, and forecast as zero."
    known = int(np.count_nonzero(~np.isnan(series.values)))
    if known < max(2 * frequency.season, 6):
        seasons = ", and has not learned the seasons" if known < frequency.season else ""
        yield f"With only {frequency.count(known)} of data, this forecast is rough{seasons}."


def _in_a_shock(diagnosis: Diagnosis, shock: Shock, on_course: bool) -> str:
    series, course = diagnosis.series, course_of(diagnosis, shock)
    if shock.start == 0:
        return "The series is still climbing fast, and where it will level off is a guess."
    opening = (
        f"The shock that began in {series.first + shock.start} is not over: the series stands at "
        f"{course.share:.0%} of its earlier level."
    )
    if not on_course:
        return opening
    if course.rate == 0:
        return f"{opening} No rebound is forecast until the data show one."
    return f"{opening} The forecast takes it to {course.shares(1, 1)[0]:.0%} in a year."


def _method(forecast: Forecast, method: str) -> str:
    fitted, parts = forecast.test.fitted, forecast.parts
    form = fitted.describe() if fitted and len(parts) < 2 else f"{len(parts)} models combined"
    opening = f"{METHODS[method]}: {form}."
    ranked = sorted((part for part in parts if part.weight > 0), key=lambda part: -part.weight)
    if len(ranked) < 2:
        return opening
    leading = [f"{part.title} ({part.weight:.0%})" for part in ranked[:3]]
    return f"{opening} The most weight goes to {_listed(leading)}."


def _repairs(diagnosis: Diagnosis) -> Iterator[str]:
    first = diagnosis.series.first
    if diagnosis.shocks:
        spans = [
            f"{first + shock.start} to {first + (shock.stop - 1)} (down {shock.depth:.0%} at worst)"
            for shock in diagnosis.shocks
        ]
        yield f"Trend and seasons were learned from normal times, leaving out {_listed(spans)}."
    if diagnosis.jumps:
        steps = _listed([str(first + jump) for jump in diagnosis.jumps])
        yield f"The level stepped up for good in {steps}. The forecast follows the new level."
    if diagnosis.one_offs.size:
        periods = _listed([str(first + position) for position in diagnosis.one_offs])
        yield f"One-off values were set aside: {periods}."


def _gaps(series: Series) -> Iterator[str]:
    if gaps := int(np.isnan(series.values).sum()):
        yield (
            f"The history has no value for {series.frequency.count(gaps)}. Gaps were estimated "
            "from the periods around them, never taken as zero."
        )


def effects_of(forecast: Forecast) -> list[tuple[Regressor, float]]:
    """Each regressor in use, with its effect in logs (or in the unit, for a series below zero)."""
    fitted = forecast.test.fitted
    if not isinstance(fitted, FittedExplained):
        return []
    return list(zip(fitted.influences.regressors, fitted.influences.effects.tolist(), strict=True))


def _influences(forecast: Forecast) -> Iterator[str]:
    series, holidays = forecast.series, []
    in_logs = diagnose(series).scale.offset is not None
    for regressor, effect in effects_of(forecast):
        if isinstance(regressor, Holiday | Occasion):
            peak = effect * regressor.largest_share(series)
            size = f"{math.expm1(peak):+.0%}" if in_logs else f"{peak:+,.3g}"
            if isinstance(regressor, Holiday):
                holidays.append(f"{regressor.name} ({size})")
            else:
                yield f"{regressor.name} changes the {series.frequency.noun} it falls in by {size}."
        else:
            size = f"{1.1**effect - 1:+.1%}" if in_logs else f"{effect * math.log(1.1):+,.3g}"
            yield f"A rise of 10% in {regressor.name} goes with a change of {size}."
    if holidays:
        yield f"Moving holidays shift their {series.frequency.noun}: {_listed(holidays)}."


def _unused(forecast: Forecast) -> Iterator[str]:
    series, horizon = forecast.series, forecast.values.size
    used = [regressor for regressor, _ in effects_of(forecast)]
    for regressor in forecast.regressors:
        if not regressor.along(series, horizon).any():
            yield f"“{regressor.name}” touches neither data nor forecast, so it has no effect."
        elif regressor not in used and forecast.test.fitted:
            yield f"The history is not enough to size “{regressor.name}”, so it has no effect."


def _past(forecast: Forecast, record: Record) -> Iterator[str]:
    if math.isnan(record.error):
        yield "The history is too short for tests, so the ranges are those of a typical market."
        return
    shaken = ", shocks included" if record.shaken else ""
    tested = f"Tested from {record.origins} earlier dates{shaken}, it missed by {record.error:.1%}"
    if math.isnan(record.naive_error):
        yield f"{tested} on average."
    else:
        yield f"{tested} on average; repeating the last season missed by {record.naive_error:.1%}."
    narrow, wide = forecast.calibration.held
    yield (
        f"In those tests the 80% range held {narrow:.0%} of the actuals, and the 95% range "
        f"{wide:.0%}. The ranges do not allow for a new shock."
    )
    leaning = f"ran {abs(record.bias):.1%} too {'high' if record.bias > 0 else 'low'} overall"
    if round(record.bias, 3) == 0:
        leaning = "leaned neither high nor low"
    if math.isnan(record.pattern_p):
        yield f"The tests {leaning}."
    else:
        left = "still hold some pattern" if record.pattern_p < 0.01 else "look like chance"
        yield f"The tests {leaning}, and the fit's one-step errors {left}."
