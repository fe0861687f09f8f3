"""One pass along seasonally adjusted logs, looking for sudden falls and lasting jumps."""

import numpy as np

from tourcast_core.kernels import kernel
from tourcast_core.models.robust import deviation, mean, median
from tourcast_core.series import Flags, Floats

RECOVERED, SETTLED, ONGOING, JUMP = 0, 1, 2, 3

# A break must be this many robust standard deviations, and also this large in logs.
_SIGNIFICANT = 4.5
_LEAST_FALL = 0.12
_LEAST_JUMP = 0.2
# A fall to under half is a collapse: it is not over merely because nothing is moving.
COLLAPSE = 0.7
_LONGEST_COLLAPSE_YEARS = 5


@kernel
def scan(adjusted: Floats, doubted: Flags, year: int) -> Floats:
    """A row for each break: its kind, first period, the period after it, and the level before."""
    length, quarter, lookback = adjusted.size, max(year // 4, 1), _lookback(year)
    adjusted, lone = _with_closures(adjusted, year), lone_values(adjusted, year)
    for t in range(1, length - 1):
        if lone[t] and adjusted[t] > adjusted[t - 1]:  # it would pass for the end of a shock
            adjusted[t] = 0.5 * (adjusted[t - 1] + adjusted[t + 1])
    surprises = _surprises(adjusted, year)
    drift = median(surprises[0])
    usual = np.array([_usual_noise(surprises[0], doubted), _usual_noise(surprises[1], doubted)])
    normal, found, count = adjusted.copy(), np.zeros((length, 4)), 0
    t, plateau = _opening_climb(adjusted, year)
    if t:
        found[0, 0], found[0, 2], found[0, 3] = ONGOING if t == length else RECOVERED, t, plateau
        count = 1
        normal[:t] = median(adjusted[t - 1 : t + lookback])
    t = max(t, lookback)
    while t < length:
        base = adjusted[t] - surprises[0, t] + min(drift, 0.0)
        if count and t < found[count - 1, 2] + lookback:
            base = median(normal[t - lookback : t]) + min(drift, 0.0)
        step, stop, kind = adjusted[t] - base, t + 1, -1
        # Local noise is slow to measure, and is never under half the usual.
        least = 0.5 * usual[0], 0.5 * usual[1]
        if abs(step) > 1.5 * usual[0] and (
            step > 0.5 * _LEAST_JUMP or _falls(adjusted[t:], base, least, year)
        ):
            noise = _noise_at(surprises, usual, t, year)
            if _falls(adjusted[t:], base, noise, year):
                stop, kind = _follow(adjusted, t, base, noise, year)
            elif step > 0.0 and _jumps(adjusted[t:], base + max(drift, 0.0), noise, year):
                kind = JUMP
        if kind >= 0:
            found[count, 0], found[count, 1], found[count, 2] = kind, t, stop
            found[count, 3] = base
            count += 1
            after = base if kind == RECOVERED else median(adjusted[stop - 1 : stop + quarter])
            normal[max(stop - lookback, 0) : stop] = after
        t = stop
    return found[:count]


@kernel
def lone_values(adjusted: Floats, year: int) -> Flags:
    """The months that are over twice, or under half of, both their neighbours."""
    lone = np.zeros(adjusted.size, np.bool_)
    for t in range(1, adjusted.size - 1 if year == 12 else 0):
        before, after = adjusted[t] - adjusted[t - 1], adjusted[t] - adjusted[t + 1]
        lone[t] = before * after > 0.0 and min(abs(before), abs(after)) > COLLAPSE
    return lone


@kernel
def _usual_noise(surprises: Floats, doubted: Flags) -> float:
    """Where a collapse fills much of the history, its own swings must not hide it."""
    overall = deviation(surprises)
    if 3 * doubted.sum() <= doubted.size:
        return overall
    calm = surprises.copy()
    for t in range(calm.size):
        calm[t] = np.nan if doubted[t] else calm[t]
    limit = max(2.0 * deviation(calm), 0.1)
    return limit if limit < overall else overall


@kernel
def _lookback(year: int) -> int:
    return max(year // 2, min(year, 3))


@kernel
def _with_closures(adjusted: Floats, year: int) -> Floats:
    """A fall that a gap hides begins with the gap: offices often count nothing while closed."""
    filled, start = adjusted.copy(), 0
    for t in range(adjusted.size - 1):
        if np.isnan(adjusted[t]):
            continue
        if start < t and not np.isnan(adjusted[t + 1]):
            after = max(adjusted[t], adjusted[t + 1])
            fall = median(adjusted[max(start - _lookback(year), 0) : start]) - after
            if fall > COLLAPSE or (fall > 0.0 and t - start >= max(year, 2)):
                filled[start : min(start + max(year // 4, 1), t)] = after
        start = t + 1
    return filled


@kernel
def _opening_climb(adjusted: Floats, year: int) -> tuple[int, float]:
    """If the data open in a collapse: the period after the climb out, and the level reached."""
    half, quarter = year // 2, year // 4
    if year < 4 or adjusted.size < year:
        return 0, 0.0
    levels = np.empty(min(adjusted.size - quarter + 1, _LONGEST_COLLAPSE_YEARS * year))
    lowest, plateau, steepest = np.inf, -np.inf, 0.0
    for t in range(levels.size):
        levels[t] = median(adjusted[t : t + quarter])
        lowest = min(lowest, levels[t]) if t <= half else lowest
        plateau = max(plateau, median(adjusted[t : t + year]))
        steepest = max(steepest, levels[t] - levels[max(t - year, 0)])
    if not (plateau - lowest > 2.0 * COLLAPSE and steepest > 1.5 * COLLAPSE):
        return 0, 0.0
    for t in range(half, min(levels.size, adjusted.size - half)):
        if levels[t] > plateau - 0.15:
            return t, plateau
    # Still climbing, toward a level not yet seen: as far again as in the last half-year.
    lately = levels[-1] - levels[-1 - half]  # NaN beside a gap
    return adjusted.size, plateau + (min(lately, 0.3) if lately > 0.0 else 0.0)


@kernel
def _surprises(adjusted: Floats, year: int) -> Floats:
    """How far each period, and the quarter from it, lay from the level just before."""
    surprises, lookback = np.full((2, adjusted.size), np.nan), _lookback(year)
    for t in range(lookback, adjusted.size):
        base = median(adjusted[t - lookback : t])
        surprises[0, t] = adjusted[t] - base
        surprises[1, t] = mean(adjusted[t : t + max(year // 4, 1)]) - base
    return surprises


@kernel
def _noise_at(surprises: Floats, usual: Floats, t: int, year: int) -> tuple[float, float]:
    """Noise in the years before `t`, blended with that of all years: small markets are noisier."""
    start = max(t - max(5 * year, 12), 0)
    share = min((t - start) / max(5.0 * year, 12.0), 1.0) * 0.5
    single, run = deviation(surprises[0, start:t]), deviation(surprises[1, start:t])
    if np.isnan(single + run):
        return usual[0], usual[1]
    # A short history gives a doubtful estimate, so it must show more.
    doubt = 1.0 + 4.0 / surprises.shape[1]
    return (
        doubt * max(usual[0] + share * (single - usual[0]), single),
        doubt * max(usual[1] + share * (run - usual[1]), run),
    )


@kernel
def _falls(ahead: Floats, base: float, noise: tuple[float, float], year: int) -> bool:
    """Whether a significant fall starts here. One low month alone may be a typing error."""
    if not base - ahead[0] > max(1.5 * noise[0], 0.04):
        return False
    quarter = max(year // 4, 1)
    for count in range(min(quarter, 2), min(quarter + (year >= 4), ahead.size) + 1):
        fall, low = base - mean(ahead[:count]), 0
        for value in ahead[:count]:
            low += base - value > max(1.5 * noise[0], 0.2 * fall)
        spread = noise[1] if count >= quarter else 0.5 * (noise[0] + noise[1])
        if low == count and fall > max(_SIGNIFICANT * spread, _LEAST_FALL):
            return True
    return False


@kernel
def _jumps(ahead: Floats, base: float, noise: tuple[float, float], year: int) -> bool:
    """Whether the level steps up here at once, and stays up for a year or to the end."""
    if ahead.size < 3 or year < 4:
        return False
    # In coarse data a spurt of growth looks much like a step, so a step must be the clearer.
    significant = _SIGNIFICANT + 1.0 if year >= 12 else 2.0 * _SIGNIFICANT
    rise = median(ahead[: max(year // 2, 3)]) - base
    if not rise > max(significant * noise[1], 3.0 * noise[0], _LEAST_JUMP):
        return False
    relapses = 0
    for value in ahead[: max(year, 3)]:
        relapses += value - base < 0.5 * rise
    return relapses == 0


@kernel
def _follow(
    adjusted: Floats, start: int, base: float, noise: tuple[float, float], year: int
) -> tuple[int, int]:
    """Where a fall ends, and how."""
    length, quarter, lookback = adjusted.size, max(year // 4, 1), _lookback(year)
    slack, trough = min(max(noise[1], 0.03), 0.1), adjusted[start]
    for t in range(start + 1, length):
        depth = base - trough
        # A collapse often comes in waves, so its end needs longer proof.
        proof = max(year * 3 // 4, 1) if depth > COLLAPSE and t - start > quarter else quarter
        back = adjusted[t] > base - 2.0 * slack and mean(adjusted[t : t + quarter]) > base - slack
        if back and t + quarter <= length and _holds(adjusted[t : t + proof], base, depth, noise):
            return t, RECOVERED
        if t - start >= lookback + quarter and depth < COLLAPSE:
            lately = median(adjusted[t - lookback : t])
            if _falls(adjusted[t:], lately, noise, year):
                return t, SETTLED
        if t - start >= 2 * year and _has_settled(
            adjusted[start : t + 1], base, trough, noise, year
        ):
            return t + 1 - year - year // 2, SETTLED
        trough = min(trough, mean(adjusted[t : t + min(quarter, 2)]))
    return length, ONGOING


@kernel
def _holds(ahead: Floats, base: float, depth: float, noise: tuple[float, float]) -> bool:
    """Whether a return to the old level is not undone by another wave."""
    low = 0
    for value in ahead:
        low += base - value > max(0.25 * depth, 3.0 * noise[0])
    return low < 2


@kernel
def _has_settled(
    since: Floats, base: float, trough: float, noise: tuple[float, float], year: int
) -> bool:
    """Whether the last year was steady, and no better than the year before."""
    latest = mean(since[-year:])
    if (
        since.size > _LONGEST_COLLAPSE_YEARS * year
        and latest - mean(since[-2 * year : -year]) < 0.1
    ):
        return True
    if base - trough > COLLAPSE and base - latest > 0.5 * (base - trough):
        return False
    changes = np.empty(year)
    for k in range(year):
        changes[k] = since[since.size - year + k] - since[since.size - 2 * year + k]
    steady = base - trough < COLLAPSE or deviation(changes) < max(3.0 * noise[0], 0.1)
    return steady and mean(changes) < 0.04
