"""Whether dates seven days apart open their weeks or close them."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from tourcast_core.importing import words
from tourcast_core.importing.axis import Axis
from tourcast_core.importing.findings import Findings
from tourcast_core.periods import Frequency, Period
from tourcast_core.series import Integers

_TITLE_LINES = 20
_FRIDAY = 4
# Over a column of weekly dates, a word is enough. A title must speak of weeks.
_STARTS = words.any_of(
    "(?:week)?(?:start|begin|commenc)\\w* from week.of w[/.]?[cb] von vom ab debut du inicio desde"
    " inizio dal vanaf",
    "開始 开始 시작",
)
_ENDS = words.any_of(
    "(?:wochen)?end(?:s|e|ed|ing|date)? to until through we bis fin au hasta ate fim fine al tot",
    "終了 结束 結束 截至 종료",
)


def side_in(heading: str) -> str | None:
    """The end of the week, "start" or "end", that a heading of dates names."""
    text = words.fold(heading)
    if words.WEEK_END.search(text):
        return "end"
    of_time = words.WEEK.search(text) or words.DATE.search(text) or words.DAY.search(text)
    if len(text.split()) > (5 if of_time else 1):  # a title, such as "Visitors to Skye"
        return None
    return "start" if _STARTS.search(text) else "end" if _ENDS.search(text) else None


def placed(axis: Axis, rows: Integers, weeks: list[Period], findings: Findings) -> list[Period]:
    """The weeks as the file means them. They come as if each date in `rows` were a first day."""
    grid, first = axis.grid, int(rows.min())
    quote, sheets = grid.quote(rows[-1], axis.columns[-1]), findings.sheets_of_week_ends
    above = grid.cells[max(first - _TITLE_LINES, 0) : first]
    headings = grid.words(grid.distinct(above[::-1, axis.columns[-1]]))[:2]
    stated = findings.choices.week_dates or (
        "end" if _speak_of_ends([quote]) else next(filter(None, map(side_in, headings[:1])), None)
    )
    if grid.turned:
        titles = grid.cells[:_TITLE_LINES, : min(axis.columns)]
    else:  # The other columns' headings say nothing of the dates.
        titles = above[np.count_nonzero(above, axis=1) == 1]
    if _speak_of_ends([grid.sheet, *headings, *grid.words(grid.distinct(titles))]):
        sheets.add(grid.sheet)  # for the tables further down too
    side = stated or ("end" if grid.sheet in sheets else "start")
    # Few weeks start on a Friday or a Saturday, and a Sunday may be either.
    sure = bool(stated) or (side == "start" and weeks[-1].first_day.weekday() < _FRIDAY)
    day = "last" if side == "end" else "first"
    findings.assume(f"Each date is the {day} day of its week.", "week_dates", side, sure)
    if side == "start":
        return weeks
    return [Period(Frequency.WEEKLY, week.start - 6) for week in weeks]


def _speak_of_ends(texts: Iterable[str]) -> bool:
    return any(words.WEEK_END.search(words.fold(text)) for text in texts)
