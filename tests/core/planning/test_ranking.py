import numpy as np
import pytest

from tests.core.made import monthly
from tourcast_core.periods import Frequency
from tourcast_core.planning.ranking import ranked
from tourcast_core.planning.totals import Sum
from tourcast_core.series import Kind


def growing(*names):
    """Each is larger than the one before."""
    return [monthly(np.full(36, 10.0**k), name=name) for k, name in enumerate(names)]


@pytest.mark.parametrize(
    "groups",
    [
        [["Arrivals"], ["Overnight stays"], ["Visitor spending"], ["Other"], ["Beds"], ["GDP"]],
        [["Viajeros"], ["Pernoctaciones"], ["Ingresos"], ["PIB"]],
        [["入境旅客"], ["宿泊数"], ["观光收入"]],
        [["Day visitors", "Euro area", "Yen Bai"], ["Japan (million yen)"], ["EUR"]],
        [["Bali"], ["Receipts at constant prices"], ["Exchange rate"]],
        [["Bern · Arrivals", "Zug · Arrivals"], ["Bern · Nights", "Zug · Nights"]],
    ],
    ids=str,
)
def test_sizes_count_only_among_like_series(groups):
    series = growing(*(name for group in groups for name in group))
    for order in (series, series[::-1]):
        assert ranked(order).groups == tuple(tuple(group[::-1]) for group in groups)


def test_units_part_series_and_rates_follow_counts():
    series = [
        monthly([9e9] * 36, name="Occupancy", kind=Kind.RATE),
        monthly([900] * 36, name="C", unit="thousands"),
        monthly([1] * 36, name="A", unit="Number"),
        monthly([2] * 36, name="B"),
    ]
    assert ranked(series).groups == (("B", "A"), ("C",), ("Occupancy",))


def test_a_total_leads_unless_it_covers_few_and_its_parts_measure_what_it_does():
    sums = [Sum("Both", ("A", "B"))]
    assert ranked(growing("A", "B", "Both", "C"), sums).groups[0][0] == "Both"
    assert ranked(growing("A", "B", "Both", *"CDEF", "World"), sums).groups[0][0] == "World"
    ranking = ranked(growing("Arrivals", "A", "B", "Receipts"), [Sum("Receipts", ("A", "B"))])
    assert ranking.groups == (("Arrivals",), ("Receipts", "B", "A"))


def test_size_is_by_year_and_a_series_that_has_stopped_does_not_lead():
    a, b = monthly([10] * 72, name="A"), monthly([5] * 72, name="B").coarsened(Frequency.YEARLY)
    assert ranked([monthly([99] * 24, name="Old"), b, a]).groups == (("A", "B", "Old"),)
