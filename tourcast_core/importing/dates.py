"""Every way in which one cell's text can be read as a period."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from datetime import date
from functools import lru_cache

from tourcast_core.importing.words import fold, month_number
from tourcast_core.periods import Frequency, Period

# A column follows one convention throughout. "2011-12" is a month in all but the last.
ORDERS = ("dmy", "mdy", "ymd")
FISCAL = "fiscal"

Readings = Mapping[str, Period]
Part = tuple[Frequency, int]

_MARKS = re.compile(r"\s*(?:[*†]+|[(\[](?:[a-z*\d]|prov\w*\.?|prel\w*\.?)[)\]]|(?<=\d)[pre])$")
_TIME = re.compile(
    r"(?<=\d)(?:t|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+][\d:]+)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[., ]*")
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|º|o)\b|\b(?:of|del?)\b|^cy|^'|\[yr\d{4}\]")
_TOKEN = re.compile(r"\d+|[^\d\s\-/.,:'’()]+(?:\.[^\d\s\-/.,:'’()]+)*")
_FISCAL_YEAR = re.compile(r"(?:fy ?)?(\d{4}) ?[-/] ?(\d{4}|\d\d)(?:[- ]+(\D+\d))?")
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_YEAR_SIGN = re.compile("[年년]")
_PART_WORDS = {
    word: frequency
    for frequency, words in {
        Frequency.MONTHLY: "m month 月 월 thang",
        Frequency.QUARTERLY: "q t qtr quarter quartal trim trimestre kwartaal 季度 第季度 분기",
        Frequency.HALF_YEARLY: "h s half semester semestre halbjahr",
        Frequency.WEEKLY: "w wk week kw semana semaine",
    }.items()
    for word in words.split()
}


@lru_cache(maxsize=65536)
def read_period(text: str, fiscal_start: int = 1) -> Readings:
    """The period under each convention that can read the text; empty if it is no period.

    >>> {order: str(period) for order, period in read_period("03/02/2024").items()}
    {'dmy': '2024-02-03', 'mdy': '2024-03-02'}
    """
    if len(text) > 50:
        return {}
    text = _tidy(text)
    readings = {}
    for convention, read in _candidates(text, fiscal_start).items():
        try:
            readings[convention] = read()
        except ValueError:
            continue
    return readings


@lru_cache(maxsize=4096)
def read_part(text: str) -> Part | None:
    """A part of a year that stands without its year, such as "July", "7月" or "Q3"."""
    return _part(_TOKEN.findall(_tidy(text))) if len(text) <= 30 else None


def in_year(year: int, part: Part, year_start: int = 1) -> Period:
    """Raises ValueError if the year has no such part."""
    frequency, number = part
    if frequency is Frequency.WEEKLY:
        return Period.starting(date.fromisocalendar(year, number, 1), frequency)
    if not 1 <= number <= frequency.per_year:
        raise ValueError(part)
    if frequency is Frequency.MONTHLY:
        return Period.of(frequency, year + (number < year_start), number)
    return Period.of(frequency, year, number, year_start)


def _tidy(text: str) -> str:
    text = fold(re.sub(r"[⁰¹²³⁴-⁹]+\)?$", "", text))
    return _FILLER.sub(" ", _WEEKDAY.sub("", _TIME.sub("", _MARKS.sub("", text)))).strip()


def _candidates(text: str, fiscal_start: int) -> dict[str, Callable[[], Period]]:
    candidates: dict[str, Callable[[], Period]] = {}
    if fiscal := _FISCAL_YEAR.fullmatch(text):
        candidates[FISCAL] = lambda: _fiscal(fiscal, fiscal_start)
    # These are amounts, though their digits would pass for a year and a month.
    if re.fullmatch(r"[-+(].*|[\d.]+,\d+|\d+\.\d{4}(?<!19\d\d)(?<!20\d\d)|\d{4}\.[1-9]", text):
        return candidates
    tokens = _TOKEN.findall(_YEAR_SIGN.sub(" ", text))
    if len(tokens) == 1 and tokens[0].isdecimal() and len(tokens[0]) in (6, 8):
        tokens = [token for token in (tokens[0][:4], tokens[0][4:6], tokens[0][6:]) if token]
    if re.fullmatch(r"\d{4}\.0", text):
        tokens.pop()
    if len(tokens) == 5 and tokens[4] in ("日", "일"):
        tokens = [tokens[0], tokens[1], tokens[3]]
    if any(token.isdecimal() for token in tokens) and len(tokens) <= 4:
        for order in ORDERS:
            candidates[order] = lambda order=order: _calendar(tokens, order)  # type: ignore[misc]
    return candidates


def _fiscal(match: re.Match[str], fiscal_start: int) -> Period:
    year = _year(match[1])
    part = _part(_TOKEN.findall(match[3])) if match[3] else (Frequency.YEARLY, 1)
    if not str(year + 1).endswith(match[2]) or not part or part[0].per_year > 4:
        raise ValueError(match[0])
    return in_year(year, part, fiscal_start)


def _calendar(tokens: list[str], order: str) -> Period:
    if len(tokens) == 1 and len(tokens[0]) == 4:
        return Period.of(Frequency.YEARLY, _year(tokens[0]))
    digits = [token for token in tokens if token.isdecimal()]
    if len(tokens) == 2 == len(digits):
        month, year = sorted(tokens, key=len)
        if len(year) == 4 and len(month) <= 2:
            return in_year(_year(year), (Frequency.MONTHLY, int(month)))
        if len(year) == 2 == len(month):
            raise ValueError(tokens)
    if len(tokens) == 3 == len(digits):
        fields = dict(zip("ymd" if len(tokens[0]) == 4 else order, tokens, strict=True))
        return _day(fields["y"], int(fields["m"]), fields["d"])
    if len(tokens) == 3 and len(digits) == 2:
        word = next(token for token in tokens if not token.isdecimal())
        if word not in _PART_WORDS and (number := month_number(word)):
            year_first = len(digits[0]) == 4
            return _day(digits[not year_first], number, digits[year_first])
    # A full year first; then two digits, at the end before the start ("Q1 24", "24Q1").
    for length in (4, 2):
        for year, rest in ((tokens[-1], tokens[:-1]), (tokens[0], tokens[1:])):
            if year.isdecimal() and len(year) == length and (part := _part(rest)):
                return in_year(_year(year), part)
    raise ValueError(tokens)


def _part(tokens: list[str]) -> Part | None:
    words = [token for token in tokens if not token.isdecimal() and token not in _ROMAN]
    counts = [_ROMAN.get(token) or int(token) for token in tokens if token not in words]
    if len(counts) == 1 and (frequency := _PART_WORDS.get("".join(words))):
        return (frequency, counts[0]) if 1 <= counts[0] <= frequency.per_year + 1 else None
    if counts or not 1 <= len(words) <= 2 or not (month := month_number(words[0])):
        return None
    if len(words) == 1:
        return Frequency.MONTHLY, month
    if _PART_WORDS.get(words[1]) is Frequency.QUARTERLY and month % 3 == 0:
        return Frequency.QUARTERLY, month // 3
    if month % 3 == 1 and month_number(words[1]) == month + 2:
        return Frequency.QUARTERLY, month // 3 + 1
    return None


def _day(year: str, month: int, day: str) -> Period:
    if len(day) > 2 or month > 12:
        raise ValueError(day)
    return Period.starting(date(_year(year), month, int(day)))


def _year(digits: str) -> int:
    year = int(digits)
    if len(digits) == 2:
        return year + (2000 if year < 50 else 1900)
    if len(digits) != 4 or not 1800 <= year < 2200:
        raise ValueError(digits)
    return year
