"""The outlook table: a row for each series and period, and the same with periods across."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tourcast_core.analyses.forecast.sums import growth
from tourcast_core.analyses.forecast.tables import FIGURES
from tourcast_core.analyses.outlook.blocks import ACTUAL, Blocks
from tourcast_core.analyses.outlook.plan import Outlook, Page
from tourcast_core.periods import Frequency
from tourcast_core.result import PERIOD, SERIES, Column, Format, Table, Typing
from tourcast_core.series import Flags

Cells = dict[str, NDArray[Any]]

STATES = ("Actual", "Part actual", "Forecast")
STATUS = Column("status", "Status", help="A part-actual period is actuals so far plus forecasts.")
OUTLOOK = Column("value", "Outlook", Format.AMOUNT, "Actuals, and forecasts after your overrides.")
MODEL = Column("model", "Model's figure", Format.AMOUNT, "Before any override.")
REASON = Column("reason", "Reason")
_NOT_MEANINGFUL = "The year before had collapsed, so growth on it is not meaningful."
_TYPE_HERE = "Type a figure, or a change such as +5%, and then your reason."


def stacked(pages: Sequence[tuple[Page, Blocks, Flags, Mapping[str, Any]]]) -> Cells:
    """From figures by row and block to one line for each that is kept, in the order shown.

    Each page comes with its blocks, the cells to keep, and each column's figures.
    """
    parts = []
    for page, blocks, keep, columns in pages:
        shown = page.sheet.shown
        listed, places = np.nonzero(keep[shown])
        rows = shown[listed]
        cells = {
            "order": page.sheet.places[listed],
            "series": np.array([one.name for one in page.ledger.series], dtype=object)[rows],
            "period": np.array(blocks.labels, dtype=object)[places],
            "day": blocks.first.days(blocks.count)[places],
            "state": blocks.states[rows, places],
        }
        parts.append(cells | {key: values[rows, places] for key, values in columns.items()})
    joined = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    order = np.argsort(joined["order"], kind="stable")
    joined["status"] = np.array(STATES, dtype=object)[joined["state"]]
    return {key: values[order] for key, values in joined.items()}


def table_of(id: str, title: str, columns: Sequence[Column], cells: Cells) -> Table:
    frame = pd.DataFrame({column.key: cells[column.key] for column in columns}, copy=False)
    return Table(id, title, tuple(columns), frame)


def recent(page: Page, blocks: Blocks) -> Flags:
    """The blocks that a published table shows: from a little before the forecast, and the base."""
    year = blocks.first.frequency.per_year
    kept = np.arange(blocks.count) >= blocks.opening - (2 if year == 1 else year)
    if (base := blocks.place(page.base_year)) is not None:
        kept[base] = True
    return kept


def _cells(page: Page) -> tuple[Page, Blocks, Flags, dict[str, Any]]:
    blocks = page.blocks
    figures = blocks.figures(page.final)
    change, collapsed = growth(figures, blocks.first.frequency.per_year)
    reasons, typed = np.full(figures.shape, "", dtype=object), np.zeros(figures.shape, dtype=bool)
    for outcome in page.outcomes:
        if (place := blocks.place(outcome.period)) is not None:
            reasons[outcome.row, place] = outcome.override.reason
            typed[outcome.row, place] = True
    across = np.broadcast_to(recent(page, blocks), figures.shape)
    columns = {
        "value": figures,
        "model": np.where(blocks.states == ACTUAL, np.nan, blocks.figures(page.ledger.model)),
        "change": change,
        "collapsed": collapsed,
        "of_base": blocks.of_base(figures, page.base_year),
        "reason": reasons,
        "typed": typed,
        "across": across,
        **{c.key: bound for c, bound in zip(FIGURES[1:], page.ranges.bounds(figures), strict=True)},
    }
    every = blocks.first.frequency is Frequency.YEARLY
    return page, blocks, ~np.isnan(figures) & (across | every), columns


def outlook_tables(outlook: Outlook, without: Collection[str] = ()) -> list[Table]:
    cells, base = stacked([_cells(page) for page in outlook.pages]), outlook.pages[0].base_year
    kept = ~pd.Index(cells["series"]).isin(without)
    cells = {key: values[kept] for key, values in cells.items()}
    cells["remark"] = np.array(["", "Growth not meaningful"], dtype=object)[cells["collapsed"] * 1]
    remarks = {
        line: _remark(cells["model"][line], cells["reason"][line])
        for line in np.flatnonzero(cells["typed"] & (cells["state"] != ACTUAL)).tolist()
    }
    typing = Typing("overrides", ("series", "period"), cells["state"] != ACTUAL, remarks)
    columns = (
        SERIES,
        PERIOD,
        replace(OUTLOOK, help=f"{OUTLOOK.help} {_TYPE_HERE}", typing=typing),
        MODEL,
        STATUS,
        Column("change", "On the year before", Format.PERCENT),
        Column("of_base", f"Of {base}", Format.PERCENT, "Per cent of the base year."),
        *FIGURES[1:],
        Column("remark", "Remark", help=_NOT_MEANINGFUL),
        REASON,
    )
    across = _Across(cells, remarks)
    return [
        table_of("outlook", "In detail", columns, cells),
        across.table("volume", "Outlook", "value", Format.AMOUNT),
        across.table("change", "Change on the year before", "change", Format.PERCENT),
        across.table("base", f"Per cent of {base}", "of_base", Format.PERCENT),
    ]


def _remark(model: float, reason: str) -> str:
    figure = f"{model:,.0f}" if abs(model) >= 1000 else f"{model:.4g}"
    return f"Your override. The model says {figure}. {reason}".strip()


class _Across:
    """Series down the side, and periods across the top."""

    def __init__(self, cells: Cells, remarks: Mapping[int, str]) -> None:
        shown = pd.Index(cells["period"]).isin(pd.unique(cells["period"][cells["across"]]))
        lines = np.flatnonzero(shown)
        lines = lines[np.argsort(cells["day"][lines], kind="stable")]
        rows, self._names = pd.factorize(cells["series"])
        places, self._periods = pd.factorize(cells["period"][lines])
        self._lines = np.full((len(self._names), len(self._periods)), -1)
        self._lines[rows[lines], places] = lines
        self._cells, self._states = cells, self._spread_over(cells["state"], -1)
        self._remarks: list[dict[int, str]] = [{} for _ in self._periods]
        for row, place in np.argwhere(np.isin(self._lines, list(remarks))).tolist():
            self._remarks[place][row] = remarks[self._lines[row, place]]

    def _spread_over(self, values: NDArray[Any], missing: float) -> NDArray[Any]:
        return np.asarray(np.append(values, missing)[self._lines])

    def table(self, id: str, title: str, key: str, format: Format) -> Table:
        figures, columns = self._spread_over(self._cells[key], np.nan), [SERIES]
        cells: Cells = {"series": np.asarray(self._names)}
        for place, period in enumerate(self._periods):
            states = self._states[:, place]
            lowest, highest = states[states >= 0].min(), states.max()
            status = STATES[highest if lowest == highest else 1]
            column = Column(period, f"{period} ({status.lower()})" if highest else period, format)
            if key == "value" and highest:
                typing = Typing(
                    "overrides",
                    ("series",),
                    states > ACTUAL,
                    self._remarks[place],
                    {"period": period},
                )
                column = replace(column, help=_TYPE_HERE, typing=typing)
            columns.append(column)
            cells[period] = figures[:, place]
        collapsed = self._spread_over(self._cells["collapsed"], False)
        if key == "change" and collapsed.any():
            periods = np.asarray(self._periods)
            columns.append(Column("remark", "Not meaningful", help=_NOT_MEANINGFUL))
            cells["remark"] = np.array([", ".join(periods[row]) for row in collapsed], dtype=object)
        return table_of(id, title, columns, cells)
