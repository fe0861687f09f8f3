import io
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import get_args
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.font_manager import findSystemFonts, fontManager
from matplotlib.image import imread
from PIL import Image

from tourcast_core.chart import Axis, Band, Bars, Chart, HeatMap, Layer, Line, Points, Span
from tourcast_core.errors import TourCastError
from tourcast_core.export import PictureSize, fonts
from tourcast_core.export.figures import figure_bytes as drawn
from tourcast_core.export.palette import HEAT_COLOURS, colour_of
from tourcast_core.periods import Frequency, Period

X = np.arange(3.0)
Y = np.array([1.0, 3.0, 2.0])
LAYERS = {
    Line: Line("", X, Y, 2),
    Band: Band("", X, Y - 1, Y + 1, 2, opacity=1),
    Bars: Bars("", X, Y, 2),
    Points: Points("", X, Y, 2, ("a", "b", "c")),
    HeatMap: HeatMap("Score", X, X[:1], np.array([[1.0, np.nan, 3.0]])),
    Span: Span("", 0, 1, 2),
}


def chart_of(*layers, x=Axis(), y=Axis()):  # noqa: B008
    return Chart("c", "Title", "Finding.", x, y, layers)


def share_in(colour, chart):
    pixels = imread(io.BytesIO(drawn(chart, ".png")))[::2, ::2, :3]
    return np.all(np.abs(pixels - colour) < 0.01, axis=2).mean()


def words(chart, size=None):
    """matplotlib draws letters as shapes, after a comment that holds their text."""
    builder = ElementTree.TreeBuilder(insert_comments=True)
    root = ElementTree.fromstring(drawn(chart, ".svg", size), ElementTree.XMLParser(target=builder))
    return [node.text.strip() for node in root.iter(ElementTree.Comment)]


@pytest.mark.parametrize("kind", get_args(Layer))
def test_every_kind_of_layer_shows_in_its_colour(kind):
    colour = np.array(to_rgb(HEAT_COLOURS[-1] if kind is HeatMap else colour_of(2)))
    if kind is Span:
        colour = 1 - 0.16 * (1 - colour)
    assert share_in(colour, chart_of(LAYERS[kind])) > (0.1 if kind is HeatMap else 0)


def test_a_value_between_two_gaps_shows():
    line = Line("", X, np.array([np.nan, 5.0, np.nan]), 2)
    assert share_in(to_rgb(colour_of(2)), chart_of(line)) > 0


def test_a_figure_has_what_a_board_paper_needs():
    first = Period.of(Frequency.MONTHLY, 2015)
    line = Line("_Actual", first.days(120), np.linspace(1e5, 2e6, 120))
    spans = Span("Shock", 18300, 18900), Span("Shock", 17000, 17100)
    chart = chart_of(line, *spans, x=Axis(calendar=first), y=Axis("Visitors"))
    found = words(replace(chart, source="The bureau"))
    assert {"Title", "Finding.", "Visitors", "_Actual", "Source: The bureau"} <= set(found)
    assert {"2020", "1,500,000"} <= set(found)
    assert found.count("Shock") == 1


def test_billions_are_written_out_and_their_labels_keep_apart():
    chart = chart_of(Bars("", X, -1.1e9 * Y), y=Axis(categories=("a", "b", "c")))
    assert {"-3 billion", "-1 billion", "0"} <= set(words(chart, PictureSize(width=17)))


@pytest.mark.parametrize("kind", get_args(Layer))
@pytest.mark.parametrize("width", [10, 25.4])
def test_the_axes_words_stay_inside_the_margins(kind, width):
    names = Axis("Market", categories=("A rather long name of a market",) * 3)
    for x, y in ((names, Axis("Visitors")), (Axis("Visitors"), names)):
        chart = chart_of(LAYERS[kind], x=x, y=y)
        pixels = imread(io.BytesIO(drawn(chart, ".png", PictureSize(width=width, dpi=72))))
        assert np.all(pixels[:, :16] == 1) and np.all(pixels[:, -16:] == 1)


