import ast
import os
import shlex
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from build_spec import contents, icons, licences, wrap


def test_icons_have_small_and_large_sizes_in_the_right_colour(tmp_path):
    icons.write(tmp_path)
    with Image.open(tmp_path / "tourcast.ico") as windows:
        assert {(16, 16), (256, 256)} <= windows.info["sizes"]
        assert windows.getpixel((128, 20)) == (0x0B, 0x69, 0xA8, 255)
    with Image.open(tmp_path / "tourcast.icns") as macos:
        assert macos.size == (1024, 1024)
        assert macos.convert("RGBA").getpixel((512, 50))[3] == 0


def test_licences_cover_what_is_shipped_and_nothing_else():
    text = licences.gather([("numpy", np.__file__, "PYMODULE")])
    assert f"numpy {np.__version__}" in text
    assert "NumPy Developers" in text
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in text
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert f"pytest {pytest.__version__}" not in text


def test_a_macos_framework_keeps_its_links_and_a_dropped_file_loses_its_own():
    framework, plug_in = "PySide6/Qt/lib/QtCore.framework", "PySide6/Qt/plugins/tls/libq.dylib"
    links = [
        (f"{framework}/Versions/Current", "A", "SYMLINK"),
        (f"{framework}/Resources", "Versions/Current/Resources", "SYMLINK"),
        (f"{framework}/QtCore", "Versions/Current/QtCore", "SYMLINK"),
    ]
    datas = [*links, ("libq.dylib", plug_in, "SYMLINK"), (plug_in, "source", "DATA")]
    assert contents.needed([], datas) == ([], links)


def test_the_source_imports_nothing_that_the_app_leaves_out():
    root, imported = Path(__file__).parents[1], set()
    for path in root.glob("tourcast_*/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported |= {f"{package}{alias.name}." for alias in node.names}
    left_out = tuple(f"{module}." for module in contents.UNUSED_MODULES)
    assert "scipy.optimize.nnls." in imported
    assert not [name for name in imported if name.startswith(left_out)]


@pytest.mark.skipif(sys.platform != "linux", reason="concerns Linux's archive")
def test_the_archive_adds_itself_to_the_menu_and_takes_itself_out(tmp_path):
    built = tmp_path / "dist" / "tourcast"
    built.mkdir(parents=True)
    (built / "tourcast").touch(mode=0o700)
    archive, folder, home = wrap.wrap(tmp_path), tmp_path / "My apps & more", tmp_path / "home"
    with tarfile.open(archive) as packed:
        assert packed.getmember("tourcast/tourcast").mode == 0o755
    folder.mkdir()
    subprocess.run(["tar", "-xf", archive, "-C", folder], check=True)
    script, variables = folder / "tourcast/install.sh", {"HOME": str(home), "PATH": os.defpath}

    subprocess.run([script], env=variables, check=True)
    entry = (home / ".local/share/applications/tourcast.desktop").read_text().splitlines()
    (command,) = [line.removeprefix("Exec=") for line in entry if line.startswith("Exec=")]
    program, argument = shlex.split(command)
    assert (Path(program), argument) == (folder / "tourcast/tourcast", "%f")
    assert "*.tourcast" in (home / ".local/share/mime/packages/tourcast.xml").read_text()

    subprocess.run([script, "--remove"], env=variables, check=True)
    assert not list(home.rglob("*tourcast*"))
