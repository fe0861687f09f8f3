"""The cache on disk, tried in new processes on a small package of kernels."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tourcast_core import kernel_cache
from tourcast_core.kernels import kernel

ROOT = Path(__file__).parents[2]
HEAD = "from tourcast_core.kernels import kernel\n"
CALLER = HEAD + "from callee import step\n@kernel\ndef twice(x):\n    return step(step(x))\n"
CALLEE = HEAD + "from sizes import SIZE\n@kernel\ndef step(x):\n    return x {} SIZE\n"
REPORT = "from caller import twice; print(twice(5), sum(twice.stats.cache_misses.values()))"


def test_a_kernel_compiles_again_only_when_something_in_it_changes(tmp_path):
    def run(operator, size, comment=""):
        (tmp_path / "caller.py").write_text(comment + CALLER)
        (tmp_path / "callee.py").write_text(CALLEE.format(operator))
        (tmp_path / "sizes.py").write_text(f"SIZE = {size}")
        variables = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(ROOT)}
        command = [sys.executable, "-B", "-c", REPORT]
        printed = subprocess.check_output(command, cwd=tmp_path, env=os.environ | variables)
        return tuple(map(int, printed.split()))

    assert run("+", 2) == (9, 1)
    assert run("+", 2, "# The lines move, and so do the files' times.\n") == (9, 0)
    assert run("*", 2) == (20, 1)
    assert run("*", 3) == (45, 1)
    assert len(list((tmp_path / "cache").iterdir())) == 2  # older versions are gone


def double(x):
    return 2 * x


def compilations(argument=3):
    """Of a kernel that is new to this process."""
    fresh = kernel(double)
    assert np.array_equal(fresh(argument), 2 * argument)
    return sum(fresh.stats.cache_misses.values())


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_each_signature_is_kept(cache):
    assert [compilations(x) for x in (3, 0.5, 3, 0.5)] == [1, 1, 0, 0]


def test_a_file_cut_short_is_replaced(cache):
    compilations()
    (saved,) = cache.iterdir()
    saved.write_bytes(saved.read_bytes()[:200])
    assert [compilations(), compilations()] == [1, 0]


def test_with_nowhere_to_write_kernels_still_run(cache):
    cache.write_text("a file in the folder's place")
    assert [compilations(), compilations()] == [1, 1]


def test_shipped_kernels_are_read_where_they_are(cache, monkeypatch, tmp_path):
    compilations()
    cache.rename(tmp_path / "kernels")
    monkeypatch.setattr(kernel_cache, "resource", tmp_path.joinpath)
    assert compilations() == 0
    assert not cache.exists()
