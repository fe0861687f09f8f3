"""The licences of everything that a build holds, as one text."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from build_spec.contents import Entry

_TEXTS = Path(__file__).with_name("licence_texts")
_LICENCE_FILE = re.compile(r"(?i)(dist-info/licenses/.*|/(licen[cs]e|copying|notice)[^/]*)$")
_PREFACE = """\
TourCast is built with the software below, each part under its own licence.

Qt and Qt for Python (PySide6, Shiboken) are used under the GNU Lesser General Public License,
version 3. They are unchanged, and are separate library files in the app's folder, which you may
replace. Their source is at https://download.qt.io/official_releases/, and the notices of the code
that Qt includes are at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""


def gather(entries: Iterable[Entry]) -> str:
    """For the modules and libraries that PyInstaller collected."""
    sources = {Path(source) for _, source, _ in entries if source}
    parts = {
        f"Python {platform.python_version()}": _python_licence(),
        **dict(sorted(_packages(sources), key=lambda part: part[0].lower())),
        **dict(_system_libraries(sources)),
        # Qt's wheels leave these out.
        **{path.stem: _read(path) for path in sorted(_TEXTS.iterdir())},
    }
    texts = (f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.strip()}" for title, text in parts.items())
    return "\n\n".join([_PREFACE, "\n".join(f"  {title}" for title in parts), *texts]) + "\n"


def _packages(sources: set[Path]) -> Iterator[tuple[str, str]]:
    for package in metadata.distributions():
        files = [Path(file.locate()) for file in package.files or ()]
        if package.name == "tourcast" or sources.isdisjoint(files):
            continue
        facts = package.metadata
        stated = facts.get_all("License-Expression") or facts.get_all("License") or []
        classes = [line for line in facts.get_all("Classifier", []) if line.startswith("License")]
        named = [path for path in files if _LICENCE_FILE.search(path.as_posix())]
        texts = [_read(path) for path in named if not path.suffix.startswith(".py")]
        if not (notices := [*(stated or classes), *texts]):
            raise LookupError(f"{package.name} states no licence.")
        yield f"{package.name} {package.version}", "\n\n".join(dict.fromkeys(notices))


def _system_libraries(sources: set[Path]) -> Iterator[tuple[str, str]]:
    """A Linux build borrows some from the system, which must be Debian or Ubuntu to name them."""
    borrowed = [path for path in sources if path.as_posix().startswith(("/lib/", "/usr/lib/"))]
    if not borrowed or not shutil.which("dpkg"):
        return
    search = ["dpkg", "--search", *(f"*/{path.parent.name}/{path.name}" for path in borrowed)]
    lines = subprocess.run(search, capture_output=True, text=True).stdout.splitlines()
    for package in sorted({line.split(":")[0] for line in lines}):
        if (notice := Path("/usr/share/doc", package, "copyright")).is_file():
            yield package, _read(notice)


def _python_licence() -> str:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return _read(Path(folder, "LICENSE.txt"))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
