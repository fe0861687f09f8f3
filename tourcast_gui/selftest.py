"""`tourcast self-test`: proof that an installed or packaged copy has all of its parts."""

from __future__ import annotations

import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from tourcast_core import analyses
from tourcast_core.analyses.listing import READ
from tourcast_core.cli.interrupts import tidy_interrupts
from tourcast_core.errors import TourCastError
from tourcast_core.export import FORMATS, export
from tourcast_core.importing import read_file
from tourcast_core.models import MODELS
from tourcast_core.planning.issued import Issue, Published
from tourcast_core.result import Result
from tourcast_core.samples import SAMPLES
from tourcast_core.series import Series
from tourcast_gui.desktop import check_libraries

Check = tuple[str, Callable[[], object]]


def self_test() -> int:
    """Print a line for each check, go on after a failure, and return the exit status."""
    failures = 0
    with tidy_interrupts(), tempfile.TemporaryDirectory(prefix="tourcast-") as folder:
        for title, check in _checks(Path(folder)):
            try:
                check()
            except Exception as error:
                failures += 1
                print(f"FAILED  {title}: {error}", flush=True)
                if not isinstance(error, TourCastError):
                    traceback.print_exc(file=sys.stderr)
            else:
                print(f"ok      {title}", flush=True)
    print(f"Failed checks: {failures}." if failures else "TourCast works.")
    return 1 if failures else 0


def _checks(folder: Path) -> Iterator[Check]:
    for sample in SAMPLES:
        yield f"Read the sample “{sample.title}”", partial(_read, sample.path)
    for model in MODELS:
        yield f"Forecast with {model.id}", partial(_forecast, model.id)
    for entry in analyses.ANALYSES:
        yield f"Run {entry.id}", _track if entry.id == "track" else partial(_analyse, entry.id)
    for file_format in FORMATS:
        path = folder / f"report{file_format.suffix}"
        yield f"Write {file_format.suffix}", partial(_write, path)
    yield "Write a chart as .pdf", partial(_write_chart, folder / "chart.pdf")
    yield "Read a workbook", partial(_read_workbook, folder / "data.xlsx")
    yield "Open the window", _open_window


@cache
def _read(path: Path) -> Sequence[Series]:
    return read_file(path).series


@cache
def _analyse(id: str, **changes: Any) -> Result:
    analysis = analyses.load(id)
    result = analysis.run(_read(SAMPLES[0].path)[:1], analysis.settings(**changes))
    _require(not result.table().frame.empty, "Its table is empty.")
    return result


def _forecast(model: str) -> None:
    forecasts = _analyse("forecast", model=model).table().frame["forecast"]
    _require(bool(np.isfinite(forecasts).all()), "Some forecasts are missing.")


def _track() -> None:
    """There is nothing to score until something is issued, so the actuals stand in for that."""
    series = _read(SAMPLES[0].path)[0]
    said = series.part(len(series) - 6, len(series))
    issue = Issue("Trial", said.first.first_day, (Published(said, said, (said, said, said, said)),))
    scored = _analyse("track", issues=(issue,)).table().frame
    _require(np.array_equal(scored["actual"], said.values), "It found the wrong actuals.")


def _write(path: Path) -> None:
    # Arabic takes the road that every script but Latin does, and needs no installed font.
    export(replace(_analyse("report"), title="Outlook دبي"), path)
    _require(path.stat().st_size > 0, "The file is empty.")


def _write_chart(path: Path) -> None:
    from pypdf import PdfReader

    chart = _analyse("forecast").chart()
    export(_analyse("forecast"), path, chart=chart)
    _require("Actual" in PdfReader(path).pages[0].extract_text(), "Its legend is missing.")


def _read_workbook(path: Path) -> None:
    """The samples are text, so they leave the workbook reader untried."""
    series = _read(SAMPLES[0].path)[:1]
    export(READ.run(series), path)
    back = _read(path)[0]
    _require(np.array_equal(back.values, series[0].values, equal_nan=True), "Its values changed.")


def _open_window() -> None:
    check_libraries()
    from PySide6.QtCore import qInstallMessageHandler

    from tourcast_gui.app import open_offscreen

    lost: list[str] = []

    def hear(kind: object, context: object, message: str) -> None:
        # Qt only remarks on a missing icon. It also lists what an offscreen window cannot do.
        if message.startswith("Cannot open file"):
            lost.append(message)
        elif not message.startswith("This plugin does not support"):
            print(message, file=sys.stderr)

    qInstallMessageHandler(hear)
    try:
        open_offscreen(SAMPLES[0].path)
    finally:
        qInstallMessageHandler(None)
    _require(not lost, " ".join(lost))


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise TourCastError(otherwise)
