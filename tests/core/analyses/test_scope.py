import numpy as np
import pytest

from tourcast_core.analyses.base import Scope, apply_scope
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Period
from tourcast_core.series import Series

DATA = [
    Series("Japan", Period.parse("2018-01"), np.ones(30)),
    Series("Korea", Period.parse("2020-01"), np.ones(6)),
]


def test_bounds_apply_before_coarsening_and_a_partial_block_is_named():
    panel, notes = apply_scope(DATA, Scope(until="2019-05", scale="quarterly"))
    assert [(s.name, str(s.last), s.values[-1]) for s in panel.chosen] == [("Japan", "2019-Q1", 3)]
    assert [(note.series, note.warning) for note in notes] == [("Japan", False), ("Korea", True)]
    assert "2019-Q2 is only partly counted" in notes[0].text


@pytest.mark.parametrize("until", ["2011/12", "2015/16"])
def test_a_bound_is_read_in_the_fiscal_years_of_the_data(until):
    fiscal = Series("Japan", Period.parse("2005/06", 7), np.ones(15))
    assert str(apply_scope([fiscal], Scope(until=until))[0].chosen[0].last) == until


def test_choosing_a_series_hides_no_other_from_the_analysis():
    panel, _ = apply_scope(DATA, Scope(series="KOREA"))
    assert (panel.chosen, panel.everything) == ((DATA[1],), tuple(DATA))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"series": "Japn"}, "Try: Japan"),
        ({"until": "2010"}, "no values in the chosen periods"),
        ({"year_start": 13}, "Year starts in must be one of"),
        ({"year_start": "May"}, "must be a whole number"),
    ],
)
def test_bad_settings_say_what_to_do(settings, message):
    with pytest.raises(TourCastError, match=message):
        apply_scope(DATA, Scope(**settings))
