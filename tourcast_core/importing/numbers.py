"""Which cells are numbers, and what they are worth under either decimal mark."""

from __future__ import annotations

import math
import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from tourcast_core.importing.choices import ImportChoices, named
from tourcast_core.importing.dates import ISO_DAY
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.grid import Grid, take
from tourcast_core.series import Flags, Floats, Integers


class Sort(IntEnum):
    """EMPTY is a blank cell or a mark for no figure."""

    EMPTY = 0
    NUMBER = 1
    TEXT = 2


_DASH = re.compile(r"[-‐‑‒–—―−ー]+")
_NO_FIGURE = re.compile(
    r"[.…*?/_]*|:\s*[a-z]{0,3}|[(\[]?(n[./]?\s?[adp]\.?|[xscz])[)\]]?|nan|null|none|missing"
    r"|not (available|applicable|published)|no data|tb[acd]|k\.\s?a\.|s[./]d\.?|#[a-z/0]+[!?]?"
    r"|< ?\d+|\.+ ?\(?[a-z]\)?|\[(low|[a-z])\]|f|n/?c|confidential|suppressed|x+"
)
_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₩₹฿]|USD|EUR|GBP|CHF)"
# Flags are only the letters that publishers use for a figure's status: k and m would scale it.
_NUMBER = re.compile(
    rf"'?(?P<open>\()?(?P<sign>[-+−–])?\s?{_CURRENCY}?\s?(?P<inner>-)?"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?)(?P<power>[eE][-+]?\d{1,3})?"
    rf"\s?(?:%|{_CURRENCY})?(?(open)\))(?P<after>-)?"
    r"(?:\s?(?:[*†‡]+|[(\[](?:[a-jn-zEPR]|\*+|\d)[)\]]|[eprEPR])|\s(?:[bcdefprsu]{1,3}|P[eo]|Rv))?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. ])\d{3}(?:\1\d{3}){0,4}")
_FOOTNOTE = re.compile(r"(?<=\d)\s?[⁰¹²³⁴-⁹]+\)?$")


