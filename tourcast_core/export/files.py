"""Naming a file and writing it whole or not at all."""

import errno
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tourcast_core.errors import TourCastError

# Windows forbids these, and files travel between systems.
_FORBIDDEN = re.compile(r'[\\/:*?"<>|\x00-\x1f\x7f]+')
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|COM\d|LPT\d) *(\.|$)", re.IGNORECASE)
_LONGEST_NAME_BYTES = 150


def safe_file_name(text: str) -> str:
    """Text as a file name, without an ending, that every system accepts."""
    words = " ".join(_FORBIDDEN.sub(" ", text).split())
    name = words.encode(errors="ignore")[:_LONGEST_NAME_BYTES].decode(errors="ignore").strip(". ")
    return f"_{name}" if _DEVICE.match(name) else name or "TourCast"


def check_target(path: Path, protect: Sequence[Path] = ()) -> None:
    """Refuse a file that cannot be written or that is one of those to protect."""
    with _explained(path):
        if not path.parent.is_dir():
            raise TourCastError(f"Cannot save {path.name}: there is no folder {path.parent}.")
        if not path.exists():
            return
        if any(kept.exists() and path.samefile(kept) for kept in protect):
            raise TourCastError(
                f"{path.name} is the data that you opened, and saving would replace it. "
                "Choose another name."
            )
        if not path.is_file():
            raise TourCastError(f"{path} is a folder or a device, not a file. Choose another name.")
        # Replacing a file needs only the right to its folder, so its own mark is checked here.
        if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise TourCastError(f"{path.name} is read-only. Choose another name or folder.")


@contextmanager
def replacing(path: Path, protect: Sequence[Path] = ()) -> Iterator[BinaryIO]:
    """A stream that becomes the file only once all of it is on the disk."""
    check_target(path, protect)
    target = path.resolve()
    draft = target.with_name(f".tourcast-{secrets.token_hex(6)}.part")
    with _explained(path):
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    # A private file stays private. Some network drives have no modes to copy.
                    with suppress(OSError):
                        shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if isinstance(error, PermissionError) or error.errno in (errno.EROFS, errno.EBUSY):
            advice = (
                "it is open in another program, or its folder is read-only. "
                "Close it, or choose another name or folder"
            )
        elif error.errno in (errno.ENOSPC, errno.EDQUOT):
            advice = "the disk is full. Free some space, or choose another disk"
        else:
            advice = f"{error.strerror or error}. Choose another name or folder"
        raise TourCastError(f"Cannot save {path.name}: {advice}.") from error
