import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tourcast_core.samples import SAMPLES

MAIN = Path(__file__).parents[3] / "main.py"


def files_under(folder, depth=0):
    for place, _, files in os.walk(folder):
        if len(Path(place).relative_to(folder).parts) >= depth:
            yield from files


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send a process these signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_stopping_a_prophet_run_leaves_no_temporary_file(tmp_path, ending):
    with subprocess.Popen(
        [sys.executable, MAIN, "validate", SAMPLES[0].path, "--model", "prophet"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not any(files_under(tmp_path, depth=2)):
            time.sleep(0.01)
        process.send_signal(ending)
    assert process.returncode == -ending
    # A thread can still make an empty folder in the instant before the process ends.
    assert not list(files_under(tmp_path))
