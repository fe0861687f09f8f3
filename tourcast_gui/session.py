"""What is open, chosen and computed. Panels present this, and change it only through here."""

from __future__ import annotations

import gc
import traceback
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from tourcast_core.analyses import ANALYSES, Entry
from tourcast_core.chart import Chart
from tourcast_core.errors import TourCastError
from tourcast_core.progress import Progress
from tourcast_core.project import Data, History, Project, Source
from tourcast_gui.drafts import Drafts
from tourcast_gui.jobs import Job, Jobs
from tourcast_gui.smoothness import let_go

if TYPE_CHECKING:
    from tourcast_core.analyses.base import Analysis
    from tourcast_core.result import FollowUp, Result
    from tourcast_core.series import Series

OVERVIEW = "overview"
FORECAST = "forecast"
OUTLOOK = "outlook"
TRACK = "track"
_QUICK_TO_EDIT = 200  # series

DataChange = Callable[[Data, Progress], Data]


@dataclass(frozen=True, eq=False)
class Run:
    """A result and the series and settings behind it. It is `partial` while more is coming."""

    analysis: str
    result: Result
    series: tuple[Series, ...]
    values: Mapping[str, Any]
    partial: bool
    charts: Mapping[str | None, list[Chart]]

    @staticmethod
    def of(
        analysis: str,
        result: Result,
        series: tuple[Series, ...],
        values: Mapping[str, Any],
        partial: bool,
    ) -> Run:
        charts = defaultdict(list)
        for chart in result.charts:
            charts[chart.series].append(chart)
        return Run(analysis, result, series, values, partial, dict(charts))


