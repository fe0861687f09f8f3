"""How the app describes itself to Windows and macOS."""

from importlib import import_module
from typing import Any

from tourcast_core import __version__

IDENTIFIER = "org.tourcast.TourCast"
_PROJECT_TYPE = "org.tourcast.project"

MACOS_PROPERTIES = {
    "CFBundleShortVersionString": __version__,
    "CFBundleVersion": __version__,
    "LSApplicationCategoryType": "public.app-category.business",
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "TourCast project",
            "CFBundleTypeRole": "Editor",
            "CFBundleTypeIconFile": "tourcast.icns",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_PROJECT_TYPE],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _PROJECT_TYPE,
            "UTTypeDescription": "TourCast project",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {"public.filename-extension": ["tourcast"]},
        }
    ],
}


def windows_version(program: str) -> Any:
    """What Explorer shows under Properties, Details."""
    info = import_module("PyInstaller.utils.win32.versioninfo")  # loads only on Windows
    numbers = (*map(int, __version__.split(".")[:3]), 0)
    details = {
        "FileDescription": "TourCast",
        "FileVersion": __version__,
        "OriginalFilename": f"{program}.exe",
        "ProductName": "TourCast",
        "ProductVersion": __version__,
    }
    # US English (0x409), in Unicode (code page 1200, or 0x4B0).
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in details.items()])
    language = info.VarStruct("Translation", [0x409, 1200])
    return info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[info.StringFileInfo([table]), info.VarFileInfo([language])],
    )
