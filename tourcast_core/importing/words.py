"""The words by which tables say what a row or column is."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=65536)
def fold(text: str) -> str:
    """Lower case, without accents, and with plain digits, spaces and hyphens."""
    if not text.isascii():
        text = re.sub(
            r"[\u0300-\u036f\u200b-\u200f\ufeff]", "", unicodedata.normalize("NFKD", text)
        )
        text = re.sub(r"[‐-―−]", "-", unicodedata.normalize("NFC", text))
    return " ".join(text.lower().replace("_", " ").split())


def any_of(latin: str, other: str = "") -> re.Pattern[str]:
    """Match folded text that has one of these words. `other` scripts do not space their words."""
    return re.compile("|".join([rf"\b(?:{'|'.join(latin.split())})\b", *other.split()]))


YEAR = any_of(
    "years? yr anos? anio any annees? jahre? anno jaar ar ari vuosi aasta rok ev godina tahun yil"
    " yıl(?:lar)? год",
    "^(?:民國|西元|西暦)?年[度別份]?(?=$|\\W) ^[연년]도?$ ^ปี",
)
MONTH = any_of(
    "months? mon mth mes meses mois monate? mese maand manad maned manudur kuukausi mesic miesiac"
    " honap bulan ay(?:lar)? месяц",
    "(?:^|\\W)月[份別]?(?=$|\\W) ^월$ ^เดือน$",
)
QUARTER = any_of("quarters? qtr quartal trimestre kwartaal kvartal квартал", "季度 四半期 분기")
HALF = any_of("half semester semestre halbjahr")
WEEK = any_of("weeks? wk semana semaine woche kw settimana uke vecka", "^[週周]$")
WEEK_END = any_of(
    "(?:week|wk)s?\\W?end(?:ing|ed|.?date) (?:week|wk)s?\\Wends?(?!\\W[^\\W\\d]) weeks?.to(?!.date)"
    " end.of.(?:the.)?week w[/.]e semaines?.(?:se.termin|finissant|termin)\\w*"
    " wochen?.(?:bis|endend|endet) semanas?.(?:que.)?(?:termina|finaliza|encerra)\\w*"
    " settimana.(?:terminante|conclusa|fino) week.(?:eindigend|t/m)",
    "[週周]終了 截至.*[週周]",
)
DAY = any_of("day dia jour tag giorno dag", "^日$ ^일$")
DATE = any_of(
    "dates? time periods? periodo perioden? fecha datum zeit tid yyyymm",
    "日期 日付 年月別? 期間 時間 时间 날짜 시점",
)
_TIME_QUALIFIER = any_of(
    "ref reference calendar fiscal financial iso of the and no nr num number name code id start "
    "cod ordem "
    "season row labels starting end ending ended beginning "
    "commencing visit arrival stay report reporting travel obs"
)
CODE = any_of(
    "id codes? cod codigo coordinate decimals latitude longitude lat lon lng rank mult postcode zip"
    " fips m49 iso base.per(?:iod)?",
    "^no\\.?$ ^#$ コード 代碼 代码 코드",
)
REMARK = any_of("notes? comments? remarks? status flags? footnotes? symbol updated? season source")
STATUS = any_of("actual final provisional preliminary revised estimated?")
UNIT = re.compile(
    r"^(units?( of measure(ment)?)?|uom|unidad|unite|unita|eenheid|單位|einheit|単位|单位|단위):?$"
)
TOTAL = any_of(
    "(?:sub)?totale?s? totaal totalt sum summe suma gesamt insgesamt toplam jumlah annual year"
    " jahr ano annee итого всего alls yhteensa i.alt ukupno skupaj razem ogołem celkem kokku"
    " osszesen",
    "合計 合计 总计 總計 年計 小計 ^計$ 합계 ^계$ รวม",
)
GROWTH = any_of(
    "ytd year.to.date cumulative cumul acumulado kumuliert changes? chang chg cha growth yoy mom"
    " y.o.y y/y m/m diff(?:erence)? var variacion variacao variazione variation evolution"
    " veranderung(?:en)? degisim shares? cuota anteil",
    "%.?(?:vs|ch|var|inc) 伸率 伸び率 前年.*比 増減 增減 增减 增长 成長率 同比 "
    "环比 構成比 累計 累计 "
    "성장률 증감 구성비 누계 เปลี่ยนแปลง",
)
DERIVED = re.compile(
    "|".join([TOTAL.pattern, GROWTH.pattern, r"\b(?:average|avg|mean|median|min|max)\b|%|平均"])
    + r"|\d{4}\D+(?:19|20)\d\d$"
)
ABOUT_THE_FILE = any_of(
    "updated? exported extracted downloaded generated created published released? printed revised"
    " retrieved copyright sources? notes? base as.(?:of|at) stand",
    "© 更新 現在",
)
UNIT_NAME = re.compile(
    r"(?:in |[$€£] ?)?(?:%|per ?cent|['’]?000s?|thousands?|millions?|billions?|number|persons"
    r"|nights|days|miles|milliers|anzahl|aantal|(?:x ?)?1[ ,.]?000)(?: of \w+(?: \w+)?)?"
    r"|[千万萬]?人次?|천?명"
)
VALUE = re.compile(r"(?i)(obs[ _])?values?|valor|wert|count|total|number")
# Excel translates these: #N/A, #WERT!, #¡DIV/0!. The last is LibreOffice's.
SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[^\W\d][\w/.]*[!?]?|err:5\d\d")
FOOTNOTE = re.compile(r"[⁰¹²³⁴-⁹①-⑳]+[)⁾]?$")
LETTER = re.compile(r"[^\W\d]")
SCALE = re.compile(r"(?i)thousands?|millions?|billions?")
NOT_A_TITLE = re.compile(r"```\w*|sep=.?|Column Labels")  # the last heads a pivot table
FOOTER = re.compile(r"©|(?:sources?|notes?|updated|last updated?)\b.*:|copyright")
SOURCE = re.compile(r"(?:#\s*)?(?:(?:data )?source|fuente|quelle|fonte|bron)s?\s*(?::|$)\s*", re.I)


@lru_cache(maxsize=4096)
def names_time(heading: str) -> bool:
    """Whether a heading names a period or a part of one, and no measure such as "Day trips"."""
    rest = folded = fold(heading)
    for word in (WEEK_END, YEAR, MONTH, QUARTER, WEEK, DAY, DATE):
        rest = word.sub(" ", rest)
    return rest != folded and not re.search(r"\w", _TIME_QUALIFIER.sub("", rest))