def test_the_view_fits_the_values_within_the_limits():
    line = Line("", X, np.array([9e6, 0.1, 0.3]))
    assert "30%" in words(chart_of(line, x=Axis(limits=(1, 2)), y=Axis(percent=True)))


def test_users_text_is_never_markup():
    names = (r"$\frac$", "$x$", "a\x01b")
    chart = chart_of(Bars(names[0], X, Y), y=Axis(categories=names))
    chart = replace(chart, title=names[0], finding="<b> & co")
    assert {r"$\frac$", "$x$", "a b"} <= set(words(chart))
    assert re.search(rb"DejaVuSans-(24|7)\b", drawn(chart, ".svg")), "the dollar sign is drawn"


def test_long_text_wraps_inside_the_picture():
    chart = replace(chart_of(LAYERS[Line]), title="Wide " * 50, finding="W" * 300)
    assert np.all(imread(io.BytesIO(drawn(chart, ".png")))[:, -20:] == 1)


def test_names_in_asian_scripts_have_their_letters():
    if not {"Noto Sans CJK JP", "Loma"} <= set(fontManager.get_font_names()):
        pytest.skip("needs the Noto CJK and Loma fonts")
    with warnings.catch_warnings(record=True) as missing:
        warnings.simplefilter("always")
        svg = drawn(replace(chart_of(Line("ประเทศไทย", X, Y)), title="臺灣 にほん 한국"), ".svg")
    assert not missing
    assert b"LastResort" not in svg


def test_a_font_installed_after_matplotlibs_first_run_is_found(monkeypatch):
    if not any("Loma" in path for path in findSystemFonts()):
        pytest.skip("needs the Loma font")
    carried = [font for font in fontManager.ttflist if font.name == "DejaVu Sans"]
    monkeypatch.setattr(fontManager, "ttflist", carried)
    assert "Loma" in fonts._installed.__wrapped__()


def test_threads_draw_the_same_figure():
    chart = chart_of(LAYERS[Line], Line("$", X, np.full(3, np.nan)))
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(drawn, [chart] * 3, [".svg"] * 3))) == 1


@pytest.mark.parametrize("dark", [False, True])
def test_ten_things_get_ten_colours(dark):
    assert len({colour_of(number, dark) for number in range(10)}) == 10


@pytest.mark.parametrize(
    ("width", "height", "dpi"), [(25.4, 14.29, 192), (10, 8, 301), (17, 9, 72)]
)
def test_a_picture_has_the_size_that_was_asked_for(width, height, dpi):
    size = PictureSize(width=width, height=height, dpi=dpi)
    picture = Image.open(io.BytesIO(drawn(chart_of(LAYERS[Line]), ".png", size)))
    assert picture.size == (round(width / 2.54 * dpi), round(height / 2.54 * dpi))
    assert picture.info["dpi"] == pytest.approx((dpi, dpi), abs=0.1)


def test_a_size_that_cannot_work_is_refused():
    with pytest.raises(TourCastError, match="pixels a side"):
        PictureSize(width=100, dpi=1200)
    wordy = replace(chart_of(LAYERS[Line]), finding="Words " * 60)
    with pytest.raises(TourCastError, match=r"a height of \d+ cm"):
        drawn(wordy, ".png", PictureSize(width=10, height=5))


def test_the_legend_opens_with_the_figures_and_omits_points_out_of_view():
    layers = Span("Shock", 0, 1), Band("Range", X, Y - 1, Y + 1), Line("Actual", X, Y)
    chart = chart_of(*layers, Points("Odd", X - 9, Y), x=Axis(limits=(0, 2)))
    keys = [word for word in words(chart) if word in ("Shock", "Range", "Actual", "Odd")]
    assert keys == ["Actual", "Range", "Shock"]
