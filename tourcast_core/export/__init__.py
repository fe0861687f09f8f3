"""Writing a Result to a file. Each format's library loads only when that format is written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tourcast_core.errors import TourCastError
from tourcast_core.export.files import replacing, safe_file_name

if TYPE_CHECKING:
    from tourcast_core.chart import Chart
    from tourcast_core.result import Result, Table

__all__ = ["FORMATS", "FileFormat", "export", "format_of", "safe_file_name"]


@dataclass(frozen=True)
class FileFormat:
    """`suffix` has its dot, and `content` says how much of a result the file holds."""

    suffix: str
    title: str
    content: Literal["table", "chart", "everything"]


FORMATS = (
    FileFormat(".xlsx", "Excel workbook", "everything"),
    FileFormat(".csv", "CSV table", "table"),
    FileFormat(".png", "PNG picture", "chart"),
    FileFormat(".svg", "SVG drawing", "chart"),
)


def format_of(path: Path) -> FileFormat:
    for file_format in FORMATS:
        if path.suffix.lower() == file_format.suffix:
            return file_format
    endings = ", ".join(file_format.suffix for file_format in FORMATS)
    raise TourCastError(f"Cannot save “{path.name}”: end its name with one of {endings}.")


def export(
    result: Result,
    path: Path,
    *,
    table: Table | None = None,
    chart: Chart | None = None,
    protect: Sequence[Path] = (),
) -> None:
    """Write the format that the path's ending names, with the main table or chart by default.

    The file is written whole or not at all, and never over one of those to `protect`.
    """
    file_format = format_of(path)
    with replacing(path, protect) as stream:
        if file_format.content == "table":
            from tourcast_core.export.tables import write_spreadsheet_csv

            write_spreadsheet_csv(table or result.table(), stream)
        elif file_format.content == "chart":
            from tourcast_core.export.figures import write_figure

            write_figure(chart or result.chart(), stream, file_format.suffix)
        else:
            from tourcast_core.export.workbook import write_workbook

            write_workbook(result, stream)
