"""What a planner can set for a forecast."""

from __future__ import annotations

from dataclasses import dataclass

from tourcast_core import combine, models
from tourcast_core.analyses.base import Scope
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency
from tourcast_core.planning.events import Event
from tourcast_core.planning.totals import Total
from tourcast_core.settings import setting

METHODS = models.TITLES | combine.TITLES
_USUAL_HORIZON = {Frequency.DAILY: 90, Frequency.YEARLY: 5}
_MOST_YEARS = 30


@dataclass(frozen=True, kw_only=True)
class ForecastSettings(Scope):
    horizon: int | None = setting(
        None,
        "Periods ahead",
        "How far to forecast. The usual is two years: five for yearly data, 90 days for daily.",
        minimum=1,
        maximum=3660,
        unset="Usually two years",
    )
    model: str = setting(
        "auto", "Method", "One model, or a way of combining several.", choices=METHODS
    )
    events: tuple[Event, ...] = setting(
        (),
        "Events",
        "Festivals, games and the like. Their effect is learned from the past ones.",
        unset="None",
        option="event",
    )
    explanatory: tuple[str, ...] = setting(
        (),
        "Explanatory series",
        "Series that drive the others, such as airline seats or an exchange rate.",
        unset="None",
        editor="series",
        advanced=True,
    )
    holidays: bool = setting(
        True,
        "Moving holidays",
        "The automatic forecast allows for Easter, Lunar New Year and the like, where they help.",
        advanced=True,
    )
    members: tuple[str, ...] = setting(
        ("gm", "ngbm", "fgm", "fngbm"),
        "Models to combine",
        "Used when the method is a way of combining.",
        choices=models.TITLES,
        unset="None",
        advanced=True,
    )
    totals: tuple[Total, ...] = setting(
        (),
        "Totals",
        "Which series add up to which. Your rows replace all those found in the data.",
        unset="As found",
        option="total",
        advanced=True,
    )
    reconcile: str = setting(
        "mint",
        "Make totals add up",
        "Share any difference between a total and its parts, or let the parts decide.",
        choices={"mint": "Share the difference (MinT)", "bottom-up": "Sum the parts", "none": "No"},
        advanced=True,
    )
    seed: int = setting(
        0, "Seed", "Starts the sample paths behind the ranges of sums.", minimum=0, advanced=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model in combine.BY_ID and not self.members:
            raise TourCastError(f"{METHODS[self.model]} needs some models to combine.")

    def horizon_for(self, frequency: Frequency) -> int:
        if self.horizon and self.horizon > _MOST_YEARS * frequency.per_year:
            raise TourCastError(
                f"{frequency.count(self.horizon)} is too far. The most is {_MOST_YEARS} years."
            )
        return self.horizon or _USUAL_HORIZON.get(frequency, 2 * frequency.per_year)
