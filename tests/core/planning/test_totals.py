import numpy as np
import pytest

from tests.core.made import forecast, monthly, said, seasonal
from tourcast_core.errors import TourCastError
from tourcast_core.importing import read_file
from tourcast_core.planning.proposal import propose
from tourcast_core.planning.reconcile import minimum_trace, shrinkage
from tourcast_core.planning.totals import Total
from tourcast_core.planning.tree import Split
from tourcast_core.series import Kind


def market(seed, length=60):
    rng = np.random.default_rng(seed)
    return np.round(rng.lognormal() * seasonal(length, 0.05, swing=rng.uniform(0, 0.4), seed=seed))


def named(columns):
    return tuple(monthly(values, name=name) for name, values in columns.items())


def found(columns):
    return {(one.total, frozenset(one.parts)) for one in propose(named(columns))}


def sums(*pairs):
    return {(total, frozenset(parts)) for total, parts in pairs}


def figures(result, column="forecast"):
    return {name: rows[column].to_numpy() for name, rows in result.table().frame.groupby("series")}


A, B, C, D, E = map(market, range(5))


@pytest.mark.parametrize("seed", range(30))
def test_nested_totals_are_found_in_any_order(seed):
    columns = {"a": A, "b": B, "c": C, "d": D, "X": A + B, "Y": C + D, "Z": A + B + C + D, "e": E}
    order = np.random.default_rng(seed).permutation(list(columns)).tolist()
    assert found({n: columns[n] for n in order}) == sums(("X", "ab"), ("Y", "cd"), ("Z", "XY"))


def test_a_total_may_be_split_in_two_ways():
    columns = {"T": A + B + C + D, "a": A + B, "b": C + D, "p": A + C, "q": B + D}
    assert found(columns) == sums(("T", "ab"), ("T", "pq"))


def test_a_large_grid_adds_up_by_row_and_by_column():
    cells = np.array([[market(20 * r + c) for c in range(9)] for r in range(12)])
    cells = np.concatenate([cells.sum(0, keepdims=True), cells])
    cells = np.concatenate([cells.sum(1, keepdims=True), cells], axis=1)
    rows = [(f"{r} 0", [f"{r} {c}" for c in range(1, 10)]) for r in range(13)]
    columns = [(f"0 {c}", [f"{r} {c}" for r in range(1, 13)]) for c in range(10)]
    grid = {f"{r} {c}": cells[r, c] for r in range(13) for c in range(10)}
    assert found(grid) == sums(*rows, *columns)


def test_names_with_several_parts_show_where_to_look_in_a_long_table():
    cells = np.array([[market(20 * r + c) for c in range(10)] for r in range(9)])
    cells = np.concatenate([cells.sum(0, keepdims=True), cells])
    table = {f"{r} · {c}": cells[r, c] for r in range(10) for c in range(10)}
    expected = [(f"0 · {c}", [f"{r} · {c}" for r in range(1, 10)]) for c in range(10)]
    assert found(table) == sums(*expected)


def regions(count, length=60):
    """Markets, ten regions and the world, with the sums among them."""
    columns = {f"m{k}": market(k, length) for k in range(count)}
    expected = {f"r{r}": list(columns)[r::10] for r in range(10)}
    expected["world"] = list(expected)
    for total, parts in expected.items():
        columns[total] = sum(columns[name] for name in parts)
    return columns, expected


@pytest.mark.parametrize(("count", "length"), [(100, 60), (280, 120)])
def test_regions_are_found_anywhere_among_hundreds_of_markets(count, length):
    columns, expected = regions(count, length)
    order = np.random.default_rng(0).permutation(list(columns)).tolist()
    assert found({name: columns[name] for name in order}) == sums(*expected.items())


def test_regions_found_at_one_port_are_tried_at_the_others():
    markets, expected = regions(50)
    table = {}
    for port in range(8):
        own = {name: market(1000 * port + k) for k, name in enumerate(list(markets)[:50])}
        for total, parts in expected.items():
            own[total] = sum(own[name] for name in parts)
        table |= {f"{port} · {name}": values for name, values in own.items()}
    assert found(dict(sorted(table.items(), key=lambda item: item[0][::-1]))) == {
        (f"{port} · {total}", frozenset(f"{port} · {name}" for name in parts))
        for port in range(8)
        for total, parts in expected.items()
    }


def test_a_closed_port_is_no_part_of_the_next_ones_total():
    table = {"x · a": 0 * A, "x · b": 0 * A, "x · Total": 0 * A}
    table |= {"y · a": A, "y · b": B, "y · Total": A + B}
    assert found(table) == sums(("y · Total", ["y · a", "y · b"]))


def test_each_port_may_have_a_total_known_by_its_name():
    table = {"x · a": A, "x · b": B, "x · Total": A + B + 0.3 * C}
    table |= {"y · a": D, "y · b": E, "y · Total": D + E + 0.2 * C}
    assert found(table) == sums(*((f"{p} · Total", [f"{p} · a", f"{p} · b"]) for p in "xy"))


def test_a_small_neighbour_is_no_part_of_a_total_that_one_market_all_but_fills():
    columns = {"T": 500 * A + B, "a": 500 * A, "c": C, "b": B}
    assert found(columns) == sums(("T", "ab"))


