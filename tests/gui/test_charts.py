"""Drawing, reading, zooming and choosing charts."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui import made
from tourcast_core.chart import Axis, Band, Bars, Chart, HeatMap, Line, Points, Tone
from tourcast_core.export.palette import HEAT_COLOURS, colour_of
from tourcast_core.periods import Period


def pixel(view, x, y):
    view.grab()
    return view.plot.mapFromScene(view.box.mapViewToScene(QPointF(x, y)))


def hover(view, x, y):
    QTest.mouseMove(view.plot.viewport(), pixel(view, x, y))
    return view.readout.text().splitlines()


def test_the_read_out_gives_the_period_and_each_layer(forecast):
    view = forecast.charts.view
    assert hover(view, Period.parse("2020-07").day + 3, 1200) == [
        "2020-07",
        "Actual: 1,060",
        "Closure",
    ]
    assert hover(view, Period.parse("2024-02").day, 1200) == [
        "2024-02",
        "Forecast: 1,420",
        "Likely range: 1,320 to 1,520",
    ]


@pytest.mark.parametrize(
    ("title", "at", "colour", "lines"),
    [
        ("Flat", (0.2, 1), colour_of(Tone.FORECAST), [made.NAMES[1], "Share: 25.0%"]),
        ("Upright", (2, -0.03), colour_of(Tone.FORECAST), [made.NAMES[2], "Share: -5.0%"]),
        ("Heat", (4, 5), HEAT_COLOURS[-1], ["Delay: 4", "Dimension: 5", "Score: 11"]),
        ("Dots", (0.1, 0.1), colour_of(Tone.HIGHLIGHT), ["Japan", "Score: 0.1000", "Share: 10.0%"]),
    ],
)
def test_each_layer_is_drawn_where_its_data_is(forecast, title, at, colour, lines):
    made.pick(forecast.charts.chooser, title)
    view = forecast.charts.view
    place = pixel(view, *at)
    assert view.plot.viewport().grab().toImage().pixelColor(place).name() == colour
    assert hover(view, *at) == lines


def test_the_chooser_follows_the_selected_series_and_keeps_its_choice(forecast):
    charts = forecast.charts
    made.select(forecast, 1)
    offered = [charts.chooser.itemText(i) for i in range(charts.chooser.count())]
    assert offered == ["History of <b>R&D</b>", "Flat", "Upright", "Heat", "Dots"]
    made.pick(charts.chooser, "Heat")
    made.select(forecast, 2)
    assert charts.chart.id == "heat"


def test_the_wheel_zooms_the_values_follow_and_reset_goes_back(forecast):
    view = forecast.charts.view
    at = QPointF(pixel(view, Period.parse("2021-01").day, 1200))
    first, plain = np.array(view.box.viewRange()), Qt.KeyboardModifier.NoModifier
    turn = (QPoint(), QPoint(0, 600), Qt.MouseButton.NoButton, plain, Qt.ScrollPhase.NoScrollPhase)
    on_screen = view.plot.viewport().mapToGlobal(at)
    QApplication.sendEvent(view.plot.viewport(), QWheelEvent(at, on_screen, *turn, False))
    assert (np.ptp(view.box.viewRange(), axis=1) < np.ptp(first, axis=1)).all()
    made.click(forecast.charts.reset)
    assert np.allclose(view.box.viewRange(), first)


def test_the_legend_hides_a_layer_and_stands_clear_of_the_plot(forecast):
    view = forecast.charts.view
    made.click(view.legend.entries["Actual"])
    shown = {layer.label: items[0].isVisible() for layer, items in view.drawn}
    assert shown == {"Closure": True, "Likely range": True, "Actual": False, "Forecast": True}
    assert not view.legend.geometry().intersects(view.plot.geometry())


@pytest.mark.parametrize("values", [[], [5.0], [np.nan, np.nan], [0.0, 0.0], [1, np.nan, 1e12]])
@pytest.mark.parametrize("calendar", [None, Period.parse("2020")])
def test_awkward_data_still_gives_a_view(window, values, calendar):
    y, view = np.array(values, float), window.charts.view
    x = np.arange(len(y))
    plain = (Line("a", x, y), Band("b", x, y, y), Bars("c", x, y), Points("d", x, y))
    for layers in (plain, (HeatMap("e", x, np.zeros(1), y[None]),)):
        view.present(Chart("odd", "", "", Axis(calendar=calendar), Axis(), layers))
        hover(view, *np.mean(view.box.viewRange(), axis=1))
        assert (np.ptp(view.box.viewRange(), axis=1) > 0).all()
