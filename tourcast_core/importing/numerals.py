"""What a text is worth as a number, under either decimal mark."""

from __future__ import annotations

import math
import re
import unicodedata
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tourcast_core.importing.grid import Spellings, first_places, number_rows
from tourcast_core.importing.words import FOOTNOTE
from tourcast_core.series import Flags, Floats

LONGEST = 32  # bytes, of a text that is read together with others
LARGEST = 1e100  # anything more is a mark for no figure, and would overflow in a sum of squares
_EXACT_DIGITS = 15
_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₩₹฿]|USD|EUR|GBP|CHF)"
# Flags are only the signs that publishers use for a figure's status: k and m would scale it.
_NUMBER = re.compile(
    rf"'?(?P<open>\()?(?P<sign>[-+−–])?\s?{_CURRENCY}?\s?(?P<inner>-)?"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?)(?P<power>[eE][-+]?\d{1,3})?"
    rf"\s?(?:%|{_CURRENCY})?(?(open)\))(?P<after>-)?"
    r"(?:\s?(?:[*†‡&§┴⊥]+|[(\[](?:[a-jn-zEPR]|\*+|\d)[)\]]|[eprEPR])"
    r"|\s(?:[bcdefprsu]{1,3}|P[eo]|R[cv]))?"
)


def _grammar(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(\d*|{grouped})(?:[{decimal}](\d+))?")


_GRAMMARS = (_grammar(".", ","), _grammar(",", "."))


def parse_number(text: str) -> tuple[float, float]:
    """The value if the decimal mark is a point, and if it is a comma; NaN where that cannot be.

    >>> parse_number("1,234 p")
    (1234.0, 1.234)
    """
    text = FOOTNOTE.sub("", text).rstrip()
    match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text))
    # A raised or circled digit is a mark, and no part of the number.
    if not match or any(sign.isnumeric() and not sign.isdecimal() for sign in text):
        return math.nan, math.nan
    negative = match["open"] or match["inner"] or match["after"] or match["sign"] not in (None, "+")
    values = []
    for grammar in _GRAMMARS:
        value = math.nan
        if parts := grammar.fullmatch(match["digits"]):
            whole = re.sub(r"\D", "", parts[1])
            value = float(f"{whole}.{parts[2] or 0}{match['power'] or ''}")
        values.append((-value if negative else value) if value < LARGEST else math.nan)
    return values[0], values[1]


def parse_numbers(texts: Spellings) -> tuple[Floats, Floats]:
    """`parse_number` for each text, worked out once for all that differ only in their digits."""
    signs = as_words(texts).view(np.uint8)
    digits = signs - ord("0")
    is_digit = digits < 10
    digits *= is_digit
    whole, power = _joined(digits, is_digit)
    only_digits = np.count_nonzero(is_digit) == np.count_nonzero(signs)
    if only_digits and 1 < power.min() <= power.max() <= 10**_EXACT_DIGITS:
        return whole, whole  # Most figures are plain counts.
    # A shape has 1 for each digit but an opening 0, which cannot stand before a group of three.
    shapes = signs - digits + is_digit
    opens_with_zero = whole * 10 < power
    of_text = number_rows([*shapes.view(np.uint64).T, opens_with_zero])
    firsts = first_places(of_text)
    examples = shapes[firsts].view(f"S{shapes.shape[1]}")[:, 0].tolist()
    divisors = np.array([*map(_divisors, examples, opens_with_zero[firsts].tolist())])
    point, comma = (whole / of_shape.take(of_text) for of_shape in divisors.T)
    if (irregular := np.isinf(divisors).any(axis=1)).any():
        for at in np.flatnonzero(irregular[of_text]).tolist():
            point[at], comma[at] = parse_number(texts[at].decode().strip())
    return point, comma


def _joined(digits: NDArray[Any], is_digit: Flags) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each row's digits as one whole number, and ten to the power of their count."""
    whole, power = digits, is_digit.view(np.uint8) * 9 + 1
    # Neighbours are joined in pairs, each pair seen as one number of twice the width.
    for bits in (8, 16, 32):
        whole, power = whole.view(f"<u{bits // 4}"), power.view(f"<u{bits // 4}")
        first, later = (1 << bits) - 1, power >> bits
        whole, power = (whole & first) * later + (whole >> bits), (power & first) * later
    (total, *parts), (scale, *sizes) = (
        one.view(np.int64).T.astype(float) for one in (whole, power)
    )
    for part, size in zip(parts, sizes, strict=True):
        total, scale = total * size + part, scale * size
    return total, scale


@lru_cache(maxsize=4096)
def _divisors(shape: bytes, opens_with_zero: bool) -> tuple[float, ...]:
    """What turns a shape's digits into its two values; infinite if no division does so exactly."""
    text = (shape.replace(b"1", b"0", 1) if opens_with_zero else shape).decode().strip()
    if re.search(r"\d[eE]|(?![01])\d", text):  # An exponent, or another script's digits.
        return math.inf, math.inf
    ones = text.count("1")
    whole = int("0" + "1" * ones)
    powers = [10.0**places for places in range(ones + 2)] if ones <= _EXACT_DIGITS else []
    return tuple(
        value
        if math.isnan(value)
        else next((math.copysign(p, value) for p in powers if whole / p == abs(value)), math.inf)
        for value in parse_number(text)
    )


def as_words(texts: Spellings) -> NDArray[np.uint64]:
    """Each text as a row of eight-byte words, which compare far faster."""
    count = -(-texts.itemsize // 8)
    return np.ascontiguousarray(texts, f"S{8 * count}").view(np.uint64).reshape(-1, count)


def opens_with_digit(texts: Spellings) -> Flags:
    """A minus sign may come first."""
    first, second = (np.ascontiguousarray(signs) for signs in as_words(texts).view(np.uint8).T[:2])
    return np.asarray((first - ord("0") < 10) | ((first == ord("-")) & (second - ord("0") < 10)))
