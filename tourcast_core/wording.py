"""Names and figures as a sentence gives them."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 5) -> str:
    """Such as "A, B and C", or the first `most` "and 4 more". One more is named, not counted."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most + 1 else [*names]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def amount(value: float, unit: str = "") -> str:
    """A quantity as a sentence would give it, without false precision."""
    if unit.strip().casefold() in ("%", "percent", "per cent", "percentage"):
        return f"{amount(value)}%"
    if abs(value) >= 1e6:
        size, word = (1e9, "billion") if abs(value) >= 1e9 else (1e6, "million")
        return f"{value / size:,.2f} {word}"
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:g}"


def compared(change: float) -> str:
    """Such as "5% up on" or "level with", to go before what the change is measured against."""
    if abs(change) < 0.005:
        return "level with"
    return f"{abs(change):.0%} {'up' if change > 0 else 'down'} on"
