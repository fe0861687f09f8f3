"""From a pandas table to series. The importer reads the periods; the figures are not touched."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from tourcast_core.errors import TourCastError
from tourcast_core.importing import ImportChoices, read_text
from tourcast_core.importing.kinds import Measured, judge
from tourcast_core.importing.labels import Description, unit_in
from tourcast_core.importing.limits import check_cells, check_series
from tourcast_core.importing.weeks import side_in
from tourcast_core.periods import Frequency, Period
from tourcast_core.progress import Progress
from tourcast_core.series import Floats, Integers, Kind, Series

_TITLE = "The table"
_LONG = ("series", "period", "value")
_NOWHERE = -1
_PANDAS_PERIODS = {
    "D": Frequency.DAILY,
    "W": Frequency.WEEKLY,
    "M": Frequency.MONTHLY,
    "Q": Frequency.QUARTERLY,
    "Y": Frequency.YEARLY,
    "A": Frequency.YEARLY,
}


@dataclass(frozen=True)
class _Calendar:
    """`places` has each label's position, counted from `first`."""

    first: Period
    places: Integers


def series_in(data: pd.DataFrame | pd.Series[Any], choices: ImportChoices) -> tuple[Series, ...]:
    """The series of a wide table, a long one, or one column. Raises rather than guess."""
    if isinstance(data, pd.Series):
        data = data.to_frame("Series" if data.name is None else data.name)
    if not isinstance(data, pd.DataFrame):
        raise TourCastError(f"Give a DataFrame, a Series or a path, not {type(data).__name__}.")
    if data.columns.nlevels > 1:
        data = data.set_axis([" | ".join(map(str, parts)) for parts in data.columns], axis=1)
    names = [str(name) for name in data.columns]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise TourCastError(f"{_TITLE} has two columns named “{twice[0]}”. Rename one.")
    data = data.set_axis(names, axis=1)
    if data.index.nlevels > 1:
        data = data.reset_index(allow_duplicates=True)
    if data.empty:
        raise TourCastError(f"{_TITLE} is empty.")
    given = set[str]()
    if set(_LONG) <= set(data.columns):
        series, given = _from_long(data, choices)
    else:
        series = _from_wide(data.set_index("period") if "period" in data else data, choices)
    check_series(_TITLE, len(series))
    measured = [
        Measured(Description(tuple(one.label.split(" | ")), one.unit), one.first, one.values)
        for one in series
    ]
    return tuple(
        one if one.name in given or found.kind is one.kind else replace(one, kind=found.kind)
        for one, found in zip(series, judge(measured, "", Progress()), strict=True)
    )


def _from_wide(frame: pd.DataFrame, choices: ImportChoices) -> list[Series]:
    index = frame.index
    if index.dtype.kind in "iu" and index.min() < 1000:
        raise TourCastError(
            f"{_TITLE} has no periods. Make them its index, with set_index, or give it the "
            "columns series, period and value."
        )
    if index.has_duplicates:
        raise TourCastError(f"{_TITLE} has two rows for {index[index.duplicated()][0]}. Keep one.")
    calendar, values = _calendar(index, choices), _figures(frame)
    return [_placed(str(name), calendar, own) for name, own in zip(frame, values.T, strict=True)]


def _from_long(frame: pd.DataFrame, choices: ImportChoices) -> tuple[list[Series], set[str]]:
    """The series, and the names of those whose kind is given."""
    owners, names = pd.factorize(frame["series"])
    codes, labels = pd.factorize(frame["period"])
    if min(owners.min(), codes.min()) < 0:
        raise TourCastError(f"{_TITLE} has a row with no series or no period. Drop it.")
    values, order = _figures(frame[["value"]])[:, 0], np.argsort(owners, kind="stable")
    groups = np.split(order, np.cumsum(np.bincount(owners))[:-1])
    described = frame.filter(["label", "unit", "kind"]).iloc[[rows[0] for rows in groups]]
    details = described.astype(object).fillna("").astype(str).to_dict("list")
    shared = None
    with suppress(TourCastError):  # The series may differ in frequency.
        shared = _calendar(labels, choices)
    own: dict[bytes, _Calendar] = {}
    series = []
    for number, (name, rows) in enumerate(zip(map(str, names), groups, strict=True)):
        at = codes[rows]
        if (counts := np.bincount(at)).max() > 1:
            raise TourCastError(
                f"{name} has two rows for {labels[int(counts.argmax())]}. Keep one."
            )
        if shared and np.gcd.reduce(np.diff(shared.places[at])) < 2:
            calendar = _Calendar(shared.first, shared.places[at])
        else:
            if at.tobytes() not in own:
                own[at.tobytes()] = _calendar(labels[at], choices)
            calendar = own[at.tobytes()]
        said = {str(key): texts[number] for key, texts in details.items()}
        series.append(_placed(name, calendar, values[rows], **said))
    kinds = zip(series, details.get("kind", ()), strict=False)
    return series, {one.name for one, kind in kinds if kind}


