# The stand-alone app for Windows, macOS or Linux: pyinstaller build_spec/tourcast.spec

import os
import subprocess
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, get_package_paths

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))

from build_spec import contents, licences, metadata, processor  # noqa: E402

WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"
BUNDLED = "tourcast_core/bundled"
MADE = Path(workpath).resolve() / "made"
KERNELS = MADE / "kernels"  # kept between builds, so that only changed kernels compile again
MADE.mkdir(parents=True, exist_ok=True)


def make(module, *arguments, **environment):
    command = [sys.executable, "-m", f"build_spec.{module}", *arguments]
    subprocess.run(command, cwd=ROOT, env=os.environ | environment, check=True)


make("icons", MADE)
make("compile_kernels", NUMBA_CACHE_DIR=str(KERNELS), **processor.TARGET)

# Prophet has no hook. Its Stan program looks for its libraries in a folder beside the package.
PROPHET_LIBRARIES = Path(get_package_paths("prophet")[0]) / "prophet.libs"

analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), BUNDLED),
        (str(ROOT / "docs"), f"{BUNDLED}/docs"),
        (str(KERNELS), f"{BUNDLED}/kernels"),
        *collect_data_files("tourcast_core"),
        *collect_data_files("tourcast_gui"),
        *collect_data_files("prophet", subdir="stan_model"),
        *((str(library), "prophet.libs") for library in PROPHET_LIBRARIES.glob("*")),
        *collect_data_files("holidays"),
        # python-docx finds its templates by way of a folder that holds only source.
        *collect_data_files("docx", include_py_files=True),
    ],
    # Analyses are imported by name.
    hiddenimports=collect_submodules("tourcast_core"),
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    runtime_hooks=[str(ROOT / "build_spec" / "on_start.py")],
    excludes=contents.UNUSED_MODULES,
)
binaries, datas = contents.needed(analysis.binaries, analysis.datas)
datas = contents.with_less_of_babel(datas, MADE / "babel")
(MADE / "licences.txt").write_text(licences.gather([*analysis.pure, *binaries]), encoding="utf-8")
datas.append((f"{BUNDLED}/licences.txt", str(MADE / "licences.txt"), "DATA"))

modules = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        modules,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=str(MADE / "tourcast.ico") if WINDOWS else None,
        version=metadata.windows_version(name) if WINDOWS else None,
        upx=False,
    )


# Only on Windows does a windowed program have no standard output.
twins = [program("tourcast-cli", console=True)] if WINDOWS else []
window = program("TourCast" if WINDOWS else "tourcast", console=not (WINDOWS or MACOS))
folder = COLLECT(window, *twins, binaries, datas, name="tourcast", upx=False)
if sys.platform == "linux":
    contents.strip_symbols(Path(folder.name))
if MACOS:
    BUNDLE(
        folder,
        name="TourCast.app",
        icon=str(MADE / "tourcast.icns"),
        bundle_identifier=metadata.IDENTIFIER,
        info_plist=metadata.MACOS_PROPERTIES,
    )
