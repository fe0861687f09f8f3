"""Reading a source with the choices made for one like it, and knowing when to ask first."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from tourcast_core.errors import TourCastError
from tourcast_core.importing import ImportChoices, Imported, Preview, Question, preview
from tourcast_core.progress import Progress
from tourcast_core.project.continuing import continued
from tourcast_core.project.parts import Source
from tourcast_core.result import Note
from tourcast_core.settings import fields_of

MANY_SERIES = 200
_MOST_REMEMBERED = 60
_ALIKE = 0.75  # the share of their words that two files of one layout have in common
_FEWEST_WORDS = 4  # many publishers write "Date, Visitors"
# These describe a publisher's habits. Any other choice is shown again before it is used.
_HABITS = frozenset(
    "sheets orientation period_column header_rows include exclude decimal_mark dash missing "
    "encoding date_order fiscal_start fiscal_name era counts rates week_dates".split()
)
_OPTION = re.compile(r" \(--[^)]*\)")


def in_plain_words(message: object) -> str:
    """One of the importer's messages, without its command-line options."""
    return _OPTION.sub("", str(message))


@dataclass(frozen=True)
class Memory:
    """What the planner accepted for one file. `doubts` are the fields of its doubtful guesses."""

    words: list[str]
    digest: str
    choices: dict[str, Any]
    picked: list[str] | None
    doubts: list[str]


@dataclass(frozen=True)
class Reading:
    """`words` are the layout's, and `digest` is of the content. `caution` is a reason to ask."""

    source: Source
    preview: Preview
    words: frozenset[str]
    digest: str
    caution: str = ""

    @property
    def choices(self) -> ImportChoices:
        return self.source.choices or ImportChoices()

    @property
    def hopeless(self) -> bool:
        """Whether it failed in a way that no choice is known to put right."""
        error = self.preview.error
        return bool(error and not isinstance(error, Question) and not _OPTION.search(str(error)))

    @property
    def doubts(self) -> list[str]:
        imported = self.preview.imported
        guesses = imported.assumptions if imported else ()
        return sorted({one.field for one in guesses if one.doubtful and one.field})

    def again(self, choices: ImportChoices, progress: Progress) -> Reading:
        source, seen = _look(replace(self.source, choices=choices), progress)
        return replace(self, source=source, preview=seen)


def read(source: Source, remembered: str, progress: Progress) -> Reading:
    """Read a source's file or text: with its own choices if it has any, else as last time."""
    plain, seen = _look(replace(source, choices=None), progress)
    reading = Reading(plain, seen, _words(source, seen), _digest(source, seen))
    if source.choices is not None:
        same = source.choices == ImportChoices()
        return reading if same else reading.again(source.choices, progress)
    memory = _recall(reading, _memories(remembered))
    if memory:
        reading = _as_last_time(reading, memory, progress)
    if reading.caution or reading.preview.error:
        return reading
    if set(reading.doubts) - set(memory.doubts if memory else ()):
        return replace(reading, caution="Please check the guesses on yellow.")
    if not memory and len(reading.source.series) > MANY_SERIES:
        count = f"{len(reading.source.series):,}"
        return replace(reading, caution=f"There are {count} series. Tick those that you need.")
    return reading


def remembering(reading: Reading, remembered: str) -> str:
    """The memories, as JSON, with this reading's choices first."""
    picked = reading.source.picked
    memory = Memory(
        sorted(reading.words),
        reading.digest,
        changed(reading.choices),
        None if picked is None else list(picked),
        reading.doubts,
    )
    others = [one for one in _memories(remembered) if one.digest != memory.digest]
    return json.dumps([asdict(one) for one in [memory, *others][:_MOST_REMEMBERED]])


def changed(choices: ImportChoices) -> dict[str, Any]:
    """The choices that differ from their defaults."""
    values = ((field, getattr(choices, field.name)) for field in fields_of(ImportChoices))
    return {field.name: value for field, value in values if value != field.default}


def _memories(remembered: str) -> list[Memory]:
    try:
        return [Memory(**one) for one in json.loads(remembered)]
    except (ValueError, TypeError):
        return []  # nothing yet, or damaged: the planner is simply asked again


def _recall(reading: Reading, memories: Sequence[Memory]) -> Memory | None:
    def likeness(memory: Memory) -> tuple[bool, float]:
        shared = len(reading.words.intersection(memory.words))
        return memory.digest == reading.digest, shared / len(reading.words.union(memory.words))

    best = max(memories, key=likeness, default=None)
    return best if best and likeness(best) >= (False, _ALIKE) else None


def _as_last_time(plain: Reading, memory: Memory, progress: Progress) -> Reading:
    same, values = memory.digest == plain.digest, dict(memory.choices)
    if not same and values.get("year") != "name":
        values.pop("year", None)  # it belongs to that one file, and so is asked again
    try:
        choices = ImportChoices(**values)
    except (TourCastError, TypeError):
        return plain
    reading = plain.again(choices, progress) if values else plain
    if reading.preview.error and not isinstance(reading.preview.error, Question):
        return replace(plain, caution="Your choices for a similar file do not fit this one.")
    source = reading.source
    if memory.picked is not None:
        if source.series and not set(memory.picked) <= {one.name for one in source.series}:
            reading = replace(reading, caution="Some series that you ticked last time are missing.")
        source = replace(source, picked=tuple(memory.picked))
    labels = {field.name: field for field in fields_of(ImportChoices)}
    if values:
        spelled = (f"{labels[k].label}: {labels[k].spell(v)}" for k, v in changed(choices).items())
        said = f"Read as you chose last time ({'; '.join(spelled)})."
        source = replace(source, notes=(Note(said), *source.notes))
        # "name" dates a file by its name, which the digest does not cover.
        sure = same or (len(plain.words) >= _FEWEST_WORDS and set(values) <= _HABITS)
        if not sure or values.get("year") == "name":
            reading = replace(reading, caution=f"{said} Please check that this still holds.")
    return replace(reading, source=source)


def _look(source: Source, progress: Progress) -> tuple[Source, Preview]:
    seen = preview(source.path or source.text, source.choices, progress, source.title)
    if seen.imported is None:
        return replace(source, series=(), notes=()), seen
    return with_imported(source, seen.imported), seen


def with_imported(source: Source, imported: Imported) -> Source:
    notes = tuple(replace(note, text=in_plain_words(note.text)) for note in imported.notes)
    series, joins, _ = continued(source.continues, imported.series)
    return replace(source, series=tuple(series), notes=(*notes, *joins))


def _words(source: Source, seen: Preview) -> frozenset[str]:
    """The texts at the top of the first sheets, less the digits, which change with the date."""
    cells = [cell for sheet in seen.sheets[:3] for row in sheet.cells[:12] for cell in row]
    words = {" ".join(re.findall(r"[^\W\d_]+", cell)).casefold()[:60] for cell in cells}
    return frozenset(words - {""} or {re.sub(r"\d", "", source.title)})


def _digest(source: Source, seen: Preview) -> str:
    if source.path and seen.sheets:
        with source.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return hashlib.sha256((source.text or source.title).encode(errors="replace")).hexdigest()
