"""The data that comes with TourCast."""

from dataclasses import dataclass
from pathlib import Path

from tourcast_core.resources import resource


@dataclass(frozen=True)
class Sample:
    id: str
    title: str
    description: str
    path: Path


SAMPLES = (
    Sample(
        "australia",
        "Arrivals to Australia by market",
        "Real monthly visitor arrivals from 19 markets, January 2005 to February 2020. "
        "Australian Bureau of Statistics, CC BY 4.0.",
        resource("samples", "australia-arrivals.csv"),
    ),
    Sample(
        "invented-island",
        "An invented island: closure and recovery",
        "Invented monthly arrivals from five markets, 2012 to 2024, with a border closure and "
        "an unfinished recovery. These are not real figures.",
        resource("samples", "invented-island.csv"),
    ),
)
