import math

import pytest

from tourcast_core.importing.dates import read_period
from tourcast_core.importing.numerals import parse_number

SPELLINGS = {
    "2024-07": "2024-07|2024M07|2024m7|Jul-24|Jul 24|Jul'24|202407|07/2024|7.2024|2024/7|July 2024"
    "|2024 Jul|2024July|JULY, 2024|julio de 2024|juil. 2024|Juli 2024|Temmuz 2024|июль 2024"
    "|2024年7月|２０２４年７月|2024년07월|2024-07 (p)|Jul 2024*|Jul 2024¹|2024-7①|2024–07|2024.07",
    "2024-Q3": "2024 Q3|Q3 2024|2024Q3|2024-q3|3Q24|Q3-24|3rd Quarter 2024|2024T3|Jul-Sep 2024"
    "|Sep Qtr 2024|III trimestre 2024|3. Quartal 2024|2024年第3季度",
    "2024-H2": "2024-H2|H2 2024|2024S2|2nd half 2024",
    "2024": "2024|2024p|2024*|2024 (e)|2024年|CY2024|2024.0|2024 [YR2024]",
    "2024-07-15": "2024-07-15|2024/7/15|15/07/2024|7/15/2024|15.07.2024|15 July 2024|15-Jul-24"
    "|Monday, July 15th, 2024|20240715|2024-07-15T00:00:00Z|2024-07-15 13:45|2024年7月15日"
    "|7/15/2024 12:00:00 AM|2024-W29|2024W29|Week 29 2024",
}


@pytest.mark.parametrize("period", SPELLINGS)
def test_spellings_of_a_period(period):
    for text in SPELLINGS[period].split("|"):
        assert {str(found) for found in read_period(text).values()} == {period}, text


@pytest.mark.parametrize(
    "text",
    "Total|May|12|123456|2024-13|31/02/2024|1,234|2024.5|3.1415|-2024|Q5 2024|A85247916X|9999|"
    "2024-W54|Table 11|15-19 Years|2.024|99999999999999999999/1/1".split("|"),
)
def test_not_periods(text):
    assert not read_period(text)


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("1,234", 1234, 1.234),
        ("1.234", 1.234, 1234),
        ("1,234.5", 1234.5, None),
        ("1.234.567,5", None, 1234567.5),
        ("0,123", None, 0.123),
        ("1\u202f234,5", None, 1234.5),
        ("1'234", 1234, 1234),
        ("12,34,567", 1234567, None),
        ("−5", -5, -5),
        ("(250)", -250, -250),
        ("$1,200.50", 1200.5, None),
        ("61.5 %", 61.5, None),
        ("1.5E+06", 1.5e6, None),
        ("3593973 b", 3593973, 3593973),
        ("120²", 120, 120),
        ("120 (1)", 120, 120),
        ("１２０", 120, 120),
        ("12k", None, None),
        ("1.2m", None, None),
        ("1.2b", None, None),
        ("1.2 (bn)", None, None),
        ("<5", None, None),
        ("1,2,3", None, None),
        ("1e999", None, None),
        ("-9.9e307", None, None),
        ("120①", 120, 120),
        ("²120", None, None),
        ("1²0", None, None),
    ],
)
def test_numbers_under_each_decimal_mark(text, point, comma):
    assert [None if math.isnan(value) else value for value in parse_number(text)] == [point, comma]
