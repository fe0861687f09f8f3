"""A forecast frozen under a name and a date, to be scored as the actuals arrive."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from tourcast_core.series import Series


@dataclass(frozen=True)
class Published:
    """One series of an issue. `forecast` is after the overrides, and `model` before them.

    `bounds` are the low and high ends of the 80% range, then those of the 95% range.
    A total names its `parts`. A remainder, which has no actuals of its own, names its `total`.
    """

    forecast: Series
    model: Series
    bounds: tuple[Series, Series, Series, Series]
    parts: tuple[str, ...] = ()
    total: str | None = None

    @property
    def name(self) -> str:
        return self.forecast.name

    def following(self, renamed: Callable[[str], str]) -> Published:
        name = renamed(self.name)
        return replace(
            self,
            forecast=self.forecast if name == self.name else replace(self.forecast, name=name),
            parts=tuple(map(renamed, self.parts)),
            total=self.total and renamed(self.total),
        )


@dataclass(frozen=True)
class Issue:
    """`basis` has the settings that were not at their defaults, in the planner's words."""

    name: str
    day: date
    series: tuple[Published, ...]
    basis: tuple[str, ...] = ()

    def following(self, renamed: Callable[[str], str]) -> Issue:
        """The same figures, with each series under its present name."""
        return replace(self, series=tuple(one.following(renamed) for one in self.series))

    def __str__(self) -> str:
        return f"{self.name} ({self.day})"
