"""Accuracy on the M3 competition, on which nothing was chosen, beside peers in the same run."""

import numpy as np

from benchmarks.accuracy import score
from benchmarks.cases import competition_batches
from benchmarks.harness import ask_peer, heading, row
from tourcast_core.periods import Frequency

_PEERS = ("AutoETS", "AutoTheta")


def main() -> None:
    heading("Series", "TourCast", *_PEERS, "In 80%", "In 95%")
    for frequency in (Frequency.MONTHLY, Frequency.QUARTERLY, Frequency.YEARLY):
        batches = list(competition_batches(frequency, "M3"))
        ours, cases = score(batches, "auto"), [batch.cases[0] for batch in batches]
        histories = [np.array(batch.known[0].values) for batch in batches]
        errors = [ours["error"].mean()]
        for peer in _PEERS:
            task = peer, histories, frequency.season, cases[0].actuals.size
            _, forecasts = ask_peer("forecasters", "automatic", *task)
            pairs = zip(cases, forecasts, strict=True)
            errors.append(np.mean([np.abs(f - c.actuals).mean() / c.scale for c, f in pairs]))
        held = (f"{ours[level].mean():.1f}%" for level in ("in80", "in95"))
        title = f"{frequency.value.capitalize()} ({len(ours):,})"
        row(title, *(f"{error:.3f}" for error in errors), *held)


if __name__ == "__main__":
    main()
