"""The jobs that save a result to a file or put a part of it on the clipboard."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QGuiApplication, QImage

from tourcast_core import analyses
from tourcast_core.errors import TourCastError
from tourcast_core.export import PictureSize, export
from tourcast_core.export.files import check_target
from tourcast_core.progress import Progress
from tourcast_gui.jobs import Job
from tourcast_gui.session import Session
from tourcast_gui.widgets.editors import readable

if TYPE_CHECKING:
    from tourcast_core.chart import Chart
    from tourcast_core.result import Result, Table

REPORT = "report"


def whole_report(session: Session) -> Callable[[Progress], Result]:
    """With the settings that the planner has in the forms."""
    if not session.analyses:
        raise TourCastError("TourCast is still starting. Try again in a moment.")
    series = session.project.series
    values = readable(session.drafts.changes(REPORT))

    def make(progress: Progress) -> Result:
        analysis = analyses.load(REPORT)
        return analysis.run(series, analysis.settings(**values), progress)

    return make


def start_export(
    session: Session,
    make: Callable[[Progress], Result],
    path: Path,
    table: Table | None = None,
    chart: Chart | None = None,
    size: PictureSize | None = None,
) -> Job:
    sources = session.project.paths

    def work(progress: Progress) -> Sequence[str]:
        check_target(path, sources)  # first, so that a slip in the name does not cost a long run
        result = make(progress)
        return export(
            result, path, table=table, chart=chart, size=size, sources=sources, progress=progress
        )

    def done(remarks: Sequence[str]) -> None:
        session.said.emit(" ".join([f"Saved {path}.", *remarks]))

    session.started.emit("")
    job = Job(f"export {path}", f"Saving {path.name}", work, done)
    session.jobs.start(job)
    return job


def copy_chart(session: Session, chart: Chart, size: PictureSize | None = None) -> None:
    def work(_: Progress) -> QImage:
        from tourcast_core.export.figures import figure_bytes

        return QImage.fromData(figure_bytes(chart, ".png", size))

    def done(picture: QImage) -> None:
        QGuiApplication.clipboard().setImage(picture)
        session.said.emit("The chart is on the clipboard.")

    session.jobs.start(Job("copy", "Copying", work, done))


def copy_table(session: Session, table: Table) -> None:
    from tourcast_gui.widgets.table_model import clipboard_text  # loads pandas, so not at start-up

    places, rows = range(len(table.columns)), np.arange(len(table.frame))
    copy_text(session, lambda: clipboard_text(table, places, rows))


def copy_text(session: Session, spell: Callable[[], str]) -> None:
    def done(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        session.said.emit("Copied, ready to paste into a spreadsheet.")

    session.jobs.start(Job("copy", "Copying", lambda _: spell(), done))
