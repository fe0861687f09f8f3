"""What is summed over longer periods, and what is averaged."""

import numpy as np
import pandas as pd
import pytest

from tourcast_core import api
from tourcast_core.importing import ImportChoices, read_text
from tourcast_core.periods import Frequency
from tourcast_core.project import Project
from tourcast_core.project.parts import Source
from tourcast_core.project.refresh import refreshed
from tourcast_core.series import Kind

MONTHS = pd.period_range("2021-01", periods=36, freq="M")
STEPS = np.arange(36)
SEASONAL = np.round(50_000 * (1 + 0.5 * np.sin(STEPS * np.pi / 6)) + 37 * STEPS)
SMALL = np.round(SEASONAL / 1013, 2)
EXCHANGE = 150.0 + 2 * STEPS
ROOMS = 4000.0 + 3 * STEPS
GDP = np.repeat([94369350286.0, 94450015983.0, 89014978319.0], 12)


def text_of(columns, title=""):
    return title + pd.DataFrame(columns, MONTHS).to_csv(index_label="Month", float_format="%.15g")


def rates(columns, title=""):
    """The rates' headings, on which a file and a pandas table must agree."""
    series = read_text(text_of(columns, title)).series
    assert len(series) == len(columns)
    found = [name for name, one in zip(columns, series, strict=True) if one.kind is Kind.RATE]
    if not title:
        table = api.read(pd.DataFrame(columns, MONTHS))
        assert table[table["kind"] == "rate"]["series"].unique().tolist() == found
    return found


@pytest.mark.parametrize(
    "heading",
    "Hotel prices|Precio del billete|Zimmerpreis|Prix moyen|Tipo de cambio|Wechselkurs|CPI"
    "|Temperatura|Max °C|気温|환율|消费价格指数|Курс доллара|USD/LKR|EURUSD|€/$|1 USD = THB"
    "|LKR per USD|Population|Población total|Number of rooms|Hotel beds|Anzahl der Betriebe"
    "|Establecimientos abiertos|客室数|Nombre de chambres".split("|"),
)
def test_a_heading_names_a_rate(heading):
    assert rates({"Arrivals": SEASONAL, heading: SEASONAL + 1}) == [heading]


@pytest.mark.parametrize(
    "heading",
    "Receipts (US$)|USD|EUR|Receipts at constant 2015 prices|Spending (current price)"
    "|Gasto a precios corrientes|Occupancy tax|Taxa turística|Grand Prix|Rooms sold|Rooms|Hotels"
    "|Nights in hotel establishments|Collective establishments|Bed nights|MAD-BCN|MAD|ALL"
    "|Residents|Tarifa|Plazas ocupadas".split("|"),
)
def test_money_and_demand_are_counts(heading):
    assert rates({"Arrivals": SEASONAL, heading: SEASONAL + 1}) == []


@pytest.mark.parametrize(
    ("heading", "values", "is_rate"),
    [
        ("USD", EXCHANGE, True),
        ("USA", EXCHANGE, False),
        ("USD", EXCHANGE * 1e6, False),
        ("USD million", EXCHANGE, False),
        ("Receipts | USD", EXCHANGE, False),
        ("Rooms available", ROOMS, True),
        ("Rooms available", ROOMS * MONTHS.days_in_month, False),
        ("Beds", ROOMS * MONTHS.days_in_month, False),
        ("GDP (current US$)", GDP, True),
        ("By fiscal year", np.repeat([510.0, 520, 515, 540], [6, 12, 12, 6]), True),
        ("By quarter", np.repeat(SEASONAL[:12], 3), True),
        ("With a gap", np.where(STEPS == 1, np.nan, GDP), True),
        ("Ferries", np.repeat([1.0, 2, 1], 12), False),
        ("Allotment", np.full(36, 1200.0), False),
        ("Closed", np.repeat([0.0, 300, 400], 12), False),
        ("Rounded", np.repeat([20.0, 30, 20, 40], [5, 9, 15, 7]), False),
        ("Jet fuel", SMALL, True),
        ("Spend", SMALL, False),
        ("Japan (thousands)", SMALL, False),
        ("Takings £m", SMALL, False),
        ("Rainfall", SMALL, False),
        ("One estimate", np.where(STEPS == 2, 7.5, np.round(SMALL)), False),
    ],
)
def test_the_figures_settle_what_a_heading_leaves_open(heading, values, is_rate):
    if "|" in heading:
        table = api.read(pd.DataFrame({tuple(heading.split(" | ")): values}, MONTHS))
        assert set(table["kind"]) == {"count"}
    else:
        assert rates({"Arrivals": SEASONAL, heading: values}) == [heading] * is_rate


