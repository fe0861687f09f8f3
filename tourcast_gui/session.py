"""What is open, chosen and computed. Panels present this, and change it only through here."""

from __future__ import annotations

import traceback
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from tourcast_core.analyses import ANALYSES, Entry
from tourcast_core.chart import Chart
from tourcast_core.errors import TourCastError
from tourcast_core.progress import Progress
from tourcast_core.project import Project
from tourcast_gui.drafts import Drafts
from tourcast_gui.jobs import Job, Jobs

if TYPE_CHECKING:
    from tourcast_core.analyses.base import Analysis
    from tourcast_core.result import FollowUp, Note, Result, Table

OVERVIEW = "overview"
FORECAST = "forecast"


@dataclass(frozen=True, eq=False)
class Run:
    """A result and the settings it was asked with. It is `partial` while more is coming."""

    analysis: str
    result: Result
    values: Mapping[str, Any]
    partial: bool
    charts: Mapping[str | None, list[Chart]]

    @staticmethod
    def of(analysis: str, result: Result, values: Mapping[str, Any], partial: bool) -> Run:
        charts = defaultdict(list)
        for chart in result.charts:
            charts[chart.series].append(chart)
        return Run(analysis, result, values, partial, dict(charts))


class Session(QObject):
    analyses_loaded = Signal()
    project_changed = Signal()
    selection_changed = Signal()
    runs_changed = Signal()  # a result came or went, or another one is shown
    started = Signal(str)  # the user asked for this analysis, or for a file ("")
    failed = Signal(str, str)  # the message and, for a fault of TourCast's own, its details
    said = Signal(str)  # passing news for the status bar

    def __init__(self, entries: tuple[Entry, ...] = ANALYSES) -> None:
        super().__init__()
        self.entries = {entry.id: entry for entry in entries}
        self.analyses: dict[str, Analysis[Any]] = {}
        self.project = Project()
        self.import_notes: tuple[Note, ...] = ()
        self.selected: str | None = None
        self.drafts = Drafts(self)
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.report)
        self.jobs.changed.connect(self._drop_abandoned_previews)
        self._runs: dict[str, Run] = {}
        self._previews: dict[str, Run] = {}
        self._shown = OVERVIEW

    def report(self, error: BaseException) -> None:
        """The one channel for errors."""
        if isinstance(error, TourCastError):
            self.failed.emit(str(error), "")
        else:
            message = "Something went wrong inside TourCast. Your data is still open."
            self.failed.emit(message, "".join(traceback.format_exception(error)))

    def load_analyses(self) -> None:
        entries = tuple(self.entries.values())
        self.jobs.start(Job("load", "", lambda _: {e.id: e.load() for e in entries}, self._loaded))

    def _loaded(self, analyses: dict[str, Analysis[Any]]) -> None:
        self.analyses = analyses
        self.drafts.declare({id: analysis.settings for id, analysis in analyses.items()})
        self.analyses_loaded.emit()

    def warm_up(self) -> None:
        """Compile the kernels while the planner is still choosing a file."""
        self.jobs.start(Job("warm", "", _warm_up))

    @property
    def warming(self) -> bool:
        return self.jobs.running("warm")

    def open(self, path: Path, name: str = "") -> None:
        self.started.emit("")
        work = partial(_read, path, name or path.stem)
        self.jobs.start(Job("open", f"Opening {path.name}", work, lambda read: self.adopt(*read)))

    def adopt(self, project: Project, notes: tuple[Note, ...] = ()) -> None:
        """Replace what is open."""
        self.project, self.import_notes = project, notes
        self.selected = project.series[0].name if project.series else None
        self._runs, self._previews, self._shown = {}, {}, OVERVIEW
        for id in self.entries:
            self.jobs.cancel(id)
        self.drafts.clear()
        self.project_changed.emit()
        self.runs_changed.emit()
        self._start(OVERVIEW)

    def select(self, name: str) -> None:
        if name != self.selected:
            self.selected = name
            self.selection_changed.emit()

    def run(self, id: str) -> None:
        self.started.emit(id)
        self._start(id)

    def follow(self, follow_up: FollowUp) -> None:
        self.drafts.change(follow_up.analysis, follow_up.changes)
        self.run(follow_up.analysis)

    def _start(self, id: str) -> None:
        entry, series, values = self.entries[id], self.project.series, self._values(id)

        def work(progress: Progress) -> Run:
            for value in values.values():
                if isinstance(value, TourCastError):
                    raise value
            analysis = entry.load()
            result = analysis.run(series, analysis.settings(**values), progress)
            return Run.of(id, result, values, partial=False)

        def preview(result: Result) -> None:
            self._receive(Run.of(id, result, values, partial=True))

        self.jobs.start(Job(id, entry.title, work, self._receive, preview))

    def _values(self, id: str) -> dict[str, Any]:
        # An analysis with no panel has no form, so it always covers all the data.
        return self.drafts.changes(id) if self.entries[id].panel else {}

    def _receive(self, run: Run) -> None:
        # A result takes the stage once, so the planner can look elsewhere while it streams in.
        if self._previews.pop(run.analysis, None) is None and run.analysis != OVERVIEW:
            self._shown = run.analysis
            if (asked := run.values.get("series")) and self.selected not in asked:
                self.select(asked[0])
        (self._previews if run.partial else self._runs)[run.analysis] = run
        self.runs_changed.emit()

    def _drop_abandoned_previews(self) -> None:
        live = {id: run for id, run in self._previews.items() if self.jobs.running(id)}
        if len(live) < len(self._previews):
            self._previews = live
            self.runs_changed.emit()

    @property
    def runs(self) -> dict[str, Run]:
        """The latest of each analysis, in the registry's order."""
        latest = self._runs | self._previews
        return {id: latest[id] for id in self.entries if id in latest}

    @property
    def shown(self) -> Run | None:
        runs = self.runs
        return runs.get(self._shown) or runs.get(OVERVIEW)

    def show(self, id: str) -> None:
        self._shown = id
        self.runs_changed.emit()

    def out_of_date(self, run: Run) -> bool:
        return run.values != self._values(run.analysis)

    def export(self, result: Result, path: Path, table: Table | None, chart: Chart | None) -> None:
        sources = self.project.sources

        def work(_: Progress) -> None:
            from tourcast_core.export import export

            export(result, path, table=table, chart=chart, protect=sources)

        def done(_: None) -> None:
            self.said.emit(f"Saved {path}")

        self.jobs.start(Job(f"export {path}", f"Saving {path.name}", work, done, cancellable=False))


def _warm_up(progress: Progress) -> None:
    from tourcast_core.analyses.warm import warm_up

    warm_up(progress)


def _read(path: Path, name: str, progress: Progress) -> tuple[Project, tuple[Note, ...]]:
    from tourcast_core.importing import read_file

    imported = read_file(path, progress=progress)
    return Project(name, tuple(imported.series), (path.resolve(),)), tuple(imported.notes)
