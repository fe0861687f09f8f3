"""Fitting users' text into a label or a cell."""

import re
import unicodedata

# Control characters would steer a terminal, and XML cannot hold them.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


def shortened(text: str, most: int) -> str:
    """Text on one line of at most `most` letters."""
    line = _BLANKS.sub(" ", text).strip()
    return line if len(line) <= most else line[: most - 1] + "…"


def text_width(text: str) -> int:
    """How many Latin letters' room a text takes: two for a Chinese one, none for an accent."""
    if text.isascii():
        return len(text)
    letters = (letter for letter in text if unicodedata.category(letter) != "Mn")
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)
