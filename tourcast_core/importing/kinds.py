"""Whether a series adds up over time or is averaged, judged by its headings and its figures."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tourcast_core.importing import measures
from tourcast_core.importing.labels import Description
from tourcast_core.importing.words import fold
from tourcast_core.periods import Period
from tourcast_core.progress import Progress
from tourcast_core.series import Floats, Kind

_GLANCE = 6  # figures, which clear most series of all suspicion
# The usual change from one period to the next. Demand moves by far more, with the seasons.
_STEADY_STOCK, _STEADY_CURRENCY = 0.01, 0.04
_DEAREST_CURRENCY = 50_000
_SMALL, _LARGE, _TIMES_SMALLER = 200, 1000, 20


class Verdict(Enum):
    COUNT = "count"
    NAMED_RATE = "its heading says so"
    LIKELY_RATE = "its figures suggest it"

    @property
    def kind(self) -> Kind:
        return Kind.COUNT if self is Verdict.COUNT else Kind.RATE


class Measured(NamedTuple):
    description: Description
    first: Period
    values: Floats


def judge(table: Sequence[Measured], title: str, progress: Progress) -> list[Verdict]:
    """A verdict for each series of one table."""
    judged = _Table(table, measures.MONEY_TERMS.sub("", fold(title)))
    if judged.is_of_rates:
        return [Verdict.NAMED_RATE] * len(table)
    verdicts = []
    for one in table:
        progress.check()
        verdicts.append(judged.verdict(one))
    return verdicts


class _Hint(Enum):
    RATE = "rate"
    STOCK = "stock"
    PERHAPS_STOCK = "perhaps a stock"
    CURRENCY = "currency"


class _Hints(dict[str, _Hint | None]):
    """What each heading suggests, worked out once."""

    def __missing__(self, heading: str) -> _Hint | None:
        stem, _, last = heading.rpartition(" ")
        numbered = stem and last.isdecimal() and last != "1"  # "Hotel 2" says what "Hotel 1" does
        self[heading] = hint = self[f"{stem} 1"] if numbered else _hint(fold(heading))
        return hint


def _hint(text: str) -> _Hint | None:
    if measures.RATE.search(text) and measures.RATE.search(measures.MONEY_TERMS.sub("", text)):
        return _Hint.RATE
    if measures.PERHAPS_STOCK.search(text):
        rest = measures.QUALIFIER.sub("", measures.PERHAPS_STOCK.sub("", text))
        named = measures.STOCK.search(text) or measures.NUMBER_OF.search(text)
        return _Hint.STOCK if named and not re.search(r"[^\W\d]", rest) else _Hint.PERHAPS_STOCK
    return (None, _Hint.CURRENCY, _Hint.RATE)[measures.currencies_in(text)]


class _Table:
    def __init__(self, table: Sequence[Measured], title: str) -> None:
        self._table, self._title, self._hints = table, title, _Hints()
        alone = not measures.SEVERAL.search(title.partition(" by ")[0])
        flow, stock = measures.FLOW.search(title), measures.PERHAPS_STOCK.search(title)
        self.is_of_rates = alone and bool(
            measures.TITLE_OF_RATES.search(title) or (measures.LEVEL.search(title) and not flow)
        )
        self._is_of_flows = bool(flow and (alone or not stock))
        self._overall = _hint(title.partition(" by ")[0]) if stock and alone and not flow else None

    def verdict(self, one: Measured) -> Verdict:
        parts, unit = one.description
        hints, glance = [*map(self._hints.__getitem__, parts)], one.values[:_GLANCE].tolist()
        whole = all(map(float.is_integer, glance))
        if whole and len({*glance}) > 3 and not (unit or self._overall or any(hints)):
            return Verdict.COUNT  # as nearly all are, so it comes first
        if _Hint.RATE in hints or self._hints[unit] is _Hint.RATE or _is_stay(one.description):
            return Verdict.NAMED_RATE
        hints.append(self._overall)
        if any(hints) and not self._is_of_flows and not _says(measures.FLOW, (*parts, unit)):
            if _Hint.STOCK in hints and not _follows_the_days(one):
                return Verdict.NAMED_RATE
            if _is_steady(one, hints):
                return Verdict.LIKELY_RATE
        if one.first.frequency.per_year == 1:  # never summed, so not worth a guess
            return Verdict.COUNT
        likely = (len({v for v in glance if v == v}) <= 3 and _is_repeated(one)) or (
            not whole and self._is_a_ratio(one)
        )
        return Verdict.LIKELY_RATE if likely else Verdict.COUNT

    def _is_a_ratio(self, one: Measured) -> bool:
        """Small fractions, where the counts are large and whole or nothing at all exceeds 1."""
        if not self._are_shares and self._largest_count < _TIMES_SMALLER:
            return False
        known, (parts, unit) = _known(one), one.description
        if np.count_nonzero(known % 1) * 2 <= len(known):
            return False
        largest = self._largest_count
        small = min(_SMALL, largest / _TIMES_SMALLER) if largest >= _LARGE else 1
        return (
            bool(self._are_shares or np.median(np.abs(known)) < small)
            and not _says(measures.FLOW, (*parts, unit))
            and not _says(measures.SCALED, (*parts, unit, self._title))
        )

    @cached_property
    def _largest_count(self) -> float:
        whole = (
            known
            for one in self._table
            if not any(value % 1 > 0 for value in one.values[:_GLANCE].tolist())
            if len(known := _known(one)) > 2 and not (known % 1).any()
        )
        return max((float(known.sum()) / len(known) for known in whole), default=0.0)

    @cached_property
    def _are_shares(self) -> bool:
        """All but the named rates lie between 0 and 1, as a spreadsheet stores percentages."""
        return not self._is_of_flows and not any(
            ((one.values < 0) | (one.values > 1)).any()
            for one in self._table
            if _Hint.RATE not in map(self._hints.__getitem__, one.description.parts)
        )


def _known(one: Measured) -> Floats:
    return one.values[~np.isnan(one.values)]


def _says(words: re.Pattern[str], texts: Iterable[str]) -> bool:
    return any(words.search(fold(text)) for text in texts)


def _is_stay(described: Description) -> bool:
    """Days are a mean length of stay; persons under that heading are counted by it."""
    parts, unit = described
    return unit.lower() == "days" and "length of stay" in " ".join(parts).lower()


def _usual_change(values: Floats) -> float:
    changes = np.abs(np.diff(np.log(values[values > 0])))
    return float(np.median(changes)) if len(changes) > 1 else np.inf


def _follows_the_days(one: Measured) -> bool:
    """Beds times the days of the month are bed-nights, which add up."""
    days = np.diff(one.first.days(len(one.values) + 1))
    return _usual_change(one.values / days) < 0.8 * _usual_change(one.values)


def _is_steady(one: Measured, hints: list[_Hint | None]) -> bool:
    """Whether it moves as little as the stock or the exchange rate that its heading may name."""
    if one.first.frequency.per_year == 1:
        return False
    change, (parts, unit) = _usual_change(one.values), one.description
    if _Hint.CURRENCY in hints and change < _STEADY_CURRENCY:
        words = (text for text in (*parts, unit) if not measures.currencies_in(fold(text)))
        return not _says(measures.SCALED, words) and not (one.values > _DEAREST_CURRENCY).any()
    return change < _STEADY_STOCK and not _follows_the_days(one)


def _is_repeated(one: Measured) -> bool:
    """Whether the figure of a year, a quarter or a month stands in each of its periods."""
    at = np.flatnonzero(~np.isnan(one.values))
    known = one.values[at]
    # Small counts repeat by chance, and zeros for good reason.
    if len(at) < _GLANCE or not known.all() or (known.max() < 20 and not (known % 1).any()):
        return False
    changes = np.flatnonzero(np.diff(known)) + 1
    if not len(changes):  # Only a figure too exact to recur by chance says anything.
        return len(f"{known[0]:.15g}".replace(".", "").strip("-0")) >= 6
    if len(at) - len(changes) <= max(_GLANCE, len(at) / 2):
        return False
    days = one.first.days(len(one.values))[at].astype("datetime64[D]")
    months = days.astype("datetime64[M]").astype(np.int64)
    for length, fewest in ((12, 1), (3, 3), (1, 3)):
        for opening in range(length):
            opens = np.flatnonzero(np.diff((months - opening) // length)) + 1
            held = len(opens) * 2 < len(at) and np.isin(changes, opens).all()
            if held and len(changes) >= max(fewest, 0.6 * len(opens)):
                return True
    return False
