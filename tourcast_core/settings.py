"""Settings that are declared once and give the form, the option and the method line."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from tourcast_core.errors import TourCastError

T = TypeVar("T")

_MOST_DIGITS = 18  # what a kernel's integers hold, and far short of where products overflow


@dataclass(frozen=True)
class Field:
    """One setting.

    `type` is bool, int, float or str, or a Settings class when each item is a row of a table.
    `many` fields hold a tuple; `optional` ones may hold None, which the form shows as `unset`.
    `editor` names a special widget: "series" (names from the open data) or "period".
    """

    name: str
    type: type
    many: bool
    optional: bool
    default: Any
    label: str
    help: str
    minimum: float | None = None
    maximum: float | None = None
    choices: Mapping[Any, str] | None = None
    unset: str = "Automatic"
    advanced: bool = False
    editor: str = ""
    option: str = ""

    @property
    def flag(self) -> str:
        """The command-line option."""
        return "--" + (self.option or self.name.replace("_", "-"))

    def check(self, value: Any) -> None:
        if value is None and self.optional:
            return
        for item in value if self.many else (value,):
            if problem := self._problem(item):
                raise TourCastError(f"{self.label} must be {problem}, not {item!r}.")

    def _problem(self, item: Any) -> str:
        if not isinstance(item, (int, float) if self.type is float else self.type):
            return _TYPE_WORDS.get(self.type, f"a {self.type.__name__}")
        if self.choices is not None and item not in self.choices:
            return "one of " + ", ".join(map(str, self.choices))
        if not isinstance(item, int | float):
            return ""
        if isinstance(item, float) and not math.isfinite(item):
            return "a number"
        if self.minimum is not None and item < self.minimum:
            return f"at least {self.minimum:g}"
        if self.maximum is not None and item > self.maximum:
            return f"at most {self.maximum:g}"
        return "" if abs(item) < 10**_MOST_DIGITS else f"of at most {_MOST_DIGITS} digits"

    def spell(self, value: Any) -> str:
        """A value in the user's words."""
        if value is None or value == ():
            return self.unset
        return ", ".join(self._spell_item(item) for item in (value if self.many else (value,)))

    def _spell_item(self, item: Any) -> str:
        if isinstance(item, Settings):
            given = (f"{label}: {text}" for label, text in item.spelled() if text)
            return f"({'; '.join(given)})"
        if isinstance(item, bool):
            return "Yes" if item else "No"
        if self.choices:
            return self.choices[item]
        return f"{item:,.15g}" if self.type is float else str(item)


_TYPE_WORDS: dict[type, str] = {
    bool: "yes or no",
    int: "a whole number",
    float: "a number",
    str: "text",
}


def setting(default: T, label: str, help: str, **details: Any) -> T:
    """Declare a field of a Settings dataclass. `details` are those of Field from `minimum` on."""
    metadata = {"label": label, "help": help, **details}
    return dataclasses.field(default=default, metadata=metadata)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Base of every settings dataclass. An instance is always within its limits."""

    def __post_init__(self) -> None:
        for field in fields_of(type(self)):
            value = getattr(self, field.name)
            if field.many and not isinstance(value, tuple):
                value = tuple(value) if isinstance(value, list) else (value,)
                object.__setattr__(self, field.name, value)
            field.check(value)

    def spelled(self) -> list[tuple[str, str]]:
        """Each setting's label and value, in the user's words."""
        return [(f.label, f.spell(getattr(self, f.name))) for f in fields_of(type(self))]


def fields_of(settings: type[Settings]) -> tuple[Field, ...]:
    return _declared_fields(cast(type, settings))


@cache
def _declared_fields(settings: type) -> tuple[Field, ...]:
    hints = get_type_hints(settings)
    fields = []
    for declared in dataclasses.fields(settings):
        hint = hints[declared.name]
        many, optional = get_origin(hint) is tuple, isinstance(hint, UnionType)
        item = next(arg for arg in get_args(hint) or (hint,) if arg is not NoneType)
        fields.append(
            Field(declared.name, item, many, optional, declared.default, **declared.metadata)
        )
    return tuple(fields)
