import multiprocessing
import os
import threading
import time

import pytest

from tourcast_core import progress as module
from tourcast_core import workers
from tourcast_core.errors import Cancelled
from tourcast_core.progress import Progress


def square(number, progress):
    """Slow in the test's own process, so that a worker surely takes part."""
    if multiprocessing.parent_process() is None:
        time.sleep(0.02)
    return number**2, os.getpid()


def die_in_a_worker(number, progress):
    if multiprocessing.parent_process() is not None and number:
        os._exit(1)
    time.sleep(0.02)
    return number


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    monkeypatch.setattr(module, "_WORTH_STARTING_SECONDS", 0)
    yield
    workers.dismiss_resting()
    assert not multiprocessing.active_children()
    assert "crew" not in [thread.name for thread in threading.enumerate()]


def test_workers_share_a_long_list_and_the_order_is_kept():
    heard = []
    outcomes = Progress(heard.append, workers=2, processes=True).spread(
        "Squaring", square, range(2000)
    )
    assert [value for value, _ in outcomes] == [number**2 for number in range(2000)]
    assert len({process for _, process in outcomes}) == 2
    assert heard[-1].done == heard[-1].total == 2000


def test_the_next_list_goes_to_the_same_worker_unless_it_is_about_to_leave(monkeypatch):
    def hands():
        outcomes = Progress(workers=2, processes=True).spread("Squaring", square, range(2000))
        return {process for _, process in outcomes}

    first = hands()
    assert len(first) == 2 and hands() == first
    monkeypatch.setattr(workers, "_STAY_SECONDS", 0)
    assert hands() & first == {os.getpid()}
    assert not multiprocessing.active_children()


def test_a_worker_that_died_at_rest_costs_nothing():
    progress = Progress(workers=2, processes=True)
    progress.spread("Squaring", square, range(2000))
    (resting,) = multiprocessing.active_children()
    resting.kill()
    assert [value for value, _ in progress.spread("Again", square, range(9))][-1] == 64


def test_what_a_lost_worker_held_is_still_done():
    progress = Progress(workers=2, processes=True)
    assert progress.spread("Counting", die_in_a_worker, range(80)) == list(range(80))


@pytest.mark.parametrize("processes", [False, True])
def test_cancelling_stops_the_list(processes):
    progress = Progress(lambda status: status.done > 7 and progress.cancel(), None, 2, processes)
    with pytest.raises(Cancelled):
        progress.spread("Squaring", square, range(100_000))
    assert not multiprocessing.active_children()
