"""The planner's work: the open series and where they came from."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from tourcast_core.series import Series


@dataclass(frozen=True)
class Project:
    """Immutable, so that a job can read it while the window goes on."""

    name: str = ""
    series: tuple[Series, ...] = ()
    sources: tuple[Path, ...] = ()
