"""The columns that mean the same in every table of the panel, and how to read them."""

from tourcast_core.entropy.measures import Measure
from tourcast_core.result import Best, Column, Format

WPE_PREDICTIVITY = Column(
    "wpe_predictivity",
    "Predictivity",
    Format.SCORE,
    "How consistent the year-on-year movement is, from 0 to 1: one minus the normalised "
    "weighted permutation entropy (WPE). It is not ease of forecasting.",
)
FANO = Column(
    "psi_max", "Fano's bound", Format.SCORE, "Ψmax: the ceiling that sample entropy implies."
)
GRADE = Column("grade", "To forecast", help="In words, from the typical error.")
TYPICAL_ERROR = Column(
    "typical_error",
    "Typical error",
    Format.PERCENT,
    "How far a simple forecast of the next year (four weeks, for daily data) missed, outside "
    "shocks.",
    Best.LOWEST,
)
WINDOW = Column("window", "Window", Format.INTEGER, "The periods in each stretch of history.")
WINDOWS = Column("windows", "Windows", Format.INTEGER, "How many stretches the means cover.")
SCALE = Column("scale", "Scale")

MEASURE_NAMES = {
    Measure.WPE.value: "Weighted permutation entropy",
    Measure.SAMPLE.value: "Sample entropy",
    Measure.PERMUTATION.value: "Permutation entropy",
    Measure.SHANNON.value: "Shannon entropy",
}
READING = (
    Column("measure", "Measure", names=MEASURE_NAMES),
    Column("entropy", "Entropy", Format.SCORE, "From 0 to 1, but in nats for sample entropy."),
    Column(
        "predictivity",
        "Predictivity",
        Format.SCORE,
        "One minus the entropy, but Fano's bound for sample entropy.",
    ),
    Column("psi_max", "Fano's bound", Format.SCORE, "Ψmax: the ceiling that this entropy implies."),
)
AGREEMENT = (
    Column("kendall", "Kendall's τ", Format.SCORE, "From -1 to 1: how far two rankings agree."),
    Column("kendall_p", "Kendall's p", Format.SCORE, "Below 0.05, chance is an unlikely cause."),
    Column("spearman", "Spearman's ρ", Format.SCORE, "From -1 to 1: how far two rankings agree."),
    Column("spearman_p", "Spearman's p", Format.SCORE, "Below 0.05, chance is an unlikely cause."),
    Column("pairs", "Pairs", Format.INTEGER),
)
MEANING = (
    "The grade says how hard a series is to forecast. It comes from how far a simple forecast "
    "(the same season last time, with growth) has missed outside shocks: easy is under 5%, "
    "fairly easy under 10%, and hard under 20%.",
    "Predictivity says how consistently a series moves from one cycle to the next. It does not "
    "say how easy it is to forecast: a flat market with a clean season is the easiest there is, "
    "and scores near 0. Seasonal strength sees what it misses.",
)
