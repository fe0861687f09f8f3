"""What a project's data is made of."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Kind, Series

if TYPE_CHECKING:
    from tourcast_core.importing import ImportChoices
    from tourcast_core.result import Note


@dataclass(frozen=True)
class Source:
    """A file at `path`, or a pasted `text`, with all of its series as they were read.

    `picked` names those that the project uses; None means all. Where a refresh kept earlier
    periods or names, `continues` has the series that any new reading of the file is joined to.
    """

    title: str
    series: tuple[Series, ...] = ()
    path: Path | None = None
    text: str = ""
    choices: ImportChoices | None = None
    picked: tuple[str, ...] | None = None
    notes: tuple[Note, ...] = ()
    continues: tuple[Series, ...] = ()

    @property
    def used(self) -> tuple[Series, ...]:
        if self.picked is None:
            return self.series
        picked = set(self.picked)
        return tuple(one for one in self.series if one.name in picked)


@dataclass(frozen=True)
class Correction:
    """`value` stands in place of `was`, the figure at the time. None is a gap."""

    period: Period
    value: float | None
    was: float | None


@dataclass(frozen=True)
class Edit:
    """All that the planner has changed about one series. None leaves a thing as it was read."""

    name: str | None = None
    removed: bool = False
    kind: Kind | None = None
    scale: Frequency | None = None
    year_start: int = 1
    corrections: tuple[Correction, ...] = ()


@dataclass(frozen=True)
class Group:
    """The sum of the series with these keys, whether or not they are still listed."""

    name: str
    members: tuple[str, ...]
