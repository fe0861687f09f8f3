"""A planner's year: open, forecast, override, add a scenario, issue, save, refresh and score."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit

from tests.gui import made
from tourcast_core.importing import read_file
from tourcast_core.planning.overrides import Override
from tourcast_core.planning.scenarios import WhatIf
from tourcast_core.samples import SAMPLES


def live_a_year(start, folder, first, later, market, year):
    window, copy = start(), folder / first.name
    copy.write_bytes(first.read_bytes())
    made.click(window.welcome.open)
    made.answer_dialog(window, copy)
    made.press(window, window.panels["forecast"].run)
    forecast = window.session.shown.result.table().frame
    strike = WhatIf(name="Strike", since=f"{year}-03", until=f"{year}-04", percent=-50.0)
    window.session.drafts.change("outlook", {"what_ifs": (strike,)})
    made.press(window, window.panels["outlook"].run)
    row = made.cells(window, 0).index(market)
    column = [one.key for one in window.results.table.columns].index(year)
    made.enter(window, made.type_in_cell(window, row, column, "+10% New flights"))
    override = Override(series=market, period=year, percent=10.0, reason="New flights")
    plans = {"overrides": (override,), "what_ifs": (strike,)}
    assert window.session.drafts.changes("outlook") == plans

    made.click(window.track.issue)
    made.type_in(made.dialog(window).findChild(QLineEdit), "Budget")
    made.press(window, made.dialog(window).ok)
    assert "“Budget” is waiting for its first actual" in window.charts.finding.text()
    window.leave()
    made.click(made.dialog(window).ok)
    made.answer_dialog(window, folder / "plan")
    assert not window.isVisible()
    copy.unlink()

    window = start()
    made.click(window.welcome.open)
    made.answer_dialog(window, folder / "plan.tourcast")
    made.click(window.track.refresh)
    made.answer_dialog(window, later)
    assert f"new periods ({year}-01 to" in made.dialog(window).summary.text()
    made.press(window, made.dialog(window).ok)
    assert not window.banner.isVisible(), window.banner.message.text()
    assert window.session.drafts.changes("outlook") == plans

    model = forecast[forecast.series == market].forecast.to_numpy()
    issued = model * np.repeat([1.1, 1], 12)  # the scenario stays out of it
    series = next(one for one in read_file(later).series if one.name == market)
    actual = series.values[series.first.labels(len(series)).index(f"{year}-01") :][:24]
    miss = issued[: actual.size] - actual
    score = window.session.shown.result.table("scores").frame.set_index("series").loc[market]
    assert (score.issue, score.periods) == ("Budget", actual.size)
    assert score.error == pytest.approx(np.abs(miss).sum() / actual.sum())
    assert score.bias == pytest.approx(miss.sum() / actual.sum())
    helped = np.abs(miss[:12]).sum() < np.abs(model[:12] - actual[:12]).sum()
    assert score.overrides == ("Helped" if helped else "Hurt")
    window.session.select(market)
    assert f"“Budget” missed by {score.error:.1%}" in window.charts.finding.text()

    window.track.list.setCurrentRow(0)
    made.click(window.track.withdraw)
    assert not window.session.project.issues and not window.track.run.isEnabled()
    window.commands.undo.trigger()
    assert window.track.list.count() == 1


def test_a_year_on_the_published_workbooks(start, workbook, tmp_path):
    earlier = workbook.with_name("00-abs-state-of-stay-2022.xlsx")
    live_a_year(start, tmp_path, earlier, workbook, "Vic", "2023")


def test_a_year_on_the_invented_sample(start, tmp_path):
    later, earlier = SAMPLES[1].path, tmp_path / "downloads" / "island.csv"
    earlier.parent.mkdir()
    earlier.write_text("\n".join(later.read_text("utf-8").splitlines()[:-12]), "utf-8")
    live_a_year(start, tmp_path, earlier, later, "Long haul", "2024")
