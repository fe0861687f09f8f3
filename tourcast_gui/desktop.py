"""Whether Qt can open a window here. On Linux it would abort, or blame the wrong library."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

from tourcast_core.errors import TourCastError

_INSTALLERS = {"apt-get": "apt-get install", "dnf": "dnf install", "pacman": "pacman -S"}
# Each library's package for those installers, in the same order.
_ALWAYS = {
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype", "freetype2"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    "libX11.so.6": ("libx11-6", "libX11", "libx11"),
}
_UNDER_X = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": (
        "libxcb-render-util0",
        "xcb-util-renderutil",
        "xcb-util-renderutil",
    ),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb"),
}


def has_display() -> bool:
    if not _uses_x():
        return True
    if not os.environ.get("DISPLAY"):
        return False
    if not _loads("libxcb.so.1"):
        return True  # check_libraries has the better message.
    # DISPLAY often outlives its server. The connection stays open, since a bare X server resets
    # when its last client leaves.
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def check_libraries() -> None:
    """Name the packages to install, if Qt lacks a system library."""
    if sys.platform != "linux":
        return
    needed = _ALWAYS | (_UNDER_X if _uses_x() else {})
    missing = [library for library in needed if not _loads(library)]
    if not missing:
        return
    advice = f"Install the packages that provide {', '.join(missing)}."
    for place, (installer, command) in enumerate(_INSTALLERS.items()):
        if shutil.which(installer):
            packages = dict.fromkeys(needed[library][place] for library in missing)
            advice = f"Install them with:\n  sudo {command} {' '.join(packages)}"
            break
    raise TourCastError(f"The window needs system libraries that this computer lacks. {advice}")


def _uses_x() -> bool:
    if sys.platform != "linux":
        return False
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return chosen.startswith("xcb")
    socket = os.environ.get("WAYLAND_DISPLAY")
    return not (socket and Path(os.environ.get("XDG_RUNTIME_DIR", ""), socket).exists())


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
