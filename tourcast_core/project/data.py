"""The sources and the edits, kept apart, and the series that come of them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency, Period
from tourcast_core.progress import Progress
from tourcast_core.project.editing import (
    Remark,
    coarsened,
    edited,
    figure,
    position,
    summed,
)
from tourcast_core.project.parts import Correction, Edit, Group, Source
from tourcast_core.series import Kind, Series
from tourcast_core.wording import listed

if TYPE_CHECKING:
    from tourcast_core.result import Note

_UNTOUCHED = Edit()


class _Derived(NamedTuple):
    """By key, for removed series too."""

    made: dict[str, Series]
    remarks: dict[str, list[Remark]]
    frequencies: dict[str, Frequency]


@dataclass(frozen=True)
class Data:
    """Edits and groups refer to a series by its key, which no rename or new reading changes.

    The key is the source's number and the name as read ("0/Japan"), or else the group's number
    ("group/0"). Each method that returns Data takes series by the names that the planner sees.
    """

    sources: tuple[Source, ...] = ()
    edits: Mapping[str, Edit] = field(default_factory=dict)
    groups: tuple[Group, ...] = ()

    @cached_property
    def series(self) -> tuple[Series, ...]:
        made = self._derived.made
        return tuple(made[key].trimmed() if key in self.edits else made[key] for key in self.names)

    @cached_property
    def names(self) -> dict[str, str]:
        """The name of each listed series, by its key."""
        made = self._derived.made
        return {key: made[key].name for key in made if not self._edit(key).removed}

    @cached_property
    def keys(self) -> dict[str, str]:
        return {name: key for key, name in self.names.items()}

    @cached_property
    def removed(self) -> dict[str, str]:
        """The name of each series that can be brought back, by its key."""
        return {key: one.name for key, one in self._derived.made.items() if key not in self.names}

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """How the data was read, and what the edits did to it."""
        from tourcast_core.result import Note  # loads pandas

        notes = []
        for number, source in enumerate(self.sources):
            title = f"{source.title}: " if len(self.sources) > 1 else ""
            for note in source.notes:
                if note.series is None:
                    notes.append(replace(note, text=title + note.text))
                elif name := self.names.get(f"{number}/{note.series}"):
                    notes.append(replace(note, series=name))
            if len(source.used) < len(source.series):
                count = f"{len(source.used):,} of the {len(source.series):,} series"
                notes.append(Note(f"{title}{count} are in use. The rest were not ticked."))
        made, remarks, _ = self._derived
        for key, said in remarks.items():
            if key in self.names or not self._edit(key).removed:
                notes += [Note(one.text, self.names.get(key), one.warning) for one in said]
        lost = [k.partition("/")[2] for k in self.edits if k not in made and k not in remarks]
        if lost:
            text = f"Your edits are kept for series that are no longer in the data: {listed(lost)}."
            notes.append(Note(text, warning=True))
        return tuple(notes)

    def ready(self, progress: Progress | None = None) -> Data:
        """With all that follows from the edits worked out, so that presenting it is quick."""
        progress = progress or Progress()
        if "_derived" not in vars(self):  # A cached property cannot be given the Progress.
            vars(self)["_derived"] = self._derive(progress)
        for source in self.sources:
            for one in progress.each("Preparing the series", source.series):
                hash(one)  # which it keeps, for when Undo compares this data with the last
        _ = self.series, self.keys, self.removed, self.notes
        return self

    def _edit(self, key: str) -> Edit:
        return self.edits.get(key, _UNTOUCHED)

    @cached_property
    def _derived(self) -> _Derived:
        return self._derive(Progress())

    def _derive(self, progress: Progress) -> _Derived:
        made, remarks, frequencies = derived = _Derived({}, {}, {})
        taken = {edit.name.casefold() for edit in self.edits.values() if edit.name}

        def add(key: str, series: Series, origin: str) -> None:
            edit, frequencies[key] = self._edit(key), series.frequency
            name = edit.name or _unused(series.name, origin, taken)
            if name != series.name:
                series = replace(series, name=name, label=series.label or series.name)
            if edit is not _UNTOUCHED:
                series, said = edited(series, edit)
                remarks[key] = remarks.get(key, []) + said
            made[key] = series

        for number, source in enumerate(self.sources):
            for one in progress.each("Preparing the series", source.used):
                add(f"{number}/{one.name}", one, source.title)
        for number, group in enumerate(self.groups):
            key = f"group/{number}"
            try:
                if absent := [k.partition("/")[2] for k in group.members if k not in made]:
                    raise TourCastError(f"The data no longer has {listed(absent)}.")
                total, remarks[key] = summed(group.name, [made[k] for k in group.members])
            except TourCastError as problem:
                name = self._edit(key).name or group.name
                remarks[key] = [Remark(f"The group {name} is left out. {problem}", warning=True)]
            else:
                add(key, total, "group")
        return derived

    def key(self, name: str) -> str:
        if name not in self.keys:
            raise TourCastError(f"There is no series “{name}”.")
        return self.keys[name]

    def named(self, name: str) -> Series:
        """A series with its edits, including any gaps that they leave at either end."""
        return self._derived.made[self.key(name)]

    def edit_of(self, name: str) -> Edit:
        return self._edit(self.key(name))

    def source_of(self, name: str) -> int | None:
        """The number of the source that a series was read from. A group has none."""
        origin = self.key(name).partition("/")[0]
        return int(origin) if origin.isdigit() else None

    def frequencies_as_read(self, names: Sequence[str]) -> set[Frequency]:
        """Those that the series have without their own coarsening."""
        return {self._derived.frequencies[self.key(name)] for name in names}

    def with_source(self, source: Source, number: int | None = None) -> Data:
        """With one more source, or with a new reading of source `number`. The edits stay."""
        number = len(self.sources) if number is None else number
        return replace(self, sources=(*self.sources[:number], source, *self.sources[number + 1 :]))

    def renamed(self, name: str, to: str) -> Data:
        return self._changed([self.key(name)], name=self.free_name(to, name))

    def without(self, names: Sequence[str]) -> Data:
        if set(names) >= set(self.keys):
            raise TourCastError("At least one series must stay. To start afresh, open a file.")
        return self._changed([self.key(name) for name in names], removed=True)

    def restored(self) -> Data:
        return self._changed(list(self.removed), removed=False)

    def marked(self, names: Sequence[str], kind: Kind) -> Data:
        return self._changed([self.key(name) for name in names], kind=kind)

    def rescaled(
        self,
        names: Sequence[str],
        scale: Frequency | None,
        year_start: int = 1,
        progress: Progress | None = None,
    ) -> Data:
        """Coarsened from the series as read, so that None brings its own periods back."""
        keys = [self.key(name) for name in names]
        plain = self._changed(keys, scale=None, year_start=1)
        if scale is None:
            return plain
        checked = (progress or Progress()).each("Checking the series", names)
        changing = [
            key
            for key, series in zip(keys, map(plain.ready(progress).named, checked), strict=True)
            if coarsened(series, scale, year_start).frequency is not series.frequency
        ]
        return plain._changed(changing, scale=scale, year_start=year_start)

    def grouped(self, name: str, members: Sequence[str]) -> Data:
        name = self.free_name(name)
        summed(name, [self.named(member) for member in members])  # raises if it cannot be done
        group = Group(name, tuple(self.key(member) for member in members))
        return replace(self, groups=(*self.groups, group))

    def corrected(self, name: str, period: Period, value: float | None) -> Data:
        """With another value, or a gap. Giving the value as read takes the correction back."""
        if value is not None and not math.isfinite(value):
            raise TourCastError("A value must be a number.")
        key, edit = self.key(name), self.edit_of(name)
        others = tuple(fix for fix in edit.corrections if fix.period != period)
        plain = self._changed([key], corrections=others) if others != edit.corrections else self
        series = plain.named(name)
        if (place := position(series, period)) is None:
            raise TourCastError(f"{name} has no period {period}.")
        if (was := figure(series.values[place])) == value:
            return plain
        data = self._changed([key], corrections=(*others, Correction(period, value, was)))
        if np.isnan(data.named(name).values).all():
            raise TourCastError(f"{name} must keep at least one figure.")
        return data

    def _changed(self, keys: Sequence[str], **changes: Any) -> Data:
        edits = {**self.edits, **{key: replace(self._edit(key), **changes) for key in keys}}
        return replace(self, edits={k: edit for k, edit in edits.items() if edit != _UNTOUCHED})

    def free_name(self, name: str, own: str | None = None) -> str:
        """A typed name, tidied, unless a series other than `own` has it."""
        if not (name := " ".join(name.split())):
            raise TourCastError("Type a name.")
        for other, which in ((self.names, "a series"), (self.removed, "a removed series")):
            if any(one != own and one.casefold() == name.casefold() for one in other.values()):
                raise TourCastError(f"There is already {which} named “{name}”.")
        return name


def _unused(name: str, origin: str, taken: set[str]) -> str:
    """The name, told apart by its origin if another series has it. It is then taken."""
    free, tries = name, 0
    while free.casefold() in taken:
        tries += 1
        free = f"{name} ({origin})" if tries == 1 else f"{name} ({origin} {tries})"
    taken.add(free.casefold())
    return free
