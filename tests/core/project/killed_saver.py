"""Saves ever newer versions of a project until it is killed, and prints each one saved."""

import sys
from itertools import count
from pathlib import Path

import numpy as np

from tourcast_core.periods import Period
from tourcast_core.project import Project, Source
from tourcast_core.project.storage import save_project
from tourcast_core.series import Series


def version(number):
    values = np.random.default_rng(number).random((20, 5000))
    series = tuple(Series(f"S{n}", Period.parse("2000-01-01"), v) for n, v in enumerate(values))
    return Project.of(Source(str(number), series))


if __name__ == "__main__":
    for number in count(int(sys.argv[2])):
        save_project(version(number), Path(sys.argv[1]))
        print(number, flush=True)
