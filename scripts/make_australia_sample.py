"""Make the real sample from the `aus_inbound` data set of the R package fpp3.

Rscript -e 'write.csv(fpp3::aus_inbound, "aus_inbound.csv", row.names = FALSE)'
python scripts/make_australia_sample.py aus_inbound.csv
"""

import csv
import sys
from pathlib import Path

import pandas as pd

TARGET = Path(__file__).parents[1] / "resources" / "samples" / "australia-arrivals.csv"
TITLE = "Short-term visitor arrivals to Australia by country of residence (persons)"
SOURCE = "Source: Australian Bureau of Statistics (CC BY 4.0), via the R package fpp3"
NAMES = {
    "China (excl SARs and Taiwan province)": "China",
    "Hong Kong (SAR of China)": "Hong Kong",
    "MENA": "Middle East and North Africa",
}


def by_market(inbound: pd.DataFrame) -> pd.DataFrame:
    """Purposes and markets each split the arrivals without overlap, so both can be summed."""
    months = pd.to_datetime(inbound["Month"], format="%Y %b").dt.strftime("%Y-%m")
    counts = inbound["Count"].groupby([months, inbound["Country"].replace(NAMES)]).sum()
    table = counts.unstack().astype(int)
    order = sorted(table, key=lambda market: (market.startswith("Other"), -table[market].sum()))
    return pd.concat([table.sum(axis=1).rename("Total"), table[order]], axis=1)


if __name__ == "__main__":
    with TARGET.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([[TITLE], [SOURCE], []])
        by_market(pd.read_csv(sys.argv[1])).to_csv(file, index_label="Month", lineterminator="\n")
