"""Install a wrapped build as a user would, and hold it to what docs/building.md promises."""

import math
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from tourcast_core.periods import Frequency

_ROOT = Path(__file__).resolve().parents[1]
_MOST_MEGABYTES = 550
_PATIENCE_SECONDS = 600

# Makes the app's folder read-only, even for root, and hides the folders that it was built from.
_SEAL = """
set -e
mount --bind "$1" "$1"
mount -o remount,bind,ro "$1"
if [ -w "$1" ]; then echo "$1 can still be written to." >&2; exit 1; fi
shift
while [ "$1" != -- ]; do
    if [ -d "$1" ]; then mount -t tmpfs none "$1"; fi
    shift
done
shift
exec env -i "$@"
"""


@dataclass(frozen=True)
class Copy:
    """An installed app, and the home of a user who has never run it."""

    folder: Path
    program: Path
    home: Path

    def command(self, *arguments: object, **variables: str) -> list[str]:
        """On Linux the app gets a read-only folder, no Python and no network."""
        call = [str(part) for part in (self.program, *arguments)]
        if sys.platform != "linux":
            return call
        hidden = {str(_ROOT), sys.prefix, sys.base_prefix} - {"/usr", "/usr/local"}
        variables |= {"HOME": str(self.home), "PATH": "/nonexistent", "LANG": "C.UTF-8"}
        unshare = ["unshare", "--mount", "--net", *(["--map-root-user"] if os.getuid() else [])]
        seal = ["sh", "-c", _SEAL, "sh", str(self.folder), *hidden, "--"]
        return [*unshare, *seal, *(f"{name}={value}" for name, value in variables.items()), *call]

    def run(self, *arguments: object) -> None:
        # Elsewhere than on Linux, only this brings what the app compiles into its new home.
        environment = os.environ | {"NUMBA_CACHE_DIR": str(self.home / "kernels")}
        done = subprocess.run(
            self.command(*arguments),
            cwd=self.home,
            env=environment,
            timeout=_PATIENCE_SECONDS,
        )
        _require(done.returncode == 0, f"tourcast {' '.join(map(str, arguments))}")

    def compiled(self) -> list[str]:
        return sorted(path.name for path in self.home.rglob("*.nbc"))


def try_package(package: Path, scratch: Path) -> None:
    copy = _install(package, scratch)
    files = [path for path in copy.folder.rglob("*") if path.is_file() and not path.is_symlink()]
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    if sys.platform == "linux":
        _require(megabytes < _MOST_MEGABYTES, f"{megabytes:.0f} MB is under {_MOST_MEGABYTES} MB")
    notices = next(path for path in files if path.name == "licences.txt").read_text("utf-8")
    _require(all(name in notices for name in ("numpy ", "prophet ", "LGPL-3.0")), "licences")

    copy.run("self-test")
    data = _daily_arrivals(scratch / "arrivals.csv")
    for frequency in Frequency:
        scale = [] if frequency is Frequency.DAILY else ["--scale", frequency.value]
        copy.run("forecast", data, *scale, "--out", scratch / "forecast.csv")
    if sys.platform == "linux":
        _open_window(copy)
    _require(not copy.compiled(), " ".join(["nothing was compiled", *copy.compiled()]))

    # The count means something only if it can rise.
    shutil.rmtree(next(path for path in files if path.suffix == ".nbc").parent)
    copy.run("overview", data, "--out", scratch / "overview.csv")
    _require(bool(copy.compiled()), "without its kernels, the app compiles them")


def _install(package: Path, scratch: Path) -> Copy:
    folder, home = scratch / "some other folder", scratch / "home"
    folder.mkdir()
    home.mkdir()
    if sys.platform == "win32":
        _call(package, "/VERYSILENT", "/SUPPRESSMSGBOXES", f"/DIR={folder}")
        _call(folder / "TourCast.exe", "self-test")  # the windowed twin can only give its status
        return Copy(folder, folder / "tourcast-cli.exe", home)
    if sys.platform == "darwin":
        _call("hdiutil", "attach", "-nobrowse", "-mountpoint", scratch / "image", package)
        _call("ditto", scratch / "image" / "TourCast.app", folder / "TourCast.app")
        _call("hdiutil", "detach", scratch / "image")
        _call("codesign", "--verify", "--deep", folder / "TourCast.app")
        return Copy(folder, folder / "TourCast.app/Contents/MacOS/tourcast", home)
    _call("tar", "--extract", "--touch", "--file", package, "--directory", folder)
    return Copy(folder, folder / "tourcast" / "tourcast", home)


def _daily_arrivals(path: Path) -> Path:
    """Twelve years with a closure: unlike any series that the kernels were compiled with."""
    lines = ["Date,Arrivals"]
    for step in range(4383):
        level = 900 + step / 9 + 200 * math.sin(step / 58.1) + 60 * (step % 7) + step**2 % 97
        share = 0.04 if 3000 < step < 3400 else 1
        lines.append(f"{date(2012, 1, 1) + timedelta(step)},{level * share:.0f}")
    path.write_text("\n".join(lines))
    return path


def _open_window(copy: Copy) -> None:
    """On a real X server, since the self-test's window needs none of the libraries for one."""
    with _display() as display:
        search = ["xdotool", "search", "--onlyvisible", "--name", "TourCast"]
        environment = os.environ | {"DISPLAY": display}
        started, shown = time.monotonic(), False
        with _running(copy.command(DISPLAY=display), cwd=copy.home) as app:
            while not shown and app.poll() is None and time.monotonic() < started + 60:
                time.sleep(0.02)
                shown = not subprocess.run(search, env=environment, capture_output=True).returncode
            _require(shown, f"the window showed, after {time.monotonic() - started:.2f} s")


@contextmanager
def _display() -> Iterator[str]:
    server = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp"]
    with _running(server, stdout=subprocess.PIPE) as process:
        yield f":{int(process.stdout.readline())}"


@contextmanager
def _running(command: list[str], **options: Any) -> Iterator[Any]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def _call(*command: object) -> None:
    subprocess.run([str(part) for part in command], check=True, timeout=_PATIENCE_SECONDS)


def _require(holds: bool, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED  {claim}")
    print(f"ok      {claim}", flush=True)
