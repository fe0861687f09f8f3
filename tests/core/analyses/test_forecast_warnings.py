import pytest

from tests.core.made import closure, forecast, monthly, said, seasonal


@pytest.mark.parametrize(
    ("model", "members", "warned"),
    [
        ("theta", ("gm",), True),
        ("tv-gfcm", ("gm", "fgm"), False),
        ("sa", ("gm", "fgm"), True),
        ("sa", ("auto", "recovery"), False),
        ("sa", ("recovery", "theta"), True),
    ],
)
def test_only_methods_that_ignore_a_shock_are_said_to(model, members, warned):
    series = monthly(seasonal(96) * closure(96, 56))
    result = forecast(series, model=model, members=members, horizon=2)
    assert ("for normal periods" in said(result)) == warned
