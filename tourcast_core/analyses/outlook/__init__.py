"""The outlook that a tourism board publishes: markets by year, with its own figures and aims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from tourcast_core.analyses.base import Analysis, Panel
from tourcast_core.analyses.forecast import edit_totals
from tourcast_core.analyses.outlook import annexes, charts, choosing, findings
from tourcast_core.analyses.outlook.plan import Outlook, Planned, outlook_of, planned
from tourcast_core.analyses.outlook.settings import OutlookSettings
from tourcast_core.analyses.outlook.tables import outlook_tables
from tourcast_core.planning.scenarios import RecoveryPath
from tourcast_core.progress import Progress
from tourcast_core.result import FollowUp, Note, Result
from tourcast_core.series import Series

__all__ = ["ANALYSIS", "OutlookSettings", "Planned", "planned"]


def _recovery_step(outlook: Outlook) -> Iterator[FollowUp]:
    """Three paths to start from: the outlook's own at its end, and one to either side."""
    shaken = {
        page.ledger.series[row].name: (page, row)
        for page in outlook.pages
        for row in np.flatnonzero(page.ledger.tree.tops & ~np.isnan(page.ledger.no_shock[:, -1]))
    }
    if not (alike := [shaken[name] for name in outlook.baseline.ranking.leading(shaken)]):
        return
    page = alike[0][0]
    ledger, year = page.ledger, page.ledger.first.frequency.per_year
    rows = [row for own, row in alike if own is page]
    if page.settings.recoveries or not (path := ledger.no_shock[rows, -year:].sum()) > 0:
        return
    count = min(year, page.final.shape[1])
    path = ledger.no_shock[rows, -count:].sum() or path
    share = round(100 * page.final[rows, -count:].sum() / path)
    step, by = max(abs(100 - share) // 2, 5), str(page.years.first + (page.years.count - 1))
    paths = tuple(
        RecoveryPath(name=name, by=by, share=float(np.clip(share + k * step, 0, 1000)))
        for k, name in enumerate(("Low", "Central", "High"), start=-1)
    )
    yield FollowUp("Add low, central and high recoveries", "outlook", {"recoveries": paths})


def _compute(panel: Panel, settings: OutlookSettings, progress: Progress) -> Result:
    outlook = outlook_of(panel, settings, progress)
    listed = progress.each("Drawing", outlook.listed)
    drawn = [chart for page, row in listed for chart in charts.series_charts(page, row)]
    growths = annexes.growths(outlook)
    return Result(
        "Outlook",
        (
            *outlook_tables(outlook),
            *annexes.overrides_table(outlook),
            *annexes.scenarios_table(outlook),
            *annexes.targets_table(outlook),
            *annexes.value_table(outlook),
            *annexes.growth_table(growths),
            *annexes.losses_table(outlook),
        ),
        (
            *drawn,
            *(charts.growth_chart(growth, panel.chosen[0].source) for growth in growths),
        ),
        (*outlook.notes, *findings.notes(outlook), *outlook.baseline.notes),
        (*_recovery_step(outlook), *edit_totals(outlook.baseline.together, settings, "outlook")),
        first_shown="volume",
    )


class _Outlook(Analysis[OutlookSettings]):
    def scoped(
        self, series: Sequence[Series], settings: OutlookSettings, progress: Progress
    ) -> tuple[Panel, list[Note]]:
        return choosing.scoped(series, settings, progress)


ANALYSIS = _Outlook("outlook", OutlookSettings, _compute)
