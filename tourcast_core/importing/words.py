"""The words by which tables say what a row or column is."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

_LANGUAGES = (
    "es fr de it pt nl sv da nb fi is pl cs sk sl hr hu ro bg el tr ru uk et lv lt ca id ms th "
    "ar he hi sw fil"
).split()


def fold(text: str) -> str:
    """Lower case, without accents, and with plain digits, spaces and hyphens."""
    if not text.isascii():
        text = re.sub(
            r"[\u0300-\u036f\u200b-\u200f\ufeff]", "", unicodedata.normalize("NFKD", text)
        )
        text = re.sub(r"[‐-―−]", "-", unicodedata.normalize("NFC", text))
    return " ".join(text.lower().replace("_", " ").split())


def _any_of(latin: str, other: str = "") -> re.Pattern[str]:
    """Match folded text that has one of these words. `other` scripts do not space their words."""
    return re.compile("|".join([rf"\b(?:{'|'.join(latin.split())})\b", *other.split()]))


YEAR = _any_of(
    "year yr ano anio annee jahr anno jaar ar rok tahun yil год", "^年度?$ ^[연년]도?$ ^ปี$"
)
MONTH = _any_of("month mon mth mes meses mois monat mese maand bulan месяц", "^月份?$ ^월$ ^เดือน$")
QUARTER = _any_of("quarter qtr quartal trimestre kwartaal квартал", "季度 四半期 분기")
WEEK = _any_of("week wk semana semaine woche kw settimana", "^[週周]$")
DAY = _any_of("day dia jour tag giorno dag", "^日$ ^일$")
DATE = _any_of("date time period periodo periode fecha datum yyyymm", "日期 日付 年月 날짜")
_TIME_QUALIFIER = _any_of(
    "ref reference calendar fiscal financial iso of the and no nr num number name code id start "
    "starting end ending ended beginning commencing visit arrival stay report reporting travel obs"
)
CODE = _any_of("id code codigo coordinate decimals latitude longitude lat lon rank", "^no\\.?$")
REMARK = _any_of("notes? comments? remarks? status flags? footnotes? symbol updated? season source")
STATUS = _any_of("actual final provisional preliminary revised estimated?")
UNIT = re.compile(r"^(units?( of measure(ment)?)?|uom|unidad|unite|einheit|単位|单位|단위):?$")
DERIVED = _any_of(
    "(?:sub)?totale?s? totaal sum summe suma gesamt insgesamt average avg mean median annual "
    "ytd change growth share cumulative yoy year.to.date",
    r"% \d{4}\D+(?:19|20)\d\d$ 合計 合计 总计 總計 ^計$ 합계 ^계$ รวม",
)
RATE = _any_of(
    "rates? ratio percent(?:age)? per pct pc share average avg mean median index price occupancy "
    "adr revpar temperature tasa taux quote",
    "% 率",
)
UNIT_NAME = re.compile(
    r"(?:in )?(?:%|per ?cent|['’]?000s?|thousands?|millions?|billions?|number|persons|nights)"
    r"(?: of \w+)?"
)
FOOTER = re.compile(r"©|(?:sources?|notes?|updated|last updated?)\b.*:|copyright")
SOURCE = re.compile(r"(?:#\s*)?(?:(?:data )?source|fuente|quelle|fonte|bron)s?\s*(?::|$)\s*", re.I)


def listed(items: list[str]) -> str:
    return ", ".join(items[:3]) + (f" and {len(items) - 3} more" if len(items) > 3 else "")


def names_time(heading: str) -> bool:
    """Whether a heading names a period or a part of one, and no measure such as "Day trips"."""
    rest = folded = fold(heading)
    for word in (YEAR, MONTH, QUARTER, WEEK, DAY, DATE):
        rest = word.sub(" ", rest)
    return rest != folded and not re.search(r"\w", _TIME_QUALIFIER.sub("", rest))


def month_number(word: str) -> int | None:
    """The month that a folded word names, in full or short."""
    word = word.replace(".", "")
    return _months("en").get(word) or (9 if word == "sept" else _months(*_LANGUAGES).get(word))


@cache
def _months(*languages: str) -> dict[str, int]:
    from babel.dates import get_month_names

    meanings: dict[str, set[int]] = {"set": {9}, "setiembre": {9}, "mrz": {3}, "janner": {1}}
    for language in languages:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    meanings.setdefault(fold(name).replace(".", ""), set()).add(number)
    # A word such as "listopad" is a different month in neighbouring languages.
    return {
        word: min(numbers)
        for word, numbers in meanings.items()
        if len(numbers) == 1 and len(word) > 1 and not word.isdecimal()
    }
