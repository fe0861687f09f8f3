"""What a planner can choose in the comparison of combinations."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Any

from tourcast_core import combine, models
from tourcast_core.analyses.base import Scope
from tourcast_core.combine.base import Combiner
from tourcast_core.errors import TourCastError
from tourcast_core.settings import setting


@dataclass(frozen=True, kw_only=True)
class CombineSettings(Scope):
    horizon: tuple[int, ...] = setting(
        (1,),
        "Periods ahead",
        "How far ahead the tested forecasts look. Give several to test each.",
        minimum=1,
        maximum=366,
    )
    members: tuple[str, ...] = setting(
        ("gm", "ngbm", "fgm", "fngbm"),
        "Models to combine",
        "Two or more. With up to five, every smaller set of them is tested too.",
        choices=models.TITLES,
    )
    methods: tuple[str, ...] = setting(
        (),
        "Ways to combine",
        "Each is tested on every set of the models.",
        choices=combine.TITLES,
        unset="All",
        advanced=True,
    )
    test_from: str | None = setting(
        None,
        "Test from",
        "The first period of the test. Weights are fitted on the periods before it.",
        unset="The last 60%",
        editor="period",
        advanced=True,
    )
    latest: int = setting(
        120,
        "Periods to use",
        "In a long series only this many recent periods fit the weights and test them.",
        minimum=10,
        maximum=1000,
        advanced=True,
    )
    score_closures: bool = setting(
        False,
        "Score closures",
        "Count periods in which a shock cut demand to under a fifth of its usual level. "
        "Their percentage errors swamp all the others.",
        advanced=True,
    )
    discount: float = setting(
        0.9,
        "Discount",
        "For discounted errors (DMSFE): what is left of an error's say one period later.",
        minimum=0.01,
        maximum=1.0,
        advanced=True,
    )
    seed: int = setting(
        0,
        "Seed",
        "Starts the random searches. The same seed gives the same result.",
        minimum=0,
        maximum=1_000_000,
        advanced=True,
    )

    @property
    def horizons(self) -> list[int]:
        return sorted(set(self.horizon)) or [1]

    @property
    def team(self) -> tuple[str, ...]:
        """The members in the registry's order, so that the order of ticking changes nothing."""
        team = tuple(id for id in models.BY_ID if id in self.members)
        if len(team) < 2:
            raise TourCastError("Choose at least two models to combine.")
        return team

    @property
    def combiners(self) -> dict[str, Combiner]:
        """The chosen ways to combine, each given the settings that it has a use for."""
        chosen = {}
        for entry in combine.COMBINERS:
            if entry.id in self.methods or not self.methods:
                combiner: Any = entry.combiner
                own = {field.name for field in fields(combiner)} & {"discount", "seed"}
                chosen[entry.id] = replace(combiner, **{name: getattr(self, name) for name in own})
        return chosen
