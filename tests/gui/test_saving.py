"""Project files, the prompt to save, autosave and refresh, as the planner meets them."""

import shutil

import pytest
from PySide6.QtWidgets import QPushButton

from tests.gui import made
from tourcast_core.project.storage import open_project
from tourcast_gui.app import wait_for_jobs
from tourcast_gui.autosave import Autosave

EVENTS = (made.Event(name="Games", market="Japan", start="2021-07"),)


def work(window, horizon=5):
    window.session.drafts.change("forecast", {"horizon": horizon, "events": EVENTS})


def horizon_in(path):
    return open_project(path, made.ENTRIES).project.settings["forecast"]["horizon"].value


def do(window, action):
    action.trigger()
    wait_for_jobs(window.session)


@pytest.fixture
def plan(window, tmp_path):
    work(window)
    window.commands.save.trigger()
    made.answer_dialog(window, tmp_path / "Plan v1.2")
    return tmp_path / "Plan v1.2.tourcast"


def test_a_saved_project_reopens_from_the_welcome_page(window, plan, start):
    assert window.windowTitle() == "Plan v1.2 – TourCast"
    work(window, 6)
    assert window.windowTitle() == "Plan v1.2 (not saved) – TourCast"
    window.session.undo()
    window.leave()
    assert not window.isVisible()
    again = start(made.ENTRIES)
    (link,) = (b for b in again.welcome.findChildren(QPushButton) if b.text() == plan.name)
    made.press(again, link)
    assert again.session.drafts.changes("forecast") == {"horizon": 5, "events": EVENTS}
    assert again.session.project.series == window.session.project.series


def test_a_project_opened_at_start_up_is_shown_with_its_settings(plan, start):
    window = start(made.ENTRIES)
    window.session.analyses = {}
    window.files.open(plan)
    wait_for_jobs(window.session)
    assert not window.session.project.series
    window.session.load_analyses()
    wait_for_jobs(window.session)
    assert window.session.drafts.changes("forecast")["horizon"] == 5


def test_the_window_closes_only_once_the_work_is_on_the_disk(window, plan):
    work(window, 6)
    plan.chmod(0o444)
    window.leave()
    made.press(window, made.dialog(window).ok)
    assert window.isVisible() and "read-only" in window.banner.message.text()
    plan.chmod(0o644)
    window.leave()
    made.press(window, made.dialog(window).ok)
    assert not window.isVisible() and horizon_in(plan) == 6


def test_saves_in_quick_succession_end_with_the_last(window, plan):
    for horizon in (6, 7, 8):
        work(window, horizon)
        window.commands.save.trigger()
    wait_for_jobs(window.session)
    assert horizon_in(plan) == 8 and not window.files.saving.unsaved


def test_what_someone_else_saved_is_not_replaced_unasked(window, plan):
    plan.write_bytes(b"theirs")
    work(window, 6)
    do(window, window.commands.save)
    assert plan.read_bytes() == b"theirs"
    made.press(window, made.dialog(window).drastic)
    assert horizon_in(plan) == 6


def test_a_damaged_project_leaves_what_was_open(window, plan):
    broken, before = plan.with_name("broken.tourcast"), window.session.project
    broken.write_bytes(plan.read_bytes()[:-30])
    window.files.open(broken)
    wait_for_jobs(window.session)
    assert "broken.tourcast is damaged" in window.banner.message.text()
    assert window.session.project is before and window.files.saving.path == plan


def autosave(window, folder):
    made = Autosave(window, window.session, window.files.saving, folder)
    made.timer.setInterval(0)
    return made


def test_work_is_restored_after_a_crash_but_not_taken_from_a_living_window(
    window, plan, start, qtbot, tmp_path
):
    living, crashed = tmp_path / "living", tmp_path / "crashed"
    first = autosave(window, living)
    work(window, 9)
    qtbot.waitUntil(lambda: any(living.glob("*.tourcast")) and window.session.jobs.idle)
    shutil.copytree(living, crashed, ignore=shutil.ignore_patterns("*.lock"))
    again = start(made.ENTRIES)
    autosave(again, living).offer()
    with pytest.raises(ValueError, match="not enough"):
        made.dialog(again)

    second = autosave(again, crashed)
    second.offer()
    made.press(again, made.dialog(again).ok)
    assert again.windowTitle() == "Plan v1.2 (not saved) – TourCast" and horizon_in(plan) == 5
    do(again, again.commands.save)
    wait_for_jobs(again.session)
    second.finish()
    assert horizon_in(plan) == 9 and not any(crashed.iterdir())

    first.finish()  # closed with no question, as at log-out
    assert any(living.glob("*.tourcast"))
    window.leave()
    made.dialog(window).drastic.click()
    first.finish()
    assert not any(living.glob("*.tourcast"))


def test_a_refresh_changes_nothing_until_it_is_accepted(start, tmp_path):
    old, new, window = tmp_path / "old.csv", tmp_path / "new.csv", start(made.ENTRIES)
    old.write_text("Year,Japan,Korea\n2020,10,5\n2021,20,6\n2022,40,9\n2023,50,7\n")
    new.write_text("Year,Japan\n2022,40\n2023,51\n2024,60\n")
    window.files.open(old)
    wait_for_jobs(window.session)
    work(window)
    before = window.session.project
    for accepted in (False, True):
        window.commands.refresh.trigger()
        made.answer_dialog(window, new)
        dialog = made.dialog(window)
        assert dialog.summary.text() == "1 new period (2024), 1 revised figure and 1 series gone."
        assert dialog.keep.isVisible() and dialog.cancel.isDefault()
        assert window.session.project is before
        made.press(window, dialog.ok if accepted else dialog.cancel)
    assert [s.values.tolist() for s in window.session.project.series] == [[10, 20, 40, 51, 60]]
    assert window.session.project.settings == before.settings
    do(window, window.commands.undo)
    assert window.session.project is before
