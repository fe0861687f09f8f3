"""The typefaces of figure files, so that names in any script have their own letters."""

import threading
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from matplotlib import font_manager

# matplotlib's settings and fonts belong to the whole process.
DRAWING = threading.Lock()
# matplotlib carries this one, so figures look the same everywhere.
_MAIN = "DejaVu Sans"
# Tried first, as they suit the main one: Windows, macOS, then Linux.
_PREFERRED = (
    *("Microsoft JhengHei", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Leelawadee UI"),
    *("Nirmala UI", "PingFang TC", "Hiragino Sans", "Apple SD Gothic Neo", "Thonburi"),
    *("Arial Unicode MS", "Noto Sans CJK TC", "Noto Sans CJK JP", "Noto Sans Thai", "Loma"),
)
# `unprintable` says it once, in a planner's words.
warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from font")


def families_for(text: str) -> list[str]:
    """The main typeface, then installed ones that have the letters of `text` that it lacks."""
    families = [_MAIN]
    missing = {ord(letter) for letter in text if letter.isprintable()} - _letters(_MAIN)
    for family in _installed() if missing else ():
        if missing & _letters(family):
            families.append(family)
            missing -= _letters(family)
        if not missing:
            break
    return families


def unprintable(texts: Iterable[str]) -> list[str]:
    """A sentence on the letters that no installed typeface has, if there are any."""
    letters = {letter for text in texts if not text.isascii() for letter in text}
    with DRAWING:
        known = [_letters(family) for family in families_for("".join(letters))]
    missing = sorted(
        letter
        for letter in letters
        if letter.isprintable() and not any(ord(letter) in k for k in known)
    )
    if not missing:
        return []
    return [
        f"This computer has no font for {' '.join(missing[:8])}, so boxes stand in for such "
        "letters. Install a font for their script, then restart TourCast."
    ]


@cache
def _installed() -> list[str]:
    # matplotlib keeps the list that it made on its first run, and misses fonts installed since.
    listed = {font.fname for font in font_manager.fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - listed:
        with suppress(OSError, RuntimeError, ValueError):
            font_manager.fontManager.addfont(path)
    names = {
        font.name
        for font in font_manager.fontManager.ttflist
        if font.weight == 400 and font.style == "normal" and "Last Resort" not in font.name
    }
    return [name for name in _PREFERRED if name in names] + sorted(names - set(_PREFERRED))


@cache
def _letters(family: str) -> frozenset[int]:
    try:
        path = font_manager.findfont(font_manager.FontProperties(family=[family]))
        return frozenset(font_manager.get_font(path).get_charmap())
    except (OSError, RuntimeError):  # One damaged font must not stop an export.
        return frozenset()
