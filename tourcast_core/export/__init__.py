"""Writing a Result to a file. Each format's library loads only when that format is written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal

from tourcast_core.errors import TourCastError
from tourcast_core.export.files import replacing, safe_file_name
from tourcast_core.export.size import PictureSize
from tourcast_core.progress import Progress

if TYPE_CHECKING:
    from tourcast_core.chart import Chart
    from tourcast_core.result import Result, Table

__all__ = [
    "FORMATS",
    "Content",
    "FileFormat",
    "PictureSize",
    "export",
    "format_of",
    "safe_file_name",
]


Content = Literal["workbook", "report", "table", "chart"]


@dataclass(frozen=True)
class FileFormat:
    """`suffix` has its dot. `contents` are what it can hold of a result, the usual one first."""

    suffix: str
    title: str
    contents: tuple[Content, ...]


FORMATS = (
    FileFormat(".csv", "CSV table", ("table",)),
    FileFormat(".xlsx", "Excel workbook", ("workbook", "table")),
    FileFormat(".png", "PNG picture", ("chart",)),
    FileFormat(".svg", "SVG drawing", ("chart",)),
    FileFormat(".pdf", "PDF document", ("report", "chart")),
    FileFormat(".docx", "Word document", ("report",)),
    FileFormat(".html", "Web page", ("report",)),
)
_REPORT_WRITERS = {".pdf": "pdf", ".docx": "word", ".html": "webpage"}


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
    size: PictureSize | None = None,
    sources: Sequence[Path] = (),
    progress: Progress | None = None,
) -> Sequence[str]:
    """Write the format that the path's ending names, and return sentences on what it left out.

    A `chart` or `table` is written alone if the format can hold one. A format that holds nothing
    else gets the main one by default. The file is written whole or not at all. A workbook or
    report names the `sources`; to keep from replacing one, call `check_target` before the work.
    """
    from tourcast_core.result import without_hints  # loads pandas

    result = replace(result, notes=without_hints(result.notes))
    file_format, progress = format_of(path), progress or Progress()
    suffix, contents = file_format.suffix, file_format.contents
    remarks: Sequence[str] = ()
    with replacing(path) as stream:
        if contents == ("chart",) or (chart and "chart" in contents):
            from tourcast_core.export.figures import figure_bytes, texts_of
            from tourcast_core.export.fonts import unprintable

            chart = chart or result.chart()
            stream.write(figure_bytes(chart, suffix, size))
            remarks = unprintable(texts_of(chart))
        elif contents == ("table",):
            from tourcast_core.export.tables import write_spreadsheet_csv

            write_spreadsheet_csv(table or result.table(), stream)
        elif "workbook" in contents:
            from tourcast_core.export.workbook import write_workbook

            part = replace(result, tables=(table,), charts=(), notes=()) if table else result
            remarks = write_workbook(part, stream, progress, sources)
        else:
            remarks = _write_report(result, sources, stream, suffix, progress)
        progress.check()
    return remarks


def _write_report(
    result: Result, files: Sequence[Path], stream: BinaryIO, suffix: str, progress: Progress
) -> Sequence[str]:
    from tourcast_core.export.document import document_of

    document = document_of(result, files)
    writer = import_module(f"{__name__}.{_REPORT_WRITERS[suffix]}")
    return [*document.remarks, *writer.write_document(document, stream, progress)]
