import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

# The first call of a kernel compiles it, which no deadline would allow.
settings.register_profile("tourcast", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("tourcast")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and reference figures, which is not part of the project."""
    folder = Path(os.environ.get("TOURCAST_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("the shared data is absent; set TOURCAST_SHARED to its folder")
    return folder


@pytest.fixture(scope="session")
def workbook(shared):
    return shared / "data" / "published" / "00-abs-state-of-stay.xlsx"
