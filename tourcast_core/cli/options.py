"""Command-line options from Settings fields, and Settings from what was typed."""

from __future__ import annotations

import argparse
import csv
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NoReturn, TypeVar, cast

from tourcast_core.errors import TourCastError
from tourcast_core.settings import Field, Settings, fields_of

S = TypeVar("S", bound=Settings)

_FLAGS = {"yes": True, "true": True, "no": False, "false": False}
_METAVARS: dict[type, str] = {int: "N", float: "NUMBER", str: "TEXT"}
_EDITOR_METAVARS = {"series": "NAME", "period": "PERIOD"}


class Parser(argparse.ArgumentParser):
    """A command's parser. It reports a mistake in one message, as all other bad input is."""

    def __init__(self, command: str, summary: str, usage: str = "") -> None:
        # An abbreviation in a script would break when a new setting made it ambiguous.
        super().__init__(f"tourcast {command}", f"%(prog)s {usage}", summary, allow_abbrev=False)
        self._flags: set[str] = set()

    def error(self, message: str) -> NoReturn:
        raise TourCastError(f"{message}. “{self.prog} --help” lists the options.")

    def add_settings(self, title: str, fields: Sequence[Field]) -> None:
        """Add an option for each field. Fields with the same option share what is typed."""
        group = self.add_argument_group(title)
        for field in fields:
            if field.flag in self._flags:
                continue
            self._flags.add(field.flag)
            how: dict[str, Any] = (
                {"action": argparse.BooleanOptionalAction}
                if field.type is bool
                else {"action": "append", "metavar": _metavar(field)}
            )
            group.add_argument(
                field.flag, dest=field.flag, help=_help(field).replace("%", "%%"), **how
            )


def _metavar(field: Field) -> str:
    if issubclass(field.type, Settings):
        return ",".join(part.flag[2:].upper() for part in fields_of(field.type))
    if field.choices:
        return "CHOICE"
    return _EDITOR_METAVARS.get(field.editor, _METAVARS[field.type])


def _help(field: Field) -> str:
    sentences = [field.help]
    if field.choices:
        sentences.append(f"One of: {_listed(field.choices)}.")
    if field.many:
        sentences.append("Repeatable.")
    return " ".join([*sentences, f"Default: {field.spell(field.default)}."])


def _listed(choices: Mapping[Any, str]) -> str:
    return ", ".join(
        str(key) if _same(str(key), label) else f"{key} ({label})" for key, label in choices.items()
    )


def _same(typed: str, word: str) -> bool:
    return typed.strip().casefold() == word.casefold()


def settings_from(settings: type[S], typed: argparse.Namespace) -> S:
    return settings(**typed_values(settings, typed))


def typed_values(settings: type[Settings], typed: argparse.Namespace) -> dict[str, Any]:
    """The values of the options that were given, by field."""
    values = {}
    for field in fields_of(settings):
        if (given := getattr(typed, field.flag, None)) is not None:
            try:
                values[field.name] = given if field.type is bool else _value(field, given)
            except TourCastError as problem:
                raise TourCastError(f"{field.flag}: {problem}") from None
    return values


def _value(field: Field, texts: Sequence[str]) -> Any:
    is_row = issubclass(field.type, Settings)
    # A series may be called anything, "None" and "Korea, South" included.
    is_free_text = field.type is str and not field.choices
    if (field.optional or field.many) and not is_free_text and _means_unset(field, texts[-1]):
        return None if field.optional else ()
    if not field.many:
        value = _item(field, texts[-1])
    elif is_row or is_free_text:
        value = tuple(_item(field, text) for text in texts)
    else:
        value = tuple(_item(field, part) for text in texts for part in text.split(","))
    field.check(value)
    return value


def _means_unset(field: Field, text: str) -> bool:
    is_choice = any(_same(text, str(key)) for key in field.choices or ())
    return not is_choice and (_same(text, "none") or _same(text, field.unset))


def _item(field: Field, text: str) -> Any:
    """Text that cannot be read is returned as it is, for the field's own check to refuse."""
    if issubclass(field.type, Settings):
        return _row(field.type, text)
    if field.type is bool:
        return _FLAGS.get(text.strip().lower(), text)
    value: Any = text
    with suppress(ValueError):
        value = cast(Any, field.type)(text)
    if not field.choices or value in field.choices:
        return value
    for key, label in field.choices.items():
        if _same(text, str(key)) or _same(text, label):
            return key
    raise TourCastError(f"{field.label} must be one of {_listed(field.choices)}, not “{text}”.")


def _row(settings: type[Settings], text: str) -> Settings:
    fields = fields_of(settings)
    try:
        cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    except csv.Error:
        raise TourCastError("This row is too long.") from None
    if len(cells) > len(fields):
        raise TourCastError(
            f"“{text}” has too many parts. Give {', '.join(field.label for field in fields)}, "
            "with double quotes round a part that holds a comma."
        )
    filled = ((field, cell.strip()) for field, cell in zip(fields, cells, strict=False))
    return settings(**{field.name: _value(field, [cell]) for field, cell in filled if cell})
