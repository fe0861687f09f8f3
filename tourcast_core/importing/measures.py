"""The words by which headings say what is measured. All match folded text."""

from __future__ import annotations

import re
from functools import lru_cache

from tourcast_core.importing.words import any_of

# What cannot be added up over time, whatever else the heading says.
LEVEL = any_of(
    "prices? precios? precos? prezz[oi] (?<!grand.)prix [a-z]*preise? prijs prijzen priser hinta"
    " fiyat[ıi]? harga цен[аы] air.?fares? cpi hicp"
    " (?:exchange|occupation).rates? fx tipo.de.cambio wechselkurse? wisselkoers valutakurs"
    " vaxelkurs doviz.kuru nilai.tukar"
    " (?:luft)?temperat(?:ure?s?|ura|uur) lampotila sıcaklık температура humidity",
    "°[cf] 価格 價格 价格 単価 物価 為替 気温 氣溫 气温 温度 溫度 가격 물가 환율 기온 ราคา อุณหภูมิ",
)
RATE = any_of(
    "rates? ratio percent(?:age)? pct pc share average avg mean median index occupancy adr alos"
    " revpar tasa taxa tasso taux quote indices? indeks endeksi? promedio moyen(?:ne)?"
    " gemiddelde? (?:estancia|estada|permanenza).media grado.de.ocupacion durchschnitt\\w*"
    " bezettingsgraad porcentaje percentagem percentuale pourcentage prozent procent oran[ıi]"
    " ortalama rata.rata индекс курс доля"
    # "Arrivals per month" and "per country" are still counts.
    " per.(?:cent|capita|head|person|visitor|tourist|guest|inhabitant|trip|visit|stay|night|room"
    "|available|bed|usd?|dollar|euro?|gallon|barrel|litre|km2?|\\d+)",
    f"% 率 平均 指数 指數 평균 지수 [율률]\\b อัตรา เฉลี่ย ดัชนี auslastung {LEVEL.pattern}",
)
# Phrases that have one of those words, and yet describe a sum of money.
MONEY_TERMS = re.compile(
    r"\b(?:current|constant|fixed|basic|market|\d{4}) (?:prices?|exchange rates?)\b"
    r"|\b(?:(?:at|in)(?: \S+){0,3}|real|nominal|chained) prices\b"
    r"|\b(?:precios|precos|prezzi|prix) (?:co[nru]|de mercado|du marche)\w*"
    r"|\b(?:lopende|constante|jeweilige|konstante|faste|l[oø]\w+nde|cari|sabit) (?:pr|fiyat)\w*"
    r"|\b(?:occupancy tax|ta[sx]a turistica)|(?:当年|不变|不變|固定|名目|実質)[价價価]格"
)
# A title is trusted with fewer words, since it may only name the survey or the publisher.
TITLE_OF_RATES = re.compile(
    r"\b(?:occupancy|(?:exchange|occupation) rates?|price index|average)\b|稼働率"
)
SEVERAL = re.compile(r"\b(?:and|with|survey|statistics|report|und|et|y)\b|[&,]")

# What happens during a period, and so adds up.
FLOW = any_of(
    "arriv\\w+ departures? visit\\w* tourists? travell?ers? passengers? guests? trips? \\w*nights?"
    " stays? sold occupied booked bookings? new seats receipts? revenues? spend\\w* spent"
    " expenditures? earnings? income sales turnover tax(?:es)? exports? imports? rain\\w* snowfall"
    " consumption gdp precipita\\w+ hours llegadas viajeros? turist(?:as?|i)"
    " pernocta\\w+ noches ocupad[ao]s ingresos gastos? chegadas dormidas hospedes receitas?"
    " proveitos nuitees recettes depenses"
    " presenze spesa entrate ankunfte gaste ubernachtungen umsatz einnahmen ausgaben gasten"
    " overnachtingen omzet overnatt?n?inger gastnatter gelir\\w* turist прибытия доходы расходы",
    "泊 旅客 客数 客數 游客 遊客 人次 收入 収入 消費 消费 支出 売上 降水 관광객 방문 수입 지출"
    " นักท่องเที่ยว รายได้",
)
SCALED = any_of(
    "thousands? mill?i[oa][nr]\\w* billions? 000s? m mn mln mio mrd bn k miles milliers milhares"
    " milhoes migliaia tausend tsd тыс млн",
    "[$€£¥] [千万萬億亿천] ล้าน",
)

# What is there at a moment. These say so when the heading has nothing more.
_STOCKS = (
    "population inhabitants establishments beds bed.?places employees employment unemployment jobs"
    " staff temp poblacion habitantes establecimientos camas empleados personal.empleado"
    " populacao estabelecimentos etablissements lits popolazione abitanti esercizi (?:posti.)?letti"
    " posti.letto bevolkerung einwohner (?:beherbergungs)?betriebe betten schlafgelegenheiten"
    " beschaftigte bevolking inwoners bedden slaapplaatsen befolkning nufus penduduk население"
    " ocupacion ocupacao"
)
_STOCKS_UNSPACED = "人口 施設数 客室数 客房[数數] 床位[数數]? 従業者数 인구 객실.?수 ประชากร"
STOCK = any_of(_STOCKS, _STOCKS_UNSPACED)
# These may also be what was sold, or where the guests stayed.
PERHAPS_STOCK = any_of(
    "rooms hotels capacity supply stock inventory listings habitaciones hoteles plazas"
    " capacidad quartos chambres capacite camere alberghi zimmer kapazitat kamers " + _STOCKS,
    _STOCKS_UNSPACED + " 客室 客房",
)
NUMBER_OF = any_of("number no num nr numero nombre anzahl zahl aantal")
QUALIFIER = any_of(
    "of de di der in total all open hotel tourism resident registered licensed estimated max min"
    " persons thousands? millions? 000s? abiertos estimad[ao]s hoteler[ao]s? ouverts geoffnete"
    " angebotene insgesamt",
    NUMBER_OF.pattern + " [総總总]",
)

_MAJOR = {"usd", "eur", "gbp", "jpy", "chf", "cny", "aud", "cad", "nzd"}
_SIGNS = {"us$": "usd", "$": "usd", "€": "eur", "£": "gbp", "¥": "jpy", "euro": "eur"}
_CURRENCY = r"(us\$|euro|[$€£¥]|[a-z]{3})"
CURRENCIES = re.compile(rf"(?:1 ?)?{_CURRENCY}(?: ?(?:[-/:=]|to|in|vs|per)? ?{_CURRENCY})?")


@lru_cache(maxsize=4096)
def currencies_in(heading: str) -> int:
    """1 if a heading is only a currency, 2 if it is only a pair of them, and otherwise 0."""
    if not (match := CURRENCIES.fullmatch(heading)) or heading == "all":
        return 0
    codes = {_SIGNS.get(code, code) for code in match.groups() if code}
    if others := codes - _MAJOR:
        if match[2] and others == codes:  # such as a route between two airports
            return 0
        from babel.numbers import is_currency

        return len(codes) * is_currency(others.pop().upper())
    return len(codes)
