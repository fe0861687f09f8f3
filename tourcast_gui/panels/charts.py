"""The centre of the window: a result's finding and chart, and the way to the others."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from tourcast_core.chart import Chart
from tourcast_core.export.text import shortened
from tourcast_gui.session import OVERVIEW, Session
from tourcast_gui.text import label, localised
from tourcast_gui.widgets.chart_view import ChartView
from tourcast_gui.widgets.eliding import Chooser
from tourcast_gui.widgets.parts import Card, Tabs, button, column, row, tool


class ChartsPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._charts: list[Chart] = []
        self._chosen: dict[str, tuple[str, str]] = {}  # each analysis's last chart: id and title
        self.chart: Chart | None = None
        self.tabs, self.view = Tabs("Results"), ChartView()
        self.chooser = Chooser("Chart")
        self.chooser.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.chooser.setMinimumWidth(120)
        self.count = label(role="muted", wrap=False)
        self.reset = tool("fit", "Reset zoom", "Back to the first view (or double-click the chart)")
        self.finding, self.title = label(role="finding", selectable=True), label(role="muted")
        self.stale = Card("warning")
        self.rerun = button("Run again", self._run_again, "link")
        self.stale.setToolTip("The data or settings have changed since this result was made")
        warning = label("Out of date", "heading", wrap=False)
        row(warning, self.rerun, on=self.stale, gap=10).setContentsMargins(10, 0, 10, 0)
        self.blank = label(role="muted")
        self.blank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.blank)
        self._stack.addWidget(self.view)
        self._lay_out()
        self.tabs.currentChanged.connect(lambda index: session.show(list(session.runs)[index]))
        self.chooser.activated.connect(self._choose)
        self.reset.clicked.connect(self.view.reset)
        self.view.moved.connect(self.reset.setVisible)
        session.runs_changed.connect(self._refresh)
        session.selection_changed.connect(self._refresh)
        session.drafts.changed.connect(self._mark_age)
        session.jobs.changed.connect(self._mark_age)

    def _lay_out(self) -> None:
        top = row(self.tabs, self.tabs.list, self.stale)  # here its coming does not move the plot
        top.setStretch(0, 1)
        above = row(self.title, self.chooser, self.count, None, self.reset)
        above.setStretch(0, 100)
        # The button comes and goes while zooming, which must not move the plot.
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        self.reset.hide()
        layout = column(top, self.finding, above, self._stack, on=self, gap=4)
        layout.setContentsMargins(14, 4, 10, 6)
        layout.setStretch(3, 1)
        self.setMinimumWidth(340)  # or whatever appears in it would push the docks aside

    def redraw(self) -> None:
        if self.chart:
            self.view.present(self.chart)

    def turn(self, steps: int) -> None:
        """To the next chart or the one before."""
        if self._charts:
            self.chooser.setCurrentIndex((self.chooser.currentIndex() + steps) % len(self._charts))
            self._choose(self.chooser.currentIndex())

    def _refresh(self) -> None:
        session, run, runs = self._session, self._session.shown, self._session.runs
        titles = [session.entries[id].title for id in runs]
        self.tabs.offer(titles, list(runs).index(run.analysis) if run else 0)
        self.tabs.list.setVisible(len(titles) > 3)
        self._charts = []
        if run:
            own = run.charts.get(session.selected, []) if session.selected else []
            self._charts = [*own, *run.charts.get(None, [])]
            if self._charts and run.result.charts[0].series is None:  # the main chart leads
                self._charts.sort(key=lambda chart: chart is not run.result.charts[0])
        id, title = self._chosen.get(run.analysis if run else "", ("", ""))
        likeness = [(chart.id == id, chart.title == title) for chart in self._charts]
        if [chart.title for chart in self._charts] != self._offered():
            self.chooser.clear()
            self.chooser.addItems([chart.title for chart in self._charts])
        self.chooser.setCurrentIndex(likeness.index(max(likeness)) if likeness else -1)
        self._show_chart()
        self._mark_age()

    def _offered(self) -> list[str]:
        return [self.chooser.itemText(index) for index in range(self.chooser.count())]

    def _choose(self, index: int) -> None:
        if run := self._session.shown:
            self._chosen[run.analysis] = self._charts[index].id, self._charts[index].title
        self._show_chart()

    def _show_chart(self) -> None:
        chart = self._charts[self.chooser.currentIndex()] if self._charts else None
        changed, self.chart = chart is not self.chart, chart
        finding = shortened(chart.finding or chart.title, 300) if chart else ""
        self.finding.setText(localised(finding))
        self.count.setText(f"Chart {self.chooser.currentIndex() + 1} of {len(self._charts)}")
        self.count.setVisible(len(self._charts) > 1)
        self.title.setText(shortened(chart.title, 120) if chart else "")
        self.title.setVisible(len(self._charts) < 2)
        self.chooser.setVisible(len(self._charts) > 1)
        self._stack.setCurrentIndex(chart is not None)
        if chart is None:
            self.reset.hide()
        elif changed:
            self.redraw()

    def _mark_age(self) -> None:
        session, run = self._session, self._session.shown
        renewing = run and session.entries[run.analysis].live and session.jobs.running(run.analysis)
        self.stale.setVisible(bool(run and not renewing and session.out_of_date(run)))
        if session.jobs.running(run.analysis if run else OVERVIEW):
            self.blank.setText("Working on it…")
        elif run:
            name = shortened(session.selected or "", 60)
            self.blank.setText(f"This result has no chart for {name}. See the notes below.")
        else:
            self.blank.setText("Press Forecast, or choose Analyse > Overview to see the history.")

    def _run_again(self) -> None:
        if run := self._session.shown:
            self._session.run(run.analysis)
