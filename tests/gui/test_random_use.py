from tests.gui.monkey import DEEDS, Monkey


def test_random_actions_raise_nothing_and_leave_no_thread(window, tmp_path):
    monkey = Monkey(window, tmp_path, seed=1)
    monkey.play(150)
    assert [fault for fault in monkey.faults if "a fault of our own" not in fault] == []
    assert len(monkey.done) > len(DEEDS) / 2
