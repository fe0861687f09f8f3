import pytest

from tourcast_core.wording import amount, compared, listed


@pytest.mark.parametrize(
    ("names", "said"),
    [("", ""), ("A", "A"), ("AB", "A and B"), ("ABC", "A, B and C"), ("ABCD", "A, B and 2 more")],
)
def test_a_list_counts_what_it_leaves_out(names, said):
    assert listed(list(names), 2) == said


def test_an_amount_has_no_false_precision():
    said = [amount(value) for value in (0.12345, 12_345, -2_346_000, 1.5e9)]
    assert said == ["0.123", "12,300", "-2.35 million", "1.50 billion"]


def test_a_change_that_rounds_to_nothing_is_level():
    assert [compared(c) for c in (0.05, -0.004, -0.2)] == ["5% up on", "level with", "20% down on"]
