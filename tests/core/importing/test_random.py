import csv
import io
import random

import pytest
from babel.dates import get_month_names

from tourcast_core.importing import ImportChoices, preview

NAMES = ["Japan", "Korea, South", "Mali", "日本"]


def random_table(rng):
    """Rows that keep the year apart from the month, and the values they hold."""
    names, first = rng.sample(NAMES, rng.randint(2, 4)), rng.randint(2011, 2020)
    years = range(first, first + rng.randint(2, 4))
    values = {name: [rng.randrange(3000, 10**6) for _ in range(12 * len(years))] for name in names}
    language, width = (
        rng.choice("en es de fr tr ja ko th".split()),
        rng.choice(["wide", "abbreviated"]),
    )
    months = [get_month_names(width, "stand-alone", language)[m] for m in range(1, 13)]
    spell = rng.choice([str, "{}*".format, lambda y: f"{y - 1911}年", lambda y: str(y + 543)])
    years = {spell(year): 12 * at for at, year in enumerate(years)}
    order = list(years.items())[:: rng.choice([1, -1])]

    def of(name, at):
        return values[name][at : at + 12]

    down = [(year, m, at + i) for year, at in order for i, m in enumerate(months)]
    rows = rng.choice(
        [
            [["Market", "Year", *months], *([n, y, *of(n, at)] for n in names for y, at in order)],
            [["Year", "Month", *names]]
            + [[y * (at % 12 == 0), m, *(values[n][at] for n in names)] for y, m, at in down],
            [["Month", "Market", "Value", "Year"]]
            + [[m, n, values[n][at], y] for n in names for y, m, at in down],
            [
                row
                for y, at in order
                for row in ([y], ["Market", *months], *([n, *of(n, at)] for n in names), [])
            ],
        ]
    )
    if len({len(row) for row in rows}) == 1 and rows[0][0] != "Month" and rng.random() < 0.5:
        rows = [list(row) for row in zip(*rows, strict=True)]
    return rows, {name: (f"{first}-01", values[name]) for name in names}


def written(rows, rng):
    csv.writer(text := io.StringIO(), delimiter=rng.choice(",;\t")).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("seed", range(60, 100))
def test_years_apart_from_months_read_back(read, seed):
    rows, expected = random_table(rng := random.Random(seed))
    assert read(written(rows, rng)) == expected


@pytest.mark.parametrize("seed", range(6))
def test_every_input_ends_in_a_result_or_a_clear_error(seed):
    rng = random.Random(seed)
    junk = "|2020|Jan|Q1|x|1,5|-|2020-01-05|2019/20|FY20|Year|Day|Week|7|108年|Total|% change|5 Jan"
    junk += "|#REF!|1e308|53|120①"
    choices = [{}, {}, {"year": "2020"}, {"header_rows": 0}, {"period_column": "B"}]
    choices += [{"orientation": "across"}, {"include": "*"}, {"fiscal_start": 4, "repeats": "sum"}]
    choices += [{"week_start": "99999999999-1"}, {"dash": "zero", "era": "taiwan"}]
    for _ in range(40):
        rows = [
            row[: rng.choice([4, 99, 99])] for row in random_table(rng)[0][: rng.randint(2, 14)]
        ]
        for _ in range(rng.randint(1, 20)):
            if row := rng.choice(rows):
                row[rng.randrange(len(row))] = rng.choice(junk.split("|"))
        text, chosen = written(rows, rng), ImportChoices(**rng.choice(choices))
        shown = preview(text, chosen)
        assert (shown.imported is None) != (shown.error is None)
        for series in shown.imported.series if shown.imported else ():
            assert series.name and len(series) and series == series.trimmed()