def _grammar(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(\d*|{grouped})(?:[{decimal}](\d+))?")


_GRAMMARS = (_grammar(".", ","), _grammar(",", "."))


def parse_number(text: str) -> tuple[float, float]:
    """The value if the decimal mark is a point, and if it is a comma; NaN where that cannot be.

    >>> parse_number("1,234 p")
    (1234.0, 1.234)
    """
    if grouped := _GROUPED.fullmatch(text):  # the commonest kind, which needs no tidying
        mark = grouped[1]
        large = float(text.replace(mark, ""))
        if mark == " ":
            return large, large
        small = large / 1000 if len(text) < 8 else math.nan
        return (large, small) if mark == "," else (small, large)
    match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", _FOOTNOTE.sub("", text)))
    if not match:
        return math.nan, math.nan
    negative = match["open"] or match["inner"] or match["after"] or match["sign"] not in (None, "+")
    values = []
    for grammar in _GRAMMARS:
        value = math.nan
        if parts := grammar.fullmatch(match["digits"]):
            whole = re.sub(r"\D", "", parts[1])
            value = float(f"{whole}.{parts[2] or 0}{match['power'] or ''}")
        values.append((-value if negative else value) if math.isfinite(value) else math.nan)
    return values[0], values[1]


@dataclass(frozen=True, eq=False)
class Numbers:
    """Each of a grid's contents as a number. `dashes` are those that hold only a dash."""

    sorts: NDArray[np.int8]
    with_point: Floats
    with_comma: Floats
    dashes: Flags

    @staticmethod
    def of(grid: Grid, choices: ImportChoices) -> Numbers:
        contents = grid.contents
        whole = np.array(
            [
                item if type(item) is float else float(item) if item.isdecimal() else math.nan
                for item in contents.tolist()
            ]
        )
        point = np.concatenate([np.where(np.isfinite(whole), whole, math.nan), grid.figures])
        comma = point.copy()
        sorts = np.full(grid.size, Sort.NUMBER, np.int8)
        dashes = np.zeros(grid.size, bool)
        missing = {mark.strip().casefold() for mark in choices.missing}
        for index in np.flatnonzero(np.isnan(point[: len(contents)])).tolist():
            text = str(contents[index])
            before, _, after = text.partition(".")
            if len(after) != 3 and before.isdecimal() and after.isdecimal() and len(text) < 99:
                point[index] = float(text)
                continue
            if ISO_DAY.fullmatch(text):
                sorts[index] = Sort.TEXT
                continue
            if not text[:4].isalpha():  # A currency's code is the longest word before a number.
                point[index], comma[index] = values = parse_number(text)
                if not (math.isnan(values[0]) and math.isnan(values[1])):
                    continue
            dashes[index] = dash = bool(_DASH.fullmatch(text))
            empty = (
                dash
                or " ".join(text.casefold().split()) in missing
                or _NO_FIGURE.fullmatch(text.casefold())
            )
            sorts[index] = Sort.EMPTY if empty else Sort.TEXT
        for mark in missing:
            marked = point == parse_number(mark)[0]
            point[marked] = comma[marked] = math.nan
        if choices.dash == "zero":
            point[dashes] = comma[dashes] = 0.0
        return Numbers(sorts, point, comma, dashes)


def read_values(
    grid: Grid, numbers: Numbers, rows: Integers, columns: Integers, findings: Findings
) -> Floats:
    """The values in those rows and columns, under one decimal mark."""
    choices, cells = findings.choices, take(grid.cells, rows)[:, columns]
    used = np.zeros(grid.size, bool)
    used[cells] = True

    def first(contents: Flags) -> tuple[int, int]:
        row, column = np.argwhere(contents[cells])[0]
        return rows[row], columns[column]

    if (words := used & (numbers.sorts == Sort.TEXT)).any():
        cell = first(words)
        raise grid.ask(
            *cell,
            f"{grid.quote(*cell)} is not a number. Correct it, unless it stands for no figure.",
            "missing",
            {"It stands for no figure": {"missing": (*choices.missing, grid.text(*cell))}},
        )
    point, comma = numbers.with_point, numbers.with_comma
    differs, no_point, no_comma = used & (point != comma), np.isnan(point), np.isnan(comma)
    needs_point, needs_comma = differs & ~no_point & no_comma, differs & no_point & ~no_comma
    either = differs & ~no_point & ~no_comma
    doubt = ""
    if choices.decimal_mark:
        use_comma = choices.decimal_mark == "comma"
    elif needs_point.any() or needs_comma.any() or not either.any():
        use_comma = needs_comma.sum() > needs_point.sum()
    else:
        cell = first(either)
        small = point[used & ~either]
        guess = _likely_comma(grid, either, bool(((small >= 100) & (small < 1000)).any()))
        low, high = sorted(abs(values[grid.cells[cell]]) for values in (point, comma))
        if guess is None:
            cause = f"{grid.quote(*cell)} could be {high:.0f} or about {low:.0f}."
            raise grid.ask(*cell, cause, "decimal_mark")
        use_comma = guess
        value = (comma if use_comma else point)[grid.cells[cell]]
        doubt = f"Numbers such as {grid.quote(*cell)} were read as {value:g}."
    if (misfits := needs_point if use_comma else needs_comma).any():
        cell = first(misfits)
        raise grid.error(
            *cell,
            f"{grid.quote(*cell)} is not a number when the decimal mark is a "
            f"{'comma' if use_comma else 'point'}. Write every number in the same way, or set "
            f"{named('decimal_mark')}.",
        )
    mark = "comma" if use_comma else "point"
    findings.assume(doubt or f"The decimal mark is a {mark}.", "decimal_mark", mark, not doubt)
    if (used & numbers.dashes).any():
        meaning = "no figure" if choices.dash == "gap" else "zero"
        findings.assume(f"A dash was read as {meaning}.", "dash", choices.dash)
    return np.asarray((comma if use_comma else point)[cells])


def _likely_comma(grid: Grid, either: Flags, has_hundreds: bool) -> bool | None:
    """Whether the decimal mark is a comma when every mark has three digits after it.

    Plain hundreds beside such numbers show that the mark groups thousands. Otherwise only a
    file's separator speaks for a convention. None means that nothing does.
    """
    marks = {"," if "," in text else "." for text in grid.contents[either[: len(grid.contents)]]}
    if marks == {","}:
        return False if has_hundreds or grid.separator in (",", "") else None
    if marks == {"."} and grid.separator == ",":
        return None if has_hundreds else False
    return True if marks == {"."} and has_hundreds else None
