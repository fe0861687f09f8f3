"""The manual, in a window of its own, opened at the page on whatever is in use."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QApplication, QListWidget, QWidget

from tourcast_core.resources import manual, resource
from tourcast_gui import theme
from tourcast_gui.text import label
from tourcast_gui.widgets.page_view import PageView
from tourcast_gui.widgets.parts import Card, button, column, row, search_box, size_to

HOME = "window.md"
# By the id of an analysis. One that is not here opens the manual's first page.
TOPICS = {
    "overview": "window.md#read-a-chart",
    "predictivity": "predictivity.md",
    "advice": "predictivity.md#best-scale-and-history",
    "tune": "predictivity.md#tuning",
    "lengths": "predictivity.md#shocks",
    "validate": "predictivity.md#validation",
    "disruption": "predictivity.md#shocks",
    "study": "predictivity.md",
    "forecast": "forecasting.md",
    "outlook": "outlook.md",
    "combine": "combination.md",
    "report": "exporting.md#the-report",
    "track": "projects.md#issue-a-forecast",
}
_FIRST = ("walk-through.md", HOME, "importing.md", *(t.partition("#")[0] for t in TOPICS.values()))
_RESOURCES = "../resources/"


def topic_of(widget: QWidget | None) -> str:
    """The `topic` of a widget, or of the nearest one around it that has one."""
    while widget is not None:
        if topic := getattr(widget, "topic", ""):
            return topic
        widget = widget.parentWidget()
    return HOME


def pages() -> list[Path]:
    """In the order of a planner's work, and then the rest."""
    names = dict.fromkeys([*_FIRST, *sorted(path.name for path in manual().glob("*.md"))])
    return [manual() / name for name in names]


def target(page: Path, link: QUrl) -> Path | None:
    """The page that a link leads to, if the app carries it."""
    if not link.isRelative() or link.host():
        return None
    name = link.path() or page.name
    path = resource(name.removeprefix(_RESOURCES)) if _RESOURCES in name else page.parent / name
    return path if path.suffix == ".md" and path.is_file() else None


class HelpWindow(QWidget):
    """It has no parent, so that it can be read beside a dialog."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("TourCast help")
        self.setWindowIcon(theme.icon("tourcast"))
        self._texts = {path: path.read_text("utf-8") for path in pages()}
        self._trail: list[tuple[Path, int]] = []
        self.search = search_box("Search the manual")
        self.contents, self.page = QListWidget(), PageView()
        self.contents.setWordWrap(True)
        self.contents.setAccessibleName("Pages")
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([text.partition("\n")[0][2:] for text in self._texts.values()])
        self.back, self.news = button("Back", self._go_back), label(role="warning")
        side, sheet = Card(), Card()
        side.setFixedWidth(self.fontMetrics().averageCharWidth() * 36)
        column(self.search, self.contents, self.back, on=side, margin=8)
        column(self.news, self.page, on=sheet, margin=4)
        row(side, sheet, on=self, margin=8)
        size_to(self, 1040, 720)
        self.contents.currentRowChanged.connect(self._choose)
        self.page.linked.connect(self._follow)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence("Esc"), self, self.close)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        QShortcut(QKeySequence.StandardKey.Back, self, self.back.click)

    def present(self, topic: str) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        self.search.clear()
        name, _, section = topic.partition("#")
        self._go(manual() / name, section)
        self.page.setFocus()

    def _go(self, path: Path, section: str = "") -> None:
        if self.page.path:
            self._trail.append((self.page.path, self.page.verticalScrollBar().value()))
        self._show(path, section)

    def _show(self, path: Path, section: str = "") -> None:
        self.news.hide()
        self.page.present(path, section)
        self.back.setEnabled(bool(self._trail))
        self.contents.setCurrentRow(list(self._texts).index(path) if path in self._texts else -1)

    def _go_back(self) -> None:
        path, scrolled = self._trail.pop()
        self._show(path)
        self.page.verticalScrollBar().setValue(scrolled)

    def _choose(self, place: int) -> None:
        if place >= 0 and (path := list(self._texts)[place]) != self.page.path:
            self._go(path)
            self._find_next()

    def _follow(self, link: QUrl) -> None:
        if self.page.path and (path := target(self.page.path, link)):
            self._go(path, link.fragment())
        else:
            QApplication.clipboard().setText(link.toString())
            self._say(f"{link.toString()} is outside the manual. Its address has been copied.")

    def _narrow(self) -> None:
        words = self.search.text().strip().casefold()
        found = [words in " ".join(text.split()).casefold() for text in self._texts.values()]
        for place, there in enumerate(found):
            self.contents.setRowHidden(place, not there)
        self._say("" if any(found) else "No page has these words.")
        if words and any(found):
            if not found[self.contents.currentRow()]:
                self.contents.setCurrentRow(found.index(True))
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self._find_next()

    def _find_next(self) -> None:
        if (words := self.search.text().strip()) and not self.page.find(words):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(words)

    def _say(self, news: str) -> None:
        self.news.setText(news)
        self.news.setVisible(bool(news))
