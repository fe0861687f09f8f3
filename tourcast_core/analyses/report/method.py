"""What the outlook rests on: the planner's own assumptions, and the method in words."""

from __future__ import annotations

from collections.abc import Iterator

from tourcast_core.analyses.forecast.settings import METHODS
from tourcast_core.analyses.outlook import OutlookSettings
from tourcast_core.result import Column, Table
from tourcast_core.settings import Settings, fields_of


def in_brief(settings: OutlookSettings) -> Iterator[str]:
    if count := len(settings.overrides):
        figures = "One figure was" if count == 1 else f"{count:,} figures were"
        yield f"{figures} set by judgement in place of the model's. See “Assumptions and method”."


def paragraphs(settings: OutlookSettings) -> Iterator[str]:
    yield (
        "The outlook assumes that each market keeps to the trend and seasons of its own history, "
        "and that no new shock comes. It knows nothing of prices, routes or policy beyond any "
        "assumptions listed here."
    )
    if settings.model == "auto":
        holidays = " Moving holidays are allowed for where they show." if settings.holidays else ""
        yield (
            "Each forecast is a weighted mean of several statistical models, among them "
            "exponential smoothing, Theta and seasonal ARIMA. Shocks and one-off values are set "
            "aside first, so that trend and seasons are learned from normal times, and a market "
            f"that is still in a shock follows the pace of its own recovery.{holidays}"
        )
    else:
        yield f"Each forecast was made with the method “{METHODS[settings.model]}”."
    yield (
        "Likely ranges are sized from the method's errors on past periods. Four actuals in five "
        "should fall inside the 80% range, and nineteen in twenty inside the 95% range. A year "
        "that is part actual joins the actuals so far to forecasts of the rest."
    )


def assumptions(settings: OutlookSettings) -> Iterator[Table]:
    """Each table that the planner filled in. The outlook has fuller ones of two of them."""
    for field in fields_of(type(settings)):
        rows = getattr(settings, field.name)
        if issubclass(field.type, Settings) and rows and field.name not in ("overrides", "targets"):
            columns = [Column(part.name, part.label) for part in fields_of(field.type)]
            cells = [[text for _, text in row.spelled()] for row in rows]
            yield Table.of_rows(field.name, field.label, columns, cells)
