"""The planner's whole path, through the real widgets and the real analyses."""

import subprocess
import sys

import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage

from tests.gui import made
from tourcast_core.chart import Band
from tourcast_core.errors import TourCastError
from tourcast_core.samples import SAMPLES
from tourcast_gui.app import open_offscreen, wait_for_jobs
from tourcast_gui.export_dialog import ExportDialog
from tourcast_gui.exporting import start_export


def forecast_and_export(window, folder, count):
    session, listed = window.session, window.data.model
    assert listed.rowCount() == count
    assert all(0 <= float(listed.score(one)) <= 1 for one in listed.series)

    stages = []
    session.jobs.changed.connect(lambda: stages.append(window.status.bar.isVisible()))
    toolbar = window.commands.toolbar
    made.press(window, toolbar.widgetForAction(window.commands.analyses["forecast"]))
    assert not window.banner.isVisible(), window.banner.details
    assert stages[0] and not stages[-1]

    made.select(window, 1)
    name = listed.series[1].name
    assert session.shown.analysis == "forecast"
    assert window.charts.chart.series == name
    assert window.charts.finding.text() == window.charts.chart.finding
    assert any(isinstance(layer, Band) for layer in window.charts.view.layers)
    assert made.cells(window, 0) == [name] * 24

    for content, file in (
        ("table", "t"),
        ("chart", "c.png"),
        ("chart", "c.svg"),
        ("result", "e"),
    ):
        window.commands.exports[content].trigger()
        window.findChildren(ExportDialog)[-1].ok.click()
        made.answer_dialog(window, folder / file)
    saved = pd.read_csv(folder / "t.csv")
    place = list(saved.columns).index("forecast")
    shown = [float(text.replace(",", "")) for text in made.cells(window, place)]
    assert len(saved) == 24 * count
    assert saved[saved.series == name].forecast.tolist() == pytest.approx(shown, abs=0.5)
    assert QImage(str(folder / "c.png")).width() > 600
    assert "<svg" in (folder / "c.svg").read_text(encoding="utf-8")
    assert openpyxl.load_workbook(folder / "e.xlsx").worksheets[0].max_row > 24 * count


def test_the_published_workbook_from_open_to_export(start, workbook, tmp_path):
    window = start()
    made.click(window.welcome.open)
    made.answer_dialog(window, workbook)
    forecast_and_export(window, tmp_path, 10)


def test_a_sample_from_open_to_export(start, tmp_path):
    window = start()
    assert (
        list(window.docks) == "data predictivity forecast outlook combination track results".split()
    )
    made.press(window, window.welcome.samples[1])
    forecast_and_export(window, tmp_path, len(window.session.project.series))


@pytest.mark.parametrize("kind", ["empty", "picture", "undated"])
def test_a_bad_file_gets_one_message_and_what_was_open_stays(forecast, tmp_path, kind):
    window, path, messages = forecast, tmp_path / f"{kind}.csv", []
    path.write_text("Market,Visitors\nJapan,12\nKorea,15\n" if kind == "undated" else "")
    if kind == "picture":
        window.grab().save(str(path), "PNG")
    before = window.session.project, window.charts.chart
    window.session.failed.connect(lambda *message: messages.append(message))
    window.commands.open.trigger()
    made.answer_dialog(window, path)
    assert messages == [(window.banner.message.text(), "")]
    assert window.banner.isVisible() and path.name in messages[0][0]
    assert (window.session.project, window.charts.chart) == before
    assert window.files.recent == []


def test_a_dropped_file_opens_is_remembered_and_is_never_overwritten(start, tmp_path):
    path, text = tmp_path / "mine.csv", "Year,Japan\n2020,1\n2021,2\n2022,4\n2023,5\n"
    path.write_text(text)
    window, data = start(made.ENTRIES), QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    copy, left = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton
    window.dropEvent(QDropEvent(QPointF(), copy, data, left, Qt.KeyboardModifier.NoModifier))
    wait_for_jobs(window.session)
    assert [one.name for one in window.data.model.series] == ["Japan"]
    start_export(window.session, lambda _: window.session.shown.result, path)
    wait_for_jobs(window.session)
    assert window.banner.isVisible() and path.read_text() == text
    window.close()
    assert start(made.ENTRIES).files.recent == [path.resolve()]


def test_the_offscreen_check_passes_on_a_sample_and_fails_on_a_bad_file(qapp, tmp_path):
    open_offscreen(SAMPLES[1].path)
    with pytest.raises(TourCastError, match=r"absent\.csv"):
        open_offscreen(tmp_path / "absent.csv")


def test_the_window_loads_before_pandas_and_numba():
    code = "import sys, tourcast_gui.app; print({'pandas', 'numba', 'scipy'} & set(sys.modules))"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "set()"
