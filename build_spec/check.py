"""Deliver TourCast each way that users get it, and try it outside the checkout.

python -m build_spec.check [wheel] [git] [frozen]

Run it with the Python of the development environment. `git` takes the last commit; the other two
take the files as they are. `frozen` leaves what it built in dist/.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from build_spec.trial import try_package
from build_spec.wrap import wrap

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = "Scripts" if os.name == "nt" else "bin"


def from_wheel(folder: Path) -> None:
    run(folder, sys.executable, "-m", "build", "--outdir", folder, ROOT)
    install_and_test(folder, next(folder.glob("*.whl")))


def from_git(folder: Path) -> None:
    install_and_test(folder, f"git+{ROOT.as_uri()}")


def frozen(folder: Path) -> None:
    options = ["--noconfirm", "--log-level", "WARN"]
    run(ROOT, sys.executable, "-m", "PyInstaller", *options, "build_spec/tourcast.spec")
    try_package(wrap(ROOT), folder)


def install_and_test(folder: Path, source: object) -> None:
    run(folder, sys.executable, "-m", "venv", "venv")
    programs = folder / "venv" / PROGRAMS
    pins = ROOT / "constraints.txt"
    run(
        folder, programs / "pip", "install", "--quiet", "--no-compile", "--constraint", pins, source
    )
    run(folder, programs / "tourcast", "self-test")


def run(folder: Path, *command: object) -> None:
    # A path to the checkout would hide whatever the delivered copy lacks.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if subprocess.call([str(part) for part in command], cwd=folder, env=environment):
        sys.exit(f"Failed: {' '.join(map(str, command))}")


WAYS = {"wheel": from_wheel, "git": from_git, "frozen": frozen}


def main() -> None:
    if not set(sys.argv[1:]) <= set(WAYS):
        sys.exit(__doc__)
    for way in sys.argv[1:] or WAYS:
        print(f"== {way}", flush=True)
        with tempfile.TemporaryDirectory(prefix="tourcast-") as name:
            WAYS[way](Path(name))


if __name__ == "__main__":
    main()
