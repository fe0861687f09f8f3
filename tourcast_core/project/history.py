"""Undo and redo, as a stack of Projects."""

from __future__ import annotations

from dataclasses import dataclass

from tourcast_core.project.project import Project

_MOST_STEPS = 200


@dataclass(frozen=True)
class _Step:
    name: str
    project: Project


class History:
    def __init__(self, project: Project) -> None:
        self._steps = [_Step("", project)]
        self._place = 0
        self._run = ""

    @property
    def project(self) -> Project:
        return self._steps[self._place].project

    @property
    def undoable(self) -> str:
        """The name of the step that `undo` takes back, if there is one."""
        return self._steps[self._place].name if self._place else ""

    @property
    def redoable(self) -> str:
        return self._steps[self._place + 1].name if self._place + 1 < len(self._steps) else ""

    def record(self, name: str, project: Project, run: str = "") -> None:
        """Take a step. Steps in a row with the same `run`, such as keystrokes, become one."""
        if project == self.project:
            return
        del self._steps[self._place + (0 if run and run == self._run else 1) :]
        self._run = ""
        if project != self._steps[-1].project:
            self._steps = [*self._steps[-_MOST_STEPS:], _Step(name, project)]
            self._run = run
        self._place = len(self._steps) - 1

    def undo(self) -> None:
        self._place, self._run = max(self._place - 1, 0), ""

    def redo(self) -> None:
        self._place, self._run = min(self._place + 1, len(self._steps) - 1), ""
