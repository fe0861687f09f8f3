"""Every speed figure in one run: ratios to the peers, each feature, starts, and the window."""

import argparse
import subprocess
import sys
from importlib import import_module

from benchmarks import features
from benchmarks.harness import ROOT, heading

_PARTS = ("ratios", "features", "starts", "window")
_RATIOS = ("arima", "validation", "forecasting", "entropy", "genetic", "reading", "exporting")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=_PARTS, default=_PARTS)
    parser.add_argument("--only", nargs="+", default=(), help="kinds or names of features")
    parser.add_argument("--routes", nargs="+", choices=features.ROUTES, default=features.ROUTES)
    parser.add_argument("--sizes", nargs="+", default=features.SIZES, help="series, or daily")
    parser.add_argument("--limit", type=float, default=600, help="seconds for one figure")
    options = parser.parse_args()
    if "ratios" in options.parts:
        heading("Work", "TourCast", "Peer", "Its time", "Ratio")
        for name in _RATIOS:
            import_module(f"benchmarks.{name}").speed()
        import_module("benchmarks.forecasting").cores()
    if "features" in options.parts:
        features.table(options.only, options.sizes, options.routes, options.limit)
    if "starts" in options.parts:
        features.starts(options.routes, options.limit)
    if "window" in options.parts:
        heading("What", "Time")
        for name in ("window", "outlook"):  # each in a process of its own, as the app is
            subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
