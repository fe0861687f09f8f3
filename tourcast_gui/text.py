"""Words and numbers for the screen. Users' text stays text, and numbers follow their locale."""

import html
import math
import re
from collections.abc import Sequence

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QLabel

from tourcast_core.series import Kind, Series

MISSING = "–"
KINDS = {Kind.COUNT: "A count: it adds up", Kind.RATE: "A rate or level: it is averaged"}
# Words in quotation marks are the user's own, and so may be any such figure as 1.500.
_FIGURES = re.compile(
    r"“[^”]*”|(?<![\w.,])(?![1-9]\d{0,2}\.\d{3}\b)"
    r"(?P<figure>\d{1,3}(,\d{3})+(\.\d+)?|\d+\.\d+)(?![.,]?\d)"
)


def label(text: str = "", role: str = "", wrap: bool = True, selectable: bool = False) -> QLabel:
    """A label that never reads its text as HTML. `role` picks its look in the style sheet."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    if selectable:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def tip(text: str) -> str:
    """Text for a tooltip, which Qt would otherwise read as HTML if it looked like it."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def caption(text: str) -> str:
    """Text for a button, tab or menu, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def number(value: float, decimals: int, percent: bool = False, grouped: bool = True) -> str:
    if math.isnan(value):
        return MISSING
    locale = QLocale()
    if not grouped:
        locale.setNumberOptions(QLocale.NumberOption.OmitGroupSeparator)
    rounded = round(float(value) * (100 if percent else 1), decimals) + 0.0  # no minus zero
    return locale.toString(rounded, "f", decimals) + (locale.percent() if percent else "")


def reading(value: float, percent: bool = False) -> str:
    """A number on its own, to about four significant figures."""
    if not math.isfinite(value):
        return MISSING
    if percent:
        return number(value, 1, percent)
    if value == round(value):
        return number(value, 0)
    return number(value, min(max(3 - math.floor(math.log10(abs(value))), 0), 6))


def localised(sentence: str) -> str:
    """An analysis's sentence with the user's marks, since 250,000 is 250 in much of the world."""
    locale = QLocale()
    marks = {ord("."): locale.decimalPoint(), ord(","): locale.groupSeparator()}
    return _FIGURES.sub(lambda one: one[0].translate(marks if one["figure"] else {}), sentence)


def read_number(text: str) -> float | None:
    """As the user's locale writes it, or else with a decimal point."""
    for locale in (QLocale(), QLocale.c()):
        value, read = locale.toDouble(text)
        # Qt would take a German's 0.125 for 125.
        if read and not text.lstrip("+-− ").startswith(f"0{locale.groupSeparator()}"):
            return value if math.isfinite(value) else None
    return None


def holding(texts: Sequence[str], typed: str) -> list[int]:
    """The places of the texts that have every word typed."""
    folded, places = [text.casefold() for text in texts], list(range(len(texts)))
    for word in typed.casefold().split():
        places = [place for place in places if word in folded[place]]
    return places


def places_matching(series: Sequence[Series], typed: str) -> list[int]:
    # A label often names the whole table, so it is searched only when no name matches.
    return holding([one.name for one in series], typed) or holding(
        [f"{one.name} {one.label}" for one in series], typed
    )


def matching(series: Sequence[Series], typed: str) -> list[Series]:
    return [series[place] for place in places_matching(series, typed)] if typed else list(series)


def time_left(seconds: float | None) -> str:
    if seconds is None or seconds < 1:
        return ""
    return f"about {seconds:.0f} s left" if seconds < 90 else f"about {seconds / 60:.0f} min left"
