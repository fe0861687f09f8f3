"""What titles, headings and sheet names say about years."""

from __future__ import annotations

import re

from tourcast_core.importing import words
from tourcast_core.importing.dates import is_year, read_period, tidy
from tourcast_core.importing.grid import Grid
from tourcast_core.importing.months import month_number
from tourcast_core.periods import Frequency

_YEAR = re.compile(
    r"(?i)(?<![\d.,])(?:FY ?)?(?:19|20|25)\d\d(?: ?[-/–] ?(?:\d{4}|\d\d)(?![\d/-]))?(?!\d)"
    r"(?:年度|[年년]|[pre]\b)?\**"
    r"|(?:民[國国]|令和|平成|昭和) ?(?:\d+|元) ?年度?|(?<!\d)1[0-3]\d ?年"
)
_STATUS = re.compile(
    r"(?i)[(\[（]\W*(?:[pre]|prov\w*|prel\w*|revised|final|速報値?|暫定値?|確定値?)?\W*[)\]）]"
)
_JAPANESE_OPENING = 4


def year_in(text: str) -> tuple[str, str]:
    """The one year that a text names, or blank, and the text without it.

    >>> year_in("Arrivals 2019 (p)")
    ('2019', 'Arrivals')
    """
    if is_year(text):
        return text, ""
    found = _YEAR.findall(text)
    if len({tuple(read_period(year).values()) for year in found}) != 1 or not is_year(found[0]):
        return "", text
    return found[0], undated(text)


def month_in(text: str) -> tuple[str, str]:
    """The month that a text names with its year, as 2024-07, or blank, and the rest."""
    pieces = text.split()
    for length in (len(pieces), 3, 2, 1):
        for start in range(len(pieces) - length + 1):
            for period in read_period(" ".join(pieces[start : start + length])).values():
                if period.frequency is Frequency.MONTHLY or (
                    period.frequency is Frequency.DAILY and period.first_day.day == 1
                ):
                    rest = " ".join(pieces[:start] + pieces[start + length :])
                    return f"{period.first_day:%Y-%m}", rest
    return "", text


def undated(text: str) -> str:
    """A title without its years and months, and so the same for every year's table."""
    if read_period(text):
        return ""
    if not _YEAR.search(text):
        return text
    rest = _STATUS.sub("", _YEAR.sub(" ", text)).split()
    kept = [
        word
        for word in rest
        if not all(map(month_number, re.split("[-–]", words.fold(word).strip("(),"))))
    ]
    return " ".join(kept).strip(" ,:;-–_/")


def stated_opening(grid: Grid) -> int | None:
    """The month that opens the fiscal year, if a title or a note gives it."""
    upright = grid.cells.T if grid.turned else grid.cells
    for block in (upright[:15, :6], upright[-15:, :6]):
        for text in map(tidy, map(grid.word, grid.distinct(block))):
            if "年度" in text:
                return _JAPANESE_OPENING
            for ending in re.findall(r"years? (?:end\w*|to)(?: in| on)? +(?:\d+ +)?(\w+)", text):
                if month := month_number(ending):
                    return month % 12 + 1
            for first, last in re.findall(r"([a-z]+) ?(?:-|to) ?(?:\d+ +)?([a-z]+)", text):
                if (month := month_number(last)) and month_number(first) == month % 12 + 1:
                    return month % 12 + 1
    return None
