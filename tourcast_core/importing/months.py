"""The names of the months, from Babel."""

from __future__ import annotations

import pickle
import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from tourcast_core.importing.words import fold

ENGLISH = (
    "january february march april may june july august september october november december"
).split()
_COMMON = (
    "es fr de it pt nl sv da no fi is pl cs sk sl hr hu ro bg el tr ru uk et lv lt ca id ms th "
    "ar he hi sw fil"
).split()
_UNLISTED = {"set": 9, "setiembre": 9, "mrz": 3, "janner": 1, "agt": 8, "nop": 11, "febr": 2}


def month_number(word: str) -> int | None:
    """The month that a folded word names, in full or short, in a widely used language."""
    word = word.replace(".", "")
    return _names("en").get(word) or (9 if word == "sept" else _common().get(word))


def language_of(words: set[str]) -> dict[str, int]:
    """The months of any language that has all twelve among these words. Slow the first time."""
    from babel.localedata import locale_identifiers

    others = sorted(name for name in locale_identifiers() if re.fullmatch(r"[a-z]+(_\w{4})?", name))
    for language in (*_COMMON, *others):
        found = {word: number for word, number in _names(language).items() if word in words}
        if len(set(found.values())) == 12:
            return found
    return {}


def respelled(text: str) -> str:
    """With a mistyped English month put right, as in "Febuary"."""
    return re.sub(
        r"[a-z]{5,}",
        lambda word: next(iter(get_close_matches(word[0], ENGLISH, 1, 0.8)), word[0]),
        text.lower(),
    )


@cache
def _names(language: str) -> dict[str, int]:
    from babel.localedata import resolve_locale_filename

    # Babel's own loader merges in all of a language's parents, which takes ten times as long.
    contexts = pickle.loads(Path(resolve_locale_filename(language)).read_bytes()).get("months", {})
    return {
        fold(name).replace(".", ""): number
        for widths in contexts.values()
        for width in ("wide", "abbreviated")
        for number, name in widths.get(width, {}).items()
    }


@cache
def _common() -> dict[str, int]:
    meanings = {word: {number} for word, number in _UNLISTED.items()}
    for language in _COMMON:
        for word, number in _names(language).items():
            meanings.setdefault(word, set()).add(number)
    # A word such as "listopad" is a different month in neighbouring languages.
    return {
        word: min(numbers)
        for word, numbers in meanings.items()
        if len(numbers) == 1 and len(word) > 1 and not word.isdecimal()
    }
