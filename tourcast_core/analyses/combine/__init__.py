"""Whether combining models would have beaten each of them alone, and the naive forecast."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from itertools import product

from tourcast_core.analyses.base import Analysis, Panel
from tourcast_core.analyses.blocks import Block
from tourcast_core.analyses.combine.charts import case_charts, critical_difference
from tourcast_core.analyses.combine.findings import case_notes, general_notes, next_steps
from tourcast_core.analyses.combine.ranks import Standing, contests
from tourcast_core.analyses.combine.settings import CombineSettings
from tourcast_core.analyses.combine.study import REFITS, open_case
from tourcast_core.analyses.combine.tables import case_blocks, tables
from tourcast_core.analyses.limits import limit_fits
from tourcast_core.chart import Chart
from tourcast_core.errors import FitError, TourCastError
from tourcast_core.progress import Progress
from tourcast_core.result import FollowUp, Note, Result
from tourcast_core.series import Series


@dataclass(frozen=True, eq=False)
class _Share:
    """What one case adds to the result. Its many backtests are not kept."""

    standing: Standing
    blocks: dict[str, Block]
    charts: list[Chart]
    notes: list[Note]


def _test(settings: CombineSettings, task: tuple[Series, int], progress: Progress) -> _Share | Note:
    series, step = task
    try:
        case = open_case(series, step, settings, progress)
    except FitError as reason:
        text = f"Not tested {series.frequency.count(step)} ahead: {reason}."
        return Note(text, series.name, warning=True)
    for id, combiner in settings.combiners.items():
        case.try_combiner(id, combiner, progress)
    standing, suffix = Standing.of(case), f"-{step}" if len(settings.horizons) > 1 else ""
    charts, notes = list(case_charts(case, suffix)), list(case_notes(case))
    return _Share(standing, case_blocks(case, standing), charts, notes)


def _compute(panel: Panel, settings: CombineSettings, progress: Progress) -> Result:
    tasks = list(product(panel.chosen, settings.horizons))
    limit_fits(len(tasks) * REFITS, settings.team, "Choose fewer series, horizons or models.")
    outcomes = progress.spread("Testing", partial(_test, settings), tasks)
    shares = [outcome for outcome in outcomes if isinstance(outcome, _Share)]
    refusals = [outcome for outcome in outcomes if isinstance(outcome, Note)]
    if not shares:
        raise TourCastError(str(refusals[0]))
    standings = [share.standing for share in shares]
    held, steps = contests(standings, progress), list(next_steps(standings, settings, progress))
    charts = [chart for share in shares for chart in share.charts]
    charts += [critical_difference(main, charts[0].source) for main in held[:1]]
    notes = [*refusals, *general_notes(standings), *(s for s in steps if isinstance(s, Note))]
    notes += [note for share in shares for note in share.notes]
    return Result(
        "Combinations",
        tables([share.blocks for share in shares], standings, held, progress),
        tuple(charts),
        tuple(dict.fromkeys(notes)),
        tuple(step for step in steps if isinstance(step, FollowUp)),
    )


ANALYSIS = Analysis("combine", CombineSettings, _compute)
