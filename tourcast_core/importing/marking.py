"""Saying which series are averaged, and taking the planner's word for it."""

from __future__ import annotations

from dataclasses import replace

from tourcast_core.importing.choices import Changes, ImportChoices, named
from tourcast_core.importing.findings import Findings
from tourcast_core.importing.words import fold
from tourcast_core.series import Kind, Series
from tourcast_core.wording import listed

_CHOICES = {Kind.COUNT: "counts", Kind.RATE: "rates"}
_MOST_OFFERS = 4


def marked(series: list[Series], guessed: set[str], findings: Findings) -> tuple[Series, ...]:
    """With the kinds that were chosen. The `guessed` series are rates only by their figures."""
    chosen = _chosen(series, findings)
    series = [replace(s, kind=chosen[s.name]) if s.name in chosen else s for s in series]
    rates, guessed = [one.name for one in series if one.kind is Kind.RATE], guessed - {*chosen}
    for sure, lead in (
        (True, "Averaged over longer periods, not summed"),
        (False, "Averaged over longer periods, since the figures do not look like counts"),
    ):
        if names := [name for name in rates if (name in guessed) != sure]:
            offers = {
                f"Sum “{name}”": _as_count(name, findings.choices) for name in names[:_MOST_OFFERS]
            }
            findings.assume(f"{lead}: {listed(names, 3)}.", "counts", None, sure, offers)
    return tuple(series)


def _as_count(name: str, choices: ImportChoices) -> Changes:
    rates = tuple(other for other in choices.rates if fold(other) != fold(name))
    return {"counts": (*choices.counts, name), "rates": rates}


def _chosen(series: list[Series], findings: Findings) -> dict[str, Kind]:
    """A series' own name outranks a heading that it shares, and that outranks *."""
    wanted = {
        fold(text): (text, kind)
        for kind, choice in _CHOICES.items()
        for text in getattr(findings.choices, choice)
    }
    chosen, unused = {}, dict(wanted)
    for one in series if wanted else ():
        findings.progress.check()
        keys = map(fold, (one.name, one.label, *one.label.split(" | "), "*"))
        if found := [key for key in keys if key in wanted]:
            chosen[one.name] = wanted[found[0]][1]
            unused = {key: value for key, value in unused.items() if key not in found}
    for text, kind in unused.values():
        findings.assume(f"No series is named “{text}”, as given in {named(_CHOICES[kind])}.")
    return chosen
