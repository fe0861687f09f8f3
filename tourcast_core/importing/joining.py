"""Joining the years of a series that a file spreads over columns, blocks or sheets."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.assembly import REPEATS
from tourcast_core.importing.captions import undated, year_in
from tourcast_core.importing.choices import Question, named
from tourcast_core.importing.dates import read_part
from tourcast_core.importing.extraction import GROWTH, Piece, Table
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.labels import unit_in
from tourcast_core.importing.naming import NUMBERED_SHEET

_TABLE_NUMBER = re.compile(r"(?i)^(?:table|tab\w*\.?|cuadro|quadro|表) ?[\w.-]*\d\w*[ .:–-]*")


@dataclass(frozen=True, eq=False)
class Family:
    """Tables that continue each other, with one piece for each series."""

    sheet: str
    caption: tuple[str, ...]
    pieces: list[Piece]

    @property
    def title(self) -> str:
        """A name for a series that has no heading of its own."""
        short = (line for line in self.caption if len(line) <= 60 and unit_in((line,)) != line)
        return next(short, "" if NUMBERED_SHEET.fullmatch(self.sheet) else self.sheet)


def join(file: str, tables: list[Table], findings: Findings) -> list[Family]:
    """Tables are one family if their titles and sheet names differ only in their dates."""
    families: dict[tuple[object, ...], list[tuple[Table, tuple[str, ...]]]] = {}
    per_sheet = Counter(table.sheet for table in tables)
    for table, caption in _without_growth(
        list(zip(tables, _captions(tables), strict=True)), findings
    ):
        sheet = _undated_sheet(table.sheet)
        # A sheet that is named for its year says enough, and its title may well be reworded.
        by_name = sheet != table.sheet and per_sheet[table.sheet] == 1
        key = (sheet, ()) if by_name else (NUMBERED_SHEET.sub("", sheet), caption)
        families.setdefault(key, []).append((table, caption))
    joined = []
    for members in families.values():
        tables = [table for table, _ in members]
        sheet, caption = _undated_sheet(tables[0].sheet), members[0][1]
        dated = sheet != tables[0].sheet or (
            len({str(table.titles) for table in tables}) > 1 and _differ_in_dates(tables)
        )
        if len(tables) > 1 and not dated and _overlap(tables):
            joined += [Family(t.sheet, c, _joined(file, [t], findings)) for t, c in members]
        else:
            sheet = sheet if len(tables) > 1 else tables[0].sheet
            joined.append(Family(sheet, caption, _joined(file, tables, findings)))
    return joined


def _undated_sheet(name: str) -> str:
    return "" if read_part(name) else undated(name)


def _differ_in_dates(tables: list[Table]) -> bool:
    years = {tuple(year_in(" ".join(line))[0] for line in _telling(t)[-2:])[-1:] for t in tables}
    return len(years) == len(tables)


def _telling(table: Table) -> list[list[str]]:
    return [line for line in table.titles if not words.ABOUT_THE_FILE.search(words.fold(line[0]))]


def _captions(tables: list[Table]) -> list[tuple[str, ...]]:
    """Each table's title lines, without dates. A line of a name and a value gives the value."""
    captions = []
    for table in tables:
        texts = (", ".join(line[1:] if len(line) == 2 else line) for line in _telling(table))
        captions.append(tuple(undated(_TABLE_NUMBER.sub("", text)) for text in texts))
    for sheet in {table.sheet for table in tables}:
        own = [at for at, table in enumerate(tables) if table.sheet == sheet]
        # The first table also has the sheet's title above it, and the others have footers.
        depth = min((len(captions[at]) for at in own if captions[at]), default=0)
        if len(own) > 1 and not any(captions[at] for at in own[1:]):
            depth = 0
        for before, at in zip([own[0], *own], own, strict=False):
            captions[at] = captions[at][-depth:] if depth and captions[at] else captions[before]
    return [tuple(filter(None, caption)) for caption in captions]


def _without_growth(
    tables: list[tuple[Table, tuple[str, ...]]], findings: Findings
) -> list[tuple[Table, tuple[str, ...]]]:
    """A block of growth rates under a table of the figures themselves is left out."""
    kept: list[tuple[Table, tuple[str, ...]]] = []
    for table, caption in tables:
        follows = kept and kept[-1][0].sheet == table.sheet and kept[-1][1] != caption
        growth = [line for line in caption if words.GROWTH.search(words.fold(line))]
        if follows and growth and not findings.keeps(growth[-1]):
            findings.switch_off(growth[-1], GROWTH)
        else:
            kept.append((table, caption))
    return kept


def _by_series(tables: list[Table]) -> list[list[tuple[Table, Piece]]]:
    found: dict[tuple[object, ...], list[tuple[Table, Piece]]] = {}
    for table in tables:
        copies = Counter[object]()  # Series with the same headings are matched in their order.
        for piece in table.pieces:
            copies[same := (piece.description.parts, piece.within)] += 1
            parts = tuple(
                words.fold(part).rstrip("*. ") for part in piece.description.parts if part
            )
            first = piece.first
            calendar = first.frequency, first.start % first.frequency.step
            found.setdefault((parts, copies[same], calendar), []).append((table, piece))
    return list(found.values())


def _overlap(tables: list[Table]) -> bool:
    """Whether the tables disagree about any period, or have no series in common."""
    shared = [found for found in _by_series(tables) if found[0][0] is not found[-1][0]]
    for found in shared:
        seen: dict[int, float] = {}
        for _, piece in found:
            for at in np.flatnonzero(~np.isnan(piece.values)).tolist():
                start = piece.first.start + at * piece.first.frequency.step
                if seen.setdefault(start, piece.values[at]) != piece.values[at]:
                    return True
    return not shared


def _joined(file: str, tables: list[Table], findings: Findings) -> list[Piece]:
    rule, pieces = findings.choices.repeats, []
    if len(tables) == 1 and not tables[0].in_parts:
        return tables[0].pieces
    for found in _by_series(tables):
        if len(found) == 1:
            pieces.append(found[0][1])
            continue
        first = min((piece.first for _, piece in found), key=lambda period: period.start)
        length = max(piece.first.since(first) + len(piece.values) for _, piece in found)
        findings.count_cells(file, max(length - sum(len(piece.values) for _, piece in found), 0))
        values = np.full(length, np.nan)
        for table, piece in found:
            held = values[piece.first.since(first) :][: len(piece.values)]
            known = ~np.isnan(piece.values)
            twice = known & ~np.isnan(held)
            for at in np.flatnonzero(twice & (held != piece.values)) if rule is None else ():
                sheet = f", sheet “{table.sheet}”" if table.sheet else ""
                raise Question(
                    f"{file}{sheet}, {piece.place}: {piece.first + int(at)} has "
                    f"{piece.values[at]:.15g} here but {held[at]:.15g} earlier in the file. "
                    f"Set {named('repeats')}.",
                    "repeats",
                )
            if twice.any():
                findings.assume(REPEATS[rule], "repeats", rule)
            new = (
                np.where(twice, held + piece.values, piece.values)
                if rule == "sum"
                else piece.values
            )
            np.copyto(held, new, where=known & ~twice if rule == "first" else known)
        pieces.append(found[0][1]._replace(first=first, values=values))
    return pieces
