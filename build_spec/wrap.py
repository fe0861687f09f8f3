"""Wrap a finished build as its system expects: python -m build_spec.wrap

Run it where PyInstaller ran. It prints the path of the installer, disk image or archive.
"""

import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tourcast_core import __version__
from tourcast_core.resources import resource

_HERE = Path(__file__).resolve().parent
_NAME = f"TourCast-{__version__}-{{}}-{platform.machine().lower()}"


def wrap(folder: Path) -> Path:
    """`folder` holds PyInstaller's build/ and dist/."""
    return {"win32": _installer, "darwin": _disk_image}.get(sys.platform, _archive)(folder)


def _installer(folder: Path) -> Path:
    compiler = shutil.which("iscc") or shutil.which(r"C:\Program Files (x86)\Inno Setup 6\ISCC.exe")
    if not compiler:
        sys.exit("Install Inno Setup 6, and put ISCC.exe on the path.")
    name = _NAME.format("windows")
    options = [f"/DVersion={__version__}", f"/DFolder={folder}", f"/O{folder / 'dist'}"]
    script = _HERE / "windows" / "tourcast.iss"
    subprocess.run([compiler, "/Qp", *options, f"/F{name}", script], check=True)
    return folder / "dist" / f"{name}.exe"


def _disk_image(folder: Path) -> Path:
    image = folder / "dist" / f"{_NAME.format('macos')}.dmg"
    with tempfile.TemporaryDirectory() as staging:
        # ditto keeps the links and attributes that the signature covers.
        subprocess.run(
            ["ditto", folder / "dist/TourCast.app", f"{staging}/TourCast.app"], check=True
        )
        Path(staging, "Applications").symlink_to("/Applications")
        options = ["-volname", "TourCast", "-fs", "HFS+", "-format", "ULFO", "-ov"]
        subprocess.run(["hdiutil", "create", *options, "-srcfolder", staging, image], check=True)
    return image


def _archive(folder: Path) -> Path:
    path = folder / "dist" / f"{_NAME.format('linux')}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(folder / "dist" / "tourcast", "tourcast", filter=_for_anybody)
        for extra in (*sorted((_HERE / "linux").iterdir()), resource("icons", "tourcast.svg")):
            archive.add(extra, f"tourcast/{extra.name}", filter=_for_anybody)
    return path


def _for_anybody(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """Without the builder's name or umask."""
    mode = 0o755 if member.mode & 0o100 else 0o644
    member.mode, member.uid, member.gid, member.uname, member.gname = mode, 0, 0, "", ""
    return member


if __name__ == "__main__":
    print(wrap(Path.cwd()))
