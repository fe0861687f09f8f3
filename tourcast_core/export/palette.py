"""The colours of every chart, on screen and in files.

They differ in lightness as well as hue, so that colour-blind readers can tell them apart. The
categorical ones start from Okabe and Ito's set and go on with Paul Tol's.
"""

from tourcast_core.chart import Colour, Tone

# Each pair is (on a light background, on a dark one).
_TONES = {
    Tone.ACTUAL: ("#243442", "#e3e9ee"),
    Tone.FORECAST: ("#0072b2", "#56b4e9"),
    Tone.SHOCK: ("#e69f00", "#e69f00"),
    Tone.MUTED: ("#8c97a1", "#8c97a1"),
    Tone.HIGHLIGHT: ("#d55e00", "#ff8c42"),
}
_CATEGORIES = (
    ("#0072b2", "#3d9be0"),
    ("#e69f00", "#e69f00"),
    ("#009e73", "#1fbf92"),
    ("#cc79a7", "#e08fbc"),
    ("#56b4e9", "#a5dcfa"),
    ("#d55e00", "#f0702a"),
    ("#332288", "#9a8cf0"),
    ("#999933", "#f0e442"),
    ("#882255", "#c9558c"),
    ("#6b6b6b", "#bbbbbb"),
)

# The type and rules of figures, workbooks and reports.
INK, ACCENT = _TONES[Tone.ACTUAL][0], _TONES[Tone.FORECAST][0]
SOFT_INK, RULE, BEST_FILL, WARNING_FILL = "#56626d", "#e4e8eb", "#dcecf7", "#fdf3dc"

# Viridis: even in lightness, so it also reads in black and white.
HEAT_COLOURS = (
    "#440154",
    "#46327e",
    "#365c8d",
    "#277f8e",
    "#1fa187",
    "#4ac16d",
    "#a0da39",
    "#fde725",
)


def colour_of(colour: Colour, dark: bool = False) -> str:
    """A layer's colour as #rrggbb. Numbered colours repeat after ten."""
    pair = _TONES[colour] if isinstance(colour, Tone) else _CATEGORIES[colour % len(_CATEGORIES)]
    return pair[dark]
