"""Answers to what a file leaves open."""

from dataclasses import dataclass

from tourcast_core.settings import Settings, fields_of, setting


@dataclass(frozen=True, kw_only=True)
class ImportChoices(Settings):
    sheets: tuple[str, ...] = setting(
        (), "Sheets", "Read only this sheet of a workbook.", option="sheet", unset="All"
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


def named(choice: str) -> str:
    """A choice as a message points to it, for the window and the command line alike."""
    field = next(field for field in fields_of(ImportChoices) if field.name == choice)
    values = " " + "|".join(field.choices) if field.choices else ""
    return f"“{field.label}” ({field.flag}{values})"
