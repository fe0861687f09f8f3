"""What a planner can set for the outlook, beyond the forecast's own settings."""

from __future__ import annotations

from dataclasses import dataclass

from tourcast_core.analyses.forecast.settings import ForecastSettings
from tourcast_core.planning.overrides import Override
from tourcast_core.planning.scenarios import RecoveryPath, WhatIf
from tourcast_core.planning.targets import Target, Visit
from tourcast_core.settings import setting


@dataclass(frozen=True, kw_only=True)
class OutlookSettings(ForecastSettings):
    by: str = setting(
        "yearly",
        "Table by",
        "The periods of the tables. The forecast is still made at the scale of the data.",
        choices={"yearly": "Year", "quarterly": "Quarter", "monthly": "Month"},
    )
    base_year: str | None = setting(
        None,
        "Base year",
        "The year to compare with. By default, the last full one before a shock.",
        unset="Before the shock",
        editor="period",
    )
    overrides: tuple[Override, ...] = setting(
        (),
        "Overrides",
        "Your figures in place of the model's. You can also type them straight into the table.",
        unset="None",
        option="override",
    )
    recoveries: tuple[RecoveryPath, ...] = setting(
        (),
        "Recovery paths",
        "Scenarios for the way back from a shock: when, and to what share of the no-shock path.",
        unset="None",
        option="recovery",
    )
    what_ifs: tuple[WhatIf, ...] = setting(
        (),
        "What-ifs",
        "Scenarios such as a new route or a closure, on top of the outlook.",
        unset="None",
        option="what-if",
    )
    targets: tuple[Target, ...] = setting(
        (),
        "Targets",
        "Yearly targets. Each is drawn on the charts, with the chance of meeting it.",
        unset="None",
        option="target",
    )
    visits: tuple[Visit, ...] = setting(
        (),
        "Stay and spend",
        "Your own figures for each visitor, which turn arrivals into nights and spend.",
        unset="None",
        option="visit",
    )
