"""Every way in which one cell's text can be read as a period."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache, partial
from typing import NamedTuple

from tourcast_core.importing.months import month_number
from tourcast_core.importing.words import FOOTNOTE, fold
from tourcast_core.periods import Frequency, Period

# A column follows one convention throughout. "2011-12" is a month in all but FISCAL.
ORDERS = ("dmy", "mdy", "ymd")
FISCAL, NAMED = "2023/24", "FY2024"
TAIWAN, THAILAND = 1911, -543

_CENTURIES = (18, 19, 20, 21, 25)
_ISO_DAY = re.compile(r"(?:19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}")

Readings = Mapping[str, Period]


class Part(NamedTuple):
    """A part of a year. `month` is the calendar month it starts in, or 0 if it does not say."""

    frequency: Frequency
    number: int
    month: int = 0


_STATUS = r"prov\w*\.?|prel\w*\.?|revised|final|est\w*\.?|notes? ?\d+|速報値?|暫定値?|잠정"
_MARKS = re.compile(
    rf"(?:\s*(?:[*†‡#]|[(\[](?:[a-z\d]|\*+|{_STATUS})[)\]])|(?<=\d)[pre]"
    rf"|\s(?:[pre][)/]?|\d[)/]|/[a-z]\d*|{_STATUS}))+$|^\*+"
)
_TIME = re.compile(
    r"(?<=\d)(?:t|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+][\d:]+)?$"
)
_WEEKDAY = re.compile(
    r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[., ]*"
    r"|^(?:week (?:of|commencing|beginning|starting|ending|ended)|w/[ce]) "
    r"| ?\((?:[月火水木金土日월화수목금토일]|mon|tue|wed|thu|fri|sat|sun)\)$"
    r"|(?<=\d{4}-\d\d-\d\d) ?(?:-|/|to) ?\d{4}-\d\d-\d\d$"
)
_FILLER = re.compile(
    r"(?<=[a-z] )(?<!year )(?<!months )to(?= [a-z])|(?<=\d)\.[oa]\b"
    r"|(?<=\d)(?:st|nd|rd|th|er|[eoa])\b|\b(?:of|del?)\b|^cy|^'|\[yr\d{4}\]|jj00$|第|份"
    r"|(?<=\d) ?г\.?$"
    r"|^(?:year|ano|annee|anno|jahr|tahun|nam|ปี|[yx])(?= ?\d{4})|พ\.ศ\.|\bnam\b"
)
_TOKEN = re.compile(r"\d+|[^\d\s\-/.,:'’()~]+(?:\.[^\d\s\-/.,:'’()~]+)*")
_SPAN = r"(\d{4}) ?[-/] ?(\d{4}|\d\d)(?![\d/-]\d)"
_FISCAL_YEAR = re.compile(rf"(?<![\d/.-])(?:fy ?)?{_SPAN}|fy ?(\d\d)[-/](\d\d)\b")
_NAMED_YEAR = re.compile(
    r"(?:fy|fiscal(?: year)?) ?'?(\d{4}|\d\d)(?![\d/]|-\d)|(\d{4}) ?(?:fy|年度)"
)
_YEAR_ENDING = re.compile(r"(?:ye|year end(?:ed|ing)|year to|12 months to) (.+)")
_ERAS = {"民國": TAIWAN, "民国": TAIWAN, "令和": 2018, "平成": 1988, "昭和": 1925}
_ERAS |= {"r": 2018, "h": 1988, "": TAIWAN}
_ERA_YEAR = re.compile(
    r"(?:中華)?(民[國国]|令和|平成|昭和|\b[rh]) ?(\d{1,3}|元) ?(?=年)|(?<!\d)(1[0-3]\d) ?(?=年)"
)
_HAN_COUNT = re.compile("(十?[一二三四五六七八九]|十)(?=[月季])")
_COUNTS = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "first": 1, "second": 2, "third": 3, "fourth": 4}
_PART_WORDS = {
    word: frequency
    for frequency, words in {
        Frequency.MONTHLY: "m mm month 月 월 thang",
        Frequency.QUARTERLY: "q t k kv qtr quarter quartal trim trimestre kwartaal kvartal quy "
        "vierteljahr kwartal ceyrek triwulan квартал кв ไตรมาส 季 季度 四半期 분기",
        Frequency.HALF_YEARLY: "h s half semester semestre halbjahr",
        Frequency.WEEKLY: "w u v wk week kw uke vecka semana semaine woche 週 周 주",
    }.items()
    for word in words.split()
}


@lru_cache(maxsize=65536)
def read_period(text: str, fiscal_start: int = 1, named_for_end: bool = False) -> Readings:
    """The period under each convention that can read the text; empty if it is no period.

    >>> {order: str(period) for order, period in read_period("03/02/2024").items()}
    {'dmy': '2024-02-03', 'mdy': '2024-03-02'}
    """
    if _ISO_DAY.fullmatch(text):  # A long daily file has thousands, which need no tidying.
        try:
            return dict.fromkeys(ORDERS, Period.starting(date.fromisoformat(text)))
        except ValueError:
            return {}
    if len(text) > 50 or not re.search(r"\d|元年", text):
        return {}
    if text.isdecimal() and (len(text) not in (4, 6, 8) or int(text[:2]) not in _CENTURIES):
        return {}
    readings = {}
    for convention, read in _candidates(tidy(text), fiscal_start, named_for_end).items():
        with suppress(ValueError):
            readings[convention] = read()
    return readings


@lru_cache(maxsize=65536)
def read_part(text: str) -> Part | None:
    """A part of a year that stands without its year, such as "July", "7月" or "Q3"."""
    return _part(_tokens(tidy(text))) if len(text) <= 40 and not text.isdecimal() else None


@lru_cache(maxsize=65536)
def read_day(text: str) -> Part | None:
    """A day that stands without its year, such as "15 July" or "7月15日"."""
    tokens = _tokens(tidy(text)) if len(text) <= 30 else []
    if len(tokens) == 4 and tokens[3] in ("日", "일"):
        tokens = [tokens[2], *tokens[:2]]
    elif len(tokens) != 2:
        return None
    day, *rest = tokens if tokens[0].isdecimal() else tokens[::-1]
    month = _part(rest)
    if day.isdecimal() and len(day) <= 2 and month and month.frequency is Frequency.MONTHLY:
        return Part(Frequency.DAILY, int(day), month.month)
    return None


def is_year(text: str) -> bool:
    return any(period.frequency is Frequency.YEARLY for period in read_period(text).values())


def is_span(text: str) -> bool:
    """Whether a text is a run of months, such as "Jan-Aug 2024" or "1~8月"."""
    tokens = _tokens(tidy(text))
    named = {month_number(token) for token in tokens} - {None}
    return (len(named) > 1 and len(tokens) <= 5) or bool(
        re.search(r"\d ?[-~～] ?\d+ ?[月월]|^I\.? ?[-–] ?[IVX]+\b", text)
    )


def in_year(year: int, part: Part, year_start: int = 1) -> Period:
    """That part of the year which opens in `year`. Raises ValueError if there is none."""
    frequency, number, month = part
    if frequency is Frequency.WEEKLY:
        return Period.starting(date.fromisocalendar(year, number, 1), frequency)
    if frequency is Frequency.DAILY:
        return Period.starting(date(year + (month < year_start), month, number))
    if not 1 <= number <= frequency.per_year:
        raise ValueError(part)
    if month:
        return Period.of(frequency, year + (month < year_start), number)
    return Period.of(frequency, year, number, year_start)


@lru_cache(maxsize=4096)
def tidy(text: str) -> str:
    """Folded, with western years, and without footnote marks, times of day and filler."""
    text = fold(FOOTNOTE.sub("", text))
    if not text.isascii():
        text = _ERA_YEAR.sub(_western, _HAN_COUNT.sub(_arabic, text))
        text = text.replace("上半年", " h1").replace("下半年", " h2")
    return _FILLER.sub(" ", _WEEKDAY.sub("", _TIME.sub("", _MARKS.sub("", text)))).strip()


def _western(match: re.Match[str]) -> str:
    return f" {int((match[2] or match[3]).replace('元', '1')) + _ERAS[match[1] or '']}"


def _arabic(match: re.Match[str]) -> str:
    return str(sum("一二三四五六七八九十".index(sign) + 1 for sign in match[0]))


def _tokens(text: str) -> list[str]:
    text = re.sub(r"(?:(?<=\d{4}[. ])|(?<=\d{4}\. )|^)([1-4])/4(?:분기)?$", r"q\1", text)
    text = re.sub(r"^(\d{4})([1-4]q|[12]h)$", r"\1 \2", text)
    tokens = _TOKEN.findall(re.sub("[年년]", " ", text))
    # Bilingual tables give the year twice.
    return [t for at, t in enumerate(tokens) if len(t) != 4 or t not in tokens[:at]]


def _candidates(text: str, start: int, for_end: bool) -> dict[str, Callable[[], Period]]:
    candidates: dict[str, Callable[[], Period]] = {}
    if span := _FISCAL_YEAR.search(text):
        candidates[FISCAL] = partial(_fiscal, span, start, False)
    elif name := _NAMED_YEAR.search(text):
        return {NAMED: partial(_fiscal, name, start, for_end and start > 1)}
    # These are amounts, though their digits would pass for a year and a month.
    if re.fullmatch(r"[-+(].*|[\d.]+,\d+|\d+\.\d{4}(?<!19\d\d)(?<!20\d\d)|\d{4}\.[1-9]", text):
        return candidates
    if re.fullmatch(r"\d+-\d+\.\d+", text):  # an item's number
        return candidates
    if ending := _YEAR_ENDING.fullmatch(text):
        return dict.fromkeys(ORDERS, partial(_year_ending, _tokens(ending[1])))
    tokens = _tokens(text)
    if len(tokens) == 1 and tokens[0].isdecimal() and len(tokens[0]) in (6, 8):
        tokens = [token for token in (tokens[0][:4], tokens[0][4:6], tokens[0][6:]) if token]
    if re.fullmatch(r"\d{4}\.0", text):
        tokens.pop()
    if len(tokens) == 5 and tokens[4] in ("日", "일"):
        tokens = [tokens[0], tokens[1], tokens[3]]
    if len(tokens) == 2 and re.fullmatch(r"[ก-๙. -]+[3-9]\d", text):
        tokens[1] = "25" + tokens[1]
    if any(token.isdecimal() for token in tokens) and len(tokens) <= 5:
        candidates |= {order: partial(_calendar, tokens, order) for order in ORDERS}
    return candidates


def _fiscal(match: re.Match[str], start: int, for_end: bool) -> Period:
    first, *second = filter(None, match.groups())
    rest = _tokens(f"{match.string[: match.start()]} {match.string[match.end() :]}")
    part = _part(rest) if rest else Part(Frequency.YEARLY, 1)
    follows = not second or any(
        str(_year(first) + 1 - e).endswith(second[0]) for e in (0, THAILAND)
    )
    if not follows or not part or part.frequency.in_days:
        raise ValueError(match.string)
    return in_year(_year(first) - for_end, part, start)


def _year_ending(tokens: list[str]) -> Period:
    last = _calendar(tokens, ORDERS[0]).first_day
    return Period(Frequency.YEARLY, last.year * 12 + last.month - 12, last.month % 12 + 1)


def _calendar(tokens: list[str], order: str) -> Period:
    if len(tokens) == 1 and len(tokens[0]) == 4:
        return Period.of(Frequency.YEARLY, _year(tokens[0]))
    digits = [token for token in tokens if token.isdecimal()]
    if len(tokens) == 2 == len(digits):
        month, year = sorted(tokens, key=len)
        if len(year) == 4 and len(month) <= 2:
            return in_year(_year(year), Part(Frequency.MONTHLY, int(month)))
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
    for length in (4, 2) if tokens else ():
        for year, rest in ((tokens[-1], tokens[:-1]), (tokens[0], tokens[1:])):
            if year.isdecimal() and len(year) == length and (part := _part(rest)):
                return in_year(_year(year), part)
    raise ValueError(tokens)


def _part(tokens: list[str]) -> Part | None:
    words = [token for token in tokens if not token.isdecimal() and token not in _COUNTS]
    counts = [_COUNTS.get(token) or int(token) for token in tokens if token not in words]
    units = {_PART_WORDS[word] for word in words if word in _PART_WORDS}
    months = [month_number(word) or 0 for word in words if word not in _PART_WORDS]
    if len(units) > 1 or not words or 0 in months:
        return None
    unit = units.pop() if units else None
    if unit is Frequency.MONTHLY:
        months, counts, unit = counts + months, [], None
    if unit and len(counts) == 1 and not months:
        return Part(unit, counts[0]) if 1 <= counts[0] <= unit.per_year + unit.in_days else None
    if not months or not 1 <= months[0] <= 12:
        return None
    first, last = months[0], months[-1]
    # A month may be given in two languages, or with its number.
    if not unit and len({*months, *counts}) == 1:
        return Part(Frequency.MONTHLY, first, first)
    if unit is Frequency.QUARTERLY and len(months) == 1 and last % 3 == 0:
        first = last - 2
    quarterly = unit is Frequency.QUARTERLY or not (unit or counts)
    if quarterly and first % 3 == 1 and last == first + 2:
        return Part(Frequency.QUARTERLY, last // 3, first)
    return None


def _day(year: str, month: int, day: str) -> Period:
    if len(day) > 2 or month > 12:
        raise ValueError(day)
    return Period.starting(date(_year(year), month, int(day)))


def _year(digits: str) -> int:
    year = int(digits)
    if len(digits) == 2:
        return year + (2000 if year < 50 else 1900)
    if 2500 <= year < 2600:
        return year + THAILAND
    if len(digits) != 4 or not 1800 <= year < 2200:
        raise ValueError(digits)
    return year
