"""How the method did on past periods, for a reader who is no statistician."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from tourcast_core.analyses.forecast.making import Forecast
from tourcast_core.chart import Axis, Bars, Chart, Tone
from tourcast_core.result import Table

_MOST_BARS = 12


def in_brief(record: Table, name: str, made: Mapping[str, Forecast]) -> Iterator[str]:
    for error in record.frame.loc[record.frame["series"] == name, "error"].dropna():
        steps, frequency = made[name].values.size, made[name].series.frequency
        reach = "a year" if steps >= frequency.per_year else frequency.count(steps)
        yield (
            f"Tested up to {reach} ahead on past periods, any shocks included, this method missed "
            f"{name} by {error:.1%} on average. Neither the outlook nor its ranges allow for a "
            "new shock."
        )


def paragraphs(record: Table) -> Iterator[str]:
    tested = record.frame.dropna(subset="error")
    if tested.empty:
        yield "The history is too short to test the method on, so treat this outlook as rough."
        return
    yield (
        "The method was run again from earlier dates, each time knowing only the data up to then, "
        "and set beside what happened as far ahead as this outlook goes, up to a year. Tests that "
        "run into a shock count too, so errors can be well above those of normal times. Overrides "
        "are not tested."
    )
    typical = " for the middle series" if len(tested) > 1 else ""
    said = f"The error was {tested['error'].median():.1%}{typical}."
    if not (held := tested["held80"].dropna()).empty:
        said += f" The 80% range held {held.mean():.0%} of the actuals."
    yield f"{said} A bias above zero means that the forecasts ran too high."


def charts(record: Table) -> tuple[Chart, ...]:
    compared = record.frame.dropna(subset=["error", "naive_error"])
    if len(compared) < 2:
        return ()
    wins, shown = (
        int((compared["error"] < compared["naive_error"]).sum()),
        compared.head(_MOST_BARS),
    )
    places = np.arange(len(shown))
    bars = (
        Bars("This method", places - 0.2, shown["error"].to_numpy(), width=0.38),
        Bars(
            "Repeating last season", places + 0.2, shown["naive_error"].to_numpy(), Tone.MUTED, 0.38
        ),
    )
    title = "Errors in the tests" + (", leading series" if len(shown) < len(compared) else "")
    finding = f"It beat repeating the last season for {wins:,} of the {len(compared):,} series."
    axes = Axis("Error", percent=True), Axis(categories=tuple(shown["series"]))
    return (Chart("accuracy", title, finding, *axes, bars),)
