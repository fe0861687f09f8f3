"""Which cells are numbers, and what they are worth under either decimal mark."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tourcast_core.importing import words
from tourcast_core.importing.choices import named
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.grid import Grid, Percentage, Spellings, take
from tourcast_core.importing.numerals import LARGEST, LONGEST, parse_number, parse_numbers
from tourcast_core.series import Flags, Floats, Integers


class Sort:
    """EMPTY is a blank cell or a mark for no figure.

    Plain numbers, because NumPy takes twenty times as long to compare an array with an Enum.
    """

    EMPTY = 0
    NUMBER = 1
    TEXT = 2


_NO_FIGURE = re.compile(
    r"[.…*?/_]*|:\s*[a-z]{0,3}|[(\[]?(n[./]?\s?[adp]\.?|[xscz])[)\]]?|nan|null|none|missing"
    r"|not (available|applicable|published)|no data|tb[acd]|k\.\s?a\.|s[./]d\.?"
    rf"|{words.SPREADSHEET_ERROR.pattern}"
    r"|(?P<dash>[-‐‑‒–—―−ー]+)"
    r"|< ?\d+|\.+ ?\(?[a-z]\)?|\[(low|[a-z])\]|f|n/?c|confidential|suppressed|x+"
)
_BLOCK = 2**15  # texts, few enough for the processor's cache


@dataclass(frozen=True, eq=False)
class Numbers:
    """Each of a grid's contents as a number.

    `dashes` are those that hold only a dash, and `percents` those that have a per cent sign.
    """

    sorts: NDArray[np.int8]
    with_point: Floats
    with_comma: Floats
    dashes: Flags
    percents: Flags

    @staticmethod
    def of(grid: Grid, findings: Findings) -> Numbers:
        choices = findings.choices
        point, comma = np.empty(grid.size), np.empty(grid.size)
        percents = np.zeros(grid.size, bool)
        for start in range(0, len(grid.contents), _BLOCK):
            findings.progress.check()
            block = slice(start, min(start + _BLOCK, len(grid.contents)))
            point[block], comma[block], percents[block] = _values(grid.contents[block].tolist())
        for start in range(0, len(grid.figures), _BLOCK):
            findings.progress.check()
            block = slice(len(grid.contents) + start, len(grid.contents) + start + _BLOCK)
            point[block], comma[block] = parse_numbers(
                texts := grid.figures[start : start + _BLOCK]
            )
            percents[block] = _have_percent_sign(texts)
        sorts, dashes = np.full(grid.size, Sort.NUMBER, np.int8), np.zeros(grid.size, bool)
        missing = {" ".join(mark.casefold().split()) for mark in choices.missing}
        others = np.flatnonzero(np.isnan(point))
        others = others[np.isnan(comma[others])]
        sorts[others] = Sort.TEXT
        for content, text in zip(others.tolist(), grid.words(others), strict=True):
            if (gap := _NO_FIGURE.fullmatch(text := text.casefold())) or text in missing:
                sorts[content], dashes[content] = Sort.EMPTY, bool(gap and gap["dash"])
        for mark in missing:
            marked = point == parse_number(mark)[0]
            point[marked] = comma[marked] = math.nan
        if choices.dash == "zero":
            point[dashes] = comma[dashes] = 0.0
        return Numbers(sorts, point, comma, dashes, percents & (sorts == Sort.NUMBER))


def _values(contents: list[str | float]) -> tuple[Floats, Floats, Flags]:
    point = np.array([item if type(item) is float else math.nan for item in contents])
    point[abs(point) >= LARGEST] = math.nan
    comma, short = point.copy(), dict[int, bytes]()
    percents = np.zeros(len(contents), bool)
    for at, item in enumerate(contents):
        # A currency's code is the longest word before a number.
        if type(item) is str and not item[:4].isalpha():
            if len(text := item.encode(errors="replace")) > LONGEST:
                point[at], comma[at] = parse_number(item)
            else:
                short[at] = text
        elif type(item) is Percentage and abs(value := float(item[:-1])) < LARGEST:
            point[at], comma[at], percents[at] = value, value, True
    if places := list(short):
        point[places], comma[places] = parse_numbers(texts := np.array([*short.values()]))
        percents[places] = _have_percent_sign(texts)
    return point, comma, percents


def _have_percent_sign(texts: Spellings) -> Flags | bool:
    return b"%" in texts.tobytes() and np.char.find(texts, b"%") >= 0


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

    if (worded := used & (numbers.sorts == Sort.TEXT)).any():
        cell = first(worded)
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
    marks = {"," if "," in text else "." for text in grid.words(np.flatnonzero(either)[:1000])}
    if marks == {","}:
        return False if has_hundreds or grid.separator in (",", "") else None
    if marks == {"."} and grid.separator == ",":
        return None if has_hundreds else False
    return True if marks == {"."} and has_hundreds else None
