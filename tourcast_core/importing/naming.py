"""Short, distinct names from long headings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from tourcast_core.importing.labels import unit_in
from tourcast_core.importing.words import LETTER, VALUE, names_time

JOINT = " · "
_PIECES = re.compile(r" ;|; ")
_PACKED_CODES = re.compile(r"[A-Z][\w-]*(?:,[\w-]+){2,}")
_ASIDE = re.compile(r"(.+?) ?(?:\((?:[^()]|\([^()]*\))*\)|(\[notes? [\d, ]+\]))")
_LONG_NAME = 24
_CODE = re.compile(r"[A-Z\d_.:/\-]+|\S*\d{4}\S*")
NUMBERED_SHEET = re.compile(
    r"(?i)(?:sheet|tab\w*|data|feuil\w*|hoja|foglio|blad|planilha|t|シート|工作表)"
    r"[ ._-]*[\d.]+[a-z]?"
)


def short_names(headings: Sequence[tuple[str, ...]], fallback: str) -> list[str]:
    """The fewest parts of each heading that still tell the series of one table apart.

    >>> short_names([("Arrivals ; NSW ;", "A1"), ("Arrivals ; Vic ;", "A2")], "")
    ['NSW', 'Vic']
    """
    fields: list[tuple[str, ...]] = []
    for parts in zip_longest(*headings, fillvalue=""):
        if re.search("[;,]", "".join(parts)):
            fields.extend(zip_longest(*map(_pieces, parts), fillvalue=""))
        elif any(parts):
            fields.append(parts)
    if len(headings) == 1:
        return _without_asides([_only_name([field[0] for field in fields], headings[0], fallback)])
    kept = {index: field for index, field in enumerate(fields) if len(set(field)) > 1}
    distinct = len(set(zip(*kept.values(), strict=True)))
    for index in sorted(kept, key=lambda index: (*_worth(fields[index]), -index)):
        others = [field for other, field in kept.items() if other != index]
        if len(set(zip(*others, strict=True))) == distinct:
            del kept[index]
    chosen = zip(*kept.values(), strict=True) if kept else [()] * len(headings)
    names = [
        JOINT.join(filter(None, pieces)) or next(filter(None, heading), fallback)
        for pieces, heading in zip(chosen, headings, strict=True)
    ]
    return _without_asides(names)


def _pieces(part: str) -> list[str]:
    pieces = part.split(",") if _PACKED_CODES.fullmatch(part) else _PIECES.split(part)
    return list(filter(None, map(str.strip, pieces)))


def file_title(file: str) -> str:
    """A file's name without its numbers and dates, which the next download would change."""
    stem = Path(file).stem
    return " ".join(filter(LETTER.search, re.split(r"[\s_()-]+", stem))) or stem


def _worth(field: tuple[str, ...]) -> tuple[int, int]:
    """Codes go before words do, and broad groups before the things in them."""
    texts = set(field) - {""}
    if not all(map(_CODE.fullmatch, texts)):
        return 2, len(texts)
    return int(not any(character.isdecimal() for character in "".join(texts))), len(texts)


def _only_name(pieces: list[str], heading: tuple[str, ...], fallback: str) -> str:
    """With nothing to tell it from, a series takes the first heading that says something."""
    for part in heading:
        piece = _PIECES.split(part.removesuffix(" ;"))[-1].strip()
        is_unit = unit_in((piece,)) == piece
        if not (
            is_unit or names_time(piece) or VALUE.fullmatch(piece) or re.search(r"\d{3}", piece)
        ):
            return piece
    return pieces[-1] if pieces else fallback


def _without_asides(names: list[str]) -> list[str]:
    """Drop a last bracket that is a unit or a note, or makes a name long, if none then clash."""
    if not any(name.endswith((")", "]")) for name in names):
        return names
    shorter = []
    for name in names:
        aside = name.endswith((")", "]")) and _ASIDE.fullmatch(name)
        needless = aside and (aside[2] or len(name) > _LONG_NAME or unit_in((name,)))
        shorter.append(aside[1] if aside and needless else name)
    counts = Counter(shorter)
    return [
        short if counts[short] == 1 else name for name, short in zip(names, shorter, strict=True)
    ]


def table_names(sheets: Sequence[str], captions: Sequence[tuple[str, ...]]) -> list[str]:
    """What each table is called: its sheet's name if that says something, or else its title."""
    counts = Counter(sheets)
    depth = max(map(len, captions))
    aligned = [("",) * (depth - len(caption)) + caption for caption in captions]
    lines = [_abridged(_without_shared_words(line)) for line in zip(*aligned, strict=True)]
    titles = short_names(list(zip(*lines, strict=True)), "") if lines else [""] * len(sheets)
    plain = [
        JOINT.join(part for part in title.split(JOINT) if part != "Number") for title in titles
    ]
    titles = plain if all(plain) and len(set(plain)) == len(set(titles)) else titles
    telling = len(set(titles)) > 1
    names = []
    for sheet, title in zip(sheets, titles, strict=True):
        numbered = not sheet or NUMBERED_SHEET.fullmatch(sheet)
        if not telling or not title or (counts[sheet] == 1 and not numbered):
            names.append(sheet)
        elif len(counts) > 1 and not numbered:
            names.append(sheet + JOINT + title)
        else:
            names.append(title)
    return names


def _abridged(texts: list[str]) -> list[str]:
    """Long titles keep their first and last words, if those tell them apart."""
    for ends in (2, 3, 4):
        short = [
            " ".join([*words[:ends], "…", *words[-ends:]]) if len(words) > 2 * ends + 1 else text
            for text in texts
            for words in [text.replace(";", ",").split()]
        ]
        if len(set(short)) == len(set(texts)):
            return short
    return texts


def _without_shared_words(texts: Sequence[str]) -> list[str]:
    """Titles that differ only in a place or a measure come down to that."""
    split = [text.split() for text in texts]
    if len(set(texts)) == 1 or not all(split):
        return list(texts)
    alike = [len(set(words)) == 1 for words in zip(*split, strict=False)]
    shared = [*alike[:-1], False].index(False)
    return [" ".join(words[shared:]).strip(" -–:,") for words in split]


def distinct_names(names: Sequence[str], tables: Sequence[str]) -> list[str]:
    """A name used in several tables takes its table's name; any that still clash are numbered."""
    if len(set(names)) == len(names):
        return list(names)
    tables_with = Counter(name for name, _ in set(zip(names, tables, strict=True)))
    # A long title goes last, where a narrow list cuts it off and not the name.
    order = 1 if max(map(len, tables)) <= _LONG_NAME else -1
    wanted = [
        JOINT.join((table, name)[::order])
        if tables_with[name] > 1 and table not in ("", name)
        else name
        for name, table in zip(names, tables, strict=True)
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
