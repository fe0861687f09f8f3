"""From bytes to text."""

from __future__ import annotations

import re
from contextlib import suppress

from tourcast_core.errors import TourCastError
from tourcast_core.importing.choices import Changes, named
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.limits import MAX_BYTES

# Those in which Excel saves a plain CSV file, by the language of Windows.
_USUAL = "cp1252 cp1250 cp1254 cp1257 cp1251 cp1253 cp932 cp949 cp950 gbk cp874".split()
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,12}[\x80-\xff][@-{}~\x80-\xff]*")


def decoded(file: str, data: bytes, findings: Findings) -> str:
    import chardet

    chosen = findings.choices.encoding
    encoding = chosen or chardet.detect(data, max_bytes=MAX_BYTES)["encoding"]
    if encoding is None:
        raise TourCastError(
            f"{file} is not a table: it holds a picture, a document or other data. "
            "Choose a CSV or Excel file."
        )
    try:
        text = data.decode(encoding)
    except (ValueError, LookupError):
        raise TourCastError(f"{file} is not {encoding} text. Set {named('encoding')}.") from None
    if not chosen and not text.isascii() and not encoding.lower().startswith("utf"):
        _state_guess(data, encoding, findings)
    return text


def _state_guess(data: bytes, encoding: str, findings: Findings) -> None:
    """A few names are too little to go by, so one is shown with its other spellings."""
    if word := _FOREIGN_WORD.search(data):
        shown, offers = word[0].decode(encoding, "ignore")[:30], dict[str, Changes]()
        for other in _USUAL:
            with suppress(ValueError):
                offers.setdefault(f"“{word[0].decode(other)[:30]}”", {"encoding": other})
        offers.pop(f"“{shown}”", None)
        text = f"The text was read as {encoding}, which gives “{shown}”."
        findings.assume(text, "encoding", alternatives=offers)
