import os
import shlex
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from build_spec import icons, licences, wrap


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
