import docx
import openpyxl
from PySide6.QtGui import QGuiApplication, QImage

from tests.gui import made
from tourcast_core.planning.overrides import Override
from tourcast_core.samples import SAMPLES
from tourcast_gui.app import wait_for_jobs
from tourcast_gui.exporting import start_export


def opened(window, offer):
    window.commands.exports[offer].trigger()
    return made.dialog(window)


def test_the_report_and_workbook_need_no_run_and_heed_the_planners_overrides(start, tmp_path):
    window = start()
    window.files.open_sample(SAMPLES[0])
    wait_for_jobs(window.session)
    first = window.session.project.series[0]
    override = Override(series=first.name, period=str(first.last + 1), percent=5, reason="A route")
    window.session.drafts.change("outlook", {"series": (first.name,), "overrides": (override,)})
    dialog = opened(window, "report")
    made.pick(dialog.format, "Word document (*.docx)")
    dialog.ok.click()
    made.answer_dialog(window, tmp_path / "board")
    assert "A route" in docx.Document(tmp_path / "board.docx").element.xpath("//w:t/text()")
    opened(window, "workbook").ok.click()
    made.answer_dialog(window, tmp_path / "all")
    sheets = set(openpyxl.load_workbook(tmp_path / "all.xlsx", read_only=True).sheetnames)
    assert sheets >= {"Outlook", "Overrides", "Past accuracy", "Predictivity", "Charts", "About"}


def test_a_chart_is_saved_and_copied_at_the_chosen_size(forecast, tmp_path):
    dialog = opened(forecast, "chart")
    dialog.picture.choose("Slide, 16:9")
    assert dialog.picture.pixels.text() == "1,920 by 1,080 pixels."
    dialog.ok.click()
    made.answer_dialog(forecast, tmp_path / "slide")
    assert QImage(str(tmp_path / "slide.png")).size().toTuple() == (1920, 1080)
    dialog = opened(forecast, "chart")
    dialog.picture.dpi.setValue(50)
    assert dialog.picture.preset.currentText() == "Your own"
    made.press(forecast, dialog.copy)
    assert QGuiApplication.clipboard().image().width() == 500


def test_too_large_a_picture_is_refused_in_the_dialog(forecast):
    dialog = opened(forecast, "chart")
    dialog.picture.wide.setValue(120)
    dialog.picture.dpi.setValue(1200)
    dialog.ok.click()
    assert dialog.isVisible() and "pixels a side" in dialog.problem.text()


def test_a_table_is_copied_whole_or_saved_alone(forecast, tmp_path):
    table = forecast.results.table
    made.press(forecast, opened(forecast, "table").copy)
    assert len(QGuiApplication.clipboard().text().splitlines()) == len(table.frame) + 1
    dialog = opened(forecast, "table")
    made.pick(dialog.format, "Excel workbook (*.xlsx)")
    dialog.ok.click()
    made.answer_dialog(forecast, tmp_path / "one")
    assert openpyxl.load_workbook(tmp_path / "one.xlsx").sheetnames == [table.title, "About"]


def test_an_ending_that_cannot_hold_the_choice_is_refused(forecast, tmp_path):
    opened(forecast, "chart").ok.click()
    made.answer_dialog(forecast, tmp_path / "chart.docx")
    assert forecast.banner.isVisible() and not (tmp_path / "chart.docx").exists()


def test_cancel_leaves_no_file(forecast, tmp_path):
    session, folder = forecast.session, tmp_path / "out"
    folder.mkdir()
    result = session.shown.result
    start_export(session, lambda _: made.GATE.wait(10) and result, folder / "late.html")
    forecast.commands.cancel.trigger()
    made.GATE.set()
    wait_for_jobs(session)
    assert not list(folder.iterdir()) and not forecast.banner.isVisible()
