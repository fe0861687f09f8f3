"""Spellings of periods that only a whole row or column explains, rewritten in the usual way."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from tourcast_core.importing import words
from tourcast_core.importing.dates import TAIWAN, read_part, read_period
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.grid import Grid
from tourcast_core.importing.months import ENGLISH, language_of

_LINES = 20
_ROMAN = "I II III IV V VI VII VIII IX X XI XII".split()
_ROMAN_PART = re.compile(r"(?:(\d{4})[ ./-]*)?([IVX]{1,4})\.?(?:[ /-]*(\d{4})\.?)?")
_SHORT_YEAR = re.compile(
    r"(1[0-3]\d|[1-9]\d)((?: ?年.*)|(?:[-/.M]\d\d?){1,2}|(?:[01]\d(?:\d\d)?)|)"
)
_NUMBERED_KW = re.compile(r"\d{4}KW(\d\d)")
_YEAR = re.compile(r"\d{4}")


def standardised(grid: Grid, findings: Findings) -> Grid:
    for _ in range(2):
        for column in range(min(grid.cells.shape[1], _LINES)):
            texts = grid.words(grid.sample(column))
            if (
                rewrite := _counted_parts(texts)
                or _octobers(texts)
                or _era(grid, column, texts, findings)
            ) is not None:
                grid = grid.rewritten(column, rewrite)
        grid = grid.turn()
    return grid


def translated(grid: Grid, has_months: bool) -> Grid:
    """With English names for the months of a less common language, or the same grid.

    Where the sheet already `has_months`, only a line that is partly understood is looked up.
    """
    for view in (grid, grid.turn()):
        for column in range(min(view.cells.shape[1], _LINES)):
            texts = view.words(view.sample(column))
            stems = set(map(_stem, filter(words.LETTER.search, texts)))
            if not 12 <= len(stems) <= 18:
                continue
            known = {part.month for stem in stems if (part := read_part(stem))}
            if len(known - {0}) == 12 or (has_months and len(known) < 3):
                continue
            if months := language_of(stems):
                view = view.rewritten(column, partial(_in_english, months))
                return view.turn() if view.turned else view
    return grid


def _stem(text: str) -> str:
    return _YEAR.sub("", words.fold(text)).replace(".", "").strip(" -/,*")


def _in_english(months: dict[str, int], text: str) -> str:
    month = months.get(_stem(text))
    return " ".join([ENGLISH[month - 1].title(), *_YEAR.findall(text)]) if month else text


def _counted_parts(texts: list[str]) -> Callable[[str], str] | None:
    """Roman numerals, and KW, count quarters if they stop at four."""
    weeks = {int(found[1]) for found in map(_NUMBERED_KW.fullmatch, texts) if found}
    if weeks and max(weeks) <= 4:
        return lambda text: text.replace("KW", "Q")
    romans = list(filter(None, map(_ROMAN_PART.fullmatch, texts)))
    numerals = {found[2] for found in romans}
    # Beside a year they are no list's numbering, so the months need not all be there.
    some_months = len(numerals) > 4 and all(found[1] or found[3] for found in romans)
    whole_year = numerals in (set(_ROMAN[:4]), set(_ROMAN))
    if not (whole_year or some_months) or len(romans) * 2 < len(texts):
        return None
    letter = "Q" if len(numerals) == 4 else "M"

    def rewrite(text: str) -> str:
        found = _ROMAN_PART.fullmatch(text)
        if not found or found[2] not in _ROMAN:
            return text
        return f"{found[1] or found[3] or ''} {letter}{_ROMAN.index(found[2]) + 1}".strip()

    return rewrite


def _octobers(texts: list[str]) -> Callable[[str], str] | None:
    """Among months written as 2023.09, a spreadsheet cuts October down to 2023.1."""
    figures = [text for text in texts if text[0].isdecimal()]
    months = all(re.fullmatch(r"(?:19|20)\d\d(?:\.(?:0[1-9]|1[012]?))?", text) for text in figures)
    if months and any(".0" in text for text in figures):
        return partial(re.sub, r"^(\d{4}\.1)$", r"\g<1>0")
    return None


def _era(
    grid: Grid, column: int, texts: list[str], findings: Findings
) -> Callable[[str], str] | None:
    """Years of two or three digits: Taiwan's, or western ones cut short."""
    short = list(filter(None, map(_SHORT_YEAR.fullmatch, texts)))
    if not short:
        return None
    before = texts[: texts.index(short[0][0])]
    heading = words.fold(before[-1]) if before else ""
    years = sorted({int(found[1]) for found in short})
    signed = all("年" in found[2] for found in short)
    bare = not any(found[2] for found in short)
    chinese = bool(re.search("[一-鿿]", "".join(texts)))
    steady = years[-1] - years[0] < len(years) + 2
    if not signed:
        others = sum(text[0].isdecimal() for text in texts) - len(short)
        if bare:
            fits = bool(words.names_time(heading) and words.YEAR.search(heading))
            fits = fits or (chinese and len(years) > 2 and years[-1] >= 100 and _has_parts(grid))
        else:
            fits = words.names_time(heading) and (years[-1] >= 100 or "民國" in heading)
            fits = (fits or findings.choices.era == "taiwan") and all(
                read_period(f"{int(found[1]) + TAIWAN}{found[2]}") for found in short
            )
        if others or not steady or not fits:
            return None
    elif years[0] >= 100 or not all(read_period(f"2000{found[2]}") for found in short):
        return None
    title = " ".join(map(grid.word, grid.cells[:8, :8].ravel().tolist()))
    era = findings.choices.era or ("taiwan" if years[-1] >= 100 or "民國" in title else None)
    if era is None and years[-1] >= 50 and (signed or chinese):
        cause = f"the year {years[-1]} could be {years[-1] + 1900} or {years[-1] + TAIWAN}."
        raise grid.ask(0, column, cause, "era")
    findings.assume(
        f"The year {years[-1]} was read as {_full(years[-1], era)}.", "era", era or "western"
    )

    def rewrite(text: str) -> str:
        found = _SHORT_YEAR.fullmatch(text)
        return f"{_full(int(found[1]), era)}{found[2]}" if found else text

    return rewrite


def _full(year: int, era: str | None) -> int:
    return year + (TAIWAN if era == "taiwan" else 2000 if year < 50 else 1900)


def _has_parts(grid: Grid) -> bool:
    """Whether months or quarters stand without a year, so that some line must hold the years."""
    return sum(bool(read_part(grid.word(cell))) for cell in grid.distinct(grid.cells[:20, :20])) > 3
