"""The outlook in plain sentences, read from its own table by year."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tourcast_core.analyses.outlook.tables import STATES
from tourcast_core.planning.measures import Measure
from tourcast_core.planning.ranking import Ranking
from tourcast_core.planning.totals import Sum
from tourcast_core.result import Result
from tourcast_core.series import Kind, Series
from tourcast_core.wording import amount, compared, listed

_ACTUAL, _, _FORECAST = STATES
_MOST_NAMED, _ACTUAL_YEARS = 4, 2
# A market below this share of them all can swing wildly, and is not worth a headline.
_SMALLEST_NAMED = 0.005


class Summary:
    """`names` has the series in their ranking, and `alike` those of them that the lead is one of.

    Only those are compared. Those set `aside` explain tourism, and are no part of its outlook.
    `recent` is the table from just before the outlook.
    """

    def __init__(
        self, outlook: Result, series: Sequence[Series], sums: Sequence[Sum], ranking: Ranking
    ) -> None:
        table, self._series = outlook.table("outlook"), {one.name: one for one in series}
        frame = table.frame[table.frame["series"].isin(list(self._series))]
        actual = frame["status"] == _ACTUAL
        latest = frame[actual].groupby("series").tail(_ACTUAL_YEARS)
        self._frame = frame = pd.concat([latest, frame[~actual]]).sort_index()
        self.recent = replace(table, frame=frame)
        self._sizes = frame["value"].abs().groupby(frame["series"]).mean()
        self._wholes = {s.total for s in sums if self._series.keys() & set(s.parts)}
        drawn = {str(c.series) for c in outlook.charts if c.series in self._series}
        self.names = tuple(sorted(drawn, key=ranking.places.__getitem__))
        self.alike = frozenset(ranking.leading(drawn))
        self._lead = self._series[self.names[0]]
        group = ranking.group_of[self._lead.name]
        self._summed = any(ranking.group_of[name] == group for name in self._wholes)
        drivers = {name for name in drawn if ranking.measures[name] is Measure.EXPLANATORY}
        self.aside = frozenset(() if drivers == drawn else drivers)
        own = frame[frame["series"] == self._lead.name]
        self._ahead = own[own["status"] != _ACTUAL]
        self._base = next(c.label for c in table.columns if c.key == "of_base").split()[-1]

    @property
    def title(self) -> str:
        years = list(self._ahead["period"])
        return " ".join(
            ["Tourism outlook", " to ".join(dict.fromkeys(years[:1] + years[-1:]))]
        ).strip()

    @property
    def subtitle(self) -> str:
        lead, count = self._lead, len(self.names)
        subject = f"Forecasts of {count:,} series" if count > 1 else f"A forecast of {lead.name}"
        unit = lead.unit if all(one.unit == lead.unit for one in self._series.values()) else ""
        last = max((self._series[name].last for name in self.alike), key=lambda period: period.day)
        plain = unit.casefold() in ("", "number")
        return f"{subject}, from data up to {last}." + ("" if plain else f" Unit: {unit}.")

    def paragraphs(self) -> Iterator[str]:
        if self._ahead.empty:
            yield "No year is covered from start to end, so the charts tell this outlook best."
            return
        whole = self._ahead[self._ahead["status"] == _FORECAST]
        first, last = (self._ahead if whole.empty else whole).iloc[0], self._ahead.iloc[-1]
        name, unit = self._lead.name, self._lead.unit
        if len(self.alike) > 1 and name not in self._wholes and self._lead.kind is Kind.COUNT:
            name += (
                ", the largest series,"
                if len(self.alike) == len(self.names)
                else ", the largest of its kind,"
            )
        yield (
            f"The outlook for {name} is {self._figure(first)}. The likely range is "
            f"{amount(first['lo80'], unit)} to {amount(first['hi80'], unit)}, with one chance "
            "in five of falling outside it."
        )
        path = []
        if (opening := self._ahead.iloc[0]).name != first.name:
            path.append(f"Counting the actuals so far, it comes to {self._figure(opening)}.")
        if last.name != first.name:
            path.append(f"Further out, it stands at {self._figure(last)}.")
        if path:
            yield " ".join(path)
        if markets := " ".join([*self._growth(first["period"]), *self._recovery(last["period"])]):
            yield markets

    def on_those_aside(self) -> Iterator[str]:
        if names := [name for name in self.names if name in self.aside]:
            left = listed(names, _MOST_NAMED)
            yield f"These tables leave out {left}, as background to tourism. See the later pages."

    def _figure(self, row: Any) -> str:
        beside = []
        if np.isfinite(change := row["change"]):
            beside.append(f"{compared(change)} the year before")
        if np.isfinite(share := row["of_base"]) and not np.isclose(share, 1 + change):
            beside.append(f"{share:.0%} of its {self._base} level")
        context = f", {' and '.join(beside)}" if beside else ""
        return f"about {amount(row['value'], self._lead.unit)} in {row['period']}{context}"

    def _markets(self, year: str, key: str) -> pd.Series[float]:
        frame = self._frame[self._frame["status"] != _ACTUAL]
        rows = frame[(frame["period"] == year) & frame["series"].isin(self.alike - self._wholes)]
        return rows.set_index("series")[key].dropna().sort_values(ascending=False)

    def _growth(self, year: str) -> Iterator[str]:
        changes = self._markets(year, "change")
        if len(changes) < 2:
            return
        rising = int((changes > 0).sum())
        count = {0: "None", len(changes): "All"}.get(rising, f"{rising:,}")
        verb = "is" if rising < 2 else "are"
        # Without a total, they need not be places.
        noun = "markets" if self._summed else "series"
        noun += " of this kind" * (len(self.alike) < len(self.names))
        subject = f"{count} of the {len(changes):,} {noun}"
        if rising == len(changes) == 2:
            subject = f"Both {noun}"
        yield f"{subject} {verb} expected to grow in {year}."
        if others := [name for name in self._markets(year, "value").index if name not in changes]:
            left = listed(others, _MOST_NAMED)
            yield f"That leaves out {left}, where the year before had collapsed or has no figure."
        sizes = self._sizes[changes.index]
        notable = changes[sizes >= min(_SMALLEST_NAMED * sizes.sum(), sizes.median())]
        if len(notable) > 1 and notable.iloc[0] - notable.iloc[-1] >= 0.01:
            best, worst = (f"{notable.index[k]} ({notable.iloc[k]:+z.0%})" for k in (0, -1))
            among = "Leaving aside the smallest, the" if len(notable) < len(changes) else "The"
            yield f"{among} strongest is {best} and the weakest {worst}."

    def _recovery(self, year: str) -> Iterator[str]:
        shares = self._markets(year, "of_base")
        shares = shares[self._sizes[shares.index].sort_values(ascending=False).index]
        back, short = (list(shares.index[kept]) for kept in (shares >= 1, shares < 1))
        if back and short:
            verb = "is" if len(back) == 1 else "are"
            yield (
                f"In {year}, {listed(back, _MOST_NAMED)} {verb} at or above the level of "
                f"{self._base}. Below it: {listed(short, _MOST_NAMED)}."
            )
        elif len(shares) > 1:
            side = "at or above" if back else "below"
            yield f"In {year} all are {side} their level of {self._base}."