def test_gaps_rounding_and_a_late_starter_do_not_hide_a_total():
    gappy, late = A.copy(), C.copy()
    gappy[[7, 58]], late[:30] = np.nan, np.nan
    columns = {"a": gappy, "b": B, "c": late, "T": np.round(A + B + C, -1)}
    assert found(columns) == sums(("T", "abc"))


@pytest.mark.parametrize(("count", "length"), [(3000, 60), (60, 120), (2000, 8), (70, 12)])
def test_no_total_is_invented_among_unrelated_series(count, length):
    assert not found({f"m{k}": market(k, length) for k in range(count)})


def test_only_a_name_makes_a_total_of_what_far_exceeds_its_parts():
    whole = A + B + 0.4 * C
    assert found({"a": A, "b": B, "Total": whole}) == sums(("Total", "ab"))
    assert not found({"a": A, "b": B, "Seats": whole})
    assert not found({"a": A, "b": B, "Total nights": 9 * whole})


def test_rates_are_never_parts():
    columns = {"a": A, "b": B, "Total": A + B}
    assert not propose(tuple(monthly(v, name=n, kind=Kind.RATE) for n, v in columns.items()))


def test_a_total_is_proposed_only_from_the_data_that_may_be_seen():
    later = np.where(np.arange(60) < 40, A + B, 3 * C)
    series = named({"a": A, "b": B, "T": later})
    assert "total of a and b" in said(forecast(*series, until="2008-04", horizon=2))
    assert "total of" not in said(forecast(*series, horizon=2))


def test_mint_is_the_papers_formula():
    rng = np.random.default_rng(0)
    errors, deviations = rng.normal(size=(4, 30)) + rng.normal(size=30), rng.uniform(1, 3, (4, 1))
    values = rng.normal(size=(4, 1))
    scores = errors / np.linalg.norm(errors, axis=1, keepdims=True)
    products = 30 * scores[:, None] * scores[None]
    apart = ~np.eye(4, dtype=bool)
    pull = (products.var(axis=2, ddof=1) / 30)[apart].sum() / (products.mean(2)[apart] ** 2).sum()
    assert shrinkage(scores) == pytest.approx(pull)
    correlation = pull * np.eye(4) + (1 - pull) * scores @ scores.T
    inverse = np.linalg.inv(deviations * correlation * deviations.T)
    summing = np.vstack([np.ones(3), np.eye(3)])
    expected = summing @ np.linalg.solve(
        summing.T @ inverse @ summing, summing.T @ inverse @ values
    )
    moved = minimum_trace(values, deviations, errors, [Split(0, np.array([1, 2, 3]))])
    assert moved == pytest.approx(expected)


@pytest.mark.parametrize("method", ["mint", "bottom-up"])
def test_a_total_has_one_forecast_whatever_is_shown(method):
    series = named({"a": A, "b": B, "c": C, "Total": A + B + C})
    whole = figures(forecast(*series, reconcile=method))
    assert whole["a"] + whole["b"] + whole["c"] == pytest.approx(whole["Total"])
    for name in whole:
        assert figures(forecast(*series, series=name, reconcile=method)).keys() == {name}
        assert figures(forecast(*series, series=name, reconcile=method))[name] == pytest.approx(
            whole[name]
        )
    assert figures(forecast(*series, horizon=5, reconcile=method))["a"] == pytest.approx(
        whole["a"][:5]
    )
    alone = figures(forecast(*series, reconcile="none"))
    assert np.allclose(alone["a"], whole["a"]) == (method == "bottom-up")


def test_an_all_zero_part_stays_zero_and_its_total_has_a_range():
    result = forecast(*named({"Total": A + B, "a": A, "b": B, "none": 0 * A}))
    values = figures(result)
    assert not values["none"].any()
    assert values["a"] + values["b"] == pytest.approx(values["Total"])
    assert np.all(figures(result, "lo80")["Total"] < values["Total"])
    assert np.all(figures(result, "hi80")["Total"] > values["Total"])


def test_a_part_that_is_a_month_behind_is_held_to_the_total():
    result = forecast(*named({"Total": A + B, "a": A, "b": B[:-1]}), horizon=3)
    values = figures(result)
    assert values["b"][0] == pytest.approx(B[-1])
    assert values["a"][:2] + values["b"][1:] == pytest.approx(values["Total"][:2])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"a": ("b",), "b": ("a",)}, "part of itself"),
        ({"a": ("b", "c"), "b": ("c",)}, "counted twice"),
        ({"a": ()}, "needs a total and its parts"),
    ],
)
def test_impossible_totals_are_refused(rows, message):
    totals = tuple(Total(total=total, parts=parts) for total, parts in rows.items())
    with pytest.raises(TourCastError, match=message):
        forecast(*named({"a": A, "b": B, "c": C}), totals=totals)


@pytest.mark.parametrize(
    ("name", "parts"), [("australia_states", [8]), ("new_zealand", [9]), ("germany_states", [])]
)
def test_the_totals_of_real_panels(shared, name, parts):
    series = read_file(shared / "data" / "panels" / f"{name}.csv").series
    assert [len(one.parts) for one in propose(tuple(series))] == parts
