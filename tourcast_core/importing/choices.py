"""Answers to what a file leaves open."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tourcast_core.errors import TourCastError
from tourcast_core.settings import Field, Settings, fields_of, setting

Changes = Mapping[str, Any]  # for dataclasses.replace(choices, **changes)


@dataclass(frozen=True, kw_only=True)
class ImportChoices(Settings):
    """Nothing here names a last row or a figure, so the same choices fit a later download."""

    sheets: tuple[str, ...] = setting(
        (), "Sheets", "Read only this sheet of a workbook.", option="sheet", unset="All"
    )
    orientation: str | None = setting(
        None,
        "Periods run",
        "Whether the periods run down a column or across a row.",
        choices={"down": "Down", "across": "Across"},
    )
    period_column: str | None = setting(
        None,
        "Period column",
        "Where the periods are: a heading, a column's letter, or a row's number.",
    )
    header_rows: int | None = setting(
        None,
        "Header rows",
        "How many rows above the figures name them (columns, if the periods run across).",
        minimum=0,
        maximum=50,
    )
    include: tuple[str, ...] = setting(
        (),
        "Columns switched on",
        "The heading of a column or row of figures to keep, or * for all of them.",
        option="keep-column",
        unset="None",
    )
    exclude: tuple[str, ...] = setting(
        (),
        "Columns switched off",
        "The heading of a column or row to leave out.",
        option="drop-column",
        unset="None",
    )
    counts: tuple[str, ...] = setting(
        (),
        "Counts",
        "The name or heading of series to sum over longer periods, or * for all of them.",
        option="as-count",
        unset="As found",
    )
    rates: tuple[str, ...] = setting(
        (),
        "Rates",
        "The name or heading of series to average over longer periods, or * for all of them.",
        option="as-rate",
        unset="As found",
    )
    year: str | None = setting(
        None,
        "Year",
        "The year of periods that have none: 2024, or “name” for the one in the file's name.",
        unset="Ask",
    )
    week_start: str | None = setting(
        None,
        "Start of week 1",
        "The month and day on which week 1 starts each year, such as 06-09, or “iso”.",
        unset="Ask",
    )
    week_dates: str | None = setting(
        None,
        "A week's date is",
        "Whether dates seven days apart are the first days of their weeks or the last.",
        choices={"start": "Its first day", "end": "Its last day"},
    )
    era: str | None = setting(
        None,
        "Calendar",
        "How short years such as 108 are counted.",
        choices={"western": "Western (19 is 2019)", "taiwan": "Taiwan (108 is 2019)"},
        advanced=True,
    )
    date_order: str | None = setting(
        None,
        "Date order",
        "How to read a date such as 01/02/03.",
        choices={"dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"},
    )
    fiscal_start: int | None = setting(
        None,
        "First month of the fiscal year",
        "The month (1 to 12) that opens a year which the file writes as 2023/24.",
        minimum=1,
        maximum=12,
        unset="Not set",
    )
    fiscal_name: str | None = setting(
        None,
        "Fiscal years are named for",
        "Whether a fiscal year written as FY2024 starts or ends in 2024.",
        choices={"start": "The year they start in", "end": "The year they end in"},
        unset="Ask",
    )
    decimal_mark: str | None = setting(
        None,
        "Decimal mark",
        "Whether one and a half is 1.5 (point) or 1,5 (comma).",
        choices={"point": "Point (1,234.5)", "comma": "Comma (1.234,5)"},
    )
    dash: str = setting(
        "gap",
        "Meaning of a dash",
        "What a cell that holds only a dash stands for.",
        choices={"gap": "No figure", "zero": "Zero"},
    )
    missing: tuple[str, ...] = setting(
        (), "Marks for no figure", "Another word that stands for no figure.", unset="The usual"
    )
    repeats: str | None = setting(
        None,
        "Repeated periods",
        "What to do when a series has different values for one period.",
        choices={"first": "Keep the first", "last": "Keep the last", "sum": "Add them up"},
        unset="Ask",
    )
    encoding: str | None = setting(
        None, "Text encoding", "The encoding of a text file, such as cp1252.", advanced=True
    )


class Question(TourCastError):  # noqa: N818
    """The file reads in more than one way. The ImportChoices `field` settles it.

    `answers` are ready-made, by label, and may be empty when the answer has to be typed.
    """

    def __init__(
        self, message: str, field: str, answers: Mapping[str, Changes] | None = None
    ) -> None:
        super().__init__(message)
        self.field = field
        self.answers = offers(field) if answers is None else answers


def _field(choice: str) -> Field:
    return next(field for field in fields_of(ImportChoices) if field.name == choice)


def offers(choice: str) -> dict[str, Changes]:
    """The changes that pick each of a choice's fixed values, by label."""
    return {label: {choice: value} for value, label in (_field(choice).choices or {}).items()}


def named(choice: str) -> str:
    """A choice as a message points to it, for the window and the command line alike."""
    field = _field(choice)
    values = " " + "|".join(field.choices) if field.choices else ""
    return f"“{field.label}” ({field.flag}{values})"
