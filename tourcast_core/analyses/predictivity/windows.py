"""The stretches and scales that a series is cut into, and where its main shock lies."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

from tourcast_core.analyses.base import Scope
from tourcast_core.entropy.ordinal import shortest_window
from tourcast_core.errors import TourCastError
from tourcast_core.models.shocks.diagnosis import diagnose
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Series
from tourcast_core.settings import setting

PAPER_SCALES = (Frequency.MONTHLY, Frequency.QUARTERLY, Frequency.HALF_YEARLY)
_LONG_WINDOW_YEARS = 24


@dataclass(frozen=True, kw_only=True)
class Patterns(Scope):
    """Settings of the ordinal measures."""

    dimension: int = setting(
        3, "Dimension", "Values in each pattern (m).", minimum=3, maximum=11, advanced=True
    )
    delay: int | None = setting(
        None,
        "Delay",
        "Periods between a pattern's values (τ).",
        minimum=1,
        unset="One seasonal cycle",
        advanced=True,
    )

    def delay_for(self, series: Series) -> int:
        return self.delay or series.frequency.season


@dataclass(frozen=True, kw_only=True)
class MainShock(Scope):
    shock_start: str | None = setting(
        None,
        "Shock starts",
        "The shock's first period.",
        unset="As detected",
        editor="period",
        advanced=True,
    )
    shock_end: str | None = setting(
        None,
        "Shock ends",
        "The shock's last period.",
        unset="As detected",
        editor="period",
        advanced=True,
    )

    def shock_in(self, series: Series) -> range | None:
        """The positions of the shock: as set, or else of the largest with history before it."""
        first, last = (
            Period.parse(text, self.year_start) if text else None
            for text in (self.shock_start, self.shock_end)
        )
        if first and last and (last + 1).day <= first.day:
            raise TourCastError(f"The shock cannot end in {last}, before it starts in {first}.")
        start = series.first.containing(first.day).since(series.first) if first else None
        stop = series.first.containing((last + 1).day - 1).since(series.first) + 1 if last else None
        found = [
            shock
            for shock in diagnose(series).shocks
            if shock.start > 0
            and (start is None or start < shock.stop)
            and (stop is None or shock.start < stop)
        ]
        if start is None:
            if not found:
                return None
            start = max(found, key=lambda shock: shock.depth * (shock.stop - shock.start)).start
        if stop is None:
            # A shock that was not detected is taken to last a year.
            year_on = start + series.frequency.per_year
            stop = next((s.stop for s in found if start < s.stop and s.start < year_on), year_on)
        return range(start, stop) if 0 < start < len(series) else None


def spell_shock(series: Series, shock: range | None) -> str:
    if shock is None:
        return "none found"
    return f"{series.first + shock.start} to {series.first + (shock.stop - 1)}"


def usual_horizon(frequency: Frequency) -> int:
    """A year, but four weeks for daily data."""
    return 4 * frequency.season if frequency is Frequency.DAILY else frequency.season


def usual_windows(length: int, frequency: Frequency) -> tuple[int, int]:
    """A short and a long window: 12 and 24 years, or as near as the length allows."""
    year, fewest = usual_horizon(frequency), shortest_window(3, frequency.season)
    years = min(int(0.88 * (length - year)) // year, _LONG_WINDOW_YEARS)
    short = min(years * 2 // 3, _LONG_WINDOW_YEARS // 2)
    return max(short * year, fewest), max(years * year, fewest)


def at_scales(series: Series, scales: tuple[Frequency, ...], year_start: int) -> list[Series]:
    """The series at each of the scales that it can be summed to."""
    opens = series.first.year_start if year_start == 1 else year_start
    made = []
    for scale in scales:
        with contextlib.suppress(TourCastError):
            made.append(series if scale is series.frequency else series.coarsened(scale, opens))
    return [one for one in made if len(one)]
