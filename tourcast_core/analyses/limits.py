"""The largest studies that are taken on. Past these, one would take hours or fill the memory."""

from collections.abc import Iterable

from tourcast_core.errors import TourCastError

MOST_FITS = 1_000_000
PROPHET_FITS = 50  # the fits of another model that take as long as one of Prophet's
MOST_STUDIED = 2_000


def limit_fits(stretches: int, models: Iterable[str], instead: str) -> None:
    """Refuse to fit each of the models to too many stretches of history."""
    costs = [PROPHET_FITS if model == "prophet" else 1 for model in models]
    if (fits := stretches * sum(costs)) > MOST_FITS:
        slow = f", counting each of Prophet's as {PROPHET_FITS}" if PROPHET_FITS in costs else ""
        raise TourCastError(
            f"This would take up to {fits:,} fits{slow}, and the limit is {MOST_FITS:,}. {instead}"
        )


def limit_series(count: int, study: str, instead: str) -> None:
    if count > MOST_STUDIED:
        raise TourCastError(
            f"{study} takes at most {MOST_STUDIED:,} series, and this would be {count:,}. {instead}"
        )
