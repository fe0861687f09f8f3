"""The grey combination study on real quarterly arrivals: the figures in docs/grey-paper.md."""

import sys

import pandas as pd

from benchmarks.harness import best_time, panel
from tourcast_core.analyses.combine import ANALYSIS, CombineSettings
from tourcast_core.backtest import forget_backtests
from tourcast_core.result import Result

PANELS = ("australia_markets", "taiwan", "new_zealand")
COMPARED = ("sa", "gfcm", "tv-gfcm")


def study(name: str, **settings: object) -> Result:
    markets = [series for series in panel(name) if series.name != "Total"]
    return ANALYSIS.run(markets, CombineSettings(scale="quarterly", horizon=(1, 3), **settings))


def paper() -> None:
    """The paper's design and markets."""
    result = study("taiwan", until="2019-12")
    errors = result.table().frame
    singles = errors[errors["size"] == 1]
    print(singles.pivot(index=["horizon", "method"], columns="series", values="log_mape").round(2))
    print(result.table("summary").frame.round(2).to_string())
    print(result.table("ranks").frame.round(3).to_string())


def varying(panels: tuple[str, ...] = PANELS) -> pd.DataFrame:
    """MAPE with all the members, averaged over the markets and both horizons."""
    rows = {}
    for since, until in (("2016", "2019"), ("2023", None)):
        frames = {
            name: study(name, test_from=since, until=until, methods=COMPARED)
            .table()
            .frame.assign(panel=name)
            for name in panels
        }
        for name, frame in (frames | {"all": pd.concat(frames.values())}).items():
            kept = frame[frame.method.isin(("naive", *COMPARED))]
            kept = kept.drop_duplicates(["panel", "series", "horizon", "method"], keep="last")
            means = kept.groupby("method", sort=False).mape.mean()
            change = 100 * (means["tv-gfcm"] / means["gfcm"] - 1)
            rows[since, name] = {"cases": sum(kept.method == "sa"), **means, "change": change}
    return pd.DataFrame(rows).T


def latency() -> None:
    markets = panel("taiwan")[:1]
    settings = CombineSettings(scale="quarterly", until="2019-12")
    seconds = best_time(lambda: (forget_backtests(), ANALYSIS.run(markets, settings)))
    print(f"One market and horizon: {seconds:.2f} s")


if __name__ == "__main__":
    paper()
    print(varying(tuple(sys.argv[1:]) or PANELS).round(2))
    latency()
