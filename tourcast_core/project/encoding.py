"""A project's parts as plain JSON values, and back.

What is built is decided by the parts' own annotations, never by the file, so a file holds no code.
A field that the file lacks takes its default, and one that no part declares is passed over.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from datetime import date
from enum import Enum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.importing import ImportChoices
from tourcast_core.periods import Period
from tourcast_core.planning.issued import Published
from tourcast_core.progress import Progress
from tourcast_core.project.parts import Edit
from tourcast_core.result import Note
from tourcast_core.series import Floats, Series
from tourcast_core.settings import Field, Settings, fields_of

_DOUBLE = np.dtype("<f8")
_YEARS = range(2, 9900)  # Python's dates, with room for a forecast


class Encoder:
    """Gathers the arrays in `numbers`, and leaves in their place where each starts and stops."""

    def __init__(self) -> None:
        self.numbers = bytearray()

    def plain(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            start = len(self.numbers) // _DOUBLE.itemsize
            self.numbers += value.astype(_DOUBLE).tobytes()
            return [start, start + value.size]
        if dataclasses.is_dataclass(value):
            return {f.name: self.plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
        if isinstance(value, Mapping):
            return {key: self.plain(item) for key, item in value.items()}
        if isinstance(value, tuple):
            return [self.plain(item) for item in value]
        if isinstance(value, Enum):
            return value.value
        if isinstance(value, np.generic):
            return value.item()
        return str(value) if isinstance(value, Path | date) else value


class Decoder:
    """Raises TypeError or ValueError for a part of the wrong shape.

    A setting that this version cannot take is no damage: it is left out, and named in `dropped`.
    """

    def __init__(self, numbers: bytes, progress: Progress) -> None:
        self._numbers, self.progress = np.frombuffer(numbers, _DOUBLE), progress
        self.dropped: list[str] = []

    def part(self, hint: Any, plain: Any) -> Any:
        if hint in (str, int, bool):
            return _of_type(hint, plain)
        if hint is float:
            if not math.isfinite(_of_type(int | float, plain)):
                raise ValueError("not a number")
            return float(plain)
        if hint == Floats:
            start, stop = plain
            if not 0 <= start <= stop <= self._numbers.size:
                raise ValueError("figures are missing")
            return self._numbers[start:stop]
        inner = get_args(hint)
        if isinstance(hint, UnionType):
            (kind,) = (one for one in inner if one is not NoneType)
            return None if plain is None else self.part(kind, plain)
        if get_origin(hint) is tuple:
            kinds = inner[:1] * len(plain) if inner[-1] is ... else inner
            return tuple(
                self.part(*pair) for pair in zip(kinds, _of_type(list, plain), strict=True)
            )
        if get_origin(hint) is Mapping:
            return {key: self.part(inner[1], item) for key, item in _of_type(dict, plain).items()}
        if issubclass(hint, Settings):
            return hint(**self.settings(fields_of(hint), plain))
        if hint is date:
            return date.fromisoformat(plain)
        if issubclass(hint, Enum | Path):
            return hint(plain)
        self.progress.check()
        hints, items = _hints(hint), _of_type(dict, plain).items()
        made = hint(**{key: self.part(hints[key], item) for key, item in items if key in hints})
        if not _is_sound(made):
            raise ValueError(f"an impossible {hint.__name__}")
        return made

    def settings(self, fields: tuple[Field, ...], plain: Any) -> dict[str, Any]:
        declared, values = {field.name: field for field in fields}, {}
        for name, value in _of_type(dict, plain).items():
            if name not in declared:
                self.dropped.append(f"There is no longer a setting “{name}”.")
                continue
            try:
                values[name] = self._setting(declared[name], value)
            except TourCastError as problem:
                self.dropped.append(str(problem))
        return values

    def _setting(self, field: Field, value: Any) -> Any:
        if field.many and not isinstance(value, list):
            value = [] if value is None else [value]
        if issubclass(field.type, Settings):
            value = [row for plain in value if (row := self._row(field, plain))]
        value = tuple(value) if field.many else value
        field.check(value)
        return value

    def _row(self, field: Field, plain: Any) -> Any:
        """A row with a cell that cannot be taken goes whole: a default would change its sense."""
        columns = [one for one in fields_of(field.type) if one.name in _of_type(dict, plain)]
        for name in sorted(plain.keys() - {one.name for one in columns}):
            self.dropped.append(f"“{field.label}” no longer has a column “{name}”.")
        try:
            return field.type(**{one.name: self._setting(one, plain[one.name]) for one in columns})
        except TourCastError as problem:
            self.dropped.append(f"A row of “{field.label}” is left out. {problem}")
            return None


def _is_sound(part: object) -> bool:
    """What the types alone do not say, and the analyses rely on."""
    match part:
        case Period():
            return 1 <= part.year_start <= 12 and part.first_day.year in _YEARS
        case Edit():
            return 1 <= part.year_start <= 12
        case Series():
            return _is_sound(part.last)
        case Published():
            spans = {(one.first, len(one)) for one in (part.forecast, part.model, *part.bounds)}
            return len(spans) == 1
    return True


def _of_type(kind: Any, plain: Any) -> Any:
    if not isinstance(plain, kind):
        raise TypeError(f"{type(plain).__name__} in place of {kind}")
    return plain


@cache
def _hints(part: Any) -> dict[str, Any]:
    # Source imports these for type checkers only, to keep pandas out of the window's start.
    return get_type_hints(part, localns={"ImportChoices": ImportChoices, "Note": Note})
