"""Make the invented sample: an island that closes its border and has not yet recovered.

python scripts/make_invented_sample.py
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

TARGET = Path(__file__).parents[1] / "resources" / "samples" / "invented-island.csv"
PREAMBLE = (
    "Visitor arrivals to an invented island (persons)\n"
    "Source: Invented for TourCast. These are not real figures.\n\n"
)
SEED = 2012
MONTHS = pd.period_range("2012-01", "2024-12", freq="M")
CLOSURE = "2020-04"


class Market(NamedTuple):
    level: float  # arrivals in an average month at the start
    growth: float  # a year, until the closure
    peak_month: int
    swing: float  # of the season, in logs
    noise: float
    reopens: str
    recovery_months: float  # to close about two thirds of the shortfall


MARKETS = {
    "Neighbouring islands": Market(21_000, 0.03, 7, 0.18, 0.025, "2021-11", 12),
    "Northern mainland": Market(14_000, 0.05, 1, 0.38, 0.035, "2022-03", 17),
    "Eastern mainland": Market(5_000, 0.14, 2, 0.22, 0.06, "2023-02", 24),
    "Western mainland": Market(7_500, 0.02, 8, 0.30, 0.04, "2022-03", 15),
    "Long haul": Market(2_200, 0.06, 12, 0.25, 0.11, "2022-07", 22),
}


def arrivals(market: Market, random: np.random.RandomState) -> np.ndarray:
    time = np.arange(len(MONTHS))
    closes, reopens = MONTHS.get_loc(CLOSURE), MONTHS.get_loc(market.reopens)
    angle = 2 * np.pi * (MONTHS.month.to_numpy() - market.peak_month) / 12
    season = market.swing * (np.cos(angle) + 0.35 * np.cos(2 * angle))
    trend = (
        market.growth * np.minimum(time, closes) / 12 + random.normal(0, 0.008, time.size).cumsum()
    )
    openness = 1 - 0.99 * np.exp(-np.maximum(time - reopens + 1, 0) / market.recovery_months)
    openness[:closes] = 1
    openness[closes - 1] = 0.45
    noise = random.normal(0, market.noise, time.size)
    return np.rint(market.level * openness * np.exp(trend + season + noise)).astype(int)


def sample_text() -> str:
    # NumPy keeps this generator's stream the same from version to version.
    random = np.random.RandomState(SEED)
    table = pd.DataFrame({name: arrivals(one, random) for name, one in MARKETS.items()}, MONTHS)
    table.insert(0, "Total", table.sum(axis=1))
    return PREAMBLE + table.to_csv(index_label="Month", lineterminator="\n")


if __name__ == "__main__":
    TARGET.write_text(sample_text(), encoding="utf-8", newline="")
