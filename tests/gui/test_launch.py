import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtSvg import QSvgRenderer

from tourcast_core.errors import TourCastError
from tourcast_core.models import MODELS
from tourcast_gui import app, desktop, selftest
from tourcast_gui.launch import main

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="concerns Linux's libraries")


@pytest.fixture
def bare_desktop(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


def test_a_file_opens_in_the_window(monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr(app, "run", lambda path: opened.append(path) or 7)
    (tmp_path / "data.csv").touch()
    assert main([]) == main([str(tmp_path / "data.csv")]) == 7
    assert opened == [None, tmp_path / "data.csv"]


@linux_only
@pytest.mark.parametrize("display", ["", "not a display"])
def test_without_a_display_one_line_names_the_commands(bare_desktop, monkeypatch, capsys, display):
    if display and not desktop._loads("libxcb.so.1"):
        pytest.skip("needs libxcb")
    monkeypatch.setenv("DISPLAY", display)
    assert main([]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert all(word in line for word in ("no display", "read", "forecast", "self-test"))


@linux_only
@pytest.mark.parametrize(
    ("installer", "advice"),
    [
        ("apt-get", "sudo apt-get install libegl1 libxcb-icccm4"),
        ("dnf", "sudo dnf install libglvnd-egl xcb-util-wm"),
        ("other", "provide libEGL.so.1, libxcb-icccm.so.4."),
    ],
)
def test_missing_libraries_are_named_by_package(bare_desktop, monkeypatch, installer, advice):
    monkeypatch.setattr(desktop, "_loads", lambda name: "EGL" not in name and "icccm" not in name)
    monkeypatch.setattr(shutil, "which", lambda name: name == installer)
    with pytest.raises(TourCastError) as refusal:
        desktop.check_libraries()
    assert str(refusal.value).endswith(advice)


def test_self_test_passes(tmp_path):
    # In a process of its own, as it makes its own application and window.
    command = [sys.executable, Path(__file__).parents[2] / "main.py", "self-test"]
    done = subprocess.run(
        command, capture_output=True, cwd=tmp_path, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(f"Forecast with {model.id}\n" in done.stdout for model in MODELS)
    assert not list(tmp_path.iterdir())


def test_self_test_fails_on_a_missing_icon(monkeypatch, qapp, tmp_path):
    monkeypatch.setattr(app, "open_offscreen", lambda _: QSvgRenderer(str(tmp_path / "lost.svg")))
    with pytest.raises(TourCastError, match=r"lost\.svg"):
        selftest._open_window()


def test_self_test_reports_a_failure_and_goes_on(monkeypatch, capsys):
    checks = [("Divide", lambda: 1 / 0), ("Add", lambda: 1 + 1)]
    monkeypatch.setattr(selftest, "_checks", lambda folder: checks)
    assert selftest.self_test() == 1
    lines = capsys.readouterr().out.splitlines()
    assert lines[:2] == ["FAILED  Divide: division by zero", "ok      Add"]
