"""Which columns hold figures, which hold labels, and which are not data."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tourcast_core.importing import words
from tourcast_core.importing.axis import Axis
from tourcast_core.importing.checks import check_unheaded
from tourcast_core.importing.dates import read_part
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.grid import Grid, take
from tourcast_core.importing.numbers import Numbers, Sort
from tourcast_core.series import Floats, Integers

_FLAG = re.compile(r"[(\[]?[a-z*]{1,2}[)\]]?")
_AMOUNT = re.compile(r"[~<>≈]? ?\d[\d.,]* ?[^\d\s]{0,10}")
_COUNTER = re.compile(r"\b(?:since|trend|counter)\b|^(?:obs|row|t)$")
_CODES, _UNHEADED = "codes", "figures with no heading"


def meant_as_figures(grid: Grid, numbers: Numbers, cells: Integers) -> bool:
    """Whether a column that is mostly text ("closed", "12k") must not pass for labels."""
    contents = grid.distinct(cells)
    contents = contents[numbers.sorts[contents] != Sort.EMPTY]
    plain = numbers.sorts[contents] == Sort.NUMBER
    amounts = sum(bool(_AMOUNT.fullmatch(grid.word(content))) for content in contents[~plain])
    varied = len(contents) * 3 > np.count_nonzero(cells)
    return bool(plain.sum() * 2 >= len(contents) > 0 or (varied and amounts * 2 > len(contents)))


def column_heading(grid: Grid, heading_rows: list[int], column: int) -> str:
    """The lowest heading of a column."""
    return next((text for row in reversed(heading_rows) if (text := grid.text(row, column))), "")


@dataclass(frozen=True)
class Sorter:
    """Sorts the columns of a table that has about `rows_per_period` rows for each period."""

    axis: Axis
    numbers: Numbers
    heading_rows: list[int]
    rows: Integers
    rows_per_period: float
    findings: Findings

    def sort(self, numeric: list[bool]) -> tuple[Integers, list[int]]:
        """The columns of figures, and those of labels or codes."""
        grid, values, texts = self.axis.grid, list[int](), list[int]()
        last = max((at for at, is_numeric in enumerate(numeric) if is_numeric), default=0)
        for column, is_numeric in enumerate(numeric):
            self.findings.progress.check()
            if (
                column in self.axis.columns
                or not (cells := take(grid.cells[:, column], self.rows)).any()
            ):
                continue
            heading = column_heading(grid, self.heading_rows, column)
            name = heading or grid.column_name(column)
            if self.findings.drops(name):
                continue
            if not is_numeric:
                if self._names_things(cells, bool(values) and values[-1] == column - 1):
                    texts.append(column)
                continue
            # A code stands among the labels, or is all that tells the series apart.
            leads = column < last and not values
            among = column < self.axis.column or not texts or not numeric[min(column + 1, last)]
            reason = self._not_figures(column, cells, words.fold(heading), leads and among)
            if reason is None or self.findings.keeps(name):
                values.append(column)
                continue
            if reason == _CODES:
                texts.append(column)
            elif reason == _UNHEADED:
                check_unheaded(self.axis, self.rows, column)
            if reason:
                self.findings.switch_off(name, reason)
        return np.array(values, np.int64), texts

    def _names_things(self, cells: Integers, follows_figures: bool) -> bool:
        grid = self.axis.grid
        contents = grid.distinct(cells[:5000])
        if not (self.numbers.sorts[contents] == Sort.TEXT).any():
            contents = grid.distinct(cells)
        texts = [grid.word(one) for one in contents[self.numbers.sorts[contents] == Sort.TEXT][:20]]
        if follows_figures and all(map(_FLAG.fullmatch, texts)):
            return False
        return bool(texts) and not (len(texts) > 1 and all(map(read_part, texts)))

    def _not_figures(
        self, column: int, cells: Integers, heading: str, may_be_key: bool
    ) -> str | None:
        """Why numbers are not data; blank if that needs no saying, and None if they are."""
        grid, before = self.axis.grid, column < self.axis.column
        if grid.turned:
            if before or words.FOOTER.match(heading):
                return ""
            return None if heading or not self.heading_rows else _UNHEADED
        coded = words.CODE.search(heading)
        amounts = self.numbers.with_point[cells[:5000]]
        if words.names_time(heading) and _is_calendar(amounts):
            return ""
        if len(amounts) > 2 and ((steps := np.diff(amounts)) > 0).all():
            even = (steps == steps[0]).mean() > 0.8 and len(amounts) > 5
            if (steps == 1).all() and (coded or (before and amounts[0] <= 1)):
                return "row numbers" if heading else ""
            if (coded and column == 0) or (even and _counts_time(heading)):
                return "row numbers"
        # A code stays the same within a series, unlike figures headed ID for Indonesia.
        if coded or (may_be_key and self.rows_per_period >= 1.5 and not (amounts % 1 > 0).any()):
            uses = np.bincount(pd.factorize(cells)[0])
            recurs = len(uses) * 2 <= len(cells) and (uses == 1).mean() < 0.4
            recurs = recurs and not words.VALUE.fullmatch(heading)
            if len(uses) <= 1.5 * self.rows_per_period + (not cells.all()) and (coded or recurs):
                return _CODES
        return None if heading or not self.heading_rows else _UNHEADED


def _counts_time(heading: str) -> bool:
    return words.names_time(heading) or bool(_COUNTER.search(heading))


def _is_calendar(amounts: Floats) -> bool:
    """Whether these could be the years, months, weeks or days of the dates beside them."""
    amounts = amounts[~np.isnan(amounts)]
    small, years = (amounts >= 0) & (amounts <= 53), (amounts >= 1800) & (amounts < 2200)
    return bool((amounts % 1 == 0).all() and (small.all() or years.all()))
