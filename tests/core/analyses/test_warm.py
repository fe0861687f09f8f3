import subprocess
import sys
from pathlib import Path

import pytest

from tourcast_core.analyses.warm import warm_up
from tourcast_core.errors import Cancelled
from tourcast_core.progress import Progress

AFTER_WARMING = """
import sys
from tourcast_core.analyses import load
from tourcast_core.analyses.warm import warm_up
from tourcast_core.importing import read_file
from tourcast_core.kernel_cache import KernelCache
from tourcast_core.samples import SAMPLES

warm_up()
print(sorted({"prophet", "sklearn"} & set(sys.modules)))
wanted, fetch = [], KernelCache.load_overload
KernelCache.load_overload = lambda self, *rest: wanted.append(self._name) or fetch(self, *rest)
for id in ("overview", "forecast", "predictivity"):
    load(id).run(read_file(SAMPLES[0].path).series[:3])
print(wanted)
"""


def test_warming_loads_what_a_planner_needs_first_and_no_heavy_library():
    root = Path(__file__).parents[3]
    printed = subprocess.check_output([sys.executable, "-c", AFTER_WARMING], cwd=root, text=True)
    assert printed.splitlines() == ["[]", "[]"]


def test_warming_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        warm_up(progress)