class Session(QObject):
    analyses_loaded = Signal()
    project_changed = Signal()  # its data did; `drafts.changed` follows every change
    selection_changed = Signal()
    runs_changed = Signal()  # a result came or went, or another one is shown
    started = Signal(str)  # the user asked for this analysis, or for a file ("")
    followed = Signal(object)  # a FollowUp, once its settings are in the form
    failed = Signal(str, str)  # the message and, for a fault of TourCast's own, its details
    said = Signal(str)  # passing news for the status bar

    def __init__(self, entries: tuple[Entry, ...] = ANALYSES) -> None:
        super().__init__()
        self.entries = {entry.id: entry for entry in entries}
        self.analyses: dict[str, Analysis[Any]] = {}
        self.history = History(Project())
        self.selected: str | None = None
        self.drafts = Drafts(self)
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.report)
        self.jobs.changed.connect(self._drop_abandoned_previews)
        self._runs: dict[str, Run] = {}
        self._previews: dict[str, Run] = {}
        self._shown = self._asked = OVERVIEW
        self._overview_values: dict[str, Any] = {}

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
        # The libraries' objects never die, and searching them for garbage would stall the window.
        gc.freeze()
        self.jobs.start(Job("warm", "", _warm_up, lambda _: gc.freeze()))

    @property
    def warming(self) -> bool:
        return self.jobs.running("warm")

    @property
    def project(self) -> Project:
        return self.history.project

    def change(self, step: str, project: Project, run: str = "") -> None:
        """The one door for every change to the project. `step` names it in the Edit menu."""
        before = self.project
        self.history.record(step, project, run)
        self._catch_up(before)

    def edit(self, step: str, data: Data) -> None:
        """The first series that it adds to the list is selected."""
        listed = self.project.data.names
        self.started.emit("")
        self.change(step, self.project.with_data(data))
        if new := next((name for key, name in data.names.items() if key not in listed), None):
            self.select(new)
        self.confirm(step)

    def confirm(self, step: str) -> None:
        self.said.emit(f"{step}: done. Edit > Undo takes it back.")

    def edit_with(self, step: str, edit: DataChange, adding: int = 0) -> None:
        """With many series it is a job, which is redone if the data changes meanwhile."""
        project = self.project

        def done(data: Data) -> None:
            if self.project.data is project.data:
                self.edit(step, data)
            elif self.project.id == project.id:
                self.edit_with(step, edit, adding)

        self._prepare(step, len(project.series) + adding, partial(edit, project.data), done)

    def adopt(self, project: Project) -> None:
        """Replace what is open. Undo brings it back."""
        self.change(f"Open {project.name}", project)

    def start_with(self, source: Source) -> None:
        project = Project.of(source)
        self._prepare(
            f"Open {project.name}",
            len(source.used),
            lambda _: project.data,
            lambda _: self.adopt(project),
        )

    def _prepare(
        self, step: str, count: int, make: Callable[[Progress], Data], done: Callable[[Data], None]
    ) -> None:
        if count <= _QUICK_TO_EDIT:
            done(make(Progress()))
        else:
            self.jobs.start(
                Job(f"edit {step}", step, lambda progress: make(progress).ready(progress), done)
            )

    def undo(self) -> None:
        self._travel(self.history.undo, f"Undone: {self.history.undoable}")

    def redo(self) -> None:
        self._travel(self.history.redo, f"Redone: {self.history.redoable}")

    def _travel(self, move: Callable[[], None], news: str) -> None:
        before = self.project
        move()
        self.drafts.forget_unread()
        self.started.emit("")
        self._catch_up(before)
        self.said.emit(news)

    def _catch_up(self, before: Project) -> None:
        project = self.project
        if project.data is not before.data:
            self.drafts.forget_unread()
            if project.id != before.id:
                for id in list(self._runs):
                    self._drop(id)
                self._previews, self.selected = {}, None
                for id in self.entries:
                    self.jobs.cancel(id)
            self.selected = _successor(self.selected, before.data, project.data)
            shown = self.runs.get(self._shown)
            if shown is None or all(one.name != self.selected for one in shown.series):
                self._shown = OVERVIEW
            self.project_changed.emit()
            self.runs_changed.emit()
        self.drafts.changed.emit()
        # Last, as the panels are slower to redo beside a job.
        if project.series and (
            project.data is not before.data or self._values(OVERVIEW) != self._overview_values
        ):
            self._start(OVERVIEW)

    def select(self, name: str) -> None:
        if name != self.selected:
            self.selected = name
            self.selection_changed.emit()

    def run(self, id: str) -> None:
        self._asked = id
        self.started.emit(id)
        self._start(id)

    def follow(self, follow_up: FollowUp) -> None:
        self.drafts.change(follow_up.analysis, follow_up.changes, follow_up.label)
        self.run(follow_up.analysis)
        self.followed.emit(follow_up)

    def _start(self, id: str) -> None:
        entry, series, values = self.entries[id], self.project.series, self._values(id)
        if id == OVERVIEW:
            self._overview_values = values

        def work(progress: Progress) -> Run:
            for value in values.values():
                if isinstance(value, TourCastError):
                    raise value
            analysis = entry.load()
            result = analysis.run(series, analysis.settings(**values), progress)
            return Run.of(id, result, series, values, partial=False)

        def preview(result: Result) -> None:
            self._receive(Run.of(id, result, series, values, partial=True))

        self.jobs.start(Job(id, entry.title, work, self._receive, preview))

    def _values(self, id: str) -> dict[str, Any]:
        changes = self.drafts.changes(id)
        if self.entries[id].panel:
            return changes
        # With no form of its own it covers all the data, but heeds the planner's shocks.
        heeded = ("shocks", "year_start") if "shocks" in changes else ()
        return {name: value for name, value in changes.items() if name in heeded}

    def _receive(self, run: Run) -> None:
        # A result takes the stage once, so the planner can look elsewhere while it streams in.
        # One that redoes itself leaves it to whatever was asked for since.
        first = self._previews.pop(run.analysis, None) is None and run.analysis != OVERVIEW
        if first and (run.analysis == self._asked or not self.entries[run.analysis].live):
            self._shown = run.analysis
            if (asked := run.values.get("series")) and self.selected not in asked:
                self.select(asked[0])
        if not run.partial:
            self._drop(run.analysis)
        (self._previews if run.partial else self._runs)[run.analysis] = run
        self.runs_changed.emit()

    def _drop(self, id: str) -> None:
        if run := self._runs.pop(id, None):
            let_go([*run.result.tables, *run.result.notes, *run.result.charts])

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
        if run.analysis == OVERVIEW and self.jobs.running(OVERVIEW):
            return False  # it follows the data by itself
        return (run.series, run.values) != (self.project.series, self._values(run.analysis))


def _warm_up(progress: Progress) -> None:
    from tourcast_core.analyses.warm import warm_up

    warm_up(progress)


def _successor(name: str | None, before: Data, after: Data) -> str | None:
    """The same series under its new name, or else the one that takes its place in the list."""
    key = before.keys.get(name or "")
    if key in after.names:
        return after.names[key]
    place = list(before.names).index(key) if key else 0
    return after.series[min(place, len(after.series) - 1)].name if after.series else None
