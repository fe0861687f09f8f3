"""What PyInstaller gathers that TourCast has no use for."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

Entry = tuple[str, str, str]  # its name in the app, its source, and its kind

# readline is under the GPL. The rest are optional parts and tools that libraries mention.
UNUSED_MODULES = [
    *("readline", "tkinter", "curses", "sqlite3", "setuptools", "pygments", "yaml", "rich"),
    *("hypothesis", "mypy", "openpyxl", "pytest", "_pytest", "statsmodels"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PIL._avif", "lxml.objectify", "psutil"),
    *("scipy.integrate", "scipy.interpolate", "scipy.ndimage", "scipy.signal", "scipy.stats"),
]

_UNUSED_FILES = re.compile(
    "|".join(
        (
            # Prophet runs one ready-made program, and never the tools that made it.
            r"^prophet/stan_model/cmdstan[^/]*/(bin/|.*/tbb_[\d.]+/|.*\.(o|d|def)$)",
            r"^prophet/stan_model/prophet$",
            r"^PySide6/.*translations/",
            r"^PySide6/.*plugins/(egldeviceintegrations|generic|networkinformation|tls)/",
            r"^PySide6/.*plugins/platforms/libq(eglfs|linuxfb|minimal|vnc|vkkhr)",
            r"^PySide6/.*plugins/platformthemes/libqgtk",  # brings all of GTK
            r"^PySide6/opengl32sw",
            r"^PySide6/.*plugins/imageformats/(lib)?q(gif|tga|tiff|wbmp|webp)\.",
            r"^holidays/locale/(?!en_US/.*\.mo$)",  # Feasts are looked up by their English names.
            r"^matplotlib/mpl-data/fonts/ttf/(cm|STIX|DejaVuSerif|DejaVuSansMono)",
            r"^matplotlib/mpl-data/sample_data/",
            # The user's own copies must match their graphics driver and their font settings.
            r"^lib(stdc\+\+|gcc_s|fontconfig|freetype)\.so",
        )
    )
)
_SHARED_LIBRARY = re.compile(r"(PySide6/Qt/lib/)?lib(?!python)[^/]*\.so[.\d]*")
# Babel names these in every language. Its calendars and number formats stay.
_UNUSED_WORDS = (
    *("currency_names", "currency_names_plural", "languages", "meta_zones", "scripts"),
    *("territories", "time_zones", "unit_display_names", "unit_patterns", "variants"),
)


def needed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    gathered = {Path(name) for name, _, _ in (*binaries, *datas)}
    binaries, datas = (
        [entry for entry in entries if not _UNUSED_FILES.search(Path(entry[0]).as_posix())]
        for entries in (binaries, datas)
    )
    if sys.platform == "linux":
        binaries = _still_linked(binaries)
    dropped = gathered - {Path(name) for name, _, _ in (*binaries, *datas)}
    # Only links to dropped files go. A macOS framework cannot be signed without those to folders.
    return binaries, [entry for entry in datas if _linked_by(entry) not in dropped]


def _linked_by(entry: Entry) -> Path | None:
    name, target, kind = entry
    return Path(os.path.normpath(Path(name).parent / target)) if kind == "SYMLINK" else None


def with_less_of_babel(datas: list[Entry], folder: Path) -> list[Entry]:
    """The same entries, with Babel's languages replaced by shorter copies in `folder`."""
    folder.mkdir(exist_ok=True)
    entries = []
    for name, source, kind in datas:
        if Path(name).match("babel/locale-data/*.dat"):
            language = pickle.loads(Path(source).read_bytes())
            shorter = folder / Path(name).name
            shorter.write_bytes(pickle.dumps(language | {key: {} for key in _UNUSED_WORDS}))
            source = str(shorter)
        entries.append((name, source, kind))
    return entries


def strip_symbols(app: Path) -> None:
    """On Linux. A wheel's .libs folder is spared: its files were patched, and strip breaks them."""
    files = [path for path in app.rglob("*.so*") if path.parent.suffix != ".libs"]
    libraries = [path for path in files if ".so" in path.suffixes and not path.is_symlink()]
    subprocess.run(["strip", *libraries], check=True)


def _still_linked(binaries: list[Entry]) -> list[Entry]:
    """Without the libraries that only the dropped plug-ins asked for."""
    spare = {Path(e[0]).name: e for e in binaries if _SHARED_LIBRARY.fullmatch(e[0])}
    kept = [entry for entry in binaries if entry not in spare.values()]
    for _, source, _ in kept:  # which grows meanwhile
        headers = subprocess.run(["objdump", "-p", source], capture_output=True, text=True).stdout
        kept += [spare.pop(name) for name in re.findall(r"NEEDED +(\S+)", headers) if name in spare]
    return kept
