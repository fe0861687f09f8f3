"""The importer's question, and what it assumed and left out, each with a click to answer it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tourcast_core.export.text import shortened
from tourcast_core.importing import Changes, ImportChoices, Imported, Question
from tourcast_core.project.reading import Reading, in_plain_words
from tourcast_core.settings import fields_of
from tourcast_core.wording import listed
from tourcast_gui.text import label, number
from tourcast_gui.widgets.editors import TextEditor
from tourcast_gui.widgets.eliding import NarrowButton
from tourcast_gui.widgets.parts import Card, button, column, empty, row

_MOST_LINES = 40
_QUESTIONS = {
    "year": "Which year are these figures for?",
    "week_start": "When does week 1 start?",
    "repeats": "Some periods have more than one figure. Which should count?",
    "date_order": "In which order are the dates written?",
    "fiscal_start": "In which month does the year start?",
    "decimal_mark": "How are the numbers written?",
}
_SET_IT = re.compile(r" Set “[^”]*”[^.“]*\.$")  # the answers below take its place
_FIELDS = {field.name: field for field in fields_of(ImportChoices)}


class QuestionBar(Card):
    """Why the dialog is open: a question with its answers, an error, or a word of caution."""

    answered = Signal(object)  # the changes

    def __init__(self) -> None:
        super().__init__("warning")
        self.heading, self.message = label(role="heading"), label(selectable=True)
        self.editor: TextEditor | None = None
        self._answers = row()
        column(self.heading, self.message, self._answers, on=self, margin=9)

    def present(self, reading: Reading) -> None:
        error = reading.preview.error
        self.message.setText(in_plain_words(error or reading.caution))
        self.setVisible(bool(error or reading.caution))
        empty(self._answers)
        self.editor = None
        self.heading.setVisible(isinstance(error, Question))
        if not isinstance(error, Question):
            return
        self.heading.setText(_QUESTIONS.get(error.field, "This file can be read in several ways."))
        self.message.setText(_SET_IT.sub("", self.message.text()))
        for words, changes in error.answers.items():
            answer = button(shortened(words, 60), partial(self.answered.emit, changes))
            self._answers.addWidget(answer)
        if (field := _FIELDS[error.field]).choices is None:
            self.editor = TextEditor(field)
            self.editor.setFixedWidth(130)
            self.editor.line.setPlaceholderText("Type it here")
            words = "or" if error.answers else f"{field.label}:"
            self._answers.addWidget(label(words, wrap=False))
            self._answers.addWidget(self.editor)
            self._answers.addWidget(button("Use this", self.send))
            self.editor.setFocus()
        self._answers.addStretch(1)

    def send(self) -> None:
        if self.editor and self.editor.line.text().strip():
            self.answered.emit({self.editor.field.name: self.editor.entry()})


class Findings(QWidget):
    changes_asked = Signal(object)
    field_asked = Signal(str)  # its correction has to be typed

    def __init__(self) -> None:
        super().__init__()
        self._lines = column(on=self, gap=4)

    def present(self, imported: Imported | None) -> None:
        empty(self._lines)
        if imported is None:
            return
        guesses = sorted(imported.assumptions, key=lambda one: not one.doubtful)
        self._heading("How it was read", len(guesses))
        for guess in guesses[:_MOST_LINES]:
            offers = {f"Change to: {words}": c for words, c in guess.alternatives.items()}
            self._item(guess.text, offers, guess.doubtful, guess.field)
        optional = [one for one in imported.left_out if one.changes]
        by_reason = defaultdict(list)
        for one in imported.left_out:
            if not one.changes:
                by_reason[one.reason].append(one.name)
        self._heading("Left out", len(optional) + len(by_reason))
        for one in optional[:_MOST_LINES]:
            self._item(f"{shortened(one.name, 90)}: {one.reason}", {"Switch on": one.changes})
        for reason, names in list(by_reason.items())[: max(_MOST_LINES - len(optional), 0)]:
            self._item(f"{listed([shortened(name, 90) for name in names])}: {reason}", {})

    def _heading(self, words: str, count: int) -> None:
        if count:
            more = f" (the first {_MOST_LINES} of {number(count, 0)})" * (count > _MOST_LINES)
            self._lines.addWidget(label(words + more, "heading"))

    def _item(
        self, text: str, offers: Mapping[str, Changes], doubtful: bool = False, field: str = ""
    ) -> None:
        card = Card("warning" if doubtful else "plain")
        lines = column(label(in_plain_words(text)), on=card, margin=5, gap=0)
        actions = {words: partial(self.changes_asked.emit, c) for words, c in offers.items()}
        if field and not actions:
            actions["Change…"] = partial(self.field_asked.emit, field)
        for words, action in actions.items():
            lines.addWidget(NarrowButton(words, action, "link"))
        self._lines.addWidget(card)
