"""The accuracy cases again, with the flaws that real downloads have, and with short histories."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.accuracy import score
from benchmarks.cases import panel_batches
from benchmarks.harness import heading, row
from tourcast_core.periods import Period
from tourcast_core.series import Series


def _overwritten(since: str, until: str, value: float, series: Series) -> Series:
    values = series.values.copy()
    start, last = (Period.parse(month).since(series.first) for month in (since, until))
    if start > 0 and last + 2 < values.size:
        values[start : last + 1] = value
    return series.with_values(values)


def _mistyped(back: int, factor: float, series: Series) -> Series:
    values = series.values.copy()
    values[-back] *= factor
    return series.with_values(values)


def _begun(month: str, series: Series) -> Series:
    return series.between(Period.parse(month), None)


def _latest(months: int, series: Series) -> Series:
    return series.part(max(len(series) - months, 0), len(series))


def _scored(kind: str, flawed: Callable[[Series], Series], model: str) -> tuple[str, str]:
    batches = (replace(b, known=tuple(map(flawed, b.known))) for b in panel_batches(kind))
    found = score(batches, model)
    return f"{found['error'].mean():.1f}", f"{found['in80'].mean():.0f}%"


_FLAWS: dict[str, Callable[[Series], Series]] = {
    "None": lambda series: series,
    "Zeros from 2020-04 to 2021-09": partial(_overwritten, "2020-04", "2021-09", 0.0),
    "No figures from 2020-04 to 2020-11": partial(_overwritten, "2020-04", "2020-11", np.nan),
    "No figures from 2020-03 to 2022-09": partial(_overwritten, "2020-03", "2022-09", np.nan),
    "The last month ten times too high": partial(_mistyped, 1, 10.0),
    "The third from last ten times too low": partial(_mistyped, 3, 0.1),
    "The seventh from last ten times too high": partial(_mistyped, 7, 10.0),
    "The data begin in 2017": partial(_begun, "2017-01"),
    "The data begin in 2019": partial(_begun, "2019-01"),
    "The data begin in 2022": partial(_begun, "2022-01"),
}


def main() -> None:
    heading("Flaw", "Error", "In 80%")
    for title, flawed in _FLAWS.items():
        row(title, *_scored("Shock", flawed, "auto"))
    heading("Months of history", "Error", "In 80%", "Seasonal naive's error")
    for months in (12, 18, 24, 36):
        cut = partial(_latest, months)
        row(months, *_scored("Calm", cut, "auto"), _scored("Calm", cut, "snaive")[0])


if __name__ == "__main__":
    main()
