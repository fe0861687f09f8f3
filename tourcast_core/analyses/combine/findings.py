"""What the study found, in a planner's words, and what to do next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import fmean

from tourcast_core import combine
from tourcast_core.analyses.combine.ranks import Standing
from tourcast_core.analyses.combine.settings import CombineSettings
from tourcast_core.analyses.combine.study import NAIVE, TITLES, Case, Trial
from tourcast_core.progress import Progress
from tourcast_core.result import FollowUp, Note


def best(trials: Sequence[Trial]) -> Trial:
    return min(trials, key=lambda trial: trial.error)


def ahead(case: Case) -> str:
    return f"{case.series.frequency.count(case.step)} ahead"


def against_naive(error: float, naive: float) -> str:
    if f"{error:.1f}" == f"{naive:.1f}":
        return "It was level with the naive forecast."
    verb = "beat" if error < naive else "did not beat"
    return f"It {verb} the naive forecast, which missed by {naive:.1f}%."


def verdict(case: Case) -> str:
    winner = best(case.together)
    return (
        f"{TITLES[winner.method]} was the best way to combine the {winner.size} models, missing "
        f"by {winner.error:.1f}% on average. {against_naive(winner.error, case.naive.error)}"
    )


def case_notes(case: Case) -> Iterator[Note]:
    series, single, targets = case.series, best(case.alone), case.targets[case.tested]
    count, name = series.frequency.count, series.name
    yield Note(
        f"Tested {ahead(case)}, on {series.first + targets[0]} to {series.last}. {verdict(case)} "
        f"The best model alone was {TITLES[single.method]}, at {single.error:.1f}%.",
        name,
    )
    for id, test in case.singles.items():
        if id not in (NAIVE, *case.team):
            reason = [*test.failures.values()][-1]
            yield Note(f"{TITLES[id]} is left out, {ahead(case)}: {reason}.", name, warning=True)
    closed = int(case.closed.sum())
    lacking = targets.size - closed - case.actuals.size
    reasons = [f"{count(closed)} when a shock all but closed the market"] if closed else []
    reasons += [f"{count(lacking)} with a missing value or a failed fit"] if lacking else []
    if reasons:
        yield Note(f"Not scored for any method, {ahead(case)}: {', and '.join(reasons)}.", name)
    if case.has_zeros:
        yield Note("Some values are zero, so the methods are judged by the weighted error.", name)
    if case.actuals.size < 8:
        text = f"The test has only {count(case.actuals.size)}, so the winner may be down to luck."
        yield Note(text, name, warning=True)


def general_notes(cases: Sequence[Standing]) -> Iterator[Note]:
    if len(cases) > 1:
        method, own = min(_by_method(cases).items(), key=lambda item: fmean(item[1]))
        naive = fmean(case.naive for case in cases)
        wins = sum(error < case.naive for case, error in zip(cases, own, strict=True))
        yield Note(
            f"Over all {len(cases):,} tests, {TITLES[method]} was the best way to combine all the "
            f"models, missing by {fmean(own):.1f}% on average. "
            f"{against_naive(fmean(own), naive)} It did better than that forecast in {wins:,} "
            "of the tests."
        )
    yield Note(
        "The naive forecast repeats the latest value, adjusted for the season. Errors for each "
        "number of models are means over every set of that size. The best of many methods is "
        "flattered by luck, so expect its next errors to be larger."
    )


def next_steps(
    cases: Sequence[Standing], settings: CombineSettings, progress: Progress
) -> Iterator[FollowUp | Note]:
    """The best combination of all the models, and the best smaller one if it did better still."""
    team = settings.team
    errors = {(method, team): each for method, each in _by_method(cases).items()}
    for case in progress.each("Comparing the sets", cases):
        for choice, error in case.errors.items():
            if choice[1] != team:
                errors.setdefault(choice, []).append(error)
    # The forecast has no discount to set, so it could not repeat a trial made with another.
    repeatable = settings.combiners.get("dmsfe") == combine.BY_ID["dmsfe"].combiner
    ranked = [
        choice
        for choice in sorted(errors, key=lambda choice: fmean(errors[choice]))
        if len(errors[choice]) == len(cases) and (repeatable or choice[0] != "dmsfe")
    ]
    whole = [choice for choice in ranked if choice[1] == team]
    for method, members in dict.fromkeys(whole[:1] + ranked[:1]):
        label = f"Adopt as the forecast: {TITLES[method]}"
        if members != team:
            label = "Adopt the best smaller set as the forecast"
            yield Note(
                f"The best smaller set, missing by {fmean(errors[method, members]):.1f}% on "
                f"average, was {TITLES[method]} of {' and '.join(TITLES[id] for id in members)}."
            )
        yield FollowUp(label, "forecast", {"model": method, "members": members})


def _by_method(cases: Sequence[Standing]) -> dict[str, list[float]]:
    """Each method's error in each case, with all the models that took part in it."""
    errors: dict[str, list[float]] = {}
    for case in cases:
        for method, error in case.together.items():
            errors.setdefault(method, []).append(error)
    return errors