def _figures(frame: pd.DataFrame) -> Floats:
    for name, dtype in frame.dtypes.items():
        if dtype.kind not in "iuf" and pd.api.types.infer_dtype(frame[name]) not in (
            "integer",
            "floating",
            "mixed-integer-float",
            "decimal",
            "empty",
        ):
            raise TourCastError(
                f"The column “{name}” does not hold numbers. Drop it or convert it; "
                "a long table has the columns series, period and value."
            )
    values: Floats = frame.to_numpy(np.float64, na_value=np.nan)
    if (endless := np.isinf(values).any(axis=0)).any():
        name = frame.columns[int(endless.argmax())]
        raise TourCastError(f"The column “{name}” holds an infinity. Write a gap as NaN.")
    return values


def _placed(
    name: str, calendar: _Calendar, figures: Floats, label: str = "", unit: str = "", kind: str = ""
) -> Series:
    values = np.full(calendar.places.max() + 1, np.nan)
    values[calendar.places] = figures
    unit = unit or unit_in(tuple((label or name).split(" | ")))
    try:
        sort = Kind(kind.lower()) if kind else Kind.COUNT
    except ValueError:
        raise TourCastError(f"The kind of {name} must be count or rate, not “{kind}”.") from None
    return Series(name, calendar.first, values, label or name, unit, kind=sort).trimmed()


def _calendar(labels: pd.Index[Any], choices: ImportChoices) -> _Calendar:
    if labels.hasnans:
        raise TourCastError(f"{_TITLE} has a row with no period. Drop it.")
    if isinstance(labels, pd.PeriodIndex):
        return _of_periods(labels)
    if not choices.week_dates:
        choices = replace(choices, week_dates=side_in(str(labels.name)) or _side_of(labels))
    return _of_texts([_text(label) for label in labels], choices)


def _side_of(labels: pd.Index[Any]) -> str | None:
    """pandas dates a week by its last day, which is a Sunday unless its frequency names another.

    The frequency is lost as soon as a row is dropped, so Sundays count without it.
    """
    if not isinstance(labels, pd.DatetimeIndex):
        return None
    anchored = (labels.freqstr or "").lstrip("-1").startswith("W-")
    return "end" if anchored or (labels.day_name() == "Sunday").all() else None


def _of_periods(periods: pd.PeriodIndex) -> _Calendar:
    if not (frequency := _PANDAS_PERIODS.get(periods.freqstr.partition("-")[0])):
        raise TourCastError(
            f"{_TITLE} has periods of “{periods.freqstr}”. Use days, weeks, months, quarters "
            "or years."
        )
    earliest = periods.min()
    if frequency.in_days:
        first = Period.starting(earliest.start_time.date(), frequency)
    else:
        opens = earliest.start_time
        number = earliest.quarter if frequency is Frequency.QUARTERLY else 1
        year, month = divmod(opens.year * 12 + opens.month - 1 - 3 * (number - 1), 12)
        first = Period.of(frequency, year, number, month + 1)
    places = np.array([period.ordinal for period in periods]) - earliest.ordinal
    check_cells(_TITLE, int(places.max()))
    return _Calendar(first, places)


def _text(label: object) -> str:
    if isinstance(label, date):
        return label.isoformat()[:10]
    return f"{label:.15g}" if isinstance(label, float) else " ".join(str(label).split())


def _of_texts(texts: Sequence[str], choices: ImportChoices) -> _Calendar:
    """The importer is given each label's number as its figure, and so says where each belongs."""
    if twice := [text for text, count in Counter(texts).items() if count > 1]:
        raise TourCastError(f"{_TITLE} has two rows for {twice[0]}. Sum them, or keep one.")
    rows = (f"{text}\t{number}.5" for number, text in enumerate(texts))
    numbered = read_text("\n".join(["Period\tValue", *rows]), _TITLE, choices).series[0]
    known = np.flatnonzero(numbered.values % 1 == 0.5)
    places = np.full(len(texts), _NOWHERE)
    places[numbered.values[known].astype(np.int64)] = known
    if places.min() == _NOWHERE:
        raise TourCastError(
            f"{_TITLE} is {numbered.frequency.value}, and “{texts[int(places.argmin())]}” is not "
            "one of its periods. Drop that row."
        )
    return _Calendar(numbered.first, places)
