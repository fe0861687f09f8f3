import sys
import threading
from importlib import metadata

import pytest
from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from tests.gui import made
from tourcast_core.analyses import ANALYSES
from tourcast_core.resources import manual
from tourcast_gui import about, help
from tourcast_gui.faults import FaultDialog, Faults
from tourcast_gui.widgets.page_view import PageView


def f1(window, widget):
    made.activate(widget.window())
    widget.setFocus()
    QApplication.processEvents()
    QTest.keyClick(widget, Qt.Key.Key_F1)
    page = window.help.page
    return page.path.name, page.textCursor().block().text()


def test_f1_opens_the_page_on_the_panel_or_dialog_in_use(forecast):
    assert f1(forecast, forecast.data.list) == ("window.md", "Open")
    assert f1(forecast, forecast.results.view)[0] == "forecasting.md"
    assert f1(forecast, forecast.track.issue) == ("projects.md", "Issue a forecast")
    forecast.export("chart")
    assert f1(forecast, made.dialog(forecast).format)[0] == "exporting.md"
    forecast.close()
    assert not forecast.help.isVisible()


def test_every_topic_leads_to_a_heading(qapp):
    view = PageView()
    assert set(help.TOPICS) == {entry.id for entry in ANALYSES}
    for topic in (*help.TOPICS.values(), FaultDialog.topic):
        name, _, section = topic.partition("#")
        view.present(manual() / name)
        assert not section or section in view.headings(), topic


@pytest.mark.parametrize("page", help.pages(), ids=lambda page: page.name)
def test_a_page_has_its_pictures_and_its_links_lead_somewhere(qapp, page):
    view = PageView()
    view.present(page)
    assert len(view.pictures) == page.read_text("utf-8").count("![")
    assert not [name for name, picture in view.pictures.items() if picture.isNull()]
    for link in filter(QUrl.isRelative, view.links()):
        path = help.target(page, link)
        assert bool(path) == (page.parent / link.path()).is_file() or not link.path()
        if path and link.fragment():
            view.present(path)
            assert link.fragment() in view.headings(), link.toString()


def test_links_back_and_search_stay_within_the_manual(window):
    window.show_help("window.md")
    shown = window.help
    shown.page.anchorClicked.emit(QUrl("exporting.md#charts"))
    assert shown.page.textCursor().block().text() == "Charts"
    shown.page.anchorClicked.emit(QUrl("https://example.invalid/page.md"))
    assert shown.page.path.name == "exporting.md"
    assert QApplication.clipboard().text() == "https://example.invalid/page.md"
    made.click(shown.back)
    assert shown.page.path.name == "window.md"
    made.type_in(shown.search, "choquet")
    assert shown.page.textCursor().selectedText().lower() == "choquet"
    assert shown.contents.isRowHidden(1)


def test_about_gives_versions_papers_and_licences(window, monkeypatch, tmp_path):
    window.commands.about.trigger()
    dialog = made.dialog(window)
    words = " ".join(label.text() for label in dialog.findChildren(QLabel))
    for expected in (qVersion(), "Assessing the Predictivity", "multivariate grey prediction"):
        assert expected in words
    dialog.tabs.setCurrentIndex(1)
    assert f"numpy {metadata.version('numpy')}: BSD" in dialog.licences.toPlainText()
    (tmp_path / "licences.txt").write_text("Gathered by the build")
    monkeypatch.setattr(about, "resource", tmp_path.joinpath)
    assert about.licences() == "Gathered by the build"


@pytest.fixture
def log(window, tmp_path, monkeypatch):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)  # put back afterwards
    Faults(window, path := tmp_path / "state" / "errors.log")
    return path


def fail():
    raise ZeroDivisionError("a fault of our own")


def in_a_slot(window):
    window.commands.copy.triggered.connect(fail)
    window.commands.copy.trigger()


def in_a_thread(window):
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()


@pytest.mark.parametrize("cause", [in_a_slot, in_a_thread, lambda w: w.session.run("broken")])
def test_a_fault_on_any_thread_is_shown_and_logged_and_the_work_survives(qtbot, window, log, cause):
    window.session.edit("Rename", window.session.project.data.renamed("Japan", "Nippon"))
    cause(window)
    qtbot.waitUntil(lambda: bool(window.findChild(FaultDialog)))
    dialog = made.dialog(window)
    assert "a fault of our own" in dialog.details.toPlainText()
    assert dialog.details.toPlainText() in log.read_text("utf-8")
    made.click(dialog.save)
    made.answer_dialog(window, log.with_name("plan"))
    assert window.session.project.series[0].name == "Nippon"
    assert log.with_name("plan.tourcast").exists()


def test_a_fault_that_repeats_is_told_once_even_with_nowhere_to_log(window, log):
    log.parent.write_text("a file in the folder's place")
    for count in (1, 0):
        in_a_thread(window)
        QTest.qWait(20)
        dialogs = [one for one in window.findChildren(FaultDialog) if one.isVisible()]
        assert len(dialogs) == count
        for dialog in dialogs:
            assert any("not be written" in one.text() for one in dialog.findChildren(QLabel))
            made.click(dialog.ok)
