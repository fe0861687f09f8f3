"""The year, or the month, for periods that are written without it."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from tourcast_core.importing import words
from tourcast_core.importing.captions import month_in, year_in
from tourcast_core.importing.choices import Question, named
from tourcast_core.importing.dates import FISCAL, is_year, read_part, read_period
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.labels import Description, title_lines
from tourcast_core.importing.layout import Layout
from tourcast_core.importing.timeline import Timeline, read_timeline
from tourcast_core.periods import Frequency

FROM_FILE_NAME = "name"


class Context:
    """Looks in a series' own headings first, then in the sheet's name and the table's title."""

    def __init__(self, layout: Layout, findings: Findings, alone: bool) -> None:
        self.layout, self.findings = layout, findings
        self.monthly = layout.axis.lacks is Frequency.MONTHLY
        titles = [" ".join(line) for line in reversed(title_lines(layout))]
        titles = [text for text in titles if not words.ABOUT_THE_FILE.search(words.fold(text))]
        axis = layout.axis
        corner = [axis.grid.text(row, axis.column) for row in layout.heading_rows]
        self.titles = [*corner, *titles]
        self.sheet = [axis.grid.sheet]
        self.alone = alone
        self._timelines: dict[str, Timeline] = {}

    def take(self, described: list[Description]) -> list[tuple[str, Description]]:
        """Each description's year or month, or blank, and the description without it."""
        if not self.layout.axis.lacks:
            return [("", one) for one in described]
        found = [self._take(one) for one in described]
        if self.monthly or all(FISCAL in read_period(year) for year, _ in found if year):
            return found
        # Beside plain years, 2017/18 heads a comparison of two of them.
        return [(_later(year), one) for year, one in found]

    def _take(self, one: Description) -> tuple[str, Description]:
        parts, year, month = list(one.parts), "", 0
        for at in reversed(range(len(parts))):
            whole, rest = month_in(parts[at]) if self.monthly else ("", "")
            if whole:
                parts[at] = rest
                return whole, one._replace(parts=tuple(parts))
            if self.monthly and not month and (month := _month(parts[at])):
                parts[at] = ""
            elif not year or is_year(parts[at]):
                own, parts[at] = year_in(parts[at])
                year = year or own
        if self.monthly:
            year = f"{_plain(year or self._year)}-{month:02}" if month else ""
        return year, one._replace(parts=tuple(parts))

    def timeline(self, within: str) -> Timeline:
        """The periods in that year or month; if it is blank, in the table's own."""
        if not self.layout.axis.lacks:
            return self.layout.timeline
        within = within or (self._table_month if self.monthly else self._year)
        if within not in self._timelines:
            read = read_timeline(self.layout.axis, self.findings, within)
            self._timelines[within] = read.like(self.layout.timeline)
        return self._timelines[within]

    @cached_property
    def _table_month(self) -> str:
        for text in self._texts:
            if month := month_in(text)[0]:
                return month
        for text in self._texts:
            if number := _month(text):
                return f"{_plain(self._year)}-{number:02}"
        axis = self.layout.axis
        raise axis.grid.error(
            self.layout.rows[0],
            axis.column,
            "the days have no month. Write them as 2024-07-15, or name the sheet July 2024.",
        )

    @property
    def _texts(self) -> list[str]:
        return self.sheet + self.titles if self.alone else self.titles + self.sheet

    @cached_property
    def _year(self) -> str:
        axis, chosen = self.layout.axis, (self.findings.choices.year or "").strip()
        in_name = year_in(Path(axis.grid.file).stem)[0]
        if chosen and not (self.alone and year_in(axis.grid.sheet)[0]):
            year = in_name if chosen.lower() == FROM_FILE_NAME else chosen
            if is_year(year):
                self.findings.assume(f"The periods are in {year}.", "year", sure=True)
                return year
        for text in self._texts if not chosen or self.alone else ():
            if year := year_in(text)[0]:
                where = "sheet's name" if text == axis.grid.sheet else "title"
                sure = where != "title" or not self.alone
                self.findings.assume(f"The year was taken from the {where}.", "year", sure=sure)
                return year
        answers = {f"{in_name}, as in the file's name": {"year": FROM_FILE_NAME}} if in_name else {}
        raise Question(
            f"{axis.grid.title}: the periods in {axis.grid.column_name(axis.column)} have no "
            f"year. Set {named('year')}, for example to {in_name or 2024}.",
            "year",
            answers,
        )


def _month(text: str) -> int:
    if text.isdecimal():
        return int(text) if len(text) <= 2 and int(text) <= 12 else 0
    part = read_part(text)
    return part.month if part and part.frequency is Frequency.MONTHLY else 0


def _plain(year: str) -> int:
    return next(iter(read_period(year).values())).start // 12


def _later(year: str) -> str:
    span = read_period(year).get(FISCAL)
    return str(span.start // 12 + 1) if span else year
