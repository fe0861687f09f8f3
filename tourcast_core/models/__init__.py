"""The forecasting models. A new one is a class, a line in MODELS, and a test."""

from dataclasses import dataclass

from tourcast_core.models.arima.family import Arima, Sarima
from tourcast_core.models.automatic import Automatic
from tourcast_core.models.base import Model
from tourcast_core.models.baseline import Naive, SeasonalNaive
from tourcast_core.models.cir import Cir
from tourcast_core.models.ets.family import Ets, Theta
from tourcast_core.models.grey import Grey
from tourcast_core.models.growth import SeasonalGrowth
from tourcast_core.models.influences import Explained
from tourcast_core.models.prophet import Prophet
from tourcast_core.models.recovery import Recovery
from tourcast_core.models.transforms import SeasonallyAdjusted


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    model: Model


MODELS = (
    Entry("auto", "Automatic", Explained(Automatic(), holidays=True)),
    Entry("recovery", "Recovery from a shock", Recovery()),
    Entry("snaive", "Seasonal naive", SeasonalNaive()),
    Entry("snaive-growth", "Seasonal naive with growth", SeasonalGrowth()),
    Entry("naive", "Seasonally adjusted naive", SeasonallyAdjusted(Naive())),
    Entry("theta", "Theta", SeasonallyAdjusted(Theta())),
    Entry("ets", "Exponential smoothing (ETS)", SeasonallyAdjusted(Ets(), own_season=True)),
    Entry("sarima", "Seasonal ARIMA", SeasonallyAdjusted(Sarima(), own_season=True)),
    Entry("arima", "ARIMA, seasonally adjusted", SeasonallyAdjusted(Arima())),
    Entry("cir", "Cox-Ingersoll-Ross (CIR)", SeasonallyAdjusted(Cir())),
    Entry("prophet", "Prophet", Prophet()),
    Entry("gm", "Grey GM(1,1)", Grey()),
    Entry("ngbm", "Grey NGBM(1,1)", Grey(bernoulli=True)),
    Entry("fgm", "Grey FGM(1,1)", Grey(fractional=True)),
    Entry("fngbm", "Grey FNGBM(1,1)", Grey(fractional=True, bernoulli=True)),
)

BY_ID = {entry.id: entry for entry in MODELS}
TITLES = {entry.id: entry.title for entry in MODELS}
