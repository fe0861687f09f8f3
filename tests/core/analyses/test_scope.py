import numpy as np
import pytest

from tourcast_core.analyses.base import Scope, ShockDates, apply_scope
from tourcast_core.analyses.outlook import OutlookSettings
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Period
from tourcast_core.planning.events import Event
from tourcast_core.planning.overrides import Override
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


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"since": "May"}, "Check “From”: “May” is not a period"),
        ({"since": "2018", "until": "2019-13"}, "Check “Until”: “2019-13” is not a period"),
        ({"since": "2020", "until": "2019"}, "Check “Until”: 2019 comes before 2020"),
        ({"shocks": [ShockDates(since="2019"), ShockDates()]}, "“From” in row 2 of “Shocks”"),
        ({"shocks": ShockDates(since="2019", until="x")}, "“Until” in row 1 of “Shocks”: “x”"),
        ({"events": Event(since="soon")}, "“From” in row 1 of “Events”"),
        ({"overrides": Override(series="Japan", period="x", value=1)}, "row 1 of “Overrides”"),
        ({"base_year": "last"}, "Check “Base year”"),
    ],
)
def test_a_bad_period_names_its_setting_before_any_work(settings, message):
    with pytest.raises(TourCastError, match=message):
        apply_scope(DATA, OutlookSettings(**settings))
