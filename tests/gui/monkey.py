"""A user who does things at random, and never waits.

A long run on the real analyses and the samples: python -m tests.gui.monkey SEED [ACTIONS]
"""

import gc
import random
import sys
import tempfile
import threading
from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QLineEdit

from tourcast_core.samples import SAMPLES
from tourcast_gui.app import application, throw_away_preferences
from tourcast_gui.autosave import Autosave
from tourcast_gui.main_window import MainWindow
from tourcast_gui.session import Session
from tourcast_gui.widgets import focus

WORDS = ("", "3", "12", "0", "-1", "1,5", "2019", "2021-06", "2025", "+5% why", "<b>&", "日本", "x")
KEYS = [getattr(Qt.Key, f"Key_{name}") for name in "Up Down Left Right Tab Delete End".split()]
TABLE = "Year\tPasted\n" + "\n".join(f"{2000 + n}\t{100 + n * n}" for n in range(20))
DEEDS = {
    "open": 2,
    "run": 6,
    "cancel": 4,
    "select": 4,
    "edit": 5,
    "undo": 5,
    "dock": 4,
    "menu": 5,
    "control": 14,
    "cell": 3,
    "point": 2,
    "pause": 4,
}


class Monkey:
    def __init__(self, window, folder, seed):
        self.window, self.session, self.folder = window, window.session, folder
        self.random, self.done, self.faults = random.Random(seed), Counter(), []
        self.session.failed.connect(lambda _, details: details and self.faults.append(details))
        self.files = [folder / sample.path.name for sample in SAMPLES]
        for sample, copy in zip(SAMPLES, self.files, strict=True):
            copy.write_bytes(sample.path.read_bytes())
        self.files.append(folder / "absent.csv")

    def play(self, count):
        for _ in range(count):
            (deed,) = self.random.choices(list(DEEDS), list(DEEDS.values()))
            if popup := QApplication.activePopupWidget():
                self.control(popup)
                popup.close()
            if dialog := QApplication.activeModalWidget():
                self.answer(dialog)
            else:
                getattr(self, deed)()
            self.done["answer" if dialog else deed] += 1
            self.pause(0)

    def answer(self, dialog):
        if isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() is QFileDialog.AcceptMode.AcceptSave
            new = self.folder / f"{self.done.total()}.{dialog.defaultSuffix()}"
            path = new if saving else self.random.choice(self.files[:-1])
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
        elif self.random.random() < 0.6:
            self.control(dialog)
        else:
            self.random.choice([dialog.ok, dialog.ok, dialog.cancel]).click()

    def open(self):
        projects = sorted(self.folder.glob("*.tourcast"))[:2]
        self.window.files.open(self.random.choice([*self.files, *projects]))

    def run(self):
        self.trigger(self.window.commands.analyses.values())

    def cancel(self):
        for _ in range(self.random.randint(1, 4)):
            self.window.commands.cancel.trigger()

    def select(self):
        view = self.window.data.list
        if count := view.model().rowCount():
            place = view.visualRect(view.model().index(self.random.randrange(count))).center()
            held = self.random.choice(
                [Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier]
            )
            QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, held, place)

    def edit(self):
        self.trigger(self.window.edits.menu.actions())

    def undo(self):
        commands = self.window.commands
        self.trigger([commands.undo, commands.undo, commands.redo])

    def dock(self):
        name, dock = self.random.choice(list(self.window.docks.items()))
        go, float_ = partial(self.window.go_to, name), partial(dock.setFloating, True)
        self.random.choice([dock.close, dock.close, go, go, go, float_, self.window.reset_layout])()

    def menu(self):
        QApplication.clipboard().setText(self.random.choice([TABLE, "no table"]))
        actions = self.window.menuBar().actions()
        while (action := self.random.choice(actions)).menu() and action.isEnabled():
            actions = action.menu().actions()
        if action.text() != "&Quit":
            self.trigger([action])

    def control(self, within=None):
        part = within or self.random.choice([self.window.charts, *self.window.docks.values()])
        stop = self.random.choice([*focus.stops(part)] or [None])
        if isinstance(stop, QLineEdit):
            stop.selectAll()
            stop.insert(self.random.choice(WORDS))
        elif isinstance(stop, QComboBox) and stop.count():
            stop.setCurrentIndex(self.random.randrange(stop.count()))
            stop.activated.emit(stop.currentIndex())
        elif isinstance(stop, QAbstractButton):
            if not stop.text().startswith("All "):  # its menu would wait for an answer
                stop.click()
        elif stop:
            QTest.keyClick(stop, self.random.choice(KEYS))

    def cell(self):
        view = self.window.results.view
        if (model := view.shown) and model.rowCount():
            column = self.random.randrange(model.columnCount())
            view.sortByColumn(column, self.random.choice(list(Qt.SortOrder)))
            view.setCurrentIndex(model.index(self.random.randrange(model.rowCount()), column))
            QTest.keyClicks(view, "5")
            if editor := view.indexWidget(view.currentIndex()):
                editor.insert(self.random.choice(WORDS))
                QTest.keyClick(editor, Qt.Key.Key_Return)

    def point(self):
        view = self.window.charts.view
        if view.isVisible():
            view.box.scaleBy(x=self.random.choice([0.1, 0.5, 4]))
            view.box.sigRangeChangedManually.emit((True, False))
            surface = view.plot.viewport()
            QTest.mouseMove(surface, surface.rect().center() * self.random.uniform(0.3, 1.9))

    def pause(self, milliseconds=None):
        loop, long = QEventLoop(), self.random.choice([5, 20, 150])
        QTimer.singleShot(long if milliseconds is None else milliseconds, loop.quit)
        loop.exec()

    def trigger(self, actions):
        if enabled := [action for action in actions if action.isEnabled()]:
            self.random.choice(enabled).trigger()


def main(seed, count=2000):
    application().setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    with tempfile.TemporaryDirectory() as name:
        folder, session = Path(name), Session()
        window = MainWindow(session, throw_away_preferences(folder))
        autosave = Autosave(window, session, window.files.saving, folder / "autosave")
        monkey, results = Monkey(window, folder, seed), set()
        sys.excepthook = lambda _kind, error, _trace: session.report(error)
        session.runs_changed.connect(lambda: results.update(session.runs))
        window.show()
        session.load_analyses()
        monkey.play(count)
        window.close()
        autosave.finish()
    # Python keeps a dummy for each QThread that has ever run, so `idle` answers for those.
    left = [t.name for t in threading.enumerate() if not t.name.startswith(("Main", "Dummy"))]
    print(*set(monkey.faults), dict(monkey.done), f"Results seen: {sorted(results)}", sep="\n")
    print(f"{len(monkey.faults)} faults. Threads left: {left}")
    return bool(monkey.faults or left or not session.jobs.idle or not gc.isenabled())


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
