"""Runs in the packaged app, before main.py."""

import os
import subprocess
import sys
from functools import partialmethod

from build_spec import processor

os.environ.update(processor.TARGET)

# This process has read the path to its libraries. A viewer that it opens must use the system's.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so that a worker sets the path for itself

# Windows would flash up a console each time that Prophet runs Stan.
if sys.platform == "win32" and sys.stdout is None:
    subprocess.Popen.__init__ = partialmethod(
        subprocess.Popen.__init__, creationflags=subprocess.CREATE_NO_WINDOW
    )

# A windowed program on Windows has neither stream.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
