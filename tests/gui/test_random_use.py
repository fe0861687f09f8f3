from tests.gui import made
from tests.gui.monkey import DEEDS, Monkey
from tourcast_core.analyses import ANALYSES
from tourcast_gui.app import wait_for_jobs


def test_random_actions_raise_nothing_and_leave_no_thread(start, tmp_path):
    # The Track panel is always there, and runs this analysis.
    window = start((*made.ENTRIES, *(entry for entry in ANALYSES if entry.id == "track")))
    window.session.adopt(made.project())
    wait_for_jobs(window.session)
    monkey = Monkey(window, tmp_path, seed=1)
    for _ in range(150):
        monkey.play(1)
        wait_for_jobs(window.session)  # so that the seed alone decides what happens
    assert [fault for fault in monkey.faults if "a fault of our own" not in fault] == []
    assert len(monkey.done) > len(DEEDS) / 2
