"""Ways of combining forecasts. A new one is a class, a line in COMBINERS, and a test."""

from dataclasses import dataclass

from tourcast_core.combine.base import Combiner
from tourcast_core.combine.choquet import ChoquetCombination
from tourcast_core.combine.grey import GreyCombination
from tourcast_core.combine.learned import Perceptron, RadialBasis, SupportVectors
from tourcast_core.combine.linear import (
    DiscountedErrors,
    QuadraticProgramme,
    SimpleAverage,
    VarianceCovariance,
)
from tourcast_core.combine.varying import VaryingGreyCombination


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    combiner: Combiner


COMBINERS = (
    Entry("sa", "Simple average", SimpleAverage()),
    Entry("vaco", "Variance-covariance", VarianceCovariance()),
    Entry("dmsfe", "Discounted errors (DMSFE)", DiscountedErrors()),
    Entry("qp", "Least-squares weights (QP)", QuadraticProgramme()),
    Entry("gfcm", "Grey combination (GFCM)", GreyCombination()),
    Entry("tv-gfcm", "Time-varying GFCM", VaryingGreyCombination()),
    Entry("na-fcm", "Choquet integral (NA-FCM)", ChoquetCombination()),
    Entry("mlp", "Neural network (MLP)", Perceptron()),
    Entry("svr", "Support vectors (SVR)", SupportVectors()),
    Entry("rbfn", "Radial basis network (RBFN)", RadialBasis()),
)

BY_ID = {entry.id: entry for entry in COMBINERS}
TITLES = {entry.id: entry.title for entry in COMBINERS}
