"""Deliver TourCast each way that users get it, and run its self-test outside the checkout.

python build_spec/check.py [wheel] [git] [frozen]

Run it with the Python of the development environment. `git` takes the last commit; the other two
take the files as they are.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = "Scripts" if os.name == "nt" else "bin"


def from_wheel(folder: Path) -> Path:
    run(folder, sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return install(folder, next(folder.glob("*.whl")))


def from_git(folder: Path) -> Path:
    return install(folder, f"git+{ROOT.as_uri()}")


def frozen(folder: Path) -> Path:
    spec = ROOT / "build_spec" / "tourcast.spec"
    run(folder, sys.executable, "-m", "PyInstaller", "--log-level", "WARN", spec)
    return folder / "dist" / "tourcast" / "tourcast"


def install(folder: Path, source: object) -> Path:
    run(folder, sys.executable, "-m", "venv", "venv")
    programs = folder / "venv" / PROGRAMS
    pins = ROOT / "constraints.txt"
    run(
        folder, programs / "pip", "install", "--quiet", "--no-compile", "--constraint", pins, source
    )
    return programs / "tourcast"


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
            run(Path(name), WAYS[way](Path(name)), "self-test")


if __name__ == "__main__":
    main()