def test_decimals_throughout_are_still_counts():
    assert rates({"Total": SMALL * 31, "Japan": SMALL, "Fiji": SMALL / 100}) == []
    assert rates({"Total": SEASONAL, "Fiji": SMALL}, "Arrivals in thousands\n\n") == []
    assert rates({"Fiji": SMALL / 100}, "Visitor arrivals\n\n") == []
    assert rates({"North": SMALL / 100, "South": SMALL / 90}) == ["North", "South"]
    assert rates({"Price": SMALL, "Full": SMALL / 100}) == ["Price", "Full"]
    assert rates({"Guests": np.round(SMALL), "Full": SMALL / 100}) == ["Full"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Number of hotel beds by region", ["North"]),
        ("Temperatura del aire", ["North"]),
        ("Tourism receipts at current prices", []),
        ("Arrivals and prices", []),
        ("Nights at accommodation establishments", []),
    ],
)
def test_a_title_names_the_measure(title, expected):
    assert rates({"North": SEASONAL}, f"{title}\n\n") == expected


MIXED = text_of({"Arrivals": SEASONAL, "USD": EXCHANGE, "GDP": GDP, "Fuel price": SMALL})


def yearly(series):
    return {one.name: one.coarsened(Frequency.YEARLY).values[0] for one in series}


def test_only_the_counts_are_summed_into_years_and_guesses_are_noted():
    imported = read_text(MIXED)
    assert yearly(imported.series) == pytest.approx(
        {
            "Arrivals": SEASONAL[:12].sum(),
            "USD": 161,
            "GDP": GDP[0],
            "Fuel price": SMALL[:12].mean(),
        }
    )
    (note,) = imported.notes
    assert "USD and GDP" in note.text
    assert "--as-count" in note.text


def test_the_kind_can_be_chosen():
    (guess,) = (one for one in read_text(MIXED).assumptions if one.doubtful)
    again = read_text(MIXED, choices=ImportChoices(**guess.alternatives["Sum “USD”"]))
    assert yearly(again.series)["USD"] == 161 * 12
    chosen = read_text(MIXED, choices=ImportChoices(counts=("*",), rates=("arrivals", "Yen")))
    assert [one.name for one in chosen.series if one.kind is Kind.RATE] == ["Arrivals"]
    assert [note.text[:24] for note in chosen.notes] == ["No series is named “Yen”"]


def test_a_short_download_leaves_a_rate_a_rate():
    head, *rows = MIXED.splitlines()
    old, new = (read_text("\n".join([head, *part])).series for part in (rows[:-1], rows[-2:]))
    after = refreshed(Project.of(Source("old", old)), 0, Source("new", new)).project
    assert [one.kind for one in after.series] == [Kind.COUNT, *[Kind.RATE] * 3]


def test_percentages_are_not_joined_to_fractions_unasked():
    old = read_text("Month,Full\n2024-01,0.6\n2024-02,0.7").series
    new = read_text("Month,Full\n2024-03,65%\n2024-04,70%").series
    refresh = refreshed(Project.of(Source("old", old)), 0, Source("new", new))
    assert refresh.doubtful
    assert refresh.project.series[0].values.tolist() == [65, 70]
