"""The previous file outlives a killed process and a full disk."""

import errno
import os
import random
import subprocess
import sys
import time

import pytest

from tests.core.project import killed_saver
from tests.core.project.killed_saver import version
from tourcast_core.errors import TourCastError
from tourcast_core.project.storage import open_project, save_project

KILLS = int(os.environ.get("TOURCAST_KILLS", 3))


def test_killing_a_save_leaves_a_whole_file(tmp_path):
    path, chance = tmp_path / "plan.tourcast", random.Random(0)
    for attempt in range(KILLS):
        command = [sys.executable, killed_saver.__file__, path, str(1000 * attempt)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as saver:
            first = saver.stdout.readline()
            time.sleep(chance.uniform(0, 0.06))
            saver.kill()
            finished = int((first + saver.stdout.read()).split()[-1])
        project = open_project(path).project
        assert int(project.name) in (finished, finished + 1)
        assert project.series == version(int(project.name)).series


def test_a_full_disk_leaves_the_previous_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "plan.tourcast"
    save_project(version(1), path)
    before = path.read_bytes()

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(TourCastError, match="the disk is full"):
        save_project(version(2), path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]
