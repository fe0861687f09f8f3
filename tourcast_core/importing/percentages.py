"""Cells that a workbook shows as percentages, of which the workbook reader gives only the number.

They are marked in the workbook's XML before it is read.
"""

from __future__ import annotations

import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from tourcast_core.importing.grid import Percentage
from tourcast_core.importing.packages import ODS_CONTENT, blocks, rewritten, sheets_of
from tourcast_core.progress import Progress

MARK = "\U000f0025"  # of private use, so no cell opens with it
_STYLES = "xl/styles.xml"
_BUILT_IN = {b"9": 100, b"10": 100}
_FORMAT = re.compile(rb"<(?:\w+:)?numFmt [^>]*>")
_CELL_STYLES = re.compile(rb"(?s)cellXfs\b.*cellXfs>")
_STYLE = re.compile(rb"<(?:\w+:)?xf\b[^>]*>")
_LITERAL = re.compile(rb'"[^"]*"|\\.')
_UNSEEN = re.compile(rb"[_*].|\[[^]]*]")
_ODS_CELL = re.compile(rb'office:value-type="percentage"([^>]*?) office:value="')


def with_marks(archive: zipfile.ZipFile, progress: Progress) -> bytes | None:
    """The workbook with each percentage as a marked text, or None if it has none."""
    names = archive.namelist()
    change: Callable[[bytes], bytes]
    if ODS_CONTENT in names:
        parts, sign = [ODS_CONTENT], _ODS_CELL
        marked = rf'office:value-type="string"\1 office:string-value="{MARK}100*'
        change = partial(_ODS_CELL.sub, marked.encode())
    elif _STYLES in names and (factors := _factors(archive.read(_STYLES))):
        parts, sign = sheets_of(archive), re.compile(rb' s="(%b)"' % b"|".join(factors))
        cell = re.compile(
            sign.pattern + rb"([^>]*+(?<!/)>(?:<(?:\w+:)?f\b[^>]*+(?:(?<=/)>|>[^<]*+<[^>]*>))?"
            rb"<(?:\w+:)?v>)(?=[-\d])"
        )
        change = partial(cell.sub, partial(_as_text, factors))
    else:
        return None
    parts = [name for name in parts if any(map(sign.search, blocks(archive, name, progress)))]
    return rewritten(archive, parts, change, progress) if parts else None


def unmarked(text: str) -> str:
    """A marked cell as it is shown, but for rounding."""
    factor, _, number = text.removeprefix(MARK).partition("*")
    with suppress(ValueError):
        return Percentage(f"{float(factor) * float(number):.15g}%")
    return number


def _as_text(factors: dict[bytes, int], cell: re.Match[bytes]) -> bytes:
    text, at = cell.string, cell.start()
    before, rest = text[text.rfind(b"<", 0, at) : at], cell[2].replace(b' t="n"', b"", 1)
    if b' t="' in before or b' t="' in rest.partition(b">")[0]:
        return cell[0]  # The cell holds no number.
    return b' t="str"%b%b%d*' % (rest, MARK.encode(), factors[cell[1]])


def _factors(styles: bytes) -> dict[bytes, int]:
    """What a number is multiplied by, for each cell style that shows a per cent sign."""
    factors = dict(_BUILT_IN)
    for tag in _FORMAT.findall(styles):
        code = _UNSEEN.sub(b"", _attribute(b"formatCode", tag).replace(b"&quot;", b'"'))
        # In quotes the sign is only a label, and the number is shown as it is.
        factor = 100 if b"%" in _LITERAL.sub(b"", code) else int(b"%" in code)
        factors[_attribute(b"numFmtId", tag)] = factor
    tags = _STYLE.findall(b"".join(_CELL_STYLES.findall(styles)))
    used = (factors.get(_attribute(b"numFmtId", tag)) for tag in tags)
    return {b"%d" % style: factor for style, factor in enumerate(used) if factor}


def _attribute(name: bytes, tag: bytes) -> bytes:
    return b"".join(re.findall(name + b'="([^"]*)"', tag))
