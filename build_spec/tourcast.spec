# A one-folder build: pyinstaller build_spec/tourcast.spec

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, get_package_paths

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))

# Prophet has no hook. Its Stan program looks for its libraries in a folder beside the package.
PROPHET_LIBRARIES = Path(get_package_paths("prophet")[0]) / "prophet.libs"

analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "tourcast_core/bundled"),
        *collect_data_files("prophet", subdir="stan_model"),
        *((str(library), "prophet.libs") for library in PROPHET_LIBRARIES.glob("*")),
        *collect_data_files("holidays"),
    ],
    # Analyses are imported by name.
    hiddenimports=collect_submodules("tourcast_core"),
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
    # readline is under the GPL. The rest are development tools that libraries mention.
    excludes=["readline", "tkinter", "hypothesis", "mypy", "openpyxl", "pytest", "_pytest"],
    # numba keys its cache on a kernel's source file.
    module_collection_mode={"tourcast_core": "py"},
)
executable = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="tourcast",
    # The commands need a console on Windows; a double-click hides it.
    console=True,
    hide_console="hide-early" if sys.platform == "win32" else None,
    upx=False,
)
COLLECT(executable, analysis.binaries, analysis.datas, name="tourcast", upx=False)
