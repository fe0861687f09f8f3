"""What a series measures, as far as its own words tell."""

from __future__ import annotations

import re
from enum import IntEnum

from tourcast_core.series import Kind, Series


class Measure(IntEnum):
    """In the order in which they lead a report."""

    VISITORS = 0
    NIGHTS = 1
    RECEIPTS = 2
    UNNAMED = 3  # a count whose words do not say, as a market's seldom do
    SUPPLY = 4
    RATE = 5
    EXPLANATORY = 6


_CURRENCIES = "$ € £ ¥ ₹ ₩ ฿ usd eur gbp jpy cny rmb aud nzd cad chf hkd sgd twd krw thb inr lkr"
# Outside a unit or brackets, these are as likely to name a place: the euro area, Yen Bai.
_COINS = re.compile(
    r"(?i)\b(?:dollar|euro|yen|yuan|won|baht|rupee|rupiah|peso|franc)s?\b(?=[^(]*\))"
)
# The first line that has a word decides: "visitor nights" are nights, and "GDP (US$)" no receipts.
_LINES = (
    (
        Measure.RECEIPTS,
        "receipt revenue spend spending expenditure earning turnover sales fee ingreso gasto "
        "recette dépense receita einnahmen umsatz spesa 收入 収入 消費 消费 수입 지출 รายได้",
    ),
    (
        Measure.EXPLANATORY,
        "gdp gni gnp pib bip cpi inflation price index fx forex fuel oil population employment "
        "unemployment temperature rainfall precipitation searches precio prix preis población "
        "人口 汇率 匯率 為替 환율",
    ),
    (Measure.RECEIPTS, _CURRENCIES),
    (
        Measure.NIGHTS,
        "night overnights bednight roomnight stays pernoctaciones noche nuitée übernachtungen "
        "logiernächte presenze pernottamenti dormida overnachtingen 宿泊 숙박",
    ),
    (
        Measure.VISITORS,
        "arrival visitor visit tourist traveller traveler guest passenger trip people person pax "
        "llegada viajero turista visitante arrivée touriste visiteur ankünfte gäste besucher "
        "arrivi turisti chegada hóspede aankomsten gasten 旅客 游客 遊客 客数 人次 관광객 "
        "นักท่องเที่ยว",
    ),
    (
        Measure.SUPPLY,
        "room bed seat flight capacity establishment plazas habitaciones establecimientos lits "
        "chambre betten zimmer betriebe",
    ),
)
_MEANINGS = {
    form: (line, word)
    for line, (_, words) in enumerate(_LINES)
    for word in words.split()
    for form in (word, f"{word}s")
}
# Signs, and the scripts that have no spaces, are found inside a longer run.
_WORD = re.compile(
    "|".join(
        ["[a-zà-ÿ]+", *(re.escape(word) for word in _MEANINGS if not re.match("[a-zà-ÿ]", word))]
    )
)
_PEOPLE = ("persons", "people")
_OVERALL = frozenset(
    "total all international foreign inbound overnight tourism hotel number no n of monthly".split()
)


def _words(text: str) -> list[str]:
    return _WORD.findall(_COINS.sub("$", text).casefold().replace("exchange rate", "fx"))


def measure_of(series: Series) -> tuple[Measure, str]:
    """With the word that tells. The name and unit count first, as a label may be a whole file's."""
    measure, word = Measure.UNNAMED, ""
    for text in (f"{series.name} ({series.unit})", series.label):
        if found := [_MEANINGS[word] for word in _words(text) if word in _MEANINGS]:
            line, word = min(found)
            measure = _LINES[line][0]
            break
    if measure is Measure.NIGHTS and series.unit.casefold() in _PEOPLE:
        measure = Measure.VISITORS  # such as those who stay one or more nights
    # A currency with nothing else said of it is an exchange rate.
    bare = set(_words(series.name) or [""]) <= set(_CURRENCIES.split())
    if measure is Measure.EXPLANATORY or bare:
        return Measure.EXPLANATORY, word
    return measure if series.kind is Kind.COUNT else Measure.RATE, word


def is_overall(name: str) -> bool:
    """Whether a name is only that of a measure, such as "Tourist arrivals", and of no market."""
    words = set(_words(name)) - _OVERALL
    return bool(words) and all(word in _MEANINGS for word in words)


def unit_of(series: Series) -> str:
    """Nothing for a plain count, however the file puts it."""
    unit = series.unit.strip().casefold()
    return "" if unit in ("number", *_PEOPLE) else unit
