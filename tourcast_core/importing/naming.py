"""Short, distinct names from long headings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from tourcast_core.importing.labels import unit_in

JOINT = " · "
_PIECES = re.compile(r" ;|; ")
_LONG_NAME = 24
_CODE = re.compile(r"[A-Z\d_.:\-]+|\S*\d{4}\S*")
_GENERIC = re.compile(r"(?i)(obs[ _])?values?|valor|wert|count|total|number")


def short_names(headings: Sequence[tuple[str, ...]], fallback: str) -> list[str]:
    """The fewest parts of each heading that still tell the series of one table apart.

    >>> short_names([("Arrivals ; NSW ;", "A1"), ("Arrivals ; Vic ;", "A2")], "")
    ['NSW', 'Vic']
    """
    fields: list[tuple[str, ...]] = []
    for parts in zip(*headings, strict=True):
        pieces = [
            [piece.strip() for piece in _PIECES.split(part) if piece.strip()] for part in parts
        ]
        fields.extend(zip_longest(*pieces, fillvalue=""))
    if len(headings) == 1:
        return _without_asides([_only_name([field[0] for field in fields], headings[0], fallback)])
    kept = {index: field for index, field in enumerate(fields) if len(set(field)) > 1}
    distinct = len(set(zip(*kept.values(), strict=True)))
    for index in sorted(kept, key=lambda index: (*_worth(fields[index]), -index)):
        others = [field for other, field in kept.items() if other != index]
        if len(set(zip(*others, strict=True))) == distinct:
            del kept[index]
    names = []
    for at, heading in enumerate(headings):
        name = JOINT.join(field[at] for field in kept.values() if field[at])
        names.append(name or next((part for part in heading if part), fallback))
    return _without_asides(names)


def _worth(field: tuple[str, ...]) -> tuple[int, int]:
    """Codes go before words do, and broad groups before the things in them."""
    texts = set(field) - {""}
    codes = [text for text in texts if _CODE.fullmatch(text)]
    if len(codes) < len(texts):
        return 2, len(texts)
    return int(not any(character.isdecimal() for character in "".join(codes))), len(texts)


def _only_name(pieces: list[str], heading: tuple[str, ...], fallback: str) -> str:
    """With nothing to tell it from, a series takes the first heading that says something."""
    for part in heading:
        piece = _PIECES.split(part.removesuffix(" ;"))[-1].strip()
        if piece and not _GENERIC.fullmatch(piece) and not re.search(r"\d{3}", piece):
            return piece
    return pieces[-1] if pieces else fallback


def _without_asides(names: list[str]) -> list[str]:
    """Drop a closing bracket that holds a unit or makes a name long, if nothing then clashes."""
    shorter = []
    for name in names:
        aside = re.fullmatch(r"(.+?) ?(\([^()]*\))", name)
        shorter.append(aside[1] if aside and (len(name) > _LONG_NAME or unit_in((name,))) else name)
    counts = Counter(shorter)
    return [
        short if counts[short] == 1 else name for name, short in zip(names, shorter, strict=True)
    ]


def distinct_names(names: Sequence[str], sheets: Sequence[str]) -> list[str]:
    """A name used on several sheets takes its sheet's name; any that still clash are numbered."""
    sheets_with = Counter(name for name, _ in set(zip(names, sheets, strict=True)))
    wanted = [
        f"{sheet}{JOINT}{name}" if sheets_with[name] > 1 else name
        for name, sheet in zip(names, sheets, strict=True)
    ]
    taken, result = set(wanted), []
    seen: Counter[str] = Counter()
    for name in wanted:
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            taken.add(name := f"{name} ({seen[name]})")
        result.append(name)
    return result
