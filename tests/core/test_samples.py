import runpy
from pathlib import Path

import numpy as np
import pytest

from tourcast_core.importing import read_file
from tourcast_core.periods import Period
from tourcast_core.samples import SAMPLES

REAL, INVENTED = SAMPLES


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.id)
def test_markets_add_up_to_the_total(sample):
    imported = read_file(sample.path)
    total, *markets = imported.series
    assert (total.name, total.unit, imported.notes) == ("Total", "persons", ())
    assert np.array_equal(total.values, sum(market.values for market in markets))


def test_the_real_sample_is_credited():
    series = read_file(REAL.path).series
    assert (len(series), str(series[0].first), str(series[0].last)) == (20, "2005-01", "2020-02")
    assert "Australian Bureau of Statistics (CC BY 4.0)" in series[0].source


def test_the_real_total_agrees_with_the_published_one(workbook):
    total = read_file(REAL.path).series[0]
    published = read_file(workbook).series[-1].between(total.first, total.last)
    assert total.values == pytest.approx(published.values, rel=2e-4)


def test_the_invented_sample_closes_and_has_not_recovered():
    total = read_file(INVENTED.path).series[0]
    years = {
        y: total.between(Period.parse(y), Period.parse(y)).values.sum()
        for y in ("2019", "2021", "2024")
    }
    assert "Invented" in total.source
    assert years["2021"] < 0.05 * years["2019"]
    assert 0.7 < years["2024"] / years["2019"] < 0.95


def test_the_invented_sample_is_what_its_script_makes():
    script = runpy.run_path(Path(__file__).parents[2] / "scripts" / "make_invented_sample.py")
    assert script["sample_text"]() == INVENTED.path.read_text(encoding="utf-8")
