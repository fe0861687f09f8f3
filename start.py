"""Set TourCast up in .venv when that is needed, then start it.

python start.py                 open the window
python start.py COMMAND ...     run a command, as in: python start.py forecast arrivals.xlsx
python start.py test ...        run the tests; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
WARM_UP = "from tourcast_core.analyses.warm import warm_up; warm_up()"


def main() -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("TourCast needs Python 3.11 or newer, and this is " + sys.version.split()[0] + ".")
    testing = sys.argv[1:2] == ["test"]
    set_up(testing)
    if testing:
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *sys.argv[2:]]
    else:
        command = [str(PYTHON), str(ROOT / "main.py"), *sys.argv[1:]]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows cannot replace a process: its exec would return to the prompt at once.
    return subprocess.call(command)


def set_up(testing: bool) -> None:
    """Install unless this Python has already installed these requirements in this folder."""
    wanted = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    recipe = hashlib.sha256(repr((wanted, sys.version, ROOT)).encode()).hexdigest()[:16]
    for_app, for_tests = VENV / f"ready-{recipe}", VENV / f"ready-{recipe}-tests"
    if PYTHON.exists() and (for_tests if testing else for_app).exists():
        return
    say("Setting up TourCast. This needs the internet once, and takes a few minutes.")
    for stamp in VENV.glob("ready-*"):
        stamp.unlink()
    if not (PYTHON.exists() and succeeds(PYTHON, "-c", "import pip")):
        create_environment()
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    install += ["--only-binary", ":all:", "--editable", ".[dev]" if testing else "."]
    if not succeeds(*install, "--constraint", "constraints.txt"):
        say("The tested versions could not be installed on this system. Trying other versions.")
        if not succeeds(*install):
            sys.exit("Set-up failed, as reported above. Check the connection, and run this again.")
    if not testing:  # the tests compile what they use
        say("Compiling the models for this computer, so that the first forecast need not wait.")
        succeeds(PYTHON, "-c", WARM_UP)  # whatever this leaves undone is done on first use
    for_app.touch()
    if testing:
        for_tests.touch()


def create_environment() -> None:
    if not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit(
            f"Could not create {VENV}. Check that you may write to that folder. "
            "On Debian or Ubuntu, first run: sudo apt-get install python3-venv"
        )


def succeeds(*command: object) -> bool:
    # Standard output is kept for the table, which may be going to a file.
    return subprocess.call([str(part) for part in command], cwd=ROOT, stdout=sys.stderr) == 0


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
