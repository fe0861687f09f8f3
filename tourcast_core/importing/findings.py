"""What a reading assumed and left out, each with the changes that would correct it."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from tourcast_core.importing.choices import Changes, ImportChoices, named, offers
from tourcast_core.importing.limits import check_cells
from tourcast_core.importing.words import fold
from tourcast_core.progress import Progress
from tourcast_core.result import Note
from tourcast_core.wording import listed

if TYPE_CHECKING:
    from tourcast_core.importing.axis import Axis
    from tourcast_core.importing.layout import Layout


@dataclass(frozen=True)
class Assumption:
    """A sentence, the ImportChoices field that corrects it (or ""), and ready-made corrections.

    A `doubtful` one is also a note, since the file did not settle it beyond question.
    """

    text: str
    field: str = ""
    alternatives: Mapping[str, Changes] = dataclasses.field(default_factory=dict)
    doubtful: bool = False


@dataclass(frozen=True)
class LeftOut:
    """A column, row or sheet. `changes` switch it back on, and are empty if nothing can."""

    name: str
    reason: str
    changes: Changes = dataclasses.field(default_factory=dict)


class Findings:
    """Gathered while a file is read, so that a preview has them even if the reading fails."""

    def __init__(self, choices: ImportChoices | None, progress: Progress | None) -> None:
        self.choices = choices or ImportChoices()
        self.progress = progress or Progress()
        self.assumptions: dict[str, Assumption] = {}
        self.left_out: dict[tuple[str, str], LeftOut] = {}
        self.week_one: date | None = None  # so that all the tables share one weekday
        self.sheets_of_week_ends: set[str] = set()
        self._cells = 0
        self._kept = set(map(fold, self.choices.include))
        self._dropped = set(map(fold, self.choices.exclude))
        self.axes: list[Axis] = []
        self.layouts: list[Layout] = []

    def assume(
        self,
        text: str,
        choice: str = "",
        now: object = None,
        sure: bool = False,
        alternatives: Mapping[str, Changes] | None = None,
    ) -> None:
        """The alternatives, by default the choice's fixed values, are offered except for `now`."""
        if alternatives is None:
            alternatives = offers(choice) if choice else {}
        others = {k: c for k, c in alternatives.items() if now is None or c.get(choice) != now}
        self.assumptions.setdefault(text, Assumption(text, choice, others, not sure))

    def count_cells(self, file: str, cells: int) -> None:
        """Called before making room for more values, so that gaps count towards the limit."""
        self._cells += cells
        check_cells(file, self._cells)

    def keeps(self, *headings: str) -> bool:
        """Whether the user has switched on any of these."""
        return bool(self._kept) and not self._kept.isdisjoint(("*", *map(fold, headings)))

    def drops(self, *headings: str) -> bool:
        """Whether the user has switched off any of these, which is then listed as left out."""
        for heading in headings if self._dropped else ():
            if fold(heading) in self._dropped:
                rest = tuple(one for one in self.choices.exclude if fold(one) != fold(heading))
                self.leave_out(heading, "switched off", {"exclude": rest})
                return True
        return False

    def leave_out(self, name: str, reason: str, changes: Changes | None = None) -> None:
        self.left_out.setdefault((name, reason), LeftOut(name, reason, changes or {}))

    def switch_off(self, name: str, reason: str) -> None:
        """Leave out a line of figures that its heading can switch back on."""
        self.leave_out(name, reason, {"include": (*self.choices.include, name)})

    def notes(self) -> tuple[Note, ...]:
        texts = [
            f"{one.text} To change that, set {named(one.field)}." if one.field else one.text
            for one in self.assumptions.values()
            if one.doubtful
        ]
        by_reason: dict[str, list[LeftOut]] = {}
        for one in self.left_out.values():
            by_reason.setdefault(one.reason, []).append(one)
        for reason, items in by_reason.items():
            fix = f" To keep one, set {named('include')}." if "include" in items[0].changes else ""
            texts.append(f"Left out ({reason}): {listed([one.name for one in items], 3)}.{fix}")
        return tuple(Note(text) for text in texts)
