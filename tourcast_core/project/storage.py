"""The .tourcast file: a zip archive of one JSON document and the figures that it points into."""

from __future__ import annotations

import json
import lzma
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tourcast_core import __version__
from tourcast_core.analyses import ANALYSES, Entry
from tourcast_core.analyses.base import Scope
from tourcast_core.errors import TourCastError
from tourcast_core.export.files import replacing
from tourcast_core.planning.issued import Issue
from tourcast_core.progress import Progress
from tourcast_core.project.data import Data
from tourcast_core.project.encoding import Decoder, Encoder
from tourcast_core.project.project import SHARED, SUFFIX, Project, Setting, is_project
from tourcast_core.settings import fields_of

FORMAT = 1
_DOCUMENT, _NUMBERS = "project.json", "values.f64"
_MOST_BYTES = 2 << 30
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    OSError,
    EOFError,
    RuntimeError,
    LookupError,
    TypeError,
    ValueError,
    OverflowError,
    TourCastError,
)


@dataclass(frozen=True)
class Opened:
    """`warning` names settings that could not be kept. An autosave knows the file it is `of`."""

    project: Project
    warning: str = ""
    of: Path | None = None


def save_project(project: Project, path: Path, of: Path | None = None) -> None:
    """The file is replaced whole or not at all."""
    check_name(path)
    encoder = Encoder()
    settings = {
        id: {name: setting.value for name, setting in own.items()}
        for id, own in project.settings.items()
    }
    document = {
        "format": FORMAT,
        "version": __version__,
        "autosave_of": of,
        "name": project.name,
        "data": project.data,
        "shared": settings.pop(SHARED, {}),
        "settings": settings,
        "issues": project.issues,
    }
    text = json.dumps(encoder.plain(document), indent=1, allow_nan=False)
    with (
        replacing(path, project.paths) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_DOCUMENT, text)
        archive.writestr(_NUMBERS, encoder.numbers)


def check_name(path: Path) -> None:
    if not is_project(path):
        raise TourCastError(f"A project's name ends in {SUFFIX}, and {path.name} does not.")


def open_project(
    path: Path,
    entries: Sequence[Entry] = ANALYSES,
    shared_only: bool = False,
    progress: Progress | None = None,
) -> Opened:
    """With `shared_only`, the analyses' own settings are skipped and their libraries not loaded."""
    progress = progress or Progress()

    def heeding(part: dict[str, Any]) -> dict[str, Any]:
        progress.check()  # Otherwise the parser keeps the GIL for the whole document.
        return part

    try:
        stream = path.open("rb")
    except FileNotFoundError:
        raise TourCastError(f"{path} was not found. Check its name and folder.") from None
    except OSError as error:
        raise TourCastError(f"{path} cannot be opened ({error.strerror}).") from None
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("too large")
            document = json.loads(archive.read(_DOCUMENT), object_hook=heeding)
            if document["format"] <= FORMAT:
                decoder = Decoder(archive.read(_NUMBERS), progress)
                return _opened(document, decoder, entries, shared_only)
    except _DAMAGE as error:
        raise TourCastError(
            f"{path.name} is damaged, or is not a TourCast project. It has not been changed. "
            "Open another copy of it, such as a backup."
        ) from error
    raise TourCastError(
        f"{path.name} was saved by a newer TourCast ({document.get('version', 'unknown')}), and "
        f"this is {__version__}. It has not been changed. Update TourCast to open it."
    )


def _opened(document: Any, decoder: Decoder, entries: Sequence[Entry], shared_only: bool) -> Opened:
    known, settings = {entry.id: entry for entry in entries}, {}
    saved = {} if shared_only else document["settings"]
    for id, plain in {**saved, SHARED: document["shared"]}.items():
        if id != SHARED and id not in known:
            decoder.dropped.append(f"There is no longer an analysis “{id}”.")
            continue
        fields = fields_of(known[id].load().settings if id in known else Scope)
        values = decoder.settings(fields, plain)
        if own := {f.name: Setting.of(f, values[f.name]) for f in fields if f.name in values}:
            settings[id] = own
    project = Project(
        decoder.part(str, document["name"]),
        decoder.part(Data, document["data"]),
        settings,
        decoder.part(tuple[Issue, ...], document["issues"]),
    )
    # This also works the edits out, here and not on the window's thread.
    if not project.data.ready(decoder.progress).series and not project.data.removed:
        raise ValueError("no series")
    lead = "Some saved settings do not fit this version of TourCast, and are not used."
    warning = " ".join([lead, *dict.fromkeys(decoder.dropped)]) if decoder.dropped else ""
    return Opened(project, warning, decoder.part(Path | None, document["autosave_of"]))
