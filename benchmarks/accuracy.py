"""The automatic forecast's accuracy and range coverage, beside the peers' figures."""

from __future__ import annotations

import sys
from collections.abc import Iterable

import numpy as np
import pandas as pd

from benchmarks.cases import ORIGINS, PANELS, Batch, competition_batches, panel_batches
from benchmarks.harness import heading, row
from tourcast_core.analyses.base import Panel
from tourcast_core.analyses.forecast import ForecastSettings
from tourcast_core.analyses.forecast.sums import misses
from tourcast_core.analyses.forecast.together import forecast_together
from tourcast_core.errors import TourCastError
from tourcast_core.evaluation.errors import mape
from tourcast_core.periods import Frequency
from tourcast_core.progress import Progress

# At their default settings: statsforecast 2.1.1, Prophet 1.6 and amazon/chronos-2. On the
# competition, AutoARIMA is as published by the fev benchmark, and the last column is the best in
# the Monash archive.
_PEERS = ("Seasonal naive", "Prophet", "AutoARIMA", "AutoTheta", "AutoETS", "Chronos-2", "Monash")
_THEIRS = {
    "Shock": (29.12, 44.21, 19.70, 18.51, 18.17, 13.42, None),
    "Calm": (9.12, 9.88, 7.75, 9.53, 8.24, 7.30, None),
    "Downturn": (13.32, 23.50, 25.64, 10.44, 11.88, 8.77, None),
    "Competition, monthly": (1.631, None, 1.483, 1.656, 1.531, 1.423, 1.409),
    "Competition, quarterly": (1.699, None, 1.597, 1.642, 1.599, 1.566, 1.475),
    "Competition, yearly": (3.007, None, None, 2.590, 2.790, 3.219, None),
}


def score(
    batches: Iterable[Batch], model: str, reconcile: str = ForecastSettings.reconcile
) -> pd.DataFrame:
    """A row for each case that the model could forecast."""
    rows = []
    for batch in batches:
        horizon, names = batch.cases[0].actuals.size, {case.name for case in batch.cases}
        panel = Panel(batch.known, tuple(one for one in batch.known if one.name in names))
        settings = ForecastSettings(horizon=horizon, model=model, reconcile=reconcile)
        try:
            together = forecast_together(panel, settings, Progress(workers=1))
        except TourCastError:
            continue
        forecasts, totals = together.forecasts, {one.total for one in together.sums}
        for case in batch.cases:
            if (forecast := forecasts.get(case.name)) is None:
                continue
            figures = {
                "total": case.name in totals,
                "error": np.abs(forecast.values - case.actuals).mean() / case.scale,
                "mape": 100 * float(mape(case.actuals, forecast.values)),
            }
            paths = forecast.paths(settings.seed)
            sums = forecast.values.sum() + misses(forecast, paths, np.ones(horizon))
            for level in (80, 95):
                low, high = forecast.calibration.spread.interval(level / 100)
                figures[f"in{level}"] = 100 * np.mean(
                    (low <= case.actuals) & (case.actuals <= high)
                )
                least, most = np.percentile(sums, [50 - level / 2, 50 + level / 2])
                figures[f"sum{level}"] = 100 * (least <= case.actuals.sum() <= most)
            rows.append(figures | {"source": batch.source})
    return pd.DataFrame(rows)


def main(model: str = "auto") -> None:
    groups = {kind: panel_batches(kind) for kind in ORIGINS}
    for frequency in (Frequency.MONTHLY, Frequency.QUARTERLY, Frequency.YEARLY):
        groups[f"Competition, {frequency.value}"] = competition_batches(frequency)
    scores = {}
    heading("Cases", "TourCast", *_PEERS)
    for name, batches in groups.items():
        scores[name] = found = score(batches, model)
        digits = 2 if name in ORIGINS else 3
        figures = [found["error"].mean(), *_THEIRS[name]]
        row(f"{name} ({len(found)})", *(f and f"{f:.{digits}f}" for f in figures))
    heading("Cases", "In 80%", "In 95%", "Sum in 80%", "Sum in 95%", "MAPE")
    for name, found in scores.items():
        means = found[["in80", "in95", "sum80", "sum95", "mape"]].mean()
        row(name, *(f"{mean:.1f}" for mean in means))
    totals(model)


def totals(model: str) -> None:
    """Errors by the way that totals are made to add up, and how often totals' ranges held."""
    ways = ("none", "bottom-up", "mint")
    heading("Cases", *ways, "Totals", "In 80%", "In 95%", "Sum in 80%", "Sum in 95%")
    for suffix, sources in (("", PANELS), (", Taiwan", ("taiwan",))):
        for kind in ORIGINS:
            batches = list(panel_batches(kind, sources))
            if not batches:
                continue
            found = [score(batches, model, way) for way in ways]
            own = found[-1][found[-1]["total"]]
            held = own[["in80", "in95", "sum80", "sum95"]].mean()
            errors = (f"{one['error'].mean():.3f}" for one in found)
            row(f"{kind}{suffix} ({len(found[0])})", *errors, len(own), *(f"{h:.0f}" for h in held))


if __name__ == "__main__":
    main(*sys.argv[1:])
