"""Ways of combining forecasts. A new one is a class, a line in COMBINERS, and a test."""

from dataclasses import dataclass

from tourcast_core.combine.base import Combiner
from tourcast_core.combine.linear import SimpleAverage, VarianceCovariance


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    combiner: Combiner


COMBINERS = (
    Entry("sa", "Simple average", SimpleAverage()),
    Entry("vaco", "Variance-covariance weights", VarianceCovariance()),
)

BY_ID = {entry.id: entry for entry in COMBINERS}
TITLES = {entry.id: entry.title for entry in COMBINERS}
