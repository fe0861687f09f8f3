"""The analyses. Each loads on first use, so that listing them does not load numba."""

from __future__ import annotations

from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tourcast_core.analyses.base import Analysis


@dataclass(frozen=True)
class Entry:
    """`id` is the command, and the module that defines ANALYSIS. `panel` is its dock, if any.

    A `live` analysis is quick to redo when its own settings change, so the window redoes it.
    """

    id: str
    title: str
    summary: str
    panel: str | None
    live: bool = field(default=False, kw_only=True)

    def load(self) -> Analysis[Any]:
        analysis: Analysis[Any] = import_module(f"{__name__}.{self.id}").ANALYSIS
        return analysis


ANALYSES = (
    Entry("overview", "Overview", "List each series with its span, grade and predictivity.", None),
    Entry(
        "predictivity", "How predictable", "Score how predictable each series is.", "predictivity"
    ),
    Entry(
        "advice",
        "Best scale and history",
        "Find the scale and the length of history that forecast each series best.",
        "predictivity",
    ),
    Entry("tune", "Tune the score", "Choose the score's dimension and delay.", "predictivity"),
    Entry(
        "lengths",
        "Length, scale and shock",
        "See how the score changes with history, scale and a shock.",
        "predictivity",
    ),
    Entry(
        "validate",
        "Test against forecasts",
        "Try models on sliding windows, and set their errors beside the score.",
        "predictivity",
    ),
    Entry(
        "disruption", "Through a shock", "Follow error and score through a shock.", "predictivity"
    ),
    Entry("study", "The whole study", "Run every predictivity analysis at once.", "predictivity"),
    Entry("forecast", "Forecast", "Forecast each series, with likely ranges.", "forecast"),
    Entry(
        "outlook",
        "Outlook",
        "Markets and their total by year, with your overrides, scenarios and targets.",
        "outlook",
        live=True,
    ),
    Entry("combine", "Compare combinations", "Test ways of combining forecasts.", "combination"),
    Entry("report", "Board report", "Gather the outlook and its evidence as a report.", "outlook"),
    Entry("track", "Track record", "Score a project's issued forecasts against actuals.", "track"),
)


def load(id: str) -> Analysis[Any]:
    return {entry.id: entry for entry in ANALYSES}[id].load()
