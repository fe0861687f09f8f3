"""Whether combining models would have beaten each of them alone, and the naive forecast."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import product

from tourcast_core.analyses.base import Analysis, Panel
from tourcast_core.analyses.combine.charts import case_charts, critical_difference
from tourcast_core.analyses.combine.findings import case_notes, general_notes, next_steps
from tourcast_core.analyses.combine.ranks import contests
from tourcast_core.analyses.combine.settings import CombineSettings
from tourcast_core.analyses.combine.study import TITLES, Case, open_case
from tourcast_core.analyses.combine.tables import tables
from tourcast_core.combine.learned import Learned
from tourcast_core.errors import FitError, TourCastError
from tourcast_core.progress import Progress
from tourcast_core.result import FollowUp, Note, Result
from tourcast_core.series import Series


def _compute(panel: Panel, settings: CombineSettings, progress: Progress) -> Result:
    slow = {id: c for id, c in settings.combiners.items() if isinstance(c, Learned)}
    quick = {id: c for id, c in settings.combiners.items() if id not in slow}

    def start(task: tuple[Series, int]) -> Case | Note:
        series, step = task
        try:
            case = open_case(series, step, settings, progress)
        except FitError as reason:
            text = f"Not tested {series.frequency.count(step)} ahead: {reason}."
            return Note(text, series.name, warning=True)
        for id, combiner in quick.items():
            case.try_combiner(id, combiner, progress)
        return case

    outcomes = progress.map("Testing", start, list(product(panel.chosen, settings.horizons)))
    cases = [outcome for outcome in outcomes if isinstance(outcome, Case)]
    refusals = [outcome for outcome in outcomes if isinstance(outcome, Note)]
    if not cases:
        raise TourCastError(str(refusals[0]))
    # scikit-learn holds the GIL, so a second thread would only make the window stutter.
    for done, (id, combiner) in enumerate(slow.items()):
        if cases[0].together:
            waiting = ", ".join(TITLES[id] for id in list(slow)[done:])
            notes = [Note(f"Still to come: {waiting}."), *refusals]
            progress.preview(partial(_present, cases, notes, settings))
        progress.begin(f"Testing: {TITLES[id]}", len(cases))
        for case in cases:
            case.try_combiner(id, combiner, progress)
            progress.advance()
    return _present(cases, refusals, settings)


def _present(cases: Sequence[Case], notes: Sequence[Note], settings: CombineSettings) -> Result:
    held, several = contests(cases), len(settings.horizons) > 1
    charts = [c for case in cases for c in case_charts(case, f"-{case.step}" if several else "")]
    charts += [critical_difference(main, cases[0].series.source) for main in held[:1]]
    steps = list(next_steps(cases, settings))
    own = [note for case in cases for note in case_notes(case)]
    notes = [*notes, *general_notes(cases), *(s for s in steps if isinstance(s, Note)), *own]
    offers = tuple(step for step in steps if isinstance(step, FollowUp))
    return Result(
        "Combinations", tables(cases, held), tuple(charts), tuple(dict.fromkeys(notes)), offers
    )


ANALYSIS = Analysis("combine", CombineSettings, _compute)
