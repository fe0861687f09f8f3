"""Progress, previews, Cancel, and closing in the middle of a job."""

import gc
import threading
import weakref

from PySide6.QtCore import Qt

from tests.gui import made
from tourcast_gui import smoothness
from tourcast_gui.app import application, wait_for_jobs
from tourcast_gui.jobs import Job, Jobs
from tourcast_gui.smoothness import let_go


def hold(qtbot, window):
    window.session.drafts.change("forecast", {"hold": True})
    made.click(window.panels["forecast"].run)
    qtbot.waitUntil(lambda: window.session.shown.partial)


def test_a_preview_shows_while_the_job_runs_and_the_result_replaces_it(qtbot, window):
    hold(qtbot, window)
    qtbot.waitUntil(lambda: window.status.stage.text() == "Holding…")
    assert window.status.left.text() == "0 of 4"
    assert window.results.tabs.count() == 16
    assert not window.commands.exports["table"].isEnabled()
    made.GATE.set()
    wait_for_jobs(window.session)
    assert not window.session.shown.partial
    assert window.commands.exports["table"].isEnabled()


def test_cancel_ends_the_job_and_brings_back_the_last_result(qtbot, forecast):
    before = forecast.session.shown
    hold(qtbot, forecast)
    made.click(forecast.status.cancel)
    assert forecast.session.shown is before
    qtbot.waitUntil(lambda: forecast.session.jobs.idle)
    assert forecast.status.stage.text() == "Cancelled"
    assert not forecast.banner.isVisible() and not forecast.status.bar.isVisible()


def test_closing_in_the_middle_of_a_job_leaves_no_thread(qtbot, window):
    hold(qtbot, window)
    window.close()
    assert window.session.jobs.idle


def test_new_data_never_gets_the_result_of_the_old(qtbot, window):
    hold(qtbot, window)
    window.session.adopt(made.project(["Korea"]))
    made.GATE.set()
    wait_for_jobs(window.session)
    assert list(window.session.runs) == ["overview"]
    assert window.charts.chart.series == "Korea"


def test_a_job_runs_off_the_gui_thread_and_replaces_the_one_in_its_lane(window):
    heard = []
    window.session.jobs.start(Job("lane", "", lambda _: made.GATE.wait(5), heard.append))
    window.session.jobs.start(Job("lane", "", lambda _: threading.get_ident(), heard.append))
    made.GATE.set()
    wait_for_jobs(window.session)
    assert len(heard) == 1 and heard[0] not in (True, threading.get_ident())


def test_a_fault_is_reported_with_its_details_and_the_work_survives(forecast):
    panel, before = forecast.panels["other"], forecast.session.shown
    made.pick(panel.chooser, "Broken")
    made.press(forecast, panel.run)
    assert "a fault of our own" in forecast.banner.details
    assert forecast.session.shown is before


def test_a_job_waits_for_a_busy_window_and_goes_on_once_it_rests(window, monkeypatch):
    monkeypatch.setattr(smoothness, "_LONGEST_WAIT_SECONDS", 60)
    began, passed = threading.Event(), threading.Event()

    def work(progress):
        began.set()
        progress.check()
        passed.set()

    window.session.jobs.start(Job("lane", "", work))
    assert began.wait(30) and not passed.wait(0.05)
    wait_for_jobs(window.session)
    assert passed.is_set()


def test_a_window_that_never_rests_does_not_stop_a_job(window):
    passed = threading.Event()
    window.session.jobs.start(Job("lane", "", lambda progress: (progress.check(), passed.set())))
    assert passed.wait(30)


def test_old_garbage_is_collected_once_the_planner_looks_elsewhere(window):
    class Ring:
        pass

    ring = Ring()
    ring.itself, watch = ring, weakref.ref(ring)
    gc.collect(1)
    del ring
    assert watch()
    application().applicationStateChanged.emit(Qt.ApplicationState.ApplicationInactive)
    assert not watch()


def test_a_job_waits_while_the_window_is_busy_and_goes_on_when_it_rests(qtbot, monkeypatch):
    monkeypatch.setattr(smoothness, "_LONGEST_WAIT_SECONDS", 60)
    jobs, passed = Jobs(), threading.Event()
    jobs.start(Job("lane", "", lambda progress: (progress.check(), passed.set())))
    assert not passed.wait(0.1)  # this thread is the window's, and it has not rested
    qtbot.waitUntil(lambda: passed.is_set() and jobs.idle)


def test_what_is_let_go_is_freed_between_events_and_not_at_once(qtbot):
    class Part:
        pass

    parts = [Part() for _ in range(2000)]
    alive = weakref.WeakSet(parts)
    let_go(parts)
    del parts
    assert len(alive) > 1000
    qtbot.waitUntil(lambda: not alive)
